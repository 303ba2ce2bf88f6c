"""Tables of test errors on the real sets (Tables II and IV)."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from semincl_core.bench.ranks import mean_errors, rank
from semincl_core.bench.sheet import Cell, Sheet, mean_and_deviation
from semincl_core.figures import style
from semincl_core.figures.chart import Axis, Chart, dots, line
from semincl_core.paper import plan
from semincl_core.paper.kinds import looks
from semincl_core.paper.kinds.item import Exhibit, Item
from semincl_core.paper.plan import NCL, SEMINCL, Protocol
from semincl_core.paper.readings import ON_REAL_SETS, Reading, grid
from semincl_core.paper.results import Results
from semincl_core.paper.sets import CATALOGUE, LAST_COLUMN

# The sources of errors.
PUBLISHED, OURS, OURS_LAST_COLUMN = "published", "ours", "ours, last columns as targets"
GRID_RATE = 0.1
"""The label rate at which the tables run under every reading. Both tables print it."""
GARBLED = "\u00a0?"
_SLOWEST_CELL = "adult", "COREG"
_CELL = ["dataset", "label_rate", "method"]
_MEDIUM_ROWS, _LARGE_ROWS = 2000, 20_000
_HOW_TO_READ = (
    "Each cell shows our mean ± standard deviation, with the published value below it. Bold marks "
    "the best of the paper's methods in our runs. SemiNCL and NCL search the paper's grids, and "
    "may choose a saddle point."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class ErrorTable(Item):
    problem: str
    rivals: tuple[str, ...]  # the paper's other methods that we can run
    label_rates: tuple[float, ...]
    splits: Callable[[Protocol], tuple[int, int, int]]
    published_file: str
    extra_baselines: tuple[str, ...] = ()
    slow_cells: tuple[tuple[str, str], ...] = ()  # pairs of a set and a method
    slow_methods: Mapping[str, int]  # their most splits, as multiples of `Protocol.slow_repeats`
    in_percent: bool = False

    needs_runs = False

    @property
    def methods(self) -> tuple[str, ...]:
        ours = plan.DEFAULTS, plan.NCL_DEFAULTS, plan.AUTOMATIC
        return (SEMINCL, NCL, *self.rivals, *ours, *self.extra_baselines)

    @property
    def sets_with_two_targets(self) -> list[str]:
        return [name for name in self.sets if name + LAST_COLUMN in self.sets]

    @property
    def targets_note(self) -> str:
        return (
            f"The paper does not name its targets. For {' and '.join(self.sets_with_two_targets)} "
            "we infer that it used the last column, so we show both targets."
        )

    @cached_property
    def published(self) -> pd.DataFrame:
        """A row for each printed cell, with a note where our copy of the paper is garbled."""
        path = Path(__file__).parents[1] / "published" / self.published_file
        printed = pd.read_csv(path).reindex(columns=[*_CELL, "mean", "std", "note"])
        twice = printed[printed["dataset"].isin(self.sets_with_two_targets)]
        return pd.concat([printed, twice.assign(dataset=twice["dataset"] + LAST_COLUMN)])

    @property
    def garbled(self) -> pd.DataFrame:
        return self.published.dropna(subset="note")

    @property
    def garbled_note(self) -> str:
        if not (count := sum(~self.garbled["dataset"].str.endswith(LAST_COLUMN))):
            return ""
        return (
            f"In our copy of the paper, {count} published cells are garbled and may be misread. "
            "Published ratios and ranks use them too. Tables and charts mark them with “?”."
        )

    def printed_at_grid_rate(self) -> pd.DataFrame:
        printed = self.errors(Results({}, []), (SEMINCL, NCL), PUBLISHED)
        return printed.xs(GRID_RATE, level="label_rate")

    def closest_note(self, results: Results) -> str:
        """Names the reading whose errors for SemiNCL and NCL are nearest to the printed ones."""
        printed = self.printed_at_grid_rate()
        misses = {}
        for reading in grid(ON_REAL_SETS) if results.has_grid else ():
            ours = self.grid_errors(results, (SEMINCL, NCL), reading) * (
                100 if self.in_percent else 1
            )
            if not (ratios := (ours / printed).dropna()).empty:
                misses[reading] = np.median(np.maximum(ratios, 1 / ratios))
        if len(misses) < 2:
            return ""
        closest = min(misses, key=misses.__getitem__)
        return (
            f"The reading that comes closest to the published errors of SemiNCL and NCL has "
            f"{closest.describe(ON_REAL_SETS)}. Its errors differ from them by a median factor of "
            f"{misses[closest]:.2f}. It is only one of {len(misses)} readings."
        )

    def levels(self, dataset: str, method: str, protocol: Protocol, n_rows: int) -> Sequence[float]:
        if method in plan.PAIRWISE and CATALOGUE[dataset].n_rows > _LARGE_ROWS:
            return ()  # The paper also leaves these cells empty.
        if (dataset, method) == _SLOWEST_CELL and protocol.slow_repeats == 1:
            return self.label_rates[:1]
        return self.label_rates

    def repeats(self, dataset: str, method: str, protocol: Protocol, n_rows: int) -> int:
        usual = self.splits(protocol)[(n_rows > _MEDIUM_ROWS) + (n_rows > _LARGE_ROWS)]
        most = 1 if (dataset, method) in self.slow_cells else self.slow_methods.get(method, usual)
        return min(usual, most * protocol.slow_repeats)

    def grid_runs(
        self, dataset: str, method: str, protocol: Protocol, n_rows: int
    ) -> Iterable[tuple[float, int]]:
        n_splits = min(protocol.grid_splits, self.repeats(dataset, method, protocol, n_rows))
        return () if dataset.endswith(LAST_COLUMN) else product([GRID_RATE], range(n_splits))

    def runs(self, results: Results) -> pd.DataFrame:
        runs = super().runs(results).rename(columns={"level": "label_rate"})
        runs = runs.astype({"label_rate": float, "error": float})
        return runs.assign(error=runs["error"] * (100 if self.in_percent else 1))

    def errors(self, results: Results, methods: Sequence[str], source: str) -> pd.DataFrame:
        """Mean errors by set and label rate, on the splits that all these methods share.

        A set with two targets counts once. A set is left out if one of the methods lacks it.
        """
        if source == PUBLISHED:
            means = self.published.pivot(index=_CELL[:2], columns="method", values="mean")
        else:
            means = mean_errors(self.runs(results), methods)
        ending = "" if source == OURS_LAST_COLUMN else LAST_COLUMN
        skipped = [name + ending for name in self.sets_with_two_targets]
        means = means.drop(skipped, level="dataset", errors="ignore")
        return means.reindex(columns=methods).dropna()

    def grid_errors(
        self, results: Results, methods: Sequence[str], reading: Reading
    ) -> pd.DataFrame:
        """Mean errors by set, on the splits that these methods share under every reading."""
        n_splits = results.settings.get("protocol", {}).get("grid_splits") or 1000
        errors: dict[str, dict[tuple[str, int], float]] = {
            method: {
                (run["dataset"], run["seed"]): run["error"]
                for run in results.under(reading, self.name, method)
                if run["level"] == GRID_RATE and run["seed"] % 1000 < n_splits
                if not run["dataset"].endswith(LAST_COLUMN)
            }
            for method in methods
        }
        return pd.DataFrame(errors, dtype=float).dropna().groupby(level=0).mean()

    def error_ratios(self, results: Results, method: str, baseline: str, source: str) -> pd.Series:
        """For each set, the method's mean error divided by the baseline's."""
        means = self.errors(results, (method, baseline), source).groupby(level="dataset").mean()
        return means[method] / means[baseline]

    def ranks(self, results: Results, methods: Sequence[str], source: str) -> pd.DataFrame:
        return rank(self.errors(results, methods, source))

    def exhibit(self, results: Results) -> Exhibit:
        columns = list(self.methods)
        notes = [_HOW_TO_READ, self.reading_note(results), self.closest_note(results)]
        notes += [self.targets_note, "* We added this column.", self.garbled_note]
        notes += self.data_notes(results)
        if most_rows := results.settings.get("protocol", {}).get("most_rows"):
            notes.append(f"This quick run uses at most {most_rows:,} rows of each set.")
        cells = self._cells(results, columns)
        sheets = [self._sheet(rate, own, columns) for rate, own in cells.groupby("label_rate")]
        return Exhibit(self, notes, [self._against_ncl(results)], cells, sheets)

    def _cells(self, results: Results, methods: list[str]) -> pd.DataFrame:
        """A row for each cell, with our numbers beside the published ones."""
        runs = self.runs(results).reindex(columns=[*_CELL, "error", "is_saddle", "fit_seconds"])
        groups = runs.astype({"is_saddle": float}).groupby(_CELL)
        ours = groups.agg(
            mean=("error", "mean"),
            std=("error", "std"),
            runs=("error", "size"),
            saddle_share=("is_saddle", "mean"),
            fit_seconds=("fit_seconds", "mean"),
        )
        cells = ours.join(self.published.set_index(_CELL).add_prefix("published_"), how="outer")
        cells = cells.fillna({"runs": 0}).astype({"runs": int}).reset_index()
        order = {name: at for at, name in enumerate([*self.sets, *methods])}
        return cells.sort_values(
            ["label_rate", "dataset", "method"],
            key=lambda column: column if column.name == "label_rate" else column.map(order),
            ignore_index=True,
        )

    def _sheet(self, label_rate: float, cells: pd.DataFrame, methods: list[str]) -> Sheet:
        in_paper = [SEMINCL, NCL, *self.rivals]
        added = set(self.methods) - set(in_paper)
        first, *others = (f"{name}\u00a0*" if name in added else name for name in methods)
        rows: list[list[Cell | str]] = []
        for name, own in cells.groupby("dataset", sort=False):
            own = own.set_index("method").reindex(methods).fillna({"runs": 0})
            own["is_best"] = own.index.isin(in_paper) & own["mean"].eq(own["mean"][in_paper].min())
            n_splits, saddles = own["runs"].max(), own.loc[SEMINCL, "saddle_share"]
            title = Cell(name.replace(LAST_COLUMN, ", last column"), _splits(n_splits))
            semincl, *rest = (self._cell(cell, n_splits) for cell in own.itertuples())
            rows.append([title, semincl, "" if pd.isna(saddles) else f"{saddles:.0%}", *rest])
        header = ["Data set", first, "SemiNCL's saddle points", *others]
        return Sheet(f"{self.title}, {label_rate:.0%} labeled", header, rows)

    def _cell(self, cell: Any, usual_splits: float) -> Cell:
        ours = mean_and_deviation(cell.mean, cell.std, self.in_percent) or "–"
        if 0 < cell.runs < usual_splits:
            ours += f" ({_splits(cell.runs)})"
        published = mean_and_deviation(cell.published_mean, cell.published_std, self.in_percent)
        published += GARBLED if pd.notna(cell.published_note) else ""
        return Cell(ours, published, cell.is_best)

    def _against_ncl(self, results: Results) -> Chart:
        """The paper's main result, with one point for each set."""
        unsure = set(self.garbled.loc[self.garbled["method"].isin([SEMINCL, NCL]), "dataset"])
        labels = {name: name + GARBLED * (name in unsure) for name in self.sets}
        traces = []
        for source, marker in {PUBLISHED: looks.PUBLISHED, OURS: looks.OURS}.items():
            ratios = self.error_ratios(results, SEMINCL, NCL, source)
            traces.append(dots(source, [labels[name] for name in ratios.index], ratios, marker))
        order = [label for label in labels.values() if label in traces[0]["x"]]
        sets = {"type": "category", "categoryarray": order, "tickangle": -45}
        ticks = {"tickvals": [0.25, 0.5, 0.8, 1, 1.25, 2, 4, 8, 16, 64], "tickformat": "~g"}
        return Chart(
            "SemiNCL's error divided by NCL's. Below 1, SemiNCL is better",
            Axis("data set", options=sets | {"title": {"text": ""}, "automargin": True}),
            Axis("ratio of mean errors", log=True, options=ticks),
            [line("NCL", order, np.ones(len(order)), style.NCL), *traces],
        )


def _splits(count: float) -> str:
    return f"{count:.0f} split{'s' * (int(count) != 1)}" if count else "not run"
