"""Reading X, and finding out whether cross-validation has called `fit`."""

from traceback import walk_stack
from typing import Any

import numpy as np
from scipy.sparse import issparse

MAX_SPARSE_CELLS = 250_000_000  # 2 GB as a dense array
_CROSS_VALIDATORS = ("sklearn.model_selection", "sklearn.calibration")
_WRAPPERS = ("sklearn.", "semincl_core.estimators.", "contextlib")


def as_dense(X: Any) -> Any:
    """A sparse matrix as an array, and a masked array with NaN where it is masked."""
    if issparse(X):
        if np.prod(X.shape, dtype=float) > MAX_SPARSE_CELLS:
            raise ValueError(
                f"A sparse X is made dense, so it may have at most {MAX_SPARSE_CELLS:,} cells. Its "
                f"shape is {X.shape}. Reduce its columns first, for example with TruncatedSVD."
            )
        return X.toarray()
    return np.ma.filled(X.astype(float), np.nan) if np.ma.isMaskedArray(X) else X


def is_cross_validating() -> bool:
    """Whether scikit-learn's cross-validation called this `fit`, directly or through wrappers.

    It renumbers the rows, and slices every argument that is as long as X. The arguments do not show
    this, so we look at the call stack.
    """
    for frame, _ in walk_stack(None):
        module = frame.f_globals.get("__name__", "")
        if module.startswith(_CROSS_VALIDATORS):
            return True
        if not module.startswith(_WRAPPERS):
            break
    return False
