"""Tuning one parameter at a time, for methods with too many combinations to try them all."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from semincl_core.estimators.base import SemiSupervisedClassifier, Training
from semincl_core.estimators.comparison.base import Comparison, best_by_validation
from semincl_core.numerics import Floats, Ints

Predictor = Callable[[Floats], Floats]
"""Turns rows into each class's share of the vote, (n, n_classes)."""


class StepwiseComparison(Comparison, SemiSupervisedClassifier):
    """A classifier whose `_learn` calls `_tune_and_train`."""

    def _tune_and_train(
        self, train: Callable[..., Predictor], training: Training, seed: int, **grids: Sequence[Any]
    ) -> None:
        """Validate each grid in turn, with the other settings at their best or first value.

        `train(kept, **settings)` may read only the labels of the rows that are kept.
        """
        X, classes, folds = training.X, training.strata, training.folds(seed)

        @cache
        def margin(held_out: tuple[int, ...], **settings: Any) -> Floats:
            """How far each row's true class is ahead of the best other class."""
            rows = list(held_out)
            shares = train(np.delete(np.arange(len(X)), rows), **settings)(X[rows])
            is_true = classes[rows, None] == np.arange(len(self.classes_))
            return shares[is_true] - np.where(is_true, 0, shares).max(axis=1)

        def margins(options: list[dict[str, Any]], _: Ints, held_out: Ints) -> list[Floats]:
            return [margin(tuple(held_out), **option) for option in options]

        best = {name: grid[0] for name, grid in grids.items()}
        for name, grid in grids.items():
            options = [best | {name: value} for value in grid]
            best = best_by_validation(options, partial(margins, options), np.ones(len(X)), folds)
        self.best_params_, self.model_ = best, train(np.arange(len(X)), **best)

    def _evaluate(self, X: Floats) -> Floats:
        scores = 2 * self.model_(X) - 1
        return self._target_scaling.apply(scores[:, 1:] if len(self.classes_) == 2 else scores)
