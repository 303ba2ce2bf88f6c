"""Running a plan through joblib, with every finished run kept on disk."""

import json
import platform
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from semincl_core.data.paper_sets import DataUnavailableError, PaperSet, load_set
from semincl_core.data.splits import LABEL_RATES
from semincl_core.experiments.reproduce import plan
from semincl_core.experiments.reproduce.plan import Protocol, Task
from semincl_core.experiments.reproduce.results import Results
from semincl_core.experiments.reproduce.tasks import Run, run_task, settings_of

Progress = Callable[[int, int], None]
"""Told how many runs are finished, and how many there are."""

_LIBRARIES = ("semincl", "numpy", "scipy", "scikit-learn")


def load_sets(
    items: Iterable[str], data_dir: Path | None
) -> tuple[dict[str, PaperSet], dict[str, str]]:
    """The real sets that these items use, and for each that cannot be had, the reason."""
    found, missing = {}, {}
    for name in dict.fromkeys(name for item in items for name in plan.real_sets(item)):
        try:
            found[name] = load_set(name, data_dir)
        except DataUnavailableError as error:
            missing[name] = str(error)
    return found, missing


def reproduce(
    items: Sequence[str],
    protocol: Protocol,
    seed: int,
    sets: Mapping[str, PaperSet],
    store: Path,
    jobs: int = 1,
    progress: Progress = lambda done, total: None,
    earlier: Sequence[str] = (),
) -> Results:
    """Run what `store` lacks. A stored run counts only if all that it depends on is the same.

    Of the `earlier` items, the stored runs join the results and no more are made.
    """
    asked = set(map(plan.source_of, items))
    items = [item for item in plan.ITEMS if item in (*items, *earlier)]
    versions = {name: version(name) for name in _LIBRARIES}
    work: dict[str, tuple[Any, ...]] = {}
    for item in dict.fromkeys(map(plan.source_of, items)):
        own = {name: sets[name] for name in plan.real_sets(item) if name in sets}
        if item in LABEL_RATES:
            own = {name: _at_most(data, protocol.most_rows) for name, data in own.items()}
        digests = {name: digest(data) for name, data in own.items()}
        for task in plan.tasks(item, protocol, seed, {n: len(data.y) for n, data in own.items()}):
            key = _hash(repr((task, settings_of(task), digests.get(task.dataset), versions)))
            data = own.get(task.dataset)
            work[key] = (task, data.X, data.y) if data else (task,)

    with closing(sqlite3.connect(store, isolation_level=None)) as database:
        database.execute("CREATE TABLE IF NOT EXISTS runs (key TEXT PRIMARY KEY, run TEXT)")
        stored = database.execute("SELECT key, run FROM runs")
        done = {key: json.loads(run) for key, run in stored if key in work}
        work = {key: each for key, each in work.items() if key in done or each[0].item in asked}
        progress(len(done), len(work))
        calls = [delayed(_keyed)(key, *work[key]) for key in work if key not in done]
        # A batch would hold finished runs back, to be lost in an interruption.
        for key, run in Parallel(jobs, return_as="generator_unordered", batch_size=1)(calls):
            database.execute("INSERT OR REPLACE INTO runs VALUES (?, ?)", (key, json.dumps(run)))
            done[key] = run
            progress(len(done), len(work))

    runs = [done[key] for key in work]
    settings = {
        "items": list(items),
        "protocol": asdict(protocol),
        "seed": seed,
        "run_seeds": sorted({run["seed"] for run in runs}),
        "paper_alpha": plan.PAPER_ALPHA,
        "readings": {name: reading._asdict() for name, reading in plan.READINGS.items()},
        "methods": {f"{t.item}: {t.method}": _without_seed(t) for t in _one_of_each(work.values())},
        "data": {name: _describe(data) for name, data in sets.items()},
        "versions": versions | {"python": platform.python_version()},
    }
    return Results(settings, runs)


def digest(data: PaperSet) -> str:
    summary = sha256(np.ascontiguousarray(data.X).data)
    summary.update(data.y.tobytes())
    return summary.hexdigest()[:16]


def _hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def _keyed(key: str, *arguments: Any) -> tuple[str, Run]:
    return key, run_task(*arguments)


def _at_most(data: PaperSet, most_rows: int | None) -> PaperSet:
    if most_rows is None or len(data.y) <= most_rows:
        return data
    rows = np.random.default_rng(0).choice(len(data.y), most_rows, replace=False)
    return replace(data, X=data.X[rows], y=data.y[rows])


def _describe(data: PaperSet) -> dict[str, Any]:
    rows, inputs = data.X.shape
    return {"source": data.source, "rows": rows, "inputs": inputs, "digest": digest(data)}


def _one_of_each(work: Iterable[tuple[Any, ...]]) -> Iterable[Task]:
    return {(t.item, t.method): t for t, *_ in work if t.item in plan.METHODS}.values()


def _without_seed(task: Task) -> dict[str, Any]:
    return {name: value for name, value in settings_of(task).items() if name != "random_state"}
