"""The estimators do not use the label of a row with a wild input, so live fits must not either."""

from dataclasses import dataclass, replace

import numpy as np

from semincl_core.data import Dataset, as_columns, best_class
from semincl_core.experiments.caching import cached
from semincl_core.experiments.settings import Source
from semincl_core.numerics.scaling import can_spare_labels, wild_rows


@dataclass(frozen=True)
class _WithoutLabels:
    source: Source
    rows: tuple[int, ...]

    def load(self, n_unlabeled: int) -> Dataset:
        data, rows = self.source.load(n_unlabeled), list(self.rows)
        return replace(
            data,
            X=np.delete(data.X, rows, axis=0),
            y=np.delete(data.y, rows, axis=0),
            X_unlabeled=np.vstack([data.X[rows], data.X_unlabeled]),
        )


def without_wild_labels(source: Source, n_unlabeled: int) -> Source:
    rows = _rows_to_set_aside(source, n_unlabeled)
    return _WithoutLabels(source, rows) if rows else source


@cached(1024)
def _rows_to_set_aside(source: Source, n_unlabeled: int) -> tuple[int, ...]:
    data = source.load(n_unlabeled)
    is_wild = wild_rows(data.X, data.X_unlabeled)
    classes = best_class(as_columns(data.y)) if data.has_classes else None
    return tuple(np.flatnonzero(is_wild).tolist()) if can_spare_labels(is_wild, classes) else ()
