"""Random splits into labeled, unlabeled and test rows (section IV-C)."""

from typing import Any, Protocol

import numpy as np

from semincl_core.data import Dataset
from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.scaling import Scaling

REGRESSION_TRAINING_SHARE, CLASSIFICATION_TRAINING_SHARE = 0.75, 0.8
_FEWEST_OF_A_CLASS = 2  # so that every validation fold trains on every class
_DRAWS = 100


class LabeledSet(Protocol):
    """A data set in which every row has a target."""

    @property
    def name(self) -> str: ...
    @property
    def X(self) -> Any: ...
    @property
    def y(self) -> np.ndarray: ...
    @property
    def has_classes(self) -> bool: ...
    @property
    def training_share(self) -> float: ...


def n_training_rows(training_share: float, n_rows: int) -> int:
    return round(n_rows * training_share)


def n_labeled_rows(data: LabeledSet, label_rate: float) -> int:
    return round(label_rate * n_training_rows(data.training_share, len(data.y)))


def split_seeds(seed: int, n_splits: int) -> range:
    """The seed of each split. Asking for more splits keeps the first ones."""
    return range(1000 * seed, 1000 * seed + n_splits)


def split_by_rate(data: LabeledSet, label_rate: float, seed: int) -> Dataset:
    """Label this share of the training rows. A seed has the same test rows at every rate."""
    return split(data, n_labeled_rows(data, label_rate), None, seed)


def split(data: LabeledSet, n_labeled: int, n_unlabeled: int | None, seed: int) -> Dataset:
    """Inputs are standardized on the training rows, and a missing value becomes the mean.

    Targets stay in their own units, so that no hidden label can affect a fit.
    """
    labeled, unlabeled, test = split_rows(data, n_labeled, seed)
    training = data.X[np.concatenate([labeled, unlabeled[:n_unlabeled]])]
    means = np.nansum(training, axis=0) / np.maximum(np.sum(~np.isnan(training), axis=0), 1)

    def filled(X: Floats) -> Floats:
        return np.where(np.isnan(X), means, X)

    training = filled(training)
    scaling = Scaling.plain(training)
    X, X_unlabeled = np.split(scaling.apply(training), [n_labeled])
    X_test = scaling.apply(filled(data.X[test]))
    return Dataset(X, data.y[labeled], X_unlabeled, X_test, data.y[test], data.has_classes)


def split_rows(data: LabeledSet, n_labeled: int, seed: int) -> tuple[Ints, Ints, Ints]:
    """The indices of the labeled, unlabeled and test rows.

    Stratifying would read hidden labels. Instead, we draw again if a class has too few labels.
    """
    check_n_labeled(data, n_labeled)
    rng = np.random.default_rng([seed, 4])
    order = rng.permutation(len(data.y))
    training, test = np.split(order, [n_training_rows(data.training_share, len(order))])
    if data.has_classes:
        classes = np.unique(data.y, return_inverse=True)[1]
        training = _with_every_class_first(training, classes, n_labeled, rng)
    return training[:n_labeled], training[n_labeled:], test


def check_n_labeled(data: LabeledSet, n_labeled: int) -> None:
    n_training = n_training_rows(data.training_share, len(data.y))
    if not 2 <= n_labeled <= n_training:
        raise ValueError(f"{data.name} can label 2 to {n_training} rows, not {n_labeled}.")
    if data.has_classes and n_labeled < _FEWEST_OF_A_CLASS * (n_classes := len(np.unique(data.y))):
        raise ValueError(
            f"{n_labeled} labels of {data.name} are too few to have two of each of its "
            f"{n_classes} classes."
        )


def scaled_error(data: LabeledSet, rows: Dataset, predictions: Floats) -> float:
    """The error rate from 0 to 1, or the test MSE divided by the variance of all targets.

    With classes, the targets are −1 and +1, and the sign of a prediction gives its class.
    """
    return rows.test_error(predictions) / (100 if data.has_classes else float(np.var(data.y)))


def _with_every_class_first(
    training: Ints, classes: Ints, n_labeled: int, rng: np.random.Generator
) -> Ints:
    """The training rows in an order in which the first `n_labeled` hold two of each class."""
    for _ in range(_DRAWS):
        counts = np.bincount(classes[training[:n_labeled]], minlength=classes.max() + 1)
        if counts.min() >= _FEWEST_OF_A_CLASS:
            return training
        training = rng.permutation(training)
    # With a rare class or with many classes, chance alone is not enough.
    is_first = np.zeros(len(training), dtype=bool)
    for each in range(classes.max() + 1):
        is_first[np.flatnonzero(classes[training] == each)[:_FEWEST_OF_A_CLASS]] = True
    return np.concatenate([training[is_first], training[~is_first]])
