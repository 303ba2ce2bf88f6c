"""Boosting on pseudo-labels from similarity, after Mallapragada, Jin, Jain and Liu (2009)."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import product
from numbers import Integral
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.dummy import DummyClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import check_scalar

from semincl_core.estimators.base import Training
from semincl_core.estimators.comparison.base import (
    TwoClassComparison,
    best_by_validation,
    sampled_distances,
)
from semincl_core.estimators.parameters import Searchable
from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.bases import gaussians

BASES = ("svm", "stump")
WIDTHS = (0.25, 1.0)
SAMPLED_SHARE = 0.1
Ensemble = list[tuple[float, Any]]


def confidences(H: Floats, to_labeled: Floats, among: Floats, signs: Floats) -> Floats:
    """p and q, (2, V): the evidence for class +1 and for class −1 at each unlabeled row.

    H holds the scores so far; the similarities are (V, N) and (V, V).
    """
    growth = np.exp(np.column_stack([H, -H]))
    labeled = to_labeled @ np.column_stack([signs > 0, signs < 0])
    return (labeled / growth**2 + len(signs) / (2 * len(H)) * (among @ growth) / growth).T


@dataclass(eq=False, repr=False)
class SemiBoostClassifier(TwoClassComparison):
    """Each round fits a base classifier to the labeled rows and to confident guesses.

    A round guesses the labels of a tenth of the unlabeled rows. `base` is "svm" (linear), "stump"
    or "auto". `width` is the similarity's σ, in units of the tenth percentile of the distances.
    """

    n_rounds: int = 20
    _: KW_ONLY
    base: str = "auto"
    width: Searchable = "auto"

    _holds_all_pairs = True

    def _learn(self, training: Training, seed: int) -> None:
        check_scalar(self.n_rounds, "n_rounds", Integral, min_val=1)
        bases = self._options("base", BASES)
        widths, signs = self._grid("width", WIDTHS, 1e-3), self._signs(training)
        X, U = training.X, training.X_unlabeled
        rows = np.vstack([X, U])
        distances = sampled_distances(rows, seed)
        unit = np.percentile(distances[distances > 0], 10) if distances.any() else 1.0

        def train(kept: Ints, width: float, bases: Sequence[str]) -> list[Ensemble]:
            S = gaussians(U, rows, np.full(len(rows), width * unit / np.sqrt(2)))
            problem = X[kept], signs[kept], U, S[:, kept], S[:, len(X) :]
            return [self._boost(*problem, base, seed) for base in bases]

        def margins(kept: Ints, held_out: Ints) -> list[Floats]:
            return [_vote(e, X[held_out]) for width in widths for e in train(kept, width, bases)]

        options = list(product(widths, bases))
        # We make hundreds of tiny fits, and the rows have been checked already.
        with config_context(assume_finite=True, skip_parameter_validation=True):
            chosen = best_by_validation(options, margins, signs, training.folds(seed))
            self.width_, self.base_ = chosen
            [self.ensemble_] = train(np.arange(len(X)), self.width_, [self.base_])

    def _boost(
        self,
        X: Floats,
        signs: Floats,
        U: Floats,
        to_labeled: Floats,
        among: Floats,
        base: str,
        seed: int,
    ) -> Ensemble:
        rng = np.random.default_rng([seed, 10])
        H, ensemble = np.zeros(len(U)), Ensemble()
        for _ in range(self.n_rounds if len(U) else 0):
            p, q = confidences(H, to_labeled, among, signs)
            certainty = np.abs(p - q)
            if (size := min(round(SAMPLED_SHARE * len(U)), int(np.sum(certainty > 0)))) == 0:
                break
            drawn = rng.choice(len(U), size, replace=False, p=certainty / certainty.sum())
            guesses = np.sign(p - q)[drawn]
            member = _fit_base(base, np.vstack([X, U[drawn]]), np.append(signs, guesses), seed)
            votes = member.predict(U)
            error = np.sum(np.where(votes < 0, p, q)) / np.sum(p + q)
            if error >= 0.5:
                break
            step = np.log((1 - error) / max(error, 1e-12)) / 4
            H += step * votes
            ensemble.append((step, member))
        return ensemble or [(1.0, _fit_base(base, X, signs, seed))]

    def _margins(self, X: Floats) -> Floats:
        return _vote(self.ensemble_, X)


def _fit_base(base: str, X: Floats, signs: Floats, seed: int) -> Any:
    if np.ptp(signs) == 0:  # A fold can lose the only row of a class.
        return DummyClassifier().fit(X, signs)
    if base == "svm":
        return LinearSVC(dual=False).fit(X, signs)
    return DecisionTreeClassifier(max_depth=1, random_state=seed).fit(X, signs)


def _vote(ensemble: Ensemble, X: Floats) -> Floats:
    steps, members = zip(*ensemble, strict=True)
    return np.average([member.predict(X) for member in members], axis=0, weights=steps)
