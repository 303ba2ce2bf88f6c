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


class RunRequest(NamedTuple):
    key: str  # It must change whenever the result could change. See `run_key`.
    compute: Callable[..., Run]
    arguments: tuple[Any, ...]  # Pass a large array directly here, so Dask sends it only once.


def compute_runs(
    requests: Sequence[RunRequest], store: RunStore | None, progress: Progress
) -> list[Run]:
    """Load each run from the store, or compute it on the workers of `parallel_config`."""
    by_key = {request.key: request for request in requests}
    done = {key: json.loads(run) for key in by_key if store and (run := store.load(key))}
    progress(len(done), len(by_key))
    calls = [
        delayed(_compute_with_key)(key, request.compute, *request.arguments)
        for key, request in by_key.items()
        if key not in done
    ]
    # A larger batch would hold finished runs back, and an interruption would lose them.
    for key, run in Parallel(return_as="generator_unordered", batch_size=1)(calls):
        if store and FAILURE not in run:
            store.save(key, json.dumps(run))
        done[key] = run
        progress(len(done), len(by_key))
    return [done[request.key] for request in requests]


def rounded(value: Any) -> Any:
    """Every run keeps five digits, so that equal errors of new and recorded runs still tie."""
    if isinstance(value, list | np.ndarray):
        return [rounded(each) for each in value]
    return float(f"{value:.5g}") if isinstance(value, float) else value


def data_digest(X: Floats, y: Floats) -> str:
    return sha256(X.tobytes() + y.tobytes()).hexdigest()[:16]


def _compute_with_key(key: str, compute: Callable[..., Run], *arguments: Any) -> tuple[str, Run]:
    return key, compute(*arguments)
