"""Finished runs with the settings that made them, and the copy that ships with the package."""

import gzip
import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from semincl_core.data.files import replace_file
from semincl_core.paper.plan import Task, reading_key
from semincl_core.paper.readings import Reading

RECORDED = Path(__file__).with_name("recorded.json.gz")
Run = dict[str, Any]
"""A task's fields and what was measured, ready for JSON."""


@dataclass(frozen=True, eq=False)
class Results:
    settings: dict[str, Any]
    runs: list[Run]
    run_keys: Collection[str] = ()  # where a RunStore keeps these runs
    _frames: dict[str, pd.DataFrame] = field(default_factory=dict, init=False)

    @cached_property
    def reading(self) -> Reading:
        """The reading that the figures and tables show."""
        return Reading().updated(self.settings.get("reading", {}))

    @property
    def has_grid(self) -> bool:
        return bool(self.settings.get("protocol", {}).get("grid_splits"))

    def of(self, item: str) -> pd.DataFrame:
        """A row for each run of the item under `reading`, except those that a method refused."""
        if item not in self._frames:
            methods = dict.fromkeys(method for own, method, _ in self._groups if own == item)
            runs = [run for method in methods for run in self.under(self.reading, item, method)]
            self._frames[item] = pd.DataFrame(
                runs, columns=None if runs else [*Task._fields, "error"]
            )
        return self._frames[item]

    def select(self, item: str, dataset: str) -> pd.DataFrame:
        """A row for each run on this set, under any reading."""
        groups = (runs for (own, *_), runs in self._groups.items() if own == item)
        return pd.DataFrame([run for runs in groups for run in runs if run["dataset"] == dataset])

    def under(self, reading: Reading, item: str, method: str) -> list[Run]:
        return self._groups.get((item, method, reading_key(reading, method)), [])

    def settings_text(self) -> str:
        return json.dumps(self.settings, indent=1, ensure_ascii=False)

    def scalars(self) -> pd.DataFrame:
        """Every run as a row, without its curves and maps."""
        return pd.DataFrame(
            {k: v for k, v in run.items() if not (isinstance(v, list) or k.endswith("_map"))}
            for run in self.runs
        )

    def updated(self, newer: "Results") -> "Results":
        """These results, with the runs of every item in `newer` replaced."""
        new, settings = {run["item"] for run in newer.runs}, self.settings | newer.settings
        for name in ("methods", "data", "missing"):
            settings[name] = self.settings[name] | newer.settings[name]
        for name in ("items", "run_seeds"):
            settings[name] = sorted({*self.settings[name], *newer.settings[name]})
        kept = [run for run in self.runs if run["item"] not in new]
        older = self.settings.get("older_versions", {})
        settings["older_versions"] = {
            run["item"]: older.get(run["item"], self.settings["versions"]) for run in kept
        }
        return Results(settings, kept + newer.runs)

    def save(self, path: Path) -> None:
        text = json.dumps({"settings": self.settings, "runs": self.runs}, separators=(",", ":"))
        replace_file(path, lambda file: file.write(gzip.compress(text.encode(), mtime=0)))

    @cached_property
    def _groups(self) -> dict[tuple[str, str, str], list[Run]]:
        groups = defaultdict(list)
        for run in self.runs:
            if "refused" not in run:
                groups[run["item"], run["method"], run["reading"]].append(run)
        return groups


@cache
def recorded() -> Results:
    """What `semincl reproduce --record` last wrote."""
    return Results(**json.loads(gzip.decompress(RECORDED.read_bytes())))
