"""A user's inputs and targets as a set that can be split."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from sklearn.utils import check_array, check_consistent_length, indexable

from semincl_core.bench.splits import CLASSIFICATION_TRAINING_SHARE, REGRESSION_TRAINING_SHARE
from semincl_core.estimators.encoder import TableEncoder
from semincl_core.estimators.inputs import as_dense
from semincl_core.estimators.labels import read_classes, read_numbers
from semincl_core.numerics import Floats


@dataclass(frozen=True)
class GivenSet:
    name: str
    X: Any  # a matrix of numbers, unless the inputs go to the methods unprocessed
    y: np.ndarray
    has_classes: bool
    training_share: float


def read_set(name: str, X: Any, y: Any, has_classes: bool, preprocess: bool) -> GivenSet:
    """Raises a ValueError that names the set, if it cannot be used."""
    try:
        check_consistent_length(X, y)
        labeled, targets = read_classes(y, "auto") if has_classes else read_numbers(y)
        if not labeled.all():
            markers = "missing, blank or -1" if has_classes else "missing"
            raise ValueError(
                f"{np.sum(~labeled)} of its targets are {markers}, which marks a row as unlabeled. "
                "compare hides labels by itself, so every row needs one."
            )
        if len(np.unique(targets)) < 2:
            raise ValueError("Its target must take at least two values.")
        inputs = _as_numbers(X) if preprocess else indexable(X)[0]
    except (TypeError, ValueError) as error:
        raise ValueError(f"The set {name!r} cannot be used. {error}") from None
    share = CLASSIFICATION_TRAINING_SHARE if has_classes else REGRESSION_TRAINING_SHARE
    return GivenSet(name, inputs, targets, has_classes, share)


def _as_numbers(X: Any) -> Floats:
    """Text becomes one column for each value. Missing numbers stay, and each split fills them."""
    if isinstance(X, pd.DataFrame):
        is_number = np.array([is_numeric_dtype(kind) for kind in X.dtypes], dtype=bool)
        parts = [X.loc[:, is_number].to_numpy(dtype=float, na_value=np.nan)]
        if not is_number.all():
            parts.append(TableEncoder().fit_transform(X.loc[:, ~is_number].rename(columns=str)))
        X = np.hstack(parts)
    return check_array(as_dense(X), dtype=np.float64, ensure_all_finite="allow-nan")
