# TEMPORARY
from semincl_core.bench.runs import FAILURE, Progress, Run, data_digest, rounded
from semincl_core.bench.runs import RunRequest as Job
from semincl_core.bench.runs import compute_runs as run_jobs

__all__ = ["FAILURE", "Job", "Progress", "Run", "data_digest", "rounded", "run_jobs"]
