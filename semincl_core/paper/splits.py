"""Random splits into labeled, unlabeled and test rows (section IV-C)."""

import numpy as np

from semincl_core.data import Dataset
from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.scaling import Scaling
from semincl_core.paper.sets import REGRESSION_SETS, PaperSet

_FEWEST_OF_A_CLASS = 2  # so that every validation fold trains on both classes
_DRAWS = 100


def n_training_rows(name: str, n_rows: int) -> int:
    """The paper tests on 25% of a regression set and on 20% of a classification set."""
    return round(n_rows * (0.75 if name in REGRESSION_SETS else 0.8))


def split_by_rate(data: PaperSet, label_rate: float, seed: int) -> Dataset:
    """Label this share of the training rows. A seed has the same test rows at every rate."""
    return split(data, round(label_rate * n_training_rows(data.name, len(data.y))), None, seed)


def split(data: PaperSet, n_labeled: int, n_unlabeled: int | None, seed: int) -> Dataset:
    """Inputs are standardized on the training rows, and a missing one takes their mean.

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


def split_rows(data: PaperSet, n_labeled: int, seed: int) -> tuple[Ints, Ints, Ints]:
    """The indices of the labeled, unlabeled and test rows.

    Stratifying would read hidden labels. Instead, we draw again if a class has too few labels.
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
    raise ValueError(f"{n_labeled} labels of {data.name} are too few to have two of each class.")


def scaled_error(data: PaperSet, rows: Dataset, predictions: Floats) -> float:
    """The error rate from 0 to 1, or the test MSE divided by the variance of all targets."""
    return rows.test_error(predictions) / (100 if data.has_classes else float(np.var(data.y)))
