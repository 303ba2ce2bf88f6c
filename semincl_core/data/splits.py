"""Random splits into labeled, unlabeled and test rows (section IV-C)."""

import numpy as np

from semincl_core.data import Dataset
from semincl_core.data.paper_sets import CATALOGUE, PaperSet
from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.scaling import Scaling

LABEL_RATES = {"table2": (0.1, 0.3, 0.5, 0.7), "table4": (0.05, 0.1, 0.2)}
"""The rates in the tables themselves. The text names 5%, 10% and 20% for regression too."""

_FEWEST_OF_A_CLASS = 2  # so that every validation fold trains on both classes
_DRAWS = 100


def n_training_rows(name: str, n_rows: int) -> int:
    """The paper tests on 25% of a regression set and on 20% of a classification set."""
    return round(n_rows * (0.75 if CATALOGUE[name].table == "table2" else 0.8))


def split_by_rate(data: PaperSet, label_rate: float, seed: int) -> Dataset:
    """Label this share of the training rows. One seed keeps its test rows at every rate."""
    return split(data, round(label_rate * n_training_rows(data.name, len(data.y))), None, seed)


def split(data: PaperSet, n_labeled: int, n_unlabeled: int | None, seed: int) -> Dataset:
    """Inputs are standardized on the training rows, and a missing one takes their mean.

    Targets stay in their own units, so that nothing of a hidden label reaches a fit.
    """
    labeled, unlabeled, test = split_rows(data, n_labeled, seed)
    training = data.X[np.concatenate([labeled, unlabeled[:n_unlabeled]])]
    means = np.nansum(training, axis=0) / np.maximum(np.sum(~np.isnan(training), axis=0), 1)

    def filled(X: Floats) -> Floats:
        return np.where(np.isnan(X), means, X)

    training = filled(training)
    scaling = Scaling.of(training)
    X, X_unlabeled = np.split(scaling.apply(training), [n_labeled])
    X_test = scaling.apply(filled(data.X[test]))
    return Dataset(X, data.y[labeled], X_unlabeled, X_test, data.y[test], data.has_classes)


def split_rows(data: PaperSet, n_labeled: int, seed: int) -> tuple[Ints, Ints, Ints]:
    """The numbers of the labeled, unlabeled and test rows.

    Nothing is stratified, as that would read hidden labels. A draw that lacks a class is repeated.
    """
    rng = np.random.default_rng([seed, 4])
    order = rng.permutation(len(data.y))
    training, test = np.split(order, [n_training_rows(data.name, len(order))])
    if not 2 <= n_labeled <= len(training):
        raise ValueError(f"{data.name} can label 2 to {len(training)} rows, not {n_labeled}.")
    for _ in range(_DRAWS):
        y = data.y[training[:n_labeled]]
        if not data.has_classes or min(np.sum(y > 0), np.sum(y < 0)) >= _FEWEST_OF_A_CLASS:
            return training[:n_labeled], training[n_labeled:], test
        training = rng.permutation(training)
    raise ValueError(f"{n_labeled} labeled rows of {data.name} do not hold both classes twice.")


def scaled_error(data: PaperSet, predictions: Floats, y_test: Floats) -> float:
    """The share misclassified, or the mean squared error over the whole set's target variance."""
    if data.has_classes:
        return float(np.mean((predictions > 0) != (y_test > 0)))
    return float(np.mean((predictions - y_test) ** 2) / np.var(data.y))
