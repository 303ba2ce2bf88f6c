"""Computing many runs on joblib's workers, and keeping each finished run on disk."""

import json
from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed

from semincl_core.experiments.store import RunStore
from semincl_core.numerics import Floats

Run = dict[str, Any]
"""What one run measured, ready for JSON."""
Progress = Callable[[int, int], None]
"""It is called with the number of finished runs and the number of all runs."""
FAILURE = "failure"
"""A run with this field is not stored, so that it is tried again."""


class Job(NamedTuple):
    key: str  # It must change whenever the result could change. See `run_key`.
    compute: Callable[..., Run]
    arguments: tuple[Any, ...]  # Dask sends a large array only once if it is an argument itself.


def run_jobs(jobs: Sequence[Job], store: RunStore | None, progress: Progress) -> list[Run]:
    """The run of each job. Those that the store lacks go to the workers of `parallel_config`."""
    by_key = {job.key: job for job in jobs}
    done = {key: json.loads(run) for key in by_key if store and (run := store.load(key))}
    progress(len(done), len(by_key))
    calls = [
        delayed(_keyed)(key, job.compute, *job.arguments)
        for key, job in by_key.items()
        if key not in done
    ]
    # A larger batch would hold finished runs back, and an interruption would lose them.
    for key, run in Parallel(return_as="generator_unordered", batch_size=1)(calls):
        if store and FAILURE not in run:
            store.save(key, json.dumps(run))
        done[key] = run
        progress(len(done), len(by_key))
    return [done[job.key] for job in jobs]


def rounded(value: Any) -> Any:
    """Every run keeps five digits, so that equal errors of new and recorded runs still tie."""
    if isinstance(value, list | np.ndarray):
        return [rounded(each) for each in value]
    return float(f"{value:.5g}") if isinstance(value, float) else value


def data_digest(X: Floats, y: Floats) -> str:
    return sha256(X.tobytes() + y.tobytes()).hexdigest()[:16]


def _keyed(key: str, compute: Callable[..., Run], *arguments: Any) -> tuple[str, Run]:
    return key, compute(*arguments)
