import numpy as np
from numpy.testing import assert_allclose

from semincl_core.experiments.intervals import median, median_interval, proportion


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
