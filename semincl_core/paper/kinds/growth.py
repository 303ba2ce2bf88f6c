"""How error, time and memory change with the number of unlabeled rows (Figs. 6, 7, Table VI)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from semincl_core.bench.sheet import Sheet, interval_text
from semincl_core.bench.splits import n_training_rows
from semincl_core.experiments import intervals
from semincl_core.experiments.caching import cached
from semincl_core.figures import style
from semincl_core.figures.chart import Axis, Chart, line
from semincl_core.numerics import Floats
from semincl_core.paper import plan
from semincl_core.paper.kinds import looks
from semincl_core.paper.kinds.item import Exhibit, Item
from semincl_core.paper.plan import Protocol
from semincl_core.paper.results import Results
from semincl_core.paper.sets import training_share

N_LABELED = 100
FITTED_SIZES = 3
"""An exponent is fitted to this many of the largest sizes, where fixed costs matter least."""
NEAR_CHANCE = 0.95
"""An error above this share of the error of guessing shows no real learning."""
COST_COLUMNS = {"time": "fit_seconds", "memory": "peak_megabytes"}
_COST_AXES = {"fit_seconds": "CPU seconds", "peak_megabytes": "peak memory (MB)"}
_UNLABELED_COUNTS = tuple(250 * 2**doubling for doubling in range(10))
_CURVES_NOTE = (
    f"Each fit has {N_LABELED} labeled rows and runs on one thread. A curve ends early if its "
    f"method refuses more rows. {looks.BANDS_NOTE}"
)


@dataclass(frozen=True, eq=False, kw_only=True)
class GrowthFigure(Item):
    compared: tuple[str, ...]
    in_percent: bool = False

    @property
    def methods(self) -> tuple[str, ...]:
        return self.compared

    def levels(self, dataset: str, method: str, protocol: Protocol, n_rows: int) -> Sequence[float]:
        available = n_training_rows(training_share(dataset), n_rows) - N_LABELED
        return _doublings_up_to(min(protocol.most_unlabeled, available))

    def repeats(self, dataset: str, method: str, protocol: Protocol, n_rows: int) -> int:
        if method in (plan.SEMINCL, plan.DEFAULTS, plan.NCL):
            return protocol.growth_repeats
        # The rivals are slow, but a curve needs more than one split.
        return min(protocol.growth_repeats, 2 * protocol.slow_repeats)

    def grid_runs(
        self, dataset: str, method: str, protocol: Protocol, n_rows: int
    ) -> Iterable[tuple[float, int]]:
        levels = self.levels(dataset, method, protocol, n_rows) if method == plan.SEMINCL else []
        return product([*levels[:1], *levels[-1:]], range(protocol.growth_repeats))

    def curves(self, results: Results, dataset: str, method: str, column: str) -> pd.DataFrame:
        """A row for each seed, and a column for each number of unlabeled rows."""
        runs = self.runs(results)
        own = runs[(runs["dataset"] == dataset) & (runs["method"] == method)]
        if own.empty:
            return pd.DataFrame()
        return own.pivot(index="seed", columns="level", values=column).dropna()

    @cached(8)
    def is_at_chance(self, results: Results, dataset: str) -> bool:
        """Whether no method is clearly better than guessing, under any reading and at any size."""
        runs = results.select(self.name, dataset)
        if runs.empty:
            return False
        shares = runs["error"] / runs["chance_error"]
        medians = shares.groupby([runs["method"], runs["reading"], runs["level"]]).median()
        return bool(medians.min() > NEAR_CHANCE)

    def chance_notes(self, results: Results) -> Iterator[str]:
        for name in self.sets:
            if self.is_at_chance(results, name):
                yield (
                    f"On {name}, no method's error is more than {1 - NEAR_CHANCE:.0%} below that "
                    "of guessing. So this set does not count for or against the paper."
                )

    def exhibit(self, results: Results) -> Exhibit:
        notes = ["The time includes tuning.", _CURVES_NOTE, self.seeds_note(results)]
        notes += [self.reading_note(results), *self.chance_notes(results)]
        panels = self._panels(results, ["error", "fit_seconds"])
        numbers = self.runs(results).rename(columns={"level": "n_unlabeled"})
        return Exhibit(self, [*notes, *self.data_notes(results)], panels, numbers)

    def _panels(self, results: Results, columns: Sequence[str]) -> list[Chart]:
        names = [name for name in self.sets if name in set(self.runs(results)["dataset"])]
        return [self._panel(results, name, column) for name in names for column in columns]

    def _panel(self, results: Results, dataset: str, column: str) -> Chart:
        is_error, traces = column == "error", []
        unit = 100 if is_error and self.in_percent else 1
        for method in self.methods:
            if not (curves := unit * self.curves(results, dataset, method, column)).empty:
                band, middle = looks.banded(method, curves.columns, curves, *looks.METHODS[method])
                # Errors lie so close together that more bands would hide each other.
                traces += [middle] if is_error and method != plan.SEMINCL else [band, middle]
        if is_error:
            own = self.runs(results).query("dataset == @dataset")
            chance = [unit * own["chance_error"].median()] * 2
            name = "guessing the majority class" if self.in_percent else "guessing the mean"
            traces.append(line(name, own["level"].agg(["min", "max"]), chance, style.TRUTH))
            y = Axis("test error (%)" if self.in_percent else "test MSE")
        else:
            y = Axis(_COST_AXES[column], log=True, options={"dtick": 1, "exponentformat": "none"})
        counts = {"tickvals": _UNLABELED_COUNTS[::2], "tickformat": ",d"}
        x = Axis("unlabeled rows", log=True, options=counts)
        return Chart(f"{y.title[0].upper()}{y.title[1:]} on the {dataset} data", x, y, traces)


@dataclass(frozen=True, eq=False, kw_only=True)
class CostTable(GrowthFigure):
    published: Mapping[str, tuple[str, str]]  # the paper's orders of growth for time and memory

    def levels(self, dataset: str, method: str, protocol: Protocol, n_rows: int) -> Sequence[float]:
        # A linear method needs more rows before its fixed costs stop mattering.
        most = protocol.most_unlabeled * (1 if method in plan.PAIRWISE else 32)
        return _doublings_up_to(min(most, _UNLABELED_COUNTS[-1]))

    def repeats(self, dataset: str, method: str, protocol: Protocol, n_rows: int) -> int:
        return protocol.growth_repeats

    def exhibit(self, results: Results) -> Exhibit:
        costs = pd.DataFrame(self._costs(results, method) for method in self.methods)
        how = (
            f"An exponent is the slope of log cost against log S over the {FITTED_SIZES} largest "
            "sizes, with its 95% interval. Fixed costs make it a little too low."
        )
        notes = [how, _CURVES_NOTE, self.seeds_note(results)]
        panels = self._panels(results, list(_COST_AXES))
        return Exhibit(self, notes, panels, costs, [self._sheet(costs)])

    def _costs(self, results: Results, method: str) -> dict[str, object]:
        row: dict[str, object] = {"method": method}
        row["published_time"], row["published_memory"] = self.published[method]
        for name, column in COST_COLUMNS.items():
            curves = self.curves(results, self.sets[0], method, column)
            value, low, high, row["runs"] = intervals.median(exponents(curves))
            row |= {f"{name}_exponent": value, f"{name}_low": low, f"{name}_high": high}
            if not curves.empty:
                row["most_unlabeled_rows"] = curves.columns[-1]
                row[column] = curves.iloc[:, -1].median()
        return row

    def _sheet(self, costs: pd.DataFrame) -> Sheet:
        rows = [
            [
                row.method,
                row.published_time,
                interval_text(row.time_exponent, row.time_low, row.time_high),
                row.published_memory,
                interval_text(row.memory_exponent, row.memory_low, row.memory_high),
                f"{row.runs} runs, up to {row.most_unlabeled_rows:,.0f} rows" if row.runs else "",
            ]
            for row in costs.itertuples()
        ]
        header = ["Published time", "Time exponent", "Published memory", "Memory exponent"]
        return Sheet(self.title, ["Method", *header, "Measured on"], rows)


def exponents(curves: pd.DataFrame) -> Floats:
    """For each seed, the slope of log cost against the log of the number of all rows."""
    if curves.shape[1] < FITTED_SIZES:
        return np.array([])
    largest = curves.iloc[:, -FITTED_SIZES:]
    sizes = largest.columns.to_numpy(dtype=float) + N_LABELED
    costs = np.maximum(largest.to_numpy().T, 1e-6)  # A coarse clock can read zero.
    return np.polyfit(np.log(sizes), np.log(costs), 1)[0]


def _doublings_up_to(most: int) -> Sequence[int]:
    counts = [count for count in _UNLABELED_COUNTS if 1.2 * count < most]
    return [*counts, most] if most > 0 else []
