"""Rerunning part of an item for a visitor, in a process that can be stopped at any moment."""

import json
import os
import subprocess
import sys
from collections.abc import Generator
from dataclasses import replace
from threading import Lock, Timer
from typing import Any

from semincl_core.data.paper_sets import CATALOGUE, DataUnavailableError, load_set
from semincl_core.experiments.reproduce import plan, tables
from semincl_core.experiments.reproduce.plan import Protocol, Task

DATA_DIR_VARIABLE = "SEMINCL_DATA_DIR"
TIME_LIMIT_SECONDS = 45
_PROTOCOL = Protocol("live", 6, (2, 1, 1), 2, 3, 1, most_unlabeled=1000)
_running = Lock()


class BusyError(RuntimeError):
    """The server runs one rerun at a time."""


def rerun(
    item: str, dataset: str, seed: int, seconds: float = TIME_LIMIT_SECONDS
) -> Generator[dict[str, Any]]:
    """Messages until all is done or time is up: {"run", "share"} for a run, or {"problem"}."""
    if not _running.acquire(blocking=False):
        raise BusyError("Another rerun is in progress. Try again in a minute.")
    try:
        command = [sys.executable, "-P", "-m", __name__, item, dataset, str(seed)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            alarm = Timer(seconds, process.kill)
            alarm.start()
            try:
                yield from (json.loads(line) for line in process.stdout or () if line[-1] == "\n")
                if process.wait() and not alarm.finished.wait(0.5):
                    yield {"problem": "The rerun failed; the server's log has the cause."}
                elif process.returncode:
                    yield {"problem": f"Stopped at the limit of {seconds:g} seconds."}
            finally:
                alarm.cancel()
                process.kill()
    finally:
        _running.release()


def _tasks(item: str, name: str, seed: int, n_rows: int) -> list[Task]:
    """Seed by seed, so that whatever is finished in time can be compared."""
    is_ranks = item in plan.RANKED_TABLE
    protocol = replace(_PROTOCOL, table2=(1, 1, 1), table4=1) if is_ranks else _PROTOCOL
    tasks = [
        task
        for task in plan.tasks(item, protocol, seed, {name: n_rows})
        if task.dataset == name and (not is_ranks or task.method in tables.RANKED[task.item])
    ]
    return sorted(tasks, key=lambda task: (task.seed, task.level))


def _work(item: str, dataset: str, seed: int) -> None:
    from semincl_core.experiments.reproduce.tasks import run_task

    names = [dataset]
    if item in plan.RANKED_TABLE:  # Ranks need many sets. The quick ones go first.
        small = [name for name in plan.real_sets(item) if CATALOGUE[name].n_rows < 5000]
        names = sorted(small, key=lambda name: CATALOGUE[name].n_rows)
    for at, name in enumerate(names):
        arrays: tuple[Any, ...] = ()
        if name in CATALOGUE:
            try:
                data = load_set(name, os.environ.get(DATA_DIR_VARIABLE) or None)
            except DataUnavailableError as error:
                print(json.dumps({"problem": f"{name}: {error}"}), flush=True)
                continue
            arrays = data.X, data.y
        tasks = _tasks(item, name, seed, len(arrays[1]) if arrays else 0)
        for done, task in enumerate(tasks, 1):
            share = (at + done / len(tasks)) / len(names)
            print(json.dumps({"run": run_task(task, *arrays), "share": share}), flush=True)


if __name__ == "__main__":
    _work(sys.argv[1], sys.argv[2], int(sys.argv[3]))
