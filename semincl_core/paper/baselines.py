"""The columns of Tables II and IV, as methods that stand beside a user's own in `compare`."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from semincl_core.bench.runs import FAILURE, Run, RunRequest, data_digest
from semincl_core.experiments.store import run_key
from semincl_core.numerics import Floats
from semincl_core.paper.contents import TABLE_2, TABLE_4
from semincl_core.paper.fitting.runs import run_task
from semincl_core.paper.plan import Task
from semincl_core.paper.results import recorded
from semincl_core.paper.sets import PaperSet

_MEASURED = ["error", "fit_seconds"]


class PaperMethods:
    """A recorded run is used only if it was made on exactly the same copy of the set."""

    def __init__(self, methods: Sequence[str], sets: Mapping[str, Any]) -> None:
        self._sets, self._tables, self._digests = sets, {}, {}
        self._runs: dict[str, dict[tuple[str, float, int], Run]] = {}
        for name, data in sets.items() if methods else ():
            in_tables = [t for t in (TABLE_2, TABLE_4) if getattr(data, "name", None) in t.sets]
            if not (isinstance(data, PaperSet) and in_tables):
                raise ValueError(
                    f"recorded needs sets of Tables II and IV, and {name!r} is not one."
                )
            table = self._tables[name] = in_tables[0]
            if unknown := [method for method in methods if method not in table.methods]:
                raise ValueError(
                    f"{unknown[0]!r} was not recorded on {name}. Choose from {table.methods}."
                )
            digest = self._digests[name] = data_digest(data.X, data.y)
            if recorded().settings["data"].get(data.name, {}).get("digest") == digest:
                runs: pd.DataFrame = recorded().of(table.name)
                own = runs[runs["dataset"] == data.name].set_index(["method", "level", "seed"])
                self._runs[name] = own[_MEASURED].to_dict("index")

    def recorded_run(self, method: str, name: str, label_rate: float, seed: int) -> Run | None:
        return self._runs.get(name, {}).get((method, label_rate, seed))

    def request(self, method: str, name: str, label_rate: float, seed: int) -> RunRequest:
        """The same run as `semincl reproduce` would make."""
        data = self._sets[name]
        task = Task(self._tables[name].name, data.name, method, label_rate, seed)
        return RunRequest(
            run_key("compare", task, self._digests[name]), _run, (task, data.X, data.y)
        )


def _run(task: Task, X: Floats, y: Floats) -> Run:
    run = run_task(task, X, y)
    if "refused" in run:
        return {FAILURE: "TooManyRowsError: The set has more rows than this method takes."}
    return {name: run[name] for name in _MEASURED}
