"""Estimates with 95% intervals. Errors near a pole have heavy tails, so the centre is a median."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from semincl_core.experiments.intervals import median_interval

_TAIL = 0.025
_FEWEST = 6


class Estimate(NamedTuple):
    """The ends are NaN where there are too few values for an interval."""

    value: float
    low: float
    high: float
    n: int


def median(values: ArrayLike) -> Estimate:
    """The sign test's interval, which assumes no distribution and needs six values."""
    values = np.asarray(values, dtype=float)
    if (n := len(values)) == 0:
        return Estimate(np.nan, np.nan, np.nan, 0)
    middle, low, high = map(float, median_interval(values))
    return Estimate(middle, low, high, n) if n >= _FEWEST else Estimate(middle, np.nan, np.nan, n)


def share(flags: ArrayLike) -> Estimate:
    """The Clopper–Pearson interval."""
    flags = np.asarray(flags, dtype=bool)
    if (n := len(flags)) == 0:
        return median([])
    k = int(flags.sum())
    low = betaincinv(k, n - k + 1, _TAIL) if k else 0.0
    return Estimate(k / n, low, betaincinv(k + 1, n - k, 1 - _TAIL) if k < n else 1.0, n)


def lead_of_best_rival(ranks: ArrayLike) -> Estimate:
    """The first column's mean rank less the best other's, with a bootstrap over the rows."""
    ranks = np.asarray(ranks, dtype=float)
    if (n := len(ranks)) == 0:
        return median([])
    resampled = np.random.default_rng(0).integers(n, size=(2000, n))
    means = ranks[np.vstack([np.arange(n), resampled])].mean(axis=1)
    leads = means[:, 0] - means[:, 1:].min(axis=1)
    low, high = np.quantile(leads[1:], [_TAIL, 1 - _TAIL]) if n >= _FEWEST else (np.nan, np.nan)
    return Estimate(leads[0], low, high, n)
