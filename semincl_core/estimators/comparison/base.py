"""What the comparison methods share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist

from semincl_core.estimators.base import (
    SemiSupervised,
    SemiSupervisedClassifier,
    Training,
    draw_seed,
)
from semincl_core.estimators.parameters import Searchable, Seed, candidates, check_choice
from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.bases import sample_rows
from semincl_core.numerics.scaling import Scaling

MAX_PAIRWISE_ROWS = 8000  # One matrix of all pairs is then 512 MB.
Option = TypeVar("Option")


class TooManyRowsError(ValueError):
    """A method that holds a matrix of all pairs of rows was given too many rows."""


@dataclass(eq=False, repr=False, kw_only=True)
class Comparison(SemiSupervised):
    """A method supplies `_learn` and `_evaluate`, which both get standardized inputs.

    It declares its parameters as dataclass fields, and keeps scikit-learn's `repr` and equality.
    """

    random_state: Seed = None

    minus_one = "auto"  # Only classifiers read this.
    _holds_all_pairs = False

    def fit(self, X: ArrayLike, y: ArrayLike, X_unlabeled: ArrayLike | None = None) -> Self:
        """Fit on labeled and unlabeled rows. NaN in y marks an unlabeled row of X."""
        vars(self).pop("scaling_", None)  # If this fit fails, the model must count as unfitted.
        training = self._read_training(X, y, X_unlabeled)
        n_rows = len(training.X) + len(training.X_unlabeled)
        if self._holds_all_pairs and n_rows > MAX_PAIRWISE_ROWS:
            raise TooManyRowsError(
                f"{type(self).__name__} holds a matrix of all pairs of rows, so it takes at most "
                f"{MAX_PAIRWISE_ROWS:,} rows; got {n_rows:,}. Pass a sample of them."
            )
        scaling = Scaling.of(training.all_rows())
        X, X_unlabeled = scaling.apply(training.X), scaling.apply(training.X_unlabeled)
        self._learn(replace(training, X=X, X_unlabeled=X_unlabeled), draw_seed(self.random_state))
        self._fit_probabilities(X, training)
        self.scaling_ = scaling
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "scaling_")

    def _outputs(self, X: Floats) -> Floats:
        return self._evaluate(self.scaling_.apply(X))

    def _fit_probabilities(self, X: Floats, training: Training) -> None:
        if isinstance(self, SemiSupervisedClassifier):
            self._calibrate(self._evaluate(X), training.strata)

    def _grid(self, name: str, automatic: Sequence[float], minimum: float = 0) -> Sequence[float]:
        value: Searchable = getattr(self, name)
        return candidates(name, value, {"auto": automatic}, minimum)

    def _whole_grid(self, name: str, automatic: Sequence[int]) -> list[int]:
        return [int(value) for value in self._grid(name, automatic, 1)]

    def _options(self, name: str, automatic: Sequence[str]) -> Sequence[str]:
        check_choice(name, value := getattr(self, name), ["auto", *automatic])
        return automatic if value == "auto" else [value]

    def _learn(self, training: Training, seed: int) -> None:
        raise NotImplementedError

    def _evaluate(self, X: Floats) -> Floats:
        """Standardized outputs, (n, C)."""
        raise NotImplementedError


class TwoClassComparison(Comparison, SemiSupervisedClassifier):
    """A method that works on the signs of the labels, and supplies `_margins`."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _signs(self, training: Training) -> Floats:
        if len(self.classes_) > 2:
            raise ValueError(
                f"Only binary classification is supported; y holds {len(self.classes_)} classes."
            )
        return 2.0 * training.strata - 1

    def _evaluate(self, X: Floats) -> Floats:
        return self._target_scaling.apply(self._margins(X)[:, None])

    def _margins(self, X: Floats) -> Floats:
        """Scores from −1 to 1, (n,)."""
        raise NotImplementedError


def sampled_distances(rows: Floats, seed: int) -> Floats:
    """The distances between all pairs in a sample of the rows."""
    return pdist(sample_rows(rows, 1000, np.random.default_rng([seed, 9])))


def best_by_validation(
    options: Sequence[Option],
    margins: Callable[[Ints, Ints], Sequence[Floats]],
    signs: Floats,
    folds: Sequence[Ints],
) -> Option:
    """The option with the fewest held-out mistakes. Ties go to the least squared error.

    `margins(kept, held_out)` gives each option's scores on the rows that were held out.
    """
    if len(options) == 1:
        return options[0]
    scores = np.zeros((len(options), len(signs)))
    for held_out in folds:
        scores[:, held_out] = margins(np.delete(np.arange(len(signs)), held_out), held_out)
    mistakes = np.sum((scores > 0) != (signs > 0), axis=1)
    return options[np.lexsort([np.sum((scores - signs) ** 2, axis=1), mistakes])[0]]
