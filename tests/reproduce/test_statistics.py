import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from semincl_core.experiments.reproduce import growth, intervals, plan, tables, verdicts
from semincl_core.experiments.reproduce.claims import claims
from semincl_core.experiments.reproduce.intervals import Estimate
from semincl_core.experiments.reproduce.results import Results
from semincl_core.experiments.reproduce.verdicts import Check, Claim, below

NO_RUNS = Results({}, [])


def table_runs(table, errors, seeds=(0,)):
    return [
        plan.Task(table, name, method, 0.1, seed)._asdict() | {"error": error}
        for name in plan.SETS[table]
        for method, error in errors.items()
        for seed in seeds
    ]


@pytest.mark.parametrize("n", [6, 13, 30])
def test_intervals_agree_with_scipy(n):
    values = np.random.default_rng(n).normal(size=n)
    assert_allclose(
        intervals.median(values)[1:3], stats.quantile_test(values).confidence_interval()
    )
    exact = stats.binomtest(int(np.sum(values > 0)), n).proportion_ci()
    assert_allclose(intervals.share(values > 0)[1:3], exact)
    assert np.isnan(intervals.median(values[:5]).low)


def test_friedman_agrees_with_scipy_despite_ties(rng):
    errors = pd.DataFrame(rng.integers(4, size=(10, 5)))
    expected = stats.friedmanchisquare(*errors.to_numpy().T).pvalue
    assert tables.friedman_p(errors.rank(axis=1)) == pytest.approx(expected)


@pytest.mark.parametrize(("table", "n_sets", "CD"), [("table2", 10, 1.77), ("table4", 12, 1.61)])
def test_published_tables_give_the_papers_critical_differences(table, n_sets, CD):
    ranks = tables.mean_ranks(NO_RUNS, table)
    assert set(ranks["n_sets"]) == {n_sets}
    assert set(ranks["critical_difference"].round(2)) == {CD}
    assert ranks.query("method == 'NCL'")["differs_from_semincl"].all()  # as section IV-D says


def test_methods_are_compared_on_shared_splits_and_a_set_counts_once():
    runs = table_runs("table2", {"SemiNCL": 1, "NCL": 2}) + table_runs("table2", {"NCL": 50}, [1])
    for source, reading in {tables.DOCUMENTED: "no2", tables.LAST: "no2_lastcol"}.items():
        errors = tables.errors(Results({}, runs), "table2", ["SemiNCL", "NCL"], source)
        assert set(errors["NCL"]) == {2}
        assert [name for name, _ in errors.index if name.startswith("no2")] == [reading]


def test_exponents_and_trends_of_known_curves():
    counts = np.array([250, 500, 1000, 2000])
    squares = pd.DataFrame([scale * (counts + 100.0) ** 2 for scale in range(1, 7)], columns=counts)
    assert_allclose(growth.exponent(squares), [2, 2, 2, 6])
    assert_allclose([growth.trend(c).value for c in (squares, -squares, 0 * squares)], [1, -1, 0])


@pytest.mark.parametrize(
    ("paper", "condition", "verdict"),
    [
        ([0.9, 0.9], 1.1, verdicts.HOLDS),
        ([0.9, 1.1], 0.9, verdicts.CONDITIONAL),
        ([0.9, 1.1], 1.1, verdicts.NOT_REPRODUCED),
        ([0.9, np.nan], 0.9, verdicts.UNMEASURED),
    ],
)
def test_the_rule(paper, condition, verdict):
    ends = [*(("paper", high) for high in paper), ("condition", condition), ("context", 0.5)]
    checks = [Check(role, "", Estimate(0.4, high - 1, high, 9), below(1)) for role, high in ends]
    assert Claim("", (), "", "", "", checks).verdict == verdict


@pytest.mark.parametrize(("error", "verdict"), [(0.1, "holds"), (0.3, "not reproduced")])
def test_verdicts_follow_the_runs(error, verdict):
    runs = [
        run
        for table, rivals in plan.RIVALS.items()
        for run in table_runs(table, {"SemiNCL": error} | dict.fromkeys(["NCL", *rivals], 0.2))
    ]
    judged = {claim.title: claim.verdict for claim in claims(Results({}, runs))}
    assert (
        judged.pop("SemiNCL beats NCL") == judged.pop("SemiNCL beats the other methods") == verdict
    )
    assert set(judged.values()) == {verdicts.UNMEASURED}


def test_the_full_protocol_has_the_papers_repeats():
    for table, name, repeats in (("table2", "delta", 100), ("table4", "pima", 20)):
        tasks = pd.DataFrame(plan.tasks(table, plan.PROTOCOLS["full"], 0, {name: 9517}))
        assert set(tasks.groupby(["method", "level"])["seed"].nunique()) == {repeats}
