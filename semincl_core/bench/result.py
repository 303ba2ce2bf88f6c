"""The runs of a comparison, and the tables, tests and figures that follow from them."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

import pandas as pd

from semincl_core.bench import ranks
from semincl_core.bench.runs import FAILURE
from semincl_core.bench.sheet import Cell, Sheet, mean_and_deviation
from semincl_core.figures import style
from semincl_core.figures.chart import Axis, Chart

if TYPE_CHECKING:
    import plotly.graph_objects as go

ERROR_RATE, SCALED_MSE = "error rate", "MSE / variance"


@dataclass(frozen=True, eq=False, repr=False)
class ComparisonResult:
    """What `compare` returns. To look at a part of it, make another from some rows of `runs`.

    Ranks and tests treat each label rate separately, with one mean error for each set. They leave
    out a method that lacks a run at that rate, because its other runs may be the easy ones.
    """

    runs: pd.DataFrame

    @property
    def failures(self) -> pd.DataFrame:
        """The runs that failed, with the reason in the column `failure`."""
        return self.runs[self.runs[FAILURE].notna()]

    def table(self) -> Sheet:
        """Mean errors with their deviations. Print it, or call its `latex()` or `html()`."""
        measures = set(self.runs["measure"])
        in_percent = measures == {ERROR_RATE}
        methods = list(self.runs["method"].unique())
        rows: list[list[Cell | str]] = []
        for (rate, name), own in self.runs.groupby(["label_rate", "dataset"], sort=False):
            errors = own.pivot(index="seed", columns="method", values="error")
            errors = errors.reindex(columns=methods) * (100 if in_percent else 1)
            means = errors.dropna(axis=1).mean().round(10)
            best = means.index[means == means.min()]
            cells = [Cell(_cell(errors[each], in_percent), "", each in best) for each in methods]
            rows.append([str(name), _percent(rate), *cells])
        measure = "error (%)" if in_percent else " or ".join(sorted(measures))
        n_splits = self.runs["seed"].nunique()
        splits = "one split" if n_splits == 1 else f"{n_splits} splits"
        title = f"Test {measure}: mean ± standard deviation over {splits}"
        return Sheet(title, ["Data set", "Labeled", *map(str, methods)], rows)

    def ranks(self) -> pd.DataFrame:
        """The mean rank over the sets, with a row for each label rate. 1 is best."""
        by_rate = {rate: ranks.rank(errors).mean() for rate, errors in self._errors()}
        means = pd.DataFrame(by_rate).reindex(self.runs["method"].unique())
        return means.T.rename_axis("label_rate")

    def friedman(self) -> pd.DataFrame:
        """For each label rate, Friedman's test of whether the methods differ at all."""
        tests = [
            (rate, *errors.shape, *ranks.friedman(ranks.rank(errors)))
            for rate, errors in self._errors(for_test=True)
        ]
        return pd.DataFrame(tests, columns=["label_rate", "n_sets", "n_methods", "statistic", "p"])

    def wilcoxon(self, control: str | None = None) -> pd.DataFrame:
        """Wilcoxon's test with Holm's correction, for all pairs or for `control` against the rest.

        `wins` counts the sets on which `method` has a lower mean error than `other`.
        """
        by_rate = self._errors(for_test=True, control=control)
        tests = {rate: ranks.wilcoxon_holm(errors, control) for rate, errors in by_rate}
        return pd.concat(tests, names=["label_rate"]).reset_index(0).reset_index(drop=True)

    def diagram(self, label_rate: float | None = None, control: str | None = None) -> "go.Figure":
        """The critical-difference diagram, drawn like Figs. 4 and 5 of the paper.

        Two methods differ at the 5% level if their bars do not overlap. With a `control`, the bars
        are shorter, and may be compared only with that method's bar.
        """
        rates = self.runs["label_rate"].unique().tolist()
        if label_rate not in rates and (label_rate is not None or len(rates) > 1):
            raise ValueError(f"label_rate must be one of {rates}; got {label_rate!r}.")
        part = ComparisonResult(self.runs[self.runs["label_rate"] == (label_rate or rates[0])])
        ((rate, errors),) = part._errors(for_test=True, control=control)
        ranked = ranks.rank(errors)
        ranked = ranked[ranked.mean().sort_values(kind="stable").index]
        (n_sets, n_methods), all_pairs = ranked.shape, control is None
        critical = ranks.critical_difference(n_methods, n_sets, all_pairs)
        marker: dict[str, object] = {"color": style.SEMINCL["color"], "size": 10}
        test = "Nemenyi" if all_pairs else f"Bonferroni–Dunn against {escape(str(control))}"
        chart = Chart(
            f"Mean ranks on {n_sets} sets, {_percent(rate)} labeled",
            Axis(f"mean rank (1 is best, CD = {critical:.2f})"),
            ranks.method_axis([escape(str(name), quote=False) for name in ranked]),
            [ranks.rank_bars("mean rank", ranked, marker, all_pairs)],
            {"showlegend": False},
            f"Each bar is one critical difference (CD) long. Methods whose bars do not overlap<br>"
            f"differ at the 5% level ({test}).",
        )
        return chart.to_plotly()

    def failure_notes(self) -> list[str]:
        """A sentence for each method that failed, with its first reason."""
        counts = self.runs["method"].value_counts()
        return [
            f"{name} failed in {len(own)} of {counts[name]} runs, first on "
            f"{own['dataset'].iloc[0]} with {own[FAILURE].iloc[0]}"
            for name, own in self.failures.groupby("method", sort=False)
        ]

    def __repr__(self) -> str:
        return "\n".join([str(self.table()), *self.failure_notes()])

    def _repr_html_(self) -> str:
        notes = (f"<p>{escape(note)}</p>" for note in self.failure_notes())
        return self.table().html() + "".join(notes)

    def _errors(
        self, for_test: bool = False, control: str | None = None
    ) -> Iterator[tuple[float, pd.DataFrame]]:
        """Each label rate with its mean errors, for the methods that made every run."""
        for rate, own in self.runs.groupby("label_rate", sort=False):
            n_splits = len(own.drop_duplicates(["dataset", "seed"]))
            counts = own.groupby("method", sort=False)["error"].count()
            errors = ranks.mean_errors(own, counts.index[counts == n_splits].tolist())
            if for_test and min(errors.shape) < 2:
                raise ValueError(
                    "A test needs at least two sets, and two methods that made every run. At "
                    f"{_percent(rate)} labeled, there are {len(errors)} sets and "
                    f"{errors.shape[1]} such methods."
                )
            if control is not None and control not in errors:
                raise ValueError(
                    f"control must be a method that made every run, so one of {list(errors)}; "
                    f"got {control!r}."
                )
            yield rate, errors


def _cell(errors: pd.Series, in_percent: bool) -> str:
    text = mean_and_deviation(errors.mean(), errors.std(), in_percent)
    if errors.hasnans and text:
        return f"{text} ({errors.count()} of {len(errors)} splits)"
    return text or "failed"


def _percent(rate: float) -> str:
    return f"{100 * rate:g}%"
