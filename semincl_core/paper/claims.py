"""The paper's claims, and how we measure each one under a reading."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from semincl_core.bench.ranks import rank
from semincl_core.bench.sheet import interval_text
from semincl_core.experiments.intervals import median
from semincl_core.numerics import Floats
from semincl_core.paper import plan
from semincl_core.paper.example_data import MAX_SWEEPS, UNLABELED_COUNTS
from semincl_core.paper.kinds import growth
from semincl_core.paper.kinds.growth import CostTable, GrowthFigure
from semincl_core.paper.kinds.item import Item
from semincl_core.paper.kinds.tables import GRID_RATE, OURS, OURS_LAST_COLUMN, PUBLISHED, ErrorTable
from semincl_core.paper.plan import NCL, OPEN_POINTS, SEMINCL
from semincl_core.paper.readings import Reading
from semincl_core.paper.results import Results
from semincl_core.paper.verdicts import (
    EVERY_FIT,
    EVERY_MEAN_NEGATIVE,
    OPPOSES,
    SUPPORTS,
    Claim,
    Finding,
    median_below,
)

_DESCENT_TOLERANCE = 0.01
Samples = Callable[[Results, Sequence[Item], Reading], Floats]


def _column(method: str, name: str) -> Samples:
    """Makes a function that collects one measurement from the runs under a reading."""

    def collect(results: Results, items: Sequence[Item], reading: Reading) -> Floats:
        return np.array([r[name] for i in items for r in results.under(reading, i.name, method)])

    return collect


def _ratio(method: str) -> Samples:
    """The error with all unlabeled points, divided by NCL's."""
    return lambda *where: _column(method, "error")(*where) / _column(method, "ncl_error")(*where)


def _sinc_curves(results: Results, items: Sequence[Item], reading: Reading) -> Floats:
    curves = _column(plan.CURVE, "errors")(results, items, reading)
    return curves.reshape(-1, len(UNLABELED_COUNTS["sinc"]))


def _gain_on_sinc(results: Results, items: Sequence[Item], reading: Reading) -> Floats:
    curves = _sinc_curves(results, items, reading)
    return curves[:, -1] / curves[:, 0]


def _trend_on_sinc(results: Results, items: Sequence[Item], reading: Reading) -> Floats:
    """The ratio of the two ends of a straight line through each curve of log errors."""
    is_used = np.array(UNLABELED_COUNTS["sinc"]) >= reading.fewest_unlabeled
    logs = np.log(_sinc_curves(results, items, reading)[:, is_used])
    places = np.linspace(-0.5, 0.5, is_used.sum())
    return np.exp((logs - logs[:, :1]) @ places / (places @ places))


def _trends_on_large_sets(
    results: Results, figures: Sequence[GrowthFigure], reading: Reading
) -> pd.DataFrame:
    """For each seed and set, the error with the most unlabeled rows over that with the fewest."""
    trends = {}
    for figure in figures:
        runs = results.under(reading, figure.name, SEMINCL)
        for name in figure.sets:
            errors = {(r["level"], r["seed"]): r["error"] for r in runs if r["dataset"] == name}
            if errors and not figure.is_at_chance(results, name):
                curves = pd.Series(errors).unstack(level=0)
                trends[name] = curves.iloc[:, -1] / curves.iloc[:, 0]
    return pd.DataFrame(trends).dropna()


def _mean_trend(results: Results, figures: Sequence[GrowthFigure], reading: Reading) -> Floats:
    trends = _trends_on_large_sets(results, figures, reading)
    return np.asarray(trends.prod(axis=1) ** (1 / max(trends.shape[1], 1)))


def _growth_exponents(results: Results, tables: Sequence[CostTable], reading: Reading) -> Floats:
    (table,) = tables
    method = plan.CLOSED_FORM if reading.solver == "closed_form" else plan.BLOCK_DESCENT
    costs = (table.curves(results, table.sets[0], method, c) for c in growth.COST_COLUMNS.values())
    return np.maximum(*map(growth.exponents, costs))


def _ratios_to_ncl(results: Results, tables: Sequence[ErrorTable], reading: Reading) -> Floats:
    errors = tables[0].grid_errors(results, (SEMINCL, NCL), reading)
    return np.asarray(errors[SEMINCL] / errors[NCL])


def _rank_gaps(results: Results, tables: Sequence[ErrorTable], reading: Reading) -> Floats:
    return _behind(rank(tables[0].grid_errors(results, (SEMINCL, *tables[0].rivals), reading)))


def _behind(ranks: pd.DataFrame) -> Floats:
    """How many places SemiNCL is behind each rival on each set."""
    return np.asarray(ranks.drop(columns=SEMINCL).rsub(ranks[SEMINCL], axis=0))


def _compared(subject: str, baseline: str) -> Callable[[float], str]:
    def in_words(ratio: float) -> str:
        if ratio >= 2:
            return f"{subject} was {ratio:,.{1 if ratio < 10 else 0}f} times as large as {baseline}"
        change = f"{abs(ratio - 1):.{1 if abs(ratio - 1) < 0.095 else 0}%}"
        if change == "0.0%":
            return f"{subject} was the same as {baseline}"
        return f"{subject} was {change} {'lower' if ratio < 1 else 'higher'} than {baseline}"

    return in_words


def _places_behind(gap: float) -> str:
    side = "ahead of" if gap < 0 else "behind"
    return f"SemiNCL ranked {abs(gap):.1f} places {side} its best rival"


def _sinc_remarks(found: Finding) -> Iterator[str]:
    yield from _saddle_remark(found, plan.CURVE)
    against_ncl = replace(found, claim=replace(found.claim, samples=_ratio(plan.CURVE)))
    yield (
        "With fixed networks, the fit with λ2 = 0 has centres on unlabeled points. Against NCL "
        f"with no such centres, SemiNCL is better under {len(against_ncl.with_outcome(SUPPORTS))} "
        "readings."
    )


def _saddle_remark(found: Finding, method: str) -> Iterator[str]:
    if supporting := found.with_outcome(SUPPORTS):
        saddles = _column(method, "is_saddle")
        n_stable = sum(saddles(found.results, found.items, r).mean() <= 0.1 for r in supporting)
        yield (
            f"Under {n_stable} of the {len(supporting)} readings that support it, at least nine "
            "fits in ten have a true minimum."
        )


def _boundary_remarks(found: Finding) -> Iterator[str]:
    yield from _saddle_remark(found, plan.FINAL_FIT)
    n_plain = sum(reading.centres == "labeled" for reading in found.with_outcome(SUPPORTS))
    yield (
        "Centres on unlabeled points can help even with λ2 = 0. Among the readings with centres "
        f"from labeled rows, where only λ2 acts, {n_plain} support the claim."
    )


def _descent_remarks(found: Finding) -> Iterator[str]:
    gaps, saddles = (
        np.concatenate([of(found.results, found.items, reading) for reading in found.by_reading])
        for of in (_column(plan.DESCENT, "descent_gap"), _column(plan.DESCENT, "is_saddle"))
    )
    for words, own in {
        "have a minimum": gaps[saddles == 0],
        "have none": gaps[saddles == 1],
    }.items():
        n_reached = np.sum(own < _DESCENT_TOLERANCE)
        yield f"Descent succeeded in {n_reached:,} of the {len(own):,} fits that {words}."


def _large_set_remarks(found: Finding) -> Iterator[str]:
    trends = _trends_on_large_sets(found.results, found.items, found.results.reading)
    for name, own in trends.items():
        ratio = interval_text(*median(own)[:3])
        yield f"Under the reading in our figures, the ratio on {name} is {ratio}."
    for figure in found.items:
        yield from figure.chance_notes(found.results)


def _solver_remark(found: Finding) -> str:
    n_closed = sum(reading.solver == "closed_form" for reading in found.with_outcome(OPPOSES))
    return (
        "We choose λ1 and λ2 with the closed form, which may be unfair to block descent. The "
        f"number of opposing readings that use only the closed form is {n_closed}."
    )


def _ncl_remarks(found: Finding) -> Iterator[str]:
    (table,) = found.items
    printed = table.printed_at_grid_rate()
    claimed = np.median(printed[SEMINCL] / printed[NCL])
    n_above = sum(each.estimate.low > claimed for each in found.by_reading.values())
    yield (
        f"With {GRID_RATE:.0%} of labels, the published ratio is {claimed:.2f}. Under {n_above} of "
        f"the {len(found.by_reading)} readings, our whole interval lies above that."
    )
    yield _solver_remark(found)
    for words, (method, baseline, source) in {
        "the published ratio": (SEMINCL, NCL, PUBLISHED),
        "the ratio in our table": (SEMINCL, NCL, OURS),
        "that ratio with last columns as targets": (SEMINCL, NCL, OURS_LAST_COLUMN),
        "the ratio with the library's defaults": (plan.DEFAULTS, plan.NCL_DEFAULTS, OURS),
    }.items():
        ratio = median(table.error_ratios(found.results, method, baseline, source))
        yield f"Over all label rates, {words} is {interval_text(*ratio[:3])}."
    yield table.closest_note(found.results)
    yield table.garbled_note


def _rival_remarks(found: Finding) -> Iterator[str]:
    (table,) = found.items
    yield _solver_remark(found)
    for source, words in {PUBLISHED: "the published table", OURS: "our table"}.items():
        ranks = table.ranks(found.results, (SEMINCL, *table.rivals), source)
        by_set = ranks.groupby(level="dataset").mean()
        if len(by_set):
            gap = interval_text(*found.claim.rule.weigh(_behind(by_set)).estimate[:3])
            best = by_set.drop(columns=SEMINCL).mean().idxmin()
            yield f"Over all label rates, {words} gives {gap}, and the best rival is {best}."
    yield table.garbled_note


HELPS_ON_SINC = Claim(
    name="sinc",
    title="Unlabeled data helps on sinc",
    statement="With 2000 unlabeled points, SemiNCL fits the gap far better than it does with none "
    "(Fig. 2a, b).",
    measure="the test MSE with 2000 unlabeled points divided by that with λ2 = 0 and none "
    "(median over seeds)",
    rule=median_below(1),
    open_points=OPEN_POINTS[plan.CURVE],
    samples=_gain_on_sinc,
    in_words=_compared("the error with unlabeled points", "without them"),
    remarks=_sinc_remarks,
)
ERROR_FALLS_ON_SINC = Claim(
    name="sinc-trend",
    title="On sinc, error falls as unlabeled data grows",
    statement="The more unlabeled points there are, the lower the error is (Fig. 2c).",
    measure="the ratio of the last error to the first, on a straight line through the curve of log "
    "errors (median over seeds)",
    rule=median_below(1),
    open_points=(*OPEN_POINTS[plan.CURVE], "fewest_unlabeled"),
    samples=_trend_on_sinc,
    in_words=_compared("the error at the end of the curve", "at its start"),
    remarks=lambda found: _saddle_remark(found, plan.CURVE),
)
BOUNDARY_IMPROVES = Claim(
    name="boundary",
    title="The boundary improves",
    statement="SemiNCL finds a better decision boundary than NCL (Fig. 3).",
    measure="SemiNCL's test error divided by NCL's (median over seeds)",
    rule=median_below(1),
    open_points=OPEN_POINTS[plan.FINAL_FIT],
    samples=_ratio(plan.FINAL_FIT),
    in_words=_compared("SemiNCL's error", "NCL's"),
    remarks=_boundary_remarks,
)
NO_MINIMUM_PAST_BOUND = Claim(
    name="bound",
    title="Beyond the bound the Hessian is not positive definite",
    statement="There is no minimum once λ1 + λ2 ≥ (M / (M − 1))² (section III-D).",
    measure="the share of fits that have no minimum at any of 10 settings on or beyond the bound",
    axis="share of fits",
    rule=EVERY_FIT,
    open_points=OPEN_POINTS[plan.STABILITY],
    samples=lambda *where: _column(plan.STABILITY, "minima_past_bound")(*where) == 0,
    in_words="{:.0%} of fits had no minimum beyond the bound".format,
)
WORKING_RULE_IS_SAFE = Claim(
    name="rule",
    title="λ1 + λ2 < 1 avoids instability",
    statement="Keeping λ1 + λ2 below 1 avoids the unstable situation (section IV-A).",
    measure="the share of fits that have a minimum at all 35 such settings of the paper's grid",
    axis="share of fits",
    rule=EVERY_FIT,
    open_points=OPEN_POINTS[plan.STABILITY],
    samples=lambda *where: _column(plan.STABILITY, "minima_inside_rule")(*where) == 1,
    in_words="{:.0%} of fits had a minimum at every setting inside the rule".format,
)
DESCENT_CONVERGES = Claim(
    name="descent",
    title="Descent reaches the closed form",
    statement="Block coordinate descent reaches the global minimum (section III-C).",
    measure=f"the share of sinc fits whose predictions come within {_DESCENT_TOLERANCE:.0%} of the "
    f"closed form's in {MAX_SWEEPS} sweeps",
    axis="share of fits",
    rule=EVERY_FIT,
    open_points=OPEN_POINTS[plan.DESCENT],
    samples=lambda *where: _column(plan.DESCENT, "descent_gap")(*where) < _DESCENT_TOLERANCE,
    in_words="descent reached the closed form in {:.0%} of fits".format,
    remarks=_descent_remarks,
)
ERROR_FALLS_ON_LARGE_SETS = Claim(
    name="large-sets",
    title="On large sets, error falls as unlabeled data grows",
    statement="With 100 labels, more unlabeled rows give a lower error (Figs. 6 and 7).",
    measure="the error with the most unlabeled rows divided by that with the fewest (geometric "
    "mean over sets, median over seeds)",
    rule=median_below(1),
    open_points=OPEN_POINTS[SEMINCL],
    samples=_mean_trend,
    in_words=_compared("the error with the most unlabeled rows", "with the fewest"),
    remarks=_large_set_remarks,
)
COST_IS_LINEAR = Claim(
    name="cost",
    title="Cost is linear",
    statement="Time and memory grow linearly with the number of rows (Table VI).",
    measure=f"the larger of the growth exponents of time and memory, over the {growth.FITTED_SIZES}"
    " largest sizes (median over seeds)",
    axis="growth exponent",
    rule=median_below(1.2),
    open_points=("solver",),
    samples=_growth_exponents,
    in_words=lambda exponent: f"twice as many rows cost {2**exponent:.1f} times as much",
)


def on_real_sets(problem: str) -> tuple[Claim, Claim]:
    """The two claims about a table of errors."""
    at_rate = f"with {GRID_RATE:.0%} of labels"
    beats_ncl = Claim(
        name=f"ncl-{problem}",
        title=f"SemiNCL beats NCL in {problem}",
        statement=f"SemiNCL outperforms NCL on the real {problem} sets (section IV-C).",
        measure=f"SemiNCL's mean error divided by NCL's, {at_rate} (median over sets)",
        rule=median_below(1),
        open_points=OPEN_POINTS[SEMINCL],
        samples=_ratios_to_ncl,
        in_words=_compared("SemiNCL's error", "NCL's"),
        remarks=_ncl_remarks,
    )
    beats_rivals = Claim(
        name=f"rivals-{problem}",
        title=f"SemiNCL beats the other methods in {problem}",
        statement=f"SemiNCL has the best overall performance in {problem} (section IV-D).",
        measure=f"SemiNCL's mean rank minus that of the best rival, {at_rate}",
        axis="places behind",
        rule=EVERY_MEAN_NEGATIVE,
        open_points=OPEN_POINTS[SEMINCL],
        samples=_rank_gaps,
        in_words=_places_behind,
        remarks=_rival_remarks,
    )
    return beats_ncl, beats_rivals
