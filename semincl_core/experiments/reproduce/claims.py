"""The paper's checkable claims, each with its measurements and the rule that judges them."""

from collections.abc import Callable, Iterator
from itertools import product

import pandas as pd

from semincl_core.experiments.reproduce import growth, intervals, plan, tables
from semincl_core.experiments.reproduce.examples import MAX_SWEEPS
from semincl_core.experiments.reproduce.intervals import Estimate
from semincl_core.experiments.reproduce.plan import READINGS, SETS
from semincl_core.experiments.reproduce.results import Results
from semincl_core.experiments.reproduce.verdicts import Check, Claim, Role, Test, always, below

DESCENT_TOLERANCE = 0.01
LINEAR_EXPONENT = 1.2
_TASKS = {"table2": "regression", "table4": "classification"}
_SAME = "against λ2 = 0 on the same networks"
_RATIO_RULE = "The interval lies below 1."
_TREND = "Rank correlation of test error with the number of unlabeled rows, median over seeds"
_TREND_RULE = "The interval lies below 0."


def claims(results: Results) -> list[Claim]:
    return [claim(results) for claim in _CLAIMS]


def _sinc_helps(results: Results) -> Claim:
    checks = []
    for reading, role, words in _readings():
        runs = _example(results, "sinc", reading)
        ratio = _error_ratio(runs, runs["ncl_error"])
        checks.append(Check(role, f"{words}, against NCL on labeled rows alone", ratio, below(1)))
    runs = _example(results, "sinc", "printed")
    subject = f"{READINGS['printed'].words}, {_SAME}"
    checks.insert(1, Check("condition", subject, _gain_of_lambda2(runs), below(1)))
    checks.append(Check("context", "share of those fits that are saddle points", _saddles(runs)))
    statement = "With 2000 unlabeled points, SemiNCL fits the gap far better than NCL (Fig. 2a, b)."
    measure = "Test MSE over the baseline's, median over seeds"
    return Claim("Unlabeled data helps on sinc", ("fig2",), statement, measure, _RATIO_RULE, checks)


def _sinc_error_falls(results: Results) -> Claim:
    checks = []
    for reading, role, words in _readings():
        curves = pd.DataFrame(_example(results, "sinc", reading)["errors"].tolist())
        # The step from no rows to some is the claim before this one.
        checks.append(Check(role, words, growth.trend(curves.iloc[:, 1:]), below(0)))
    statement = "The more unlabeled points, the lower the error (Fig. 2c)."
    title = "On sinc, error falls as unlabeled data grows"
    return Claim(title, ("fig2",), statement, f"{_TREND}, from 50 to 2000", _TREND_RULE, checks)


def _boundary_improves(results: Results) -> Claim:
    checks = []
    for (reading, role, words), layout in product(_readings(), SETS["fig3"]):
        runs = _example(results, layout, reading)
        ratio = _error_ratio(runs, runs["ncl_error"])
        subject = f"layout “{layout}”, {words}"
        if layout == "crossed":  # It is built so that unlabeled rows cannot help.
            checks.append(Check("context", subject, ratio, below(1)))
            continue
        checks.append(Check(role, subject, ratio, below(1)))
        if role == "paper":
            checks.append(Check("condition", subject, ratio, below(1)))
        # Centres on unlabeled rows help even at λ2 = 0. This shows what λ2 adds to that.
        checks.append(Check("context", f"{subject}, {_SAME}", _gain_of_lambda2(runs), below(1)))
    statement = "SemiNCL finds a better decision boundary than NCL (Fig. 3)."
    measure = "Test error over that of NCL on labeled rows alone, median over seeds"
    return Claim("The boundary improves", ("fig3",), statement, measure, _RATIO_RULE, checks)


def _bound(results: Results) -> Claim:
    none = intervals.share(_printed_examples(results, "minima_past_bound") == 0)
    return Claim(
        "Beyond the bound the Hessian is not positive definite",
        ("fig2", "fig3"),
        "There is no minimum once λ1 + λ2 ≥ (M / (M − 1))² (section III-D).",
        "Share of fits with no minimum at any of 10 settings on and past the bound",
        "Every fit.",
        [Check("paper", "sinc and the Gaussians, α = 1e−8", none, always)],
    )


def _working_rule(results: Results) -> Claim:
    minima = _printed_examples(results, "minima_inside_rule")
    plain = _printed_examples(results, "minima_without_lambda2")
    checks = [
        Check("paper", "sinc and the Gaussians, α = 1e−8", intervals.share(minima == 1), always),
        Check("context", "the same, only where λ2 = 0", intervals.share(plain == 1), always),
        Check("context", "median share of the 35 that have a minimum", intervals.median(minima)),
    ]
    for table, task in _TASKS.items():
        runs = results.of(table)
        subject = f"share of saddle points among SemiNCL's tuned fits in {task}"
        checks.append(Check("context", subject, _saddles(runs[runs["method"] == plan.SEMINCL])))
    return Claim(
        "λ1 + λ2 < 1 avoids instability",
        ("fig2", "fig3"),
        "Keeping λ1 + λ2 below 1 avoids the unstable situation (section IV-A).",
        "Share of fits with a minimum at all 35 settings of the paper's grid inside that rule",
        "Every fit.",
        checks,
    )


def _descent(results: Results) -> Claim:
    checks = []
    for reading, role, words in _readings():
        gaps = _example(results, "sinc", reading)["descent_gap"]
        checks.append(Check(role, words, intervals.share(gaps < DESCENT_TOLERANCE), always))
    return Claim(
        "Descent reaches the closed form",
        ("fig2",),
        "Block coordinate descent reaches the global minimum (section III-C).",
        f"Share of sinc fits whose predictions come within {DESCENT_TOLERANCE:.0%} of the closed "
        f"form's in {MAX_SWEEPS} sweeps",
        "Every fit.",
        checks,
    )


def _beats_ncl(results: Results) -> Claim:
    def ratio(table: str, method: str, source: str) -> Estimate:
        baseline = plan.NCL if method == plan.SEMINCL else plan.NCL_DEFAULTS
        errors = tables.errors(results, table, (method, baseline), source)
        means = errors.groupby(level="dataset").mean()
        return intervals.median(means[method] / means[baseline])

    statement = "SemiNCL outperforms NCL on the real sets (Tables II and IV)."
    measure = "A set's mean error over NCL's, median over sets"
    checks = _table_checks(ratio, below(1), "our defaults for both")
    return Claim("SemiNCL beats NCL", tuple(_TASKS), statement, measure, _RATIO_RULE, checks)


def _beats_others(results: Results) -> Claim:
    def lead(table: str, method: str, source: str) -> Estimate:
        errors = tables.errors(results, table, (method, *plan.RIVALS[table]), source)
        ranks = errors.round(10).rank(axis=1).groupby(level="dataset").mean()
        return intervals.lead_of_best_rival(ranks)

    return Claim(
        "SemiNCL beats the other methods",
        tuple(_TASKS),
        "SemiNCL has the best overall performance (abstract, Figs. 4 and 5).",
        "Its mean rank less that of the best of the five rivals that we ran, over sets",
        _TREND_RULE,
        _table_checks(lead, below(0), "our defaults"),
    )


def _table_checks(
    measure: Callable[[str, str, str], Estimate], test: Test, ours: str
) -> list[Check]:
    """`measure` takes a table, a version of SemiNCL and a source of errors."""
    checks = []
    for table, task in _TASKS.items():
        main = measure(table, plan.SEMINCL, tables.DOCUMENTED)
        defaults = measure(table, plan.DEFAULTS, tables.DOCUMENTED)
        checks += [
            Check("paper", task, main, test),
            Check("condition", f"{task} only", main, test),
            Check("condition", f"{task}, {ours}", defaults, test),
        ]
        for source in (tables.LAST, tables.PUBLISHED):
            estimate = measure(table, plan.SEMINCL, source)
            checks.append(Check("context", f"{task}, {source}", estimate, test))
    return checks


def _large_sets(results: Results) -> Claim:
    checks = []
    for item, name in (("fig6", "kin40k"), ("fig6", "sarcos"), ("fig7", "secstr")):
        trend = growth.trend(growth.by_seed(results.of(item), name, plan.SEMINCL, "error"))
        checks.append(Check("paper", name, trend, below(0)))
        checks.append(Check("condition", f"{name} only", trend, below(0)))
    statement = "With 100 labels, more unlabeled rows give a lower error (Figs. 6 and 7)."
    title = "On large sets, error falls as unlabeled data grows"
    return Claim(title, ("fig6", "fig7"), statement, _TREND, _TREND_RULE, checks)


def _linear_cost(results: Results) -> Claim:
    checks = []
    columns = {"time": "fit_seconds", "memory": "peak_megabytes"}
    for method, (name, column) in product(plan.METHODS["table6"], columns.items()):
        exponent = growth.exponent(growth.by_seed(results.of("table6"), "random", method, column))
        role: Role = "context" if method in plan.PAIRWISE else "paper"
        checks.append(Check(role, f"{method}: {name}", exponent, below(LINEAR_EXPONENT)))
    return Claim(
        "Cost is linear",
        ("table6",),
        "Time and memory grow linearly with the number of rows (Table VI).",
        f"Growth exponent over the {growth.FITTED_SIZES} largest sizes, median over seeds",
        f"The interval lies below {LINEAR_EXPONENT}.",
        checks,
    )


def _readings() -> Iterator[tuple[str, Role, str]]:
    for name, reading in READINGS.items():
        yield name, "paper" if name == "printed" else "condition", reading.words


def _example(results: Results, dataset: str, reading: str) -> pd.DataFrame:
    runs = results.of("fig2" if dataset == "sinc" else "fig3")
    own = runs[(runs["dataset"] == dataset) & (runs["method"] == reading)]
    return own.reindex(columns=["errors", "ncl_error", "is_saddle", "descent_gap"])


def _printed_examples(results: Results, column: str) -> pd.Series:
    runs = [results.of(item) for item in ("fig2", "fig3") if results.has(item)]
    return pd.concat([each[column].dropna() for each in runs] or [pd.Series(dtype=float)])


def _error_ratio(runs: pd.DataFrame, baseline: pd.Series) -> Estimate:
    return intervals.median(runs["errors"].map(lambda errors: errors[-1]) / baseline)


def _gain_of_lambda2(runs: pd.DataFrame) -> Estimate:
    return _error_ratio(runs, runs["errors"].map(lambda errors: errors[0]))


def _saddles(runs: pd.DataFrame) -> Estimate:
    return intervals.share(runs.get("is_saddle", []))


_CLAIMS = (
    _sinc_helps,
    _sinc_error_falls,
    _boundary_improves,
    _bound,
    _working_rule,
    _descent,
    _beats_ncl,
    _beats_others,
    _large_sets,
    _linear_cost,
)
