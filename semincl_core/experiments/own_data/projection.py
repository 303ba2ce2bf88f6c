"""A study's rows on their first two principal axes."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from semincl_core.experiments.caching import kept
from semincl_core.experiments.own_data.study import Study
from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.scaling import Scaling

_MOST_LABELED, _MOST_UNLABELED = 600, 1500  # More dots would hide each other, and draw slowly.


class Projection(NamedTuple):
    rows: Ints
    points: Floats  # (len(rows), 2)
    is_labeled: np.ndarray
    shares: Floats  # of the standardized inputs' variance, along each axis


@kept(32)
def project(study: Study) -> Projection:
    labeled = study.labeled[:_MOST_LABELED]
    rows = np.append(labeled, study.unlabeled[:_MOST_UNLABELED])
    X = study.inputs.of(rows)
    # A column of zeros gives a table with one input its second axis.
    X = np.pad(Scaling.of(X).apply(X), ((0, 0), (0, 1)))
    covariance, n = X.T @ X, X.shape[1]
    variances, axes = eigh(covariance, subset_by_index=(n - 2, n - 1))
    shares = np.maximum(variances[::-1], 0) / (np.trace(covariance) or 1)
    return Projection(rows, X @ axes[:, ::-1], np.arange(len(rows)) < len(labeled), shares)
