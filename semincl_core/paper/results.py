"""Finished runs with the settings that made them, and the copy that ships with the package."""

import gzip
import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from semincl_core.data.files import replace_file
from semincl_core.paper.plan import Task

RECORDED = Path(__file__).with_name("recorded.json.gz")


@dataclass(frozen=True, eq=False)
class Results:
    settings: dict[str, Any]
    runs: list[dict[str, Any]]
    run_keys: Collection[str] = ()  # where a RunStore keeps these runs

    def of(self, item: str) -> pd.DataFrame:
        """A row for each run of the item. Runs that a method refused to make are left out."""
        return self._frames.get(item, pd.DataFrame(columns=[*Task._fields, "error"]))

    @property
    def is_quick(self) -> bool:
        return self.settings.get("protocol", {}).get("name") == "quick"

    def settings_text(self) -> str:
        return json.dumps(self.settings, indent=1, ensure_ascii=False)

    def scalars(self) -> pd.DataFrame:
        """Every run as a row, without its curves and maps."""
        return pd.DataFrame(
            {k: v for k, v in run.items() if not (isinstance(v, list) or k.endswith("_map"))}
            for run in self.runs
        )

    def save(self, path: Path) -> None:
        text = json.dumps({"settings": self.settings, "runs": self.runs}, separators=(",", ":"))
        replace_file(path, lambda file: file.write(gzip.compress(text.encode(), mtime=0)))

    @cached_property
    def _frames(self) -> dict[str, pd.DataFrame]:
        runs = [run for run in self.runs if "refused" not in run]
        items = {run["item"] for run in runs}
        return {item: pd.DataFrame([run for run in runs if run["item"] == item]) for item in items}


@cache
def recorded() -> Results:
    """What `semincl reproduce --record` last wrote."""
    return Results(**json.loads(gzip.decompress(RECORDED.read_bytes())))
