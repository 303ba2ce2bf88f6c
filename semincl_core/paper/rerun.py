"""Rerunning part of an item for a visitor, in a process that can be stopped at any moment."""

import json
import os
import subprocess
import sys
from collections.abc import Generator
from dataclasses import replace
from threading import Lock, Timer
from typing import Any

from semincl_core.paper.contents import ITEMS
from semincl_core.paper.kinds.item import Item
from semincl_core.paper.kinds.ranks import RankFigure
from semincl_core.paper.plan import Protocol, Task
from semincl_core.paper.readings import DEFAULT, Reading, key
from semincl_core.paper.sets import CATALOGUE, DATA_DIR_VARIABLE, DataUnavailableError, load_sets

TIME_LIMIT_SECONDS = 45
_PROTOCOL = Protocol("live", 6, (2, 1, 1), (2, 2, 2), 3, 1, most_unlabeled=1000)
_ONE_SPLIT = replace(_PROTOCOL, regression_splits=(1, 1, 1), classification_splits=(1, 1, 1))
_running = Lock()


class BusyError(RuntimeError):
    """The server runs one rerun at a time."""


def rerun(
    item: str,
    dataset: str,
    seed: int,
    reading: Reading = DEFAULT,
    seconds: float = TIME_LIMIT_SECONDS,
) -> Generator[dict[str, Any]]:
    """Yields {"run", "share"} for each finished run and {"problem"} for each problem."""
    if not _running.acquire(blocking=False):
        raise BusyError("Another rerun is in progress. Try again in a minute.")
    try:
        command = [sys.executable, "-P", "-m", __name__, item, dataset, str(seed)]
        command.append(key(reading, tuple(Reading.declarations())))
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            alarm = Timer(seconds, process.kill)
            alarm.start()
            try:
                yield from (json.loads(line) for line in process.stdout or () if line[-1] == "\n")
                if process.wait() and not alarm.finished.wait(0.5):
                    yield {"problem": "The rerun failed. The cause is in the server's log."}
                elif process.returncode:
                    yield {"problem": f"The rerun was stopped after {seconds:g} seconds."}
            finally:
                alarm.cancel()
                process.kill()
    finally:
        _running.release()


def _tasks(item: Item, n_rows: dict[str, int], seed: int, reading: Reading) -> list[Task]:
    """Ordered by seed, so that the runs that finish in time can be compared with each other."""
    is_ranked = isinstance(item, RankFigure)
    tasks = item.source.tasks(_ONE_SPLIT if is_ranked else _PROTOCOL, seed, n_rows, reading)
    shown = [task for task in tasks if task.dataset in n_rows and task.method in item.shown_methods]
    return sorted(shown, key=lambda task: (task.seed, task.level))


def _work(item: Item, dataset: str, seed: int, reading: Reading) -> None:
    from semincl_core.paper.fitting.runs import run_task

    names = [dataset]
    if isinstance(item, RankFigure):  # Ranks need many sets. The smallest go first.
        small = [name for name in item.real_sets if CATALOGUE[name].n_rows < 5000]
        names = sorted(small, key=lambda name: CATALOGUE[name].n_rows)
    folder = os.environ.get(DATA_DIR_VARIABLE) or None
    sets = load_sets(names, folder) if item.real_sets else [(dataset, None)]
    for at, (name, data) in enumerate(sets):
        if isinstance(data, DataUnavailableError):
            print(json.dumps({"problem": f"{name}: {data}"}), flush=True)
            continue
        arrays = (data.X, data.y) if data else ()
        tasks = _tasks(item, {name: len(data.y) if data else 0}, seed, reading)
        for done, task in enumerate(tasks, 1):
            share = (at + done / len(tasks)) / len(names)
            print(json.dumps({"run": run_task(task, *arrays), "share": share}), flush=True)


if __name__ == "__main__":
    _work(ITEMS[sys.argv[1]], sys.argv[2], int(sys.argv[3]), Reading.from_key(sys.argv[4]))
