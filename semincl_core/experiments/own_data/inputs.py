"""Columns as a matrix. It is built for some rows at a time, and never looks at a label."""

from collections.abc import Sequence

import numpy as np

from semincl_core.data.tables.columns import CATEGORIES, Column
from semincl_core.numerics import Floats, Ints

_MOST_CATEGORIES = 30  # of one column; the rarer ones share the row of zeros
_MOST_INDICATORS = 1000  # of all columns together
# Standardizing would blow a rarer indicator up into an outlier.
_RARE_CATEGORY, _RARE_GAP = 0.005, 0.05


class Inputs:
    """A category is an indicator. A missing number is the median, flagged if that is common."""

    def __init__(self, columns: Sequence[Column]) -> None:
        texts = [column for column in columns if column.kind == CATEGORIES]
        at_most = int(np.clip(_MOST_INDICATORS // max(len(texts), 1), 2, _MOST_CATEGORIES))
        self._categories = [(column, _commonest(column, at_most)) for column in texts]
        self._numbers = [(c, np.median(c.known)) for c in columns if c.kind != CATEGORIES]
        self._gapped = [c for c, _ in self._numbers if np.isnan(c.values).mean() >= _RARE_GAP]

    def of(self, rows: Ints) -> Floats:
        parts = [np.nan_to_num(c.values[rows], nan=median) for c, median in self._numbers]
        parts += [np.isnan(column.values[rows]) for column in self._gapped]
        parts += [column.values[rows, None] == codes for column, codes in self._categories]
        return np.column_stack(parts).astype(float, copy=False)


def _commonest(column: Column, at_most: int) -> Ints:
    counts = np.bincount(column.known.astype(int))
    if len(counts) == 2 and len(column.known) == len(column.values):
        return np.array([1])  # The other indicator would say the same again.
    n_common = np.sum(counts >= _RARE_CATEGORY * len(column.values))
    return np.sort(np.argsort(-counts, kind="stable")[: np.clip(n_common, 2, at_most)])
