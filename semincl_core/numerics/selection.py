"""Choosing λ1, λ2 and α by validation on labeled rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

import numpy as np

from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.bases import HiddenLayers, sample_rows
from semincl_core.numerics.ensemble import PreparedNetworks
from semincl_core.numerics.objective import Moments, Objective, Penalties

PAPER_GRID = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5)
LAMBDA1_GRID = (0.0, 0.5, 0.9, 0.99)
ALPHA_GRID = (1.0, 0.1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6)
NEGATIVE_LAMBDA2 = (-0.001, -0.01, -0.1, -1.0)
# The limit of λ2 varies over orders of magnitude, so positive candidates are shares of it.
SHARES_OF_LIMIT = (0.3, 0.7)
# Validation cannot see large errors far from the labeled rows. So among candidates this close to
# the best one, the strongest ridge wins.
NEAR_TIE = 0.01
_UNLABELED_ROWS_PER_FOLD = 5000


class Grids(NamedTuple):
    """The values to try for each of the `Penalties`."""

    lambda1: Sequence[float]
    lambda2: Sequence[float] | None  # None searches it after the other two
    alpha: Sequence[float]


class Fold(NamedTuple):
    objective: Objective  # without the held-out rows
    rows: Ints  # which rows are held out
    hidden: Floats  # their hidden outputs


class Candidate(NamedTuple):
    penalties: Penalties
    predictions: Floats  # (N, C), each by the fold that held the row out
    error: float  # their mean squared error


def subtracted_folds(
    sizes: Ints, L: Floats, y: Floats, labeled: Moments, B: Floats, held_out: Iterable[Ints]
) -> list[Fold]:
    """Folds for bases that have not seen the labels."""
    return [
        Fold(Objective(sizes, labeled - Moments.of(L[rows], y[rows]), B), rows, L[rows])
        for rows in held_out
    ]


def retuned_folds(
    drawn: HiddenLayers, X: Floats, y: Floats, X_unlabeled: Floats, held_out: Iterable[Ints]
) -> list[Fold]:
    """Folds that each tune their own bases, so that no row is scored by bases that saw it."""
    unlabeled, folds = fold_sample(X_unlabeled), []
    for rows in held_out:
        X_kept, y_kept = np.delete(X, rows, axis=0), np.delete(y, rows, axis=0)
        prepared = PreparedNetworks(drawn, X_kept, y_kept, tune=True)
        objective = prepared.objective(prepared.networks.mean_gram(unlabeled))
        folds.append(Fold(objective, rows, prepared.networks.hidden(X[rows])))
    return folds


def fold_sample(X_unlabeled: Floats) -> Floats:
    return sample_rows(X_unlabeled, _UNLABELED_ROWS_PER_FOLD, np.random.default_rng(0))


@dataclass(frozen=True)
class Validation:
    whole: Objective
    folds: Sequence[Fold]
    y: Floats
    # Every candidate that was tried, with its error, or with NaN if it was not a minimum.
    errors: dict[Penalties, float] = field(default_factory=dict)

    def select(
        self,
        lambda1s: Sequence[float],
        lambda2s: Sequence[float] | None,
        alphas: Sequence[float],
        saddles: bool,
    ) -> Candidate | None:
        """The best candidate, or None if there is none. See `Grids` for the arguments.

        Unless `saddles` compete, a candidate must be a minimum in every fold and on all rows.
        """
        if lambda2s is not None:
            return self._best(product(lambda1s, lambda2s, alphas), saddles)
        first = self._best(product(lambda1s, [0.0], alphas), saddles)
        if first is None:
            return self._best(product(lambda1s, NEGATIVE_LAMBDA2, alphas), saddles)
        lambda1, _, alpha = first.penalties
        objectives = [self.whole, *(fold.objective for fold in self.folds)]
        limit = min(objective.lambda2_limit(first.penalties) for objective in objectives)
        if np.isinf(limit):  # One member or no unlabeled rows: λ2 changes nothing.
            return first
        positive = [share * limit for share in SHARES_OF_LIMIT]
        return self._best(product([lambda1], [0.0, *NEGATIVE_LAMBDA2, *positive], [alpha]), saddles)

    def _best(self, grid: Iterable[Sequence[float]], saddles: bool) -> Candidate | None:
        scored = (self._score(Penalties(*values), saddles) for values in grid)
        found = [candidate for candidate in scored if candidate]
        while found:
            enough = (1 + NEAR_TIE) * min(c.error for c in found)
            best = min(found, key=lambda c: (c.error > enough, -c.penalties.alpha, c.error))
            if _solve(self.whole, best.penalties, saddles) is not None:
                return best
            self.errors[best.penalties] = np.nan
            found = [c for c in found if c is not best]
        return None

    def _score(self, penalties: Penalties, saddles: bool) -> Candidate | None:
        predictions, self.errors[penalties] = np.zeros_like(self.y), np.nan
        for objective, rows, hidden in self.folds:
            if (weights := _solve(objective, penalties, saddles)) is None:
                return None
            predictions[rows] = hidden @ weights / objective.n_members
        self.errors[penalties] = error = float(np.mean((predictions - self.y) ** 2))
        return Candidate(penalties, predictions, error)


def _solve(objective: Objective, penalties: Penalties, saddles: bool) -> Floats | None:
    if saddles:
        return objective.solve(penalties).weights
    return objective.minimum(penalties)
