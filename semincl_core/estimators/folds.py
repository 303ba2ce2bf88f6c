"""Validation folds in which all copies of a row are held out together."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import is_object_dtype
from scipy.sparse import issparse, lil_array

from semincl_core.numerics import Ints

N_FOLDS = 5
_MAX_CONFLICTING_SHARE = 0.25
_MAX_CLASSES = 20


def group_copies(X: ArrayLike, labels: ArrayLike) -> Ints:
    """A number for each labeled row, counted from 0, which its copies share.

    Rows with equal inputs are usually copies. But if many of them differ in their labels, then the
    inputs have few possible values and are equal by chance. In that case, rows are copies only if
    they also have the same numeric target. An equal class is too common to show a copy.

    >>> group_copies([[0.3], [1.7], [0.3]], ["a", "b", "a"])
    array([0, 1, 0])
    """
    inputs, codes = _row_codes(X), pd.factorize(np.asarray(labels))[0]
    whole_rows = _row_codes(np.column_stack([inputs, codes]))
    n_labels = np.bincount(inputs[first_rows(whole_rows)])
    if inputs.any() and np.mean(n_labels[inputs] > 1) <= _MAX_CONFLICTING_SHARE:
        return inputs
    return whole_rows if len(np.unique(codes)) > _MAX_CLASSES else np.arange(len(inputs))


def first_rows(groups: Ints) -> Ints:
    """The first row of each group."""
    return np.unique(groups, return_index=True)[1]


def deal_folds(strata: Ints, groups: Ints, n_folds: int, seed: int) -> list[Ints]:
    """The held-out rows of each fold. Each stratum's groups go to the folds in turn, shuffled."""
    _, first, sizes = np.unique(groups, return_index=True, return_counts=True)
    members = np.split(np.argsort(groups, kind="stable"), np.cumsum(sizes)[:-1])
    shuffled = np.random.default_rng([seed, 2]).permutation(len(first))
    dealt = shuffled[np.argsort(strata[first][shuffled], kind="stable")]
    return [
        np.concatenate([members[group] for group in dealt[fold::n_folds]])
        for fold in range(min(n_folds, len(dealt)))
    ]


def _row_codes(X: Any) -> Ints:
    """Equal rows get equal numbers, whatever the types of the columns."""
    if issparse(X):
        lists = lil_array(X)
        X = pd.DataFrame({"columns": map(str, lists.rows), "values": map(str, lists.data)})
    elif not isinstance(X, pd.DataFrame):
        X = pd.DataFrame(np.reshape(X, (len(X), -1)))
    # Cells such as lists cannot be hashed, but their text can.
    X = X.astype({name: str for name, dtype in X.dtypes.items() if is_object_dtype(dtype)})
    return pd.factorize(pd.util.hash_pandas_object(X, index=False))[0]
