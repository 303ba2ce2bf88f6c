import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from semincl_core.bench.result import ERROR_RATE, ComparisonResult

METHODS = ["a_1", "<b>", "c"]


def result_of(errors):
    rows = [
        (method, f"set {at}", 0.1, seed, error + noise, ERROR_RATE, None)
        for at, own in enumerate(errors)
        for method, error in zip(METHODS, own, strict=False)
        for seed, noise in enumerate([-0.01, 0.01])
    ]
    columns = ["method", "dataset", "label_rate", "seed", "error", "measure", "failure"]
    return ComparisonResult(pd.DataFrame(rows, columns=columns))


def test_friedman_equals_scipy_with_ties():
    errors = np.random.default_rng(0).integers(1, 5, size=(9, 3)) / 10
    test, result = stats.friedmanchisquare(*errors.T), result_of(errors)
    assert_allclose(result.friedman()[["statistic", "p"]], [[test.statistic, test.pvalue]])
    assert_allclose(result.ranks(), [stats.rankdata(errors, axis=1).mean(axis=0)])


def test_wilcoxon_and_holm_by_hand():
    steps = np.arange(1, 9) / 100
    result = result_of(np.column_stack([0.2 - steps, np.full(8, 0.2), np.full(8, 0.2)]))
    tests = result.wilcoxon()
    assert tests[["wins", "ties", "losses"]].to_numpy().tolist() == [[8, 0, 0]] * 2 + [[0, 8, 0]]
    assert_allclose(tests["p_holm"], [3 * 2 / 2**8, 3 * 2 / 2**8, 1])
    assert tests["differs"].tolist() == [True, True, False]
    assert_allclose(result.wilcoxon("c")["p_holm"], [2 * 2 / 2**8, 1])


def test_the_diagram_orders_methods_and_has_bars_of_one_critical_difference():
    figure = result_of([[0.3, 0.1, 0.2]] * 8).diagram()
    assert figure.layout.yaxis.ticktext == ("&lt;b&gt;", "c", "a_1")
    assert_allclose(figure.data[0].x, [1, 2, 3])
    assert_allclose(2 * figure.data[0].error_x.value, 2.343 * np.sqrt(12 / 48), rtol=1e-3)


def test_the_table_marks_the_best_and_keeps_names_as_text():
    table = result_of([[0.3, 0.1, 0.2]]).table()
    assert r"set 0 & 10\% & 30.0$\pm$1.4 & \textbf{10.0$\pm$1.4} & 20.0$\pm$1.4" in table.latex()
    assert r"a\_1" in table.latex()
    assert "&lt;b&gt;" in table.html()


def test_one_set_is_too_few_for_a_test():
    with pytest.raises(ValueError, match="at least two sets"):
        result_of([[0.3, 0.1, 0.2]]).friedman()
