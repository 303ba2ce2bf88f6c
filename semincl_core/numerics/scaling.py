"""Standardization that is not misled by constant columns or by a few wild values.

A value is wild if a wide, empty gap separates it from all the ordinary values of its column, as
with a code of -999 or a slipped decimal point. A heavy tail has no such gap, and a rare flag has
no ordinary spread to compare the gap with, so neither is wild.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semincl_core.numerics import Floats, Mask

# The gap that makes a value wild, in units of the range of the ordinary values. It is larger for
# a heavy tail and for a small sample, where wide gaps occur by chance.
_SMALLEST_GAP, _LARGEST_GAP = 2.0, 30.0
_SMALL_SAMPLE = 40
_NORMAL_TAIL = 2.5  # interquartile ranges from the median to the last value
# A larger group of far values is a part of the data. A repeated code counts as one value.
MAX_WILD_SHARE = 0.15
_MAX_DISTINCT, _MAX_DISTINCT_SHARE = 5, 0.01


class Fences(NamedTuple):
    """For each column, the values past which a value is wild."""

    lower: Floats
    upper: Floats

    @classmethod
    def of(cls, rows: Floats) -> "Fences":
        """From rows (n, d), in which NaN is ignored."""
        columns = [np.sort(column[~np.isnan(column)]) for column in rows.T]
        return cls(
            np.array([-_upper_fence(-column[::-1]) for column in columns]),
            np.array([_upper_fence(column) for column in columns]),
        )

    def outside(self, rows: Floats) -> Mask:
        return (rows < self.lower) | (rows > self.upper)


def wild_values(values: Floats) -> Mask:
    """Which values of a column (n,), or of each column of a table (n, d), are wild.

    >>> np.flatnonzero(wild_values(np.array([*range(20), -999.0, np.nan])))
    array([20])
    """
    rows = values[:, None] if values.ndim == 1 else values
    return Fences.of(rows).outside(rows).reshape(values.shape)


def wild_rows(rows: Floats, others: Floats) -> Mask:
    """Which of `rows` hold a value that is wild among them and `others` together."""
    return np.asarray(wild_values(np.vstack([rows, others]))[: len(rows)].any(axis=1))


def can_spare_labels(is_wild: Mask, classes: np.ndarray | None) -> bool:
    """Whether few labeled rows are wild, and every class has a label without them."""
    keeps_classes = classes is None or set(classes[is_wild]) <= set(classes[~is_wild])
    return keeps_classes and bool(is_wild.mean() <= MAX_WILD_SHARE)


@np.errstate(over="ignore", invalid="ignore")  # Near the largest float, a fence is infinite.
def _upper_fence(ordered: Floats) -> float:
    if len(ordered) == 0 or ordered[0] == ordered[-1]:
        return np.inf
    median = ordered[len(ordered) // 2]
    # Most of a sparse column is one value, which says nothing about the spread of the others.
    others = ordered[ordered != median]
    n = len(others)
    n_tail = min(int(MAX_WILD_SHARE * len(ordered)), n // 3)
    # Each value of the upper tail is tried as the last ordinary one, from the inside outward.
    lasts = np.maximum(others[n - n_tail - 1 :], median)
    quartile_range = max(others[3 * n // 4], median) - min(others[n // 4], median)
    heaviness = np.maximum((lasts - median) / (_NORMAL_TAIL * quartile_range), 1)
    gaps = np.minimum(_SMALLEST_GAP * heaviness**2 * (1 + _SMALL_SAMPLE / n), _LARGEST_GAP)
    fences = lasts + gaps * (lasts - min(others[n_tail], median))
    n_distinct_above = np.cumsum(np.diff(lasts)[::-1] > 0)[::-1]
    are_few = n_distinct_above <= max(_MAX_DISTINCT, _MAX_DISTINCT_SHARE * n)
    return float(fences[np.argmax([*((lasts[1:] > fences[:-1]) & are_few), True])])


@dataclass(frozen=True)
class Scaling:
    mean: Floats
    deviation: Floats  # 0 for a constant column
    fences: Fences | None = None

    @classmethod
    def of(cls, rows: Floats) -> "Scaling":
        """For inputs. A wild value, in these rows or in later ones, counts as its column's mean."""
        fences = Fences.of(rows)
        return cls(*_mean_and_deviation(rows, ~fences.outside(rows)), fences)

    @classmethod
    def plain(cls, rows: Floats) -> "Scaling":
        """For targets and losses, where every value counts as it is."""
        return cls(*_mean_and_deviation(rows, True))

    def apply(self, rows: Floats) -> Floats:
        if self.fences is not None:
            rows = np.where(self.fences.outside(rows), self.mean, rows)
        return (rows - self.mean) / np.where(self.deviation > 0, self.deviation, np.inf)

    def undo(self, standardized: Floats) -> Floats:
        return standardized * self.deviation + self.mean


def _mean_and_deviation(rows: Floats, counted: Mask | bool) -> tuple[Floats, Floats]:
    rows = np.where(counted, rows, 0.0)
    # Working in units of the largest value keeps squares from overflowing or vanishing.
    size = np.maximum(np.abs(rows).max(axis=0), np.finfo(float).tiny)
    unit_rows = rows / size
    varies = np.ptp(unit_rows, axis=0) > 8 * np.finfo(float).eps
    mean, deviation = unit_rows.mean(axis=0, where=counted), unit_rows.std(axis=0, where=counted)
    return mean * size, deviation * size * varies
