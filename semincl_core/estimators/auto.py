"""The automatic learner: SemiNCL and SSL-ELM candidates, weighted by validation."""

from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.utils.validation import check_is_fitted

from semincl_core.estimators.base import (
    SemiSupervised,
    SemiSupervisedClassifier,
    SemiSupervisedRegressor,
    Training,
    draw_seed,
    one_thread,
)
from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.auto import stacking
from semincl_core.numerics.auto.candidates import list_candidates
from semincl_core.numerics.auto.kernels import outputs
from semincl_core.numerics.auto.views import Standardizer
from semincl_core.numerics.bases import BLOCK_ROWS, sample_rows
from semincl_core.numerics.elm_layers import MAX_GRAPH_ROWS
from semincl_core.numerics.elm_selection import can_validate

# Past the first number of labels, candidates compete on the second and the leaders are refitted.
_MOST_LABELS, _SAMPLED_LABELS = 400, 300


class _AutoSSL(SemiSupervised):
    _stretch = 1.0

    def __init__(self, *, random_state: int | np.random.RandomState | None = None) -> None:
        self.random_state = random_state

    @one_thread()
    def fit(self, X: ArrayLike, y: ArrayLike, X_unlabeled: ArrayLike | None = None) -> Self:
        """Fit on labeled and unlabeled rows.

        Parameters
        ----------
        X : (n_rows, n_features)
        y : (n_rows,)
            NaN or None marks an unlabeled row. For classes, so does -1 (see `minus_one`).
        X_unlabeled : (n_unlabeled, n_features), optional
            More unlabeled rows. A Pipeline does not transform these; mark rows in `y` there.
        """
        vars(self).pop("terms_", None)  # A failed refit must not pass for a fitted model.
        training = self._read_training(X, y, X_unlabeled)
        seed = draw_seed(self.random_state)
        rng = np.random.default_rng([seed, 6])
        training = first = _take(training, rng.permutation(len(training.X)))
        if len(training.X) > _MOST_LABELS:
            first = _take(training, np.arange(_SAMPLED_LABELS))
        # Labeled rows outside the sample still show the shape of the inputs.
        room = MAX_GRAPH_ROWS - len(first.X)
        others = [sample_rows(training.X_unlabeled, room, rng), training.X[len(first.X) :]]
        self._standardize = Standardizer.of(np.vstack([training.X, others[0]]))
        labeled = self._standardize(training.X)
        rows = self._standardize(np.vstack([first.X, *others])[:MAX_GRAPH_ROWS])

        candidates = list_candidates(
            rows, first.y, first.strata if is_classifier(self) else None, seed
        )
        if not can_validate(training.strata):
            stack = stacking.unvalidated_stack(candidates, rows[: len(first.y)], first.y)
        else:
            stack = stacking.validated_stack(
                candidates, rows[: len(first.y)], first.y, first.folds(seed)
            )
        if first is not training:
            stack = stacking.refitted_stack(stack, labeled, training.y, len(first.y))
        self._report(stack, training)
        self.terms_ = stack.terms()
        return self

    def summary(self) -> str:
        """What the fit used, and whether the unlabeled rows helped, in two sentences."""
        check_is_fitted(self)
        used = self.candidates_.query("weight > 0")["weight"]
        leaders = ", ".join(f"{name} ({weight:.0%})" for name, weight in used.head(3).items())
        if self.n_unlabeled_ == 0:
            verdict = "There were no unlabeled rows."
        elif self.unlabeled_gain_ is None:
            verdict = "There are too few labels to tell whether the unlabeled rows helped."
        else:
            share, spread = self.unlabeled_gain_
            effect = "helped" if self.unlabeled_helped_ else "did not clearly help"
            change = f"{-share:+.0%} ± {spread:.0%}"
            verdict = f"The unlabeled rows {effect}: validation error changed by {change}."
        return f"Used {len(used)} of the candidates, led by {leaders}. {verdict}"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "terms_")

    @one_thread()
    def _outputs(self, X: Floats) -> Floats:
        blocks = (X[at : at + BLOCK_ROWS] for at in range(0, len(X), BLOCK_ROWS))
        found = [outputs(self.terms_, self._standardize(block)) for block in blocks]
        return self._stretch * np.vstack(found)

    def _report(self, stack: stacking.Stack, training: Training) -> None:
        self.n_unlabeled_ = len(training.X_unlabeled)
        self.validation_error_: float | None = None
        self.unlabeled_gain_: stacking.Gain | None = None
        self.unlabeled_helped_: bool | None = None
        errors = np.full(len(stack.weights), np.nan)
        if len(stack.validated):
            misses, validated = (
                stacking.held_out_misses(stack.misses),
                _take(training, stack.validated),
            )
            self._calibrate(self._stretch * (validated.y + misses), validated)
            self.validation_error_ = float(np.mean(misses**2))
            errors = np.mean(stack.misses**2, axis=(0, 1))
            if self.n_unlabeled_:
                self.unlabeled_gain_ = gain = stack.gain()
                self.unlabeled_helped_ = gain.is_clear
        else:
            self._calibrate(training.y, training)
        self.candidates_ = pd.DataFrame(
            {
                "weight": stack.weights,
                "validation_error": errors,
                "semi_supervised": stack.semi_supervised,
            },
            index=[candidate.name for candidate in stack.candidates],
        ).sort_values("weight", ascending=False, kind="stable")


def _take(training: Training, rows: Ints) -> Training:
    return replace(training, X=training.X[rows], y=training.y[rows], strata=training.strata[rows])


_REFERENCE = """

    Parameters
    ----------
    random_state : int, RandomState or None
        Seeds the samples, the folds and the random starts.

    Attributes
    ----------
    candidates_ : DataFrame
        Each candidate's weight, validation error and whether it is semi-supervised, by name.
    validation_error_ : float or None
        Held-out mean squared error on standardized targets, if there were labels enough.
    unlabeled_gain_ : (share, standard_error) or None
        How much of the supervised candidates' validation error the others removed.
    unlabeled_helped_ : bool or None
        Whether that share exceeds both 1% and two standard errors. None if it was not measured.
    n_unlabeled_ : int
"""


class AutoSSLRegressor(_AutoSSL, SemiSupervisedRegressor):
    __doc__ = (
        """Regression from a few labeled and many unlabeled rows, with nothing to set.

    >>> from sklearn.datasets import make_friedman1
    >>> X, y = make_friedman1(600, random_state=0)
    >>> model = AutoSSLRegressor(random_state=0).fit(X[:80], y[:80], X[80:])
    >>> model.score(X[80:], y[80:]) > 0.9
    True"""
        + _REFERENCE
    )


class AutoSSLClassifier(_AutoSSL, SemiSupervisedClassifier):
    __doc__ = (
        """Classification from a few labeled and many unlabeled rows, with nothing to set.

    By default -1 in `y` marks an unlabeled row, unless the labels are exactly -1 and +1.
    `minus_one="unlabeled"` or `"class"` overrides that."""
        + _REFERENCE
    )

    # A mean of shrunken fits leans toward the commonest class, so it is stretched back a little.
    _stretch = 1.1

    def __init__(
        self, *, minus_one: str = "auto", random_state: int | np.random.RandomState | None = None
    ) -> None:
        super().__init__(random_state=random_state)
        self.minus_one = minus_one
