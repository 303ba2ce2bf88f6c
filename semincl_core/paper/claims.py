"""The paper's claims. Each function measures one on the runs of the items that list it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

import numpy as np
import pandas as pd
from scipy import stats

from semincl_core.experiments.intervals import FEWEST_SAMPLES, Estimate, median, proportion
from semincl_core.paper import plan
from semincl_core.paper.example_data import MAX_SWEEPS
from semincl_core.paper.kinds import growth
from semincl_core.paper.kinds.examples import ExampleFigure, GaussiansFigure, SincFigure
from semincl_core.paper.kinds.growth import CostTable, GrowthFigure
from semincl_core.paper.kinds.item import Item
from semincl_core.paper.kinds.tables import OURS, OURS_LAST_COLUMN, PUBLISHED, ErrorTable
from semincl_core.paper.plan import PRINTED, READINGS, SEMINCL
from semincl_core.paper.results import Results
from semincl_core.paper.verdicts import EVERY_FIT, Check, Role, below, claim

_DESCENT_TOLERANCE = 0.01
_SAME_NETWORKS = "compared with λ2 = 0 on the same networks"
_BOTH_EXAMPLES = "the paper's examples with α = 1e−8"
_TREND = "the rank correlation between the test error and the number of unlabeled rows"


@claim(
    title="Unlabeled data helps on sinc",
    statement="With 2000 unlabeled points, SemiNCL fits the gap far better than NCL (Fig. 2a, b).",
    measure="SemiNCL's test MSE divided by the baseline's (median over seeds)",
    rule=below(1),
)
def helps_on_sinc(results: Results, figures: Sequence[SincFigure]) -> Iterator[Check]:
    for figure, (reading, role, words) in product(figures, _readings()):
        runs = figure.runs_with(results, "sinc", reading)
        yield Check(role, f"{words}, compared with NCL", _ratio_to_ncl(runs))
        if reading == PRINTED:
            yield Check("condition", f"{words}, {_SAME_NETWORKS}", _ratio_to_no_lambda2(runs))
            yield _saddles(runs, f"the fits with {words}")


@claim(
    title="On sinc, error falls as unlabeled data grows",
    statement="The more unlabeled points there are, the lower the error is (Fig. 2c).",
    measure=f"{_TREND}, from 50 to 2000 (median over seeds)",
    rule=below(0),
)
def error_falls_on_sinc(results: Results, figures: Sequence[SincFigure]) -> Iterator[Check]:
    for figure, (reading, role, words) in product(figures, _readings()):
        curves = pd.DataFrame(figure.runs_with(results, "sinc", reading)["errors"].tolist())
        # The step from no unlabeled points to some belongs to the claim above.
        yield Check(role, words, growth.trend(curves.iloc[:, 1:]))


@claim(
    title="The boundary improves",
    statement="SemiNCL finds a better decision boundary than NCL (Fig. 3).",
    measure="SemiNCL's test error divided by NCL's (median over seeds)",
    rule=below(1),
)
def boundary_improves(results: Results, figures: Sequence[GaussiansFigure]) -> Iterator[Check]:
    (figure,) = figures
    for (reading, role, words), layout in product(_readings(), figure.sets):
        runs = figure.runs_with(results, layout, reading)
        subject, ratio = f"layout “{layout}” with {words}", _ratio_to_ncl(runs)
        if layout in figure.controls:
            yield Check("context", subject, ratio)
            continue
        yield Check(role, subject, ratio)
        if role == "paper":
            yield Check("condition", subject, ratio)
        # Centres on unlabeled rows help even at λ2 = 0. This check shows what λ2 adds.
        yield Check("context", f"{subject}, {_SAME_NETWORKS}", _ratio_to_no_lambda2(runs))


@claim(
    title="Beyond the bound the Hessian is not positive definite",
    statement="There is no minimum once λ1 + λ2 ≥ (M / (M − 1))² (section III-D).",
    measure="the share of fits that have no minimum at any of 10 settings on or beyond the bound",
    rule=EVERY_FIT,
)
def no_minimum_past_bound(results: Results, figures: Sequence[ExampleFigure]) -> Iterator[Check]:
    minima = _pooled(results, figures, "minima_past_bound")
    yield Check("paper", _BOTH_EXAMPLES, proportion(minima == 0))


@claim(
    title="λ1 + λ2 < 1 avoids instability",
    statement="Keeping λ1 + λ2 below 1 avoids the unstable situation (section IV-A).",
    measure="the share of fits that have a minimum at all 35 such settings of the paper's grid",
    rule=EVERY_FIT,
)
def working_rule_is_safe(results: Results, items: Sequence[Item]) -> Iterator[Check]:
    minima = _pooled(results, items, "minima_inside_rule")
    without_lambda2 = _pooled(results, items, "minima_without_lambda2")
    yield Check("paper", _BOTH_EXAMPLES, proportion(minima == 1))
    yield Check("context", "only the settings with λ2 = 0", proportion(without_lambda2 == 1))
    yield Check("context", "median share of settings with a minimum", median(minima), False)
    for table in items:
        if isinstance(table, ErrorTable):
            runs = table.runs(results)
            yield _saddles(runs[runs["method"] == SEMINCL], f"the tuned fits in {table.problem}")


@claim(
    title="Descent reaches the closed form",
    statement="Block coordinate descent reaches the global minimum (section III-C).",
    measure=f"the share of sinc fits whose predictions come within {_DESCENT_TOLERANCE:.0%} of the "
    f"closed form's in {MAX_SWEEPS} sweeps",
    rule=EVERY_FIT,
)
def descent_converges(results: Results, figures: Sequence[SincFigure]) -> Iterator[Check]:
    for figure, (reading, role, words) in product(figures, _readings()):
        gaps = figure.runs_with(results, "sinc", reading)["descent_gap"]
        yield Check(role, words, proportion(gaps < _DESCENT_TOLERANCE))


@claim(
    title="SemiNCL beats NCL",
    statement="SemiNCL outperforms NCL on the real sets (Tables II and IV).",
    measure="SemiNCL's mean error divided by NCL's (median over sets)",
    rule=below(1),
)
def beats_ncl(results: Results, tables: Sequence[ErrorTable]) -> Iterator[Check]:
    def ratio(table: ErrorTable, method: str, source: str) -> Estimate:
        baseline = plan.NCL if method == SEMINCL else plan.NCL_DEFAULTS
        return median(table.error_ratios(results, method, baseline, source))

    return _table_checks(tables, ratio)


@claim(
    title="SemiNCL beats the other methods",
    statement="SemiNCL has the best overall performance (abstract, Figs. 4 and 5).",
    measure="SemiNCL's mean rank minus that of the best of the five rivals that we ran",
    rule=below(0),
)
def beats_rivals(results: Results, tables: Sequence[ErrorTable]) -> Iterator[Check]:
    def gap(table: ErrorTable, method: str, source: str) -> Estimate:
        ranks = table.ranks(results, (method, *table.rivals), source)
        return _gap_to_best_rival(ranks.groupby(level="dataset").mean().to_numpy())

    return _table_checks(tables, gap)


@claim(
    title="On large sets, error falls as unlabeled data grows",
    statement="With 100 labels, more unlabeled rows give a lower error (Figs. 6 and 7).",
    measure=f"{_TREND} (median over seeds)",
    rule=below(0),
)
def error_falls_on_large_sets(results: Results, figures: Sequence[GrowthFigure]) -> Iterator[Check]:
    for figure in figures:
        for name in figure.sets:
            if name not in figure.unjudged_sets:
                trend = growth.trend(figure.curves(results, name, SEMINCL, "error"))
                yield Check("paper", name, trend)
                yield Check("condition", f"{name} only", trend)


@claim(
    title="Cost is linear",
    statement="Time and memory grow linearly with the number of rows (Table VI).",
    measure=f"the growth exponent over the {growth.FITTED_SIZES} largest sizes (median over seeds)",
    rule=below(1.2),
)
def cost_is_linear(results: Results, tables: Sequence[CostTable]) -> Iterator[Check]:
    (table,) = tables
    for method, (cost, column) in product(table.methods, growth.COST_COLUMNS.items()):
        exponent = growth.exponent(table.curves(results, table.sets[0], method, column))
        yield Check(
            "context" if method in plan.PAIRWISE else "paper", f"the {cost} of “{method}”", exponent
        )


def _table_checks(
    tables: Sequence[ErrorTable], measure: Callable[[ErrorTable, str, str], Estimate]
) -> Iterator[Check]:
    """`measure` takes a table, a version of SemiNCL and a source of errors."""
    for table in tables:
        main, defaults = (measure(table, method, OURS) for method in (SEMINCL, plan.DEFAULTS))
        yield Check("paper", table.problem, main)
        yield Check("condition", f"{table.problem} only", main)
        yield Check("condition", f"{table.problem} with our defaults", defaults)
        for source in (OURS_LAST_COLUMN, PUBLISHED):
            yield Check("context", f"{table.problem} ({source})", measure(table, SEMINCL, source))


def _gap_to_best_rival(ranks: np.ndarray) -> Estimate:
    """The first column's mean minus the lowest other mean, with a bootstrap over the rows."""

    def gap(rows: np.ndarray, axis: int = -1) -> np.ndarray:
        means = ranks[rows].mean(axis=-2)
        return means[..., 0] - means[..., 1:].min(axis=-1)

    rows = np.arange(len(ranks))
    if len(rows) < FEWEST_SAMPLES:
        return Estimate(float(gap(rows)), n=len(rows)) if len(rows) else Estimate()
    resampled = stats.bootstrap([rows], gap, method="percentile", random_state=0)
    low, high = resampled.confidence_interval
    return Estimate(float(gap(rows)), low, high, len(rows))


def _readings() -> Iterator[tuple[str, Role, str]]:
    for name, reading in READINGS.items():
        yield name, "paper" if name == PRINTED else "condition", reading.description


def _pooled(results: Results, items: Sequence[Item], column: str) -> pd.Series:
    """The values of all runs of these items that have measured this column."""
    parts = [item.runs(results).reindex(columns=[column]) for item in items]
    return pd.concat(parts)[column].dropna()


def _ratio_to_ncl(runs: pd.DataFrame) -> Estimate:
    return median([run.errors[-1] / run.ncl_error for run in runs.itertuples()])


def _ratio_to_no_lambda2(runs: pd.DataFrame) -> Estimate:
    return median([errors[-1] / errors[0] for errors in runs["errors"]])


def _saddles(runs: pd.DataFrame, which: str) -> Check:
    share = proportion(runs.get("is_saddle", []))
    return Check("context", f"share of saddle points among {which}", share, has_rule=False)
