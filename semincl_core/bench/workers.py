# TEMPORARY
from semincl_core.bench.backends import LOCAL_CLUSTER, dask_workers, process_workers

__all__ = ["LOCAL_CLUSTER", "dask_workers", "process_workers"]
