"""What all figures and tables of the paper have in common."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import pandas as pd

from semincl_core.bench.sheet import Sheet
from semincl_core.figures.chart import Chart
from semincl_core.paper.plan import OPEN_POINTS, Protocol, Task, reading_key
from semincl_core.paper.readings import DEFAULT, Reading, grid
from semincl_core.paper.results import Results
from semincl_core.paper.sets import CATALOGUE
from semincl_core.paper.verdicts import Claim


@dataclass(frozen=True)
class Exhibit:
    """An item drawn from results: charts, tables for reading, and the numbers behind them."""

    item: "Item"
    notes: Sequence[str]  # These follow the item's own caption.
    panels: Sequence[Chart]
    numbers: pd.DataFrame
    sheets: Sequence[Sheet] = ()
    most_panel_rows: int = 2

    @property
    def caption(self) -> str:
        return " ".join(filter(None, [self.item.caption, *self.notes]))

    def as_rerun(self, note: str) -> "Exhibit":
        """The same exhibit, in which every file, chart and table says that it is a live rerun."""
        mark, item = " (live rerun)", self.item
        return replace(
            self,
            item=replace(item, name=f"{item.name}-rerun", title=item.title + mark),
            notes=[note, *self.notes],
            panels=[replace(panel, title=panel.title + mark) for panel in self.panels],
            numbers=self.numbers.assign(origin="live rerun"),
            sheets=[replace(sheet, title=sheet.title + mark) for sheet in self.sheets],
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Item:
    """A figure or table of the paper."""

    name: str  # in commands, links and file names
    title: str
    caption: str = ""
    sets: tuple[str, ...] = ()
    claims: tuple[Claim, ...] = ()  # the claims that are judged on this item's runs

    needs_runs = True  # If false, published numbers alone are enough to show the item.

    @property
    def source(self) -> "Item":
        """The item whose runs this item shows."""
        return self

    @property
    def methods(self) -> tuple[str, ...]:
        return ()

    @property
    def shown_methods(self) -> tuple[str, ...]:
        """The methods whose runs the exhibit needs."""
        return self.methods

    @property
    def real_sets(self) -> list[str]:
        return [name for name in self.source.sets if name in CATALOGUE]

    def levels(self, dataset: str, method: str, protocol: Protocol, n_rows: int) -> Sequence[float]:
        """The label rates, or the numbers of unlabeled rows, at which a method runs."""
        return (0,)

    def repeats(self, dataset: str, method: str, protocol: Protocol, n_rows: int) -> int:
        raise NotImplementedError

    def exhibit(self, results: Results) -> Exhibit:
        raise NotImplementedError

    def grid_runs(
        self, dataset: str, method: str, protocol: Protocol, n_rows: int
    ) -> Iterable[tuple[float, int]]:
        """The pairs of a level and a repeat that run under every reading of the grid."""
        return ()

    def tasks(
        self, protocol: Protocol, seed: int, n_rows: Mapping[str, int], reading: Reading = DEFAULT
    ) -> list[Task]:
        """The runs to make. `n_rows` has the size of each real set that is available."""
        names = [name for name in self.sets if name in n_rows or name not in CATALOGUE]
        tasks: list[Task] = []
        for name, method in product(names, self.methods):
            cell = name, method, protocol, n_rows.get(name, 0)
            runs = [
                (reading, *run) for run in product(self.levels(*cell), range(self.repeats(*cell)))
            ]
            if protocol.grid_splits and method in OPEN_POINTS:
                runs += [
                    (r, *run) for r in grid(OPEN_POINTS[method]) for run in self.grid_runs(*cell)
                ]
            tasks += [
                Task(self.name, name, method, level, 1000 * seed + repeat, reading_key(own, method))
                for own, level, repeat in runs
            ]
        # The runs of a seed share work, and a rerun that is cut short has whole seeds.
        return sorted(dict.fromkeys(tasks), key=lambda task: task.seed)

    def runs(self, results: Results) -> pd.DataFrame:
        return results.of(self.source.name)

    @property
    def open_points(self) -> tuple[str, ...]:
        """The parts of a reading that can change this item."""
        own = (point for method in self.source.methods for point in OPEN_POINTS.get(method, ()))
        return tuple(dict.fromkeys(own))

    def reading_note(self, results: Results) -> str:
        choices = results.reading.describe(self.open_points)
        return f"This shows one reading of the paper: {choices}. Others can give other results."

    def seeds_note(self, results: Results) -> str:
        counts = self.runs(results).groupby("method", sort=False)["seed"].nunique()
        fewer = ", ".join(f"{n} for {method}" for method, n in counts.items() if n < counts.max())
        return f"Number of seeds: {counts.max()}" + (f" ({fewer})." if fewer else ".")

    def data_notes(self, results: Results) -> Iterator[str]:
        """Says which sets are missing, and which are smaller than the paper's."""
        for name in self.real_sets:
            printed, used = CATALOGUE[name].n_rows, results.settings.get("data", {}).get(name)
            if name in results.settings.get("missing", {}):
                yield f"The set {name} is not available."
            elif used and used["rows"] < printed:
                yield f"Our copy of {name} has {used['rows']:,} of the paper's {printed:,} rows."
