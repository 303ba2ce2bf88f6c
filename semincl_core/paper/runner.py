"""Turning the items' planned runs into jobs, and the finished jobs into results."""

import platform
from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np

from semincl_core.bench.runs import Progress, RunRequest, compute_runs, data_digest
from semincl_core.experiments.store import RunStore, run_key, versions
from semincl_core.paper.contents import ITEMS
from semincl_core.paper.fitting.runs import parameters, run_task
from semincl_core.paper.kinds.item import Item
from semincl_core.paper.kinds.tables import ErrorTable
from semincl_core.paper.plan import Protocol, Task, reading_key
from semincl_core.paper.readings import DEFAULT, GRID, Reading
from semincl_core.paper.results import Results
from semincl_core.paper.sets import PaperSet


class _PlannedRun(NamedTuple):
    key: str
    task: Task
    parameters: dict[str, Any]
    arrays: tuple[np.ndarray, ...]  # X and y, if the task uses a real set


def reproduce(
    items: Collection[Item],
    protocol: Protocol,
    seed: int,
    sets: Mapping[str, PaperSet],
    store: RunStore,
    progress: Progress = lambda done, total: None,
    earlier: Collection[Item] = (),
    reading: Reading = DEFAULT,
) -> Results:
    """Compute the runs that the store lacks, on the workers set with joblib's `parallel_config`.

    For the `earlier` items, stored runs join the results but no new runs are made.
    """
    wanted = {item.source.name for item in items}
    shown = [item for item in ITEMS.values() if item in items or item in earlier]
    sources = dict.fromkeys(item.source for item in shown)
    jobs = [job for item in sources for job in _jobs(item, protocol, seed, sets, reading)]
    jobs = [job for job in jobs if job.task.item in wanted or store.load(job.key)]
    calls = [RunRequest(job.key, run_task, (job.task, *job.arrays)) for job in jobs]
    runs = compute_runs(calls, store, progress)

    with_runs = {job.task.item for job in jobs}
    settings = {
        "items": [item.name for item in shown if item in items or item.source.name in with_runs],
        "protocol": asdict(protocol),
        "seed": seed,
        "reading": reading.texts(),
        "grid": GRID,
        "run_seeds": sorted({job.task.seed for job in jobs}),
        "methods": {
            f"{job.task.item}: {job.task.method}": job.parameters
            for job in jobs
            if job.task.reading == reading_key(reading, job.task.method)
        },
        "data": {name: _describe(data) for name, data in sets.items()},
        "versions": versions() | {"python": platform.python_version()},
    }
    return Results(settings, runs, [job.key for job in jobs])


def _jobs(
    item: Item, protocol: Protocol, seed: int, sets: Mapping[str, PaperSet], reading: Reading
) -> Iterator[_PlannedRun]:
    own = {name: sets[name] for name in item.real_sets if name in sets}
    if isinstance(item, ErrorTable):
        own = {name: _sampled(data, protocol.most_rows) for name, data in own.items()}
    digests = {name: data_digest(data.X, data.y) for name, data in own.items()}
    arrays = {name: (data.X, data.y) for name, data in own.items()}
    n_rows = {name: len(data.y) for name, data in own.items()}
    known: dict[tuple[str, str], dict[str, Any]] = {}
    for task in item.tasks(protocol, seed, n_rows, reading):
        if (variant := (task.method, task.reading)) not in known:
            known[variant] = parameters(task)
        key = run_key(task, known[variant], digests.get(task.dataset))
        yield _PlannedRun(key, task, known[variant], arrays.get(task.dataset, ()))


def _sampled(data: PaperSet, most_rows: int | None) -> PaperSet:
    if most_rows is None or len(data.y) <= most_rows:
        return data
    rows = np.random.default_rng(0).choice(len(data.y), most_rows, replace=False)
    return replace(data, X=data.X[rows], y=data.y[rows])


def _describe(data: PaperSet) -> dict[str, Any]:
    rows, inputs = data.X.shape
    digest = data_digest(data.X, data.y)
    return {"source": data.source, "rows": rows, "inputs": inputs, "digest": digest}
