import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from semincl_core.experiments.intervals import largest_mean, median, median_interval, proportion


def test_the_interval_of_a_median_is_the_sign_tests():
    # Tables of the sign test give ranks 6 and 15 for 20 samples, and the extremes for 6.
    samples = np.arange(1.0, 21)[:, None] * [1, 1, np.nan]
    samples[6:, 1] = np.nan
    expected = [[10.5, 3.5, np.nan], [6, 1, np.nan], [15, 6, np.nan]]
    assert_allclose(median_interval(samples), expected)
    assert median(samples[:, 1]) == (3.5, 1, 6, 6)


def test_five_samples_give_a_median_but_no_interval():
    assert_allclose(median(range(5)), [2, np.nan, np.nan, 5])
    assert_allclose(median_interval(np.arange(5.0)[:, None]), [[2], [np.nan], [np.nan]])
    assert median([]).n == proportion([]).n == 0


def test_the_interval_of_a_proportion_is_exact():
    assert_allclose(proportion([True] * 10), [1, 0.025 ** (1 / 10), 1, 10])


# With 2,000 trials, a true coverage of 95% is measured to within about 1%.
TRIALS, LEAST_COVERAGE = 2000, 0.938


def coverage(estimates, truth):
    return np.mean([each.low <= truth <= each.high for each in estimates])


@pytest.mark.parametrize("n", [6, 10, 12, 30])
def test_a_medians_interval_covers_it_even_with_heavy_tails(n, rng):
    _, low, high = median_interval(np.abs(rng.standard_cauchy((n, TRIALS))))
    assert np.mean((low <= 1) & (high >= 1)) > LEAST_COVERAGE


@pytest.mark.parametrize("n", [6, 30])
def test_a_proportions_interval_covers_it(n):
    estimates = [proportion(np.arange(n) < count) for count in range(n + 1)]
    for truth in np.linspace(0.01, 0.99, 30):
        is_covered = [each.low <= truth <= each.high for each in estimates]
        assert stats.binom.pmf(range(n + 1), n, truth) @ is_covered >= 0.95


@pytest.mark.parametrize(
    "skills",
    [[0] * 9, [0] * 6, [1, 0, 0, 0, 0, 0], [0, 0, -2, -2, -2, -2], [0, 1, 1, 0, 0, -1]],
    ids=str,
)
def test_the_interval_for_the_gap_to_the_best_rival_covers_it(skills, rng):
    """Ranks on 11 sets. When rivals are equal, the best of them looks better than it is."""

    def gaps(*shape):
        ranks = stats.rankdata(rng.normal(size=(*shape, len(skills))) - skills, axis=-1)
        return ranks[..., :1] - ranks[..., 1:]

    truth = gaps(50_000).mean(axis=0).max()
    assert coverage([largest_mean(each)[0] for each in gaps(TRIALS, 11)], truth) > LEAST_COVERAGE


def test_with_one_column_the_largest_mean_has_students_interval(rng):
    column = rng.normal(size=(9, 1))
    estimate, p = largest_mean(column)
    assert_allclose(estimate[1:3], stats.ttest_1samp(column[:, 0], 0).confidence_interval())
    assert_allclose(p, stats.ttest_1samp(column[:, 0], 0, alternative="less").pvalue)
