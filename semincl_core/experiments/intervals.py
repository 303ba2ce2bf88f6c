"""Summaries over seeds. Saddle points give wild errors, so these are medians and not means."""

from typing import NamedTuple

import numpy as np
from scipy.special import bdtr

from semincl_core.numerics import Floats


class Median(NamedTuple):
    middle: Floats
    low: Floats
    high: Floats


def median_interval(samples: Floats) -> Median:
    """The median along the first axis, ignoring NaN, with a distribution-free 95% interval.

    Fewer than six samples cannot reach 95%; their interval is their range.
    """
    ordered, counts = np.sort(samples, axis=0), np.sum(~np.isnan(samples), axis=0)
    # How many samples may be dropped at each end, for each count there may be.
    dropped = np.array(
        [np.sum(bdtr(np.arange(1, n), n, 0.5) <= 0.025) for n in range(len(samples) + 1)]
    )

    def at(ranks: np.ndarray) -> Floats:
        return np.take_along_axis(ordered, np.clip(ranks, 0, len(samples) - 1)[None], axis=0)[0]

    middle = (at((counts - 1) // 2) + at(counts // 2)) / 2
    return Median(middle, at(dropped[counts]), at(counts - 1 - dropped[counts]))


def interval_name(n_samples: int) -> str:
    return "95% interval" if n_samples >= 6 else "range"


def share(flags: Floats) -> Floats:
    """The mean along the first axis, ignoring NaN."""
    counts = np.sum(~np.isnan(flags), axis=0)
    return np.nansum(flags, axis=0) / np.where(counts, counts, np.nan)
