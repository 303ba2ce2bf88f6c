"""Cross-validation that tests on labeled rows only."""

from collections.abc import Iterator
from numbers import Integral

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, issparse
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import check_consistent_length, check_scalar

from semincl_core.estimators.base import draw_seed
from semincl_core.estimators.folds import deal_folds, first_rows, group_copies
from semincl_core.estimators.labels import read_classes, read_numbers
from semincl_core.estimators.parameters import Seed, check_choice
from semincl_core.numerics import Ints


class LabeledKFold(BaseCrossValidator):
    """Shuffled folds of the labeled rows. Every unlabeled row is in every training set.

    All copies of a labeled row are tested in the same fold.

    Parameters
    ----------
    n_splits : int
        If fewer labeled rows can be tested, each of them is one fold.
    task : "classification" or "regression"
        Classes are spread evenly over the folds. If a class has one labeled row, that row is always
        in the training set. For regression, only NaN and None mark an unlabeled row. There is no
        default, because whole numbers could be classes or quantities.
    minus_one : "auto", "unlabeled" or "class"
        As in the classifiers.
    random_state : int, RandomState or None

    >>> y = ["a", "b", None, "a", "b"]
    >>> folds = LabeledKFold(2, task="classification")
    >>> [2 in train for train, test in folds.split(np.zeros((5, 1)), y)]
    [True, True]
    """

    def __init__(
        self,
        n_splits: int = 5,
        *,
        task: str,
        minus_one: str = "auto",
        random_state: Seed = 0,
    ) -> None:
        self.n_splits = check_scalar(n_splits, "n_splits", Integral, min_val=2)
        check_choice("task", task, ["classification", "regression"])
        self.task = task
        self.minus_one = minus_one
        self.random_state = random_state

    def split(
        self, X: ArrayLike, y: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Iterator[tuple[Ints, Ints]]:
        """Yield the training rows and the test rows of each fold. `groups` is ignored."""
        check_consistent_length(X, y)
        n_rows, rows, strata, copies = self._testable(X, y)
        for fold in deal_folds(strata, copies, self.n_splits, draw_seed(self.random_state)):
            yield np.delete(np.arange(n_rows), rows[fold]), np.sort(rows[fold])

    def get_n_splits(
        self,
        X: ArrayLike | None = None,
        y: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> int:
        if y is None:
            return self.n_splits
        *_, copies = self._testable(X, y)
        return min(self.n_splits, len(np.unique(copies)))

    def _testable(self, X: ArrayLike | None, y: ArrayLike | None) -> tuple[int, Ints, Ints, Ints]:
        """The number of rows, those that may be tested on, their strata and their groups."""
        if self.task == "regression":
            labeled, labels = read_numbers(y)
            strata = np.zeros(labeled.sum(), dtype=np.intp)
        else:
            labeled, labels = read_classes(y, self.minus_one)
            strata = np.unique(labels, return_inverse=True)[1]
        rows = np.flatnonzero(labeled)
        copies = np.arange(len(rows))
        if X is not None and len(rows):
            copies = group_copies(_take(X, rows), labels)
        strata = strata[first_rows(copies)]
        is_testable = (np.bincount(strata)[strata] > 1)[copies]
        if not is_testable.any():
            raise ValueError(
                f"None of the {len(rows)} labels in y can be held out: that takes two different "
                "rows of one class, or two numbers with task='regression'."
            )
        return len(labeled), rows[is_testable], strata[copies][is_testable], copies[is_testable]


def _take(X: ArrayLike, rows: Ints) -> ArrayLike:
    if isinstance(X, pd.DataFrame):
        return X.iloc[rows]
    if isinstance(X, list):  # Its rows may differ in length.
        return np.array(X, dtype=object)[rows]
    return (csr_array(X) if issparse(X) else np.asarray(X))[rows]
