"""Quadratic problems wᵀGw − 2wᵀb, where G = base − t · penalty and the penalty is never negative.

Such a problem has a minimum exactly when G is positive definite, which is for every t below one
limit. Past it, Gw = b still has a solution, but that is a saddle point.

Eigenvalues come from NumPy, which lets other threads run meanwhile. SciPy would stall a server.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semincl_core.numerics import Floats
from semincl_core.numerics.definite import cholesky, minimum, root, substitute, whiten

# If `base` is not positive definite, we try these t until base − t · penalty is.
_STARTS = (0.0, -1e-2, -1.0, -1e2, -1e4, -1e6)


class NotConvexError(ValueError):
    """The objective has no minimum at these parameters."""


class Stationary(NamedTuple):
    weights: Floats
    is_minimum: bool


class Path(NamedTuple):
    weights: Floats  # (n_points, W, C)
    is_minimum: NDArray[np.bool_]  # (n_points,)

    @classmethod
    def of(cls, points: Iterable[Stationary]) -> "Path":
        weights, is_minimum = zip(*points, strict=True)
        return cls(np.array(weights), np.array(is_minimum))


def stationary_point(G: Floats, b: Floats) -> Stationary:
    """Solve Gw = b for a minimum or a saddle point. If G is singular, use least squares."""
    if (weights := minimum(G, b)) is not None:
        return Stationary(weights, True)
    try:
        return Stationary(np.asarray(np.linalg.solve(G.T, b), float), False)
    except np.linalg.LinAlgError:
        return Stationary(np.asarray(np.linalg.lstsq(G, b)[0], float), False)


def penalty_limit(base: Floats, penalty: Floats) -> float:
    """The t below which base − t · penalty is positive definite.

    It is +inf if that holds for every t, and −inf if it holds for no t down to −1e6.
    """
    if (reduction := _reduce(base, penalty)) is None:
        return -np.inf
    return _limit(reduction.start, np.linalg.eigvalsh(reduction.penalty))


def stationary_path(base: Floats, penalty: Floats, b: Floats, values: Floats) -> Path:
    """Stationary points for many t from one decomposition.

    With penalty · Q = base · Q · diag(μ) and QᵀbaseQ = I, w(t) = Q diag(1 / (1 − tμ)) Qᵀb.
    """
    if (reduction := _reduce(base, penalty)) is None:
        return _saddle_path(base, penalty, b, values)
    rates, Q = _diagonalize(reduction)
    weights = _combine(Q, _inverse_curvatures(rates, values - reduction.start), Q.T @ b)
    return Path(weights, values < _limit(reduction.start, rates))


def principal_directions(base: Floats, penalty: Floats) -> Floats | None:
    """Columns q with qᵀ base q = 1, in order of their curvature qᵀ penalty q, least first.

    It is None unless `base` is positive definite and the penalty is not zero.
    """
    if (reduction := _reduce(base, penalty)) is None or reduction.start or not penalty.any():
        return None
    return _diagonalize(reduction)[1]


def _diagonalize(reduction: "_Reduction") -> tuple[Floats, Floats]:
    rates, V = np.linalg.eigh(reduction.penalty)
    return rates, substitute(reduction.factor, V, transposed=True)


def _saddle_path(base: Floats, penalty: Floats, b: Floats, values: Floats) -> Path:
    """The path when no t gives a minimum. It uses Woodbury's identity with penalty = RRᵀ."""
    R = root(penalty)
    try:
        start, solved_R = np.hsplit(np.linalg.solve(base, np.hstack([b, R])), [b.shape[1]])
    except np.linalg.LinAlgError:
        return Path.of([stationary_point(base - t * penalty, b) for t in values])
    rates, V = np.linalg.eigh((R.T @ solved_R + solved_R.T @ R) / 2)
    gains = values * _inverse_curvatures(rates, values)
    weights = start + _combine(solved_R @ V, gains, V.T @ (R.T @ start))
    return Path(weights, np.zeros(len(values), dtype=bool))


def _inverse_curvatures(rates: Floats, values: Floats) -> Floats:
    curvature = 1 - np.outer(rates, values)
    curvature[curvature == 0] = np.inf  # A direction without curvature is left out.
    return 1 / curvature


def _combine(directions: Floats, gains: Floats, amounts: Floats) -> Floats:
    """(n_points, W, C), from directions (W, k), gains (k, n_points) and amounts (k, C)."""
    return np.tensordot(directions, amounts[:, None, :] * gains[:, :, None], 1).swapaxes(0, 1)


def _limit(start: float, rates: NDArray[np.floating]) -> float:
    return start + 1 / float(rates[-1]) if rates[-1] > 0 else np.inf


class _Reduction(NamedTuple):
    start: float
    factor: Floats  # L, with LLᵀ = base − start · penalty
    penalty: Floats  # L⁻¹ penalty L⁻ᵀ. Only its lower triangle is valid.


def _reduce(base: Floats, penalty: Floats) -> _Reduction | None:
    for start in _STARTS:
        if (factor := cholesky(base - start * penalty)) is not None:
            return _Reduction(start, factor, whiten(factor, penalty))
    return None
