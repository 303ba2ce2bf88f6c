"""What every semi-supervised estimator shares: reading data, coding targets and scoring.

A method works on scaled targets (N, C) and supplies `_outputs`. The two classes at the end turn
that into a regressor or a classifier.
"""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from semincl_core.estimators.folds import N_FOLDS, deal_folds, group_copies
from semincl_core.estimators.inputs import as_dense, is_cross_validating
from semincl_core.estimators.labels import is_minus_one, read_classes, read_numbers
from semincl_core.estimators.parameters import Seed
from semincl_core.numerics import Floats, Ints, Mask
from semincl_core.numerics.auto.targets import LogScale
from semincl_core.numerics.scaling import Scaling, can_spare_labels, wild_rows

_SAMPLED_ROWS = 50_000  # of X_unlabeled, which must not be copied whole


@dataclass(frozen=True)
class Training:
    X: Floats  # labeled rows
    y: Floats  # their standardized targets, (N, C)
    X_unlabeled: Floats  # the unlabeled rows of X, then those of X_unlabeled
    labeled: Mask  # which rows of the caller's X have a label
    strata: Ints  # the class of each labeled row, or 0 for numbers; folds are balanced on it
    groups: Ints  # a number for each labeled row, which its copies share

    def all_rows(self) -> Floats:
        """The caller's X in its own order, then X_unlabeled."""
        rows = np.empty((len(self.X) + len(self.X_unlabeled), self.X.shape[1]))
        has_label = np.pad(self.labeled, (0, len(rows) - len(self.labeled)))
        rows[has_label], rows[~has_label] = self.X, self.X_unlabeled
        return rows

    def folds(self, seed: int) -> list[Ints]:
        """The held-out rows of each of five folds. With fewer groups, each group is one fold."""
        return deal_folds(self.strata, self.groups, N_FOLDS, seed)


def draw_seed(random_state: Seed) -> int:
    generator = check_random_state(random_state)
    return int(random_state if isinstance(random_state, Integral) else generator.randint(2**31))


class SemiSupervised:
    n_features_in_: int
    _target_scaling: Scaling | LogScale
    # The regressor and the classifier below supply these.
    predict: Callable[..., NDArray[Any]]
    _metric: Callable[..., float]
    _read_labels: Callable[..., tuple[Mask, NDArray[Any]]]
    _read_test_labels: Callable[..., tuple[Mask, NDArray[Any]]]
    _learn_targets: Callable[..., tuple[Floats, Ints]]
    _targets: Callable[..., Floats]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.sparse = True
        return tags

    def _read_training(
        self, X: ArrayLike, y: ArrayLike | None, X_unlabeled: ArrayLike | None
    ) -> Training:
        rows = self._read_rows(X, reset=True)
        labeled, labels = self._read_training_labels(rows, y)
        unlabeled = self._read_unlabeled(X_unlabeled, rows)
        sample = unlabeled[:: 1 + len(unlabeled) // _SAMPLED_ROWS]
        labeled, labels = self._set_aside(labeled, labels, wild_rows(rows, sample)[labeled])
        if not labeled.all():
            unlabeled = np.vstack([rows[~labeled], unlabeled])
        targets, strata = self._learn_targets(labels)
        groups = group_copies(rows[labeled], labels)
        self._target_scaling = self._scale_targets(targets)
        standardized = self._target_scaling.apply(targets)
        return Training(rows[labeled], standardized, unlabeled, labeled, strata, groups)

    def _scale_targets(self, targets: Floats) -> Scaling:
        return Scaling.plain(targets)

    def _read_rows(self, X: ArrayLike, reset: bool = False) -> Any:
        return validate_data(self, as_dense(X), dtype=np.float64, reset=reset)

    def _read_training_labels(self, rows: Any, y: ArrayLike | None) -> tuple[Mask, NDArray[Any]]:
        labeled, labels = self._read_labels(y)
        check_consistent_length(rows, labeled)
        if len(labels) == 0:
            raise ValueError("y has no labels: every row is marked as unlabeled.")
        if len(labels) == 1:
            raise ValueError("y has only 1 sample with a label; at least two are needed.")
        return labeled, labels

    def _set_aside(
        self, labeled: Mask, labels: NDArray[Any], is_wild: Mask
    ) -> tuple[Mask, NDArray[Any]]:
        """Treat the rows that hold a wild value as unlabeled, if enough labels remain."""
        if not can_spare_labels(is_wild, labels if is_classifier(self) else None):
            return labeled, labels
        kept = labeled.copy()
        kept[labeled] = ~is_wild
        return kept, labels[~is_wild]

    def _read_unlabeled(self, X_unlabeled: ArrayLike | None, rows: Any) -> Any:
        if X_unlabeled is None or np.shape(X_unlabeled)[:1] == (0,):
            return rows[:0]
        unlabeled = self._read_rows(X_unlabeled)
        if len(unlabeled) == len(rows) and is_cross_validating():
            raise ValueError(
                "X_unlabeled has as many rows as X, so cross-validation would slice it along with "
                "X. Add its rows to X instead, mark them with NaN in y, and use cv=LabeledKFold."
            )
        return unlabeled

    def _read_inputs(self, X: ArrayLike) -> Any:
        check_is_fitted(self)
        return self._read_rows(X)

    def _scores(self, X: ArrayLike) -> Floats:
        """Outputs on the scale of the targets, (n, C)."""
        rows = self._read_inputs(X)
        return self._target_scaling.undo(self._outputs(rows))

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """R² for a regressor and accuracy for a classifier, on the labeled rows alone."""
        predictions = self.predict(X)
        labeled, labels = self._read_test_labels(y)
        check_consistent_length(predictions, labeled, sample_weight)
        if not labeled.any():
            raise ValueError("y has no labels to score: every row is marked as unlabeled.")
        weights = None if sample_weight is None else np.asarray(sample_weight)[labeled]
        return float(self._metric(labels, predictions[labeled], sample_weight=weights))

    def _outputs(self, X: Floats) -> Floats:
        """Standardized outputs on validated rows, (n, C)."""
        raise NotImplementedError

    def _calibrate(self, outputs: Floats, classes: Ints) -> None:
        """Learn probabilities from standardized outputs on labeled rows, held out if possible."""


class SemiSupervisedRegressor(SemiSupervised, RegressorMixin, BaseEstimator):
    _metric = staticmethod(r2_score)
    _read_labels = _read_test_labels = staticmethod(read_numbers)

    def predict(self, X: ArrayLike) -> Floats:
        """Predicted targets, (n_rows,)."""
        return self._scores(X)[:, 0]

    def _learn_targets(self, labels: Floats) -> tuple[Floats, Ints]:
        return self._targets(labels), np.zeros(len(labels), dtype=np.intp)

    def _targets(self, labels: Floats) -> Floats:
        return labels[:, None]


class SemiSupervisedClassifier(SemiSupervised, ClassifierMixin, BaseEstimator):
    """Regression on targets of ±1. Two classes need one column, and more need one each."""

    minus_one: str
    _metric = staticmethod(accuracy_score)

    def decision_function(self, X: ArrayLike) -> Floats:
        """Scores, (n_rows, n_classes).

        With two classes the shape is (n_rows,), and a positive score means `classes_[1]`.
        """
        return drop_single_column(self._scores(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Predicted classes, (n_rows,)."""
        best = one_column_per_class(self._scores(X)).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """A softmax of the scores, (n_rows, n_classes), with its slope fitted on labeled rows."""
        return softmax(one_column_per_class(self._scores(X)) * self._slope, axis=1)

    def _read_labels(self, y: ArrayLike | None) -> tuple[Mask, NDArray[Any]]:
        return read_classes(y, self.minus_one)

    def _read_test_labels(self, y: ArrayLike) -> tuple[Mask, NDArray[Any]]:
        return read_classes(y, "class" if any(map(is_minus_one, self.classes_)) else "unlabeled")

    def _learn_targets(self, labels: NDArray[Any]) -> tuple[Floats, Ints]:
        classes, codes = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise ValueError(
                f"The labeled rows hold only one class, {classes.tolist()[0]!r}; "
                "at least two are needed."
            )
        self.classes_ = classes
        return self._targets(labels), codes

    def _targets(self, labels: NDArray[Any]) -> Floats:
        matches = labels[:, None] == self.classes_
        if not (known := matches.any(axis=1)).all():
            raise ValueError(f"y holds {labels[~known].tolist()[0]!r}, a class not seen in fit.")
        return np.where(matches[:, 1:] if len(self.classes_) == 2 else matches, 1.0, -1.0)

    def _calibrate(self, outputs: Floats, classes: Ints) -> None:
        scores = one_column_per_class(self._target_scaling.undo(outputs))
        n_rows, n_classes = scores.shape
        # Platt's smoothed targets keep the slope finite when the classes are separated.
        targets = (n_rows * np.eye(n_classes)[classes] + 1) / (n_rows + n_classes)
        self._slope = minimize_scalar(
            lambda slope: -np.vdot(targets, log_softmax(slope * scores, axis=1)), bounds=(0.5, 20)
        ).x


def drop_single_column(values: Floats) -> Floats:
    return values[..., 0] if values.shape[-1] == 1 else values


def one_column_per_class(scores: Floats) -> Floats:
    """With two classes there is one column of scores. This gives each class its own."""
    return np.hstack([-scores, scores]) if scores.shape[1] == 1 else scores
