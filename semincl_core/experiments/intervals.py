"""Estimates with 95% intervals.

Saddle points can give huge errors, so we summarize with medians and not with means. scipy.stats is
imported inside the functions, because loading it would delay the app's first page.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from semincl_core.numerics import Floats

FEWEST_SAMPLES = 6
"""With fewer samples a median has no 95% interval, and both ends of the interval are NaN."""


class Median(NamedTuple):
    middle: Floats
    low: Floats
    high: Floats


class Estimate(NamedTuple):
    """One number with its interval, from `n` samples."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan
    n: int = 0


def median_interval(samples: Floats) -> Median:
    """The median along the first axis with the sign test's interval. NaN samples are ignored."""
    ordered, counts = np.sort(samples, axis=0), np.sum(~np.isnan(samples), axis=0)

    def at(ranks: np.ndarray) -> Floats:
        return np.take_along_axis(ordered, np.maximum(ranks, 0)[None], axis=0)[0]

    middle = (at((counts - 1) // 2) + at(counts // 2)) / 2
    lowest = np.vectorize(_rank_of_lower_end)(counts)
    ends = np.where(counts >= FEWEST_SAMPLES, [at(lowest), at(counts - 1 - lowest)], np.nan)
    return Median(middle, *ends)


def median(values: ArrayLike) -> Estimate:
    values = np.asarray(values, dtype=float)
    if (n := int(np.sum(~np.isnan(values)))) == 0:
        return Estimate()
    middle, low, high = map(float, median_interval(values))
    return Estimate(middle, low, high, n)


def proportion(flags: ArrayLike) -> Estimate:
    """The share of true flags, with the Clopper–Pearson interval."""
    from scipy.stats import binomtest

    flags = np.asarray(flags, dtype=bool)
    if len(flags) == 0:
        return Estimate()
    low, high = binomtest(int(flags.sum()), len(flags)).proportion_ci()
    return Estimate(flags.mean(), low, high, len(flags))


def largest_mean(columns: ArrayLike) -> tuple[Estimate, float]:
    """The largest of the columns' means, and the p-value for the claim that all are negative.

    Each mean has Student's interval. The largest mean is favoured by chance, so the lower end
    allows for the number of columns by Bonferroni's method. The upper end needs no correction.
    """
    from scipy.stats import t

    columns = np.asarray(columns, dtype=float)
    if (n := len(columns)) < FEWEST_SAMPLES:
        return (Estimate(columns.mean(axis=0).max(), n=n) if n else Estimate()), 1.0
    means = columns.mean(axis=0)
    errors = np.maximum(columns.std(axis=0, ddof=1) / np.sqrt(n), np.finfo(float).eps)
    below, above = t.isf([0.025 / len(means), 0.025], n - 1)
    low, high = np.max(means - below * errors), np.max(means + above * errors)
    return Estimate(means.max(), low, high, n), float(t.cdf(np.max(means / errors), n - 1))


def share(flags: Floats) -> Floats:
    """The mean along the first axis. NaN flags are ignored."""
    counts = np.sum(~np.isnan(flags), axis=0)
    return np.nansum(flags, axis=0) / np.where(counts, counts, np.nan)


@cache
def _rank_of_lower_end(n_samples: int) -> int:
    if n_samples < FEWEST_SAMPLES:
        return 0
    from scipy.stats import quantile_test

    return int(quantile_test(np.arange(n_samples)).confidence_interval().low)
