"""Candidate centres chosen by approximate linear dependence (Engel, Mannor and Meir, 2004).

A row joins the dictionary if, in the feature space of a Gaussian kernel, its squared distance
from the span of the entries so far exceeds a threshold. A few entries span a dense region, so
sparse regions get entries too.
"""

import numpy as np

from semincl_core.numerics import Floats
from semincl_core.numerics.distances import SquaredDistances

MAX_ENTRIES = 200
# Coarse passes come first, so that every region is covered before the dictionary is full.
THRESHOLDS = (0.9, 0.5, 0.1, 0.01)
_LANDMARKS = 50


def kernel_width(rows: Floats) -> float:
    """The mean distance to the nearest of a few rows. It adapts to the data's true dimension."""
    squares = SquaredDistances(rows)[:_LANDMARKS]
    squares[squares == 0] = np.inf
    nearest = np.sqrt(squares.min(axis=0))
    nearest = nearest[np.isfinite(nearest)]
    return float(nearest.mean()) if len(nearest) else 1.0


def dictionary_entries(rows: Floats, max_entries: int = MAX_ENTRIES) -> list[int]:
    """The indices of the rows that join the dictionary. Earlier rows are tried first."""
    gamma, squares = 0.5 / kernel_width(rows) ** 2, SquaredDistances(rows)
    # An incomplete Cholesky factor of the kernel matrix keeps each row's distance from the span.
    factor = np.empty((max_entries, len(rows)))
    residual = np.ones(len(rows))
    chosen: list[int] = []
    for threshold in THRESHOLDS:
        while (k := len(chosen)) < max_entries:
            entry = int(np.argmax(residual > threshold))
            if residual[entry] <= threshold:
                break
            kernel = np.exp(-gamma * squares[entry : entry + 1][0])
            factor[k] = (kernel - factor[:k, entry] @ factor[:k]) / np.sqrt(residual[entry])
            residual -= factor[k] ** 2
            chosen.append(entry)
    return chosen
