"""The weighted mean of the candidates, with weights from their errors on held-out labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.auto.candidates import Candidate
from semincl_core.numerics.auto.fitting import (
    FittedCandidate,
    average_kernels,
    fit_candidate,
    fit_unvalidated,
    weighted,
)
from semincl_core.numerics.auto.kernels import Term
from semincl_core.numerics.auto.views import TINY

# Weights shrink toward equal. Noisy labels say less about which candidate is best, so the shrinkage
# grows with the square of the lowest error.
_SHRINKAGE = 100.0
_WEIGHT_FOLDS = 10
_VALIDATED_ROWS, _TRIAL_ROWS = 2000, 5000
_N_BEST, _MAX_CENTRES = 3, 1000


class Gain(NamedTuple):
    """How much of the supervised candidates' error the semi-supervised ones remove, as a share."""

    share: float
    standard_error: float

    @property
    def is_clear(self) -> bool:
        return self.share > max(2 * self.standard_error, 0.01)


@dataclass(frozen=True)
class Stack:
    candidates: list[Candidate]
    fits: list[FittedCandidate]
    weights: Floats  # (K,), summing to one
    validated: Ints  # the labeled rows that have residuals; none if there were too few
    residuals: Floats  # (n_validated, C, K), held-out outputs minus their targets

    @property
    def semi_supervised(self) -> Floats:
        return np.array([candidate.semi_supervised for candidate in self.candidates])

    def held_out_outputs(self, y: Floats) -> Floats:
        """The stack's outputs at the validated rows of the targets y."""
        return y[self.validated] + held_out_residuals(self.residuals)

    def terms(self) -> list[Term]:
        used = [(fit, w) for fit, w in zip(self.fits, self.weights, strict=True) if w > 0]
        return [term for fit, weight in used for term in weighted(fit.terms, weight)]

    def gain(self) -> Gain:
        full, supervised = (
            np.mean(held_out_residuals(residuals) ** 2, axis=1)
            for residuals in (self.residuals, self.residuals[..., self.semi_supervised == 0])
        )
        shares = (supervised - full) / (supervised.mean() + TINY)
        return Gain(float(shares.mean()), float(shares.std(ddof=1) / np.sqrt(len(shares))))


def validated_stack(
    candidates: list[Candidate], rows: Floats, y: Floats, folds: Sequence[Ints]
) -> Stack:
    fits = [fit_candidate(candidate, rows, y, folds) for candidate in candidates]
    return _weigh(candidates, fits, np.arange(len(y)), y)


def unvalidated_stack(candidates: list[Candidate], rows: Floats, y: Floats) -> Stack:
    """With too few labels to choose by, each candidate gets its prior weight."""
    candidates = [candidate for candidate in candidates if candidate.prior_weight > 0]
    fits = [fit_unvalidated(candidate, rows, y) for candidate in candidates]
    weights = np.array([candidate.prior_weight for candidate in candidates])
    residuals = np.empty((0, y.shape[1], len(fits)))
    return Stack(candidates, fits, weights / weights.sum(), np.arange(0), residuals)


def refitted_stack(first: Stack, rows: Floats, y: Floats, n_seen: int) -> Stack:
    """Refit a stack that saw only the first `n_seen` labeled rows, on more of them.

    Each candidate keeps its best kernel and is first tried with few units. The best candidates then
    get every row and more units.
    """
    validated = np.arange(n_seen, len(y))[:_VALIDATED_ROWS]

    def refit(fit: FittedCandidate, n_rows: int, n_centres: int) -> FittedCandidate:
        kernels = [fit.terms[0].kernel]
        return average_kernels(kernels, rows[:n_rows], y[:n_rows], n_centres, validated)

    fits = [refit(fit, _TRIAL_ROWS, n_seen) for fit in first.fits]
    weights = _weigh(first.candidates, fits, validated, y).weights
    for k in np.argsort(-weights)[: min(_N_BEST, np.count_nonzero(weights))]:
        fits[k] = refit(fits[k], len(y), _MAX_CENTRES)
    return _weigh(first.candidates, fits, validated, y)


def stack_weights(residuals: Floats) -> Floats:
    """Minimize ‖residuals · w‖² + shrinkage · ‖w − 1/K‖² over weights w ≥ 0 that sum to one."""
    _, C, K = residuals.shape
    R = residuals.reshape(-1, K)
    shrinkage = np.sqrt(_SHRINKAGE * np.sqrt(C) * np.mean(R**2, axis=0).min() ** 2 + TINY)
    # Where Σw = 1 the cost is ‖Aw‖². Fitting Σw ≈ 1 as well only rescales the best such w.
    A = np.vstack([R, shrinkage * (np.eye(K) - 1 / K)]) / (
        shrinkage + np.linalg.norm(R, axis=0).min()
    )
    weights, _ = nnls(np.vstack([A, np.ones(K)]), np.append(np.zeros(len(A)), 1), maxiter=100 * K)
    return weights / weights.sum()


def held_out_residuals(residuals: Floats) -> Floats:
    """The stack's residuals (n, C). Each row uses weights that were chosen without it."""
    stacked = np.empty(residuals.shape[:2])
    for fold in range(min(_WEIGHT_FOLDS, len(residuals))):
        rows = slice(fold, None, _WEIGHT_FOLDS)
        stacked[rows] = residuals[rows] @ stack_weights(np.delete(residuals, rows, axis=0))
    return stacked


def _weigh(
    candidates: list[Candidate], fits: list[FittedCandidate], validated: Ints, y: Floats
) -> Stack:
    residuals = np.stack([fit.held_out - y[validated] for fit in fits], axis=-1)
    return Stack(candidates, fits, stack_weights(residuals), validated, residuals)
