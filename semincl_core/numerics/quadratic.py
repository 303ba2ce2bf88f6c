"""Quadratic problems wᵀGw − 2wᵀb, where G = base − t · penalty and the penalty is never negative.

Such a problem has a minimum exactly when G is positive definite, which is for every t below one
limit. Past it, Gw = b still has a solution, but that is a saddle point.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh, lapack, lstsq

from semincl_core.numerics import Floats

# Where `base` is not positive definite, a negative t may repair it.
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


def minimum(G: Floats, b: Floats) -> Floats | None:
    """Solve Gw = b if G is positive definite; otherwise return None."""
    # G is symmetric, so its transpose is the Fortran layout that LAPACK takes without reordering.
    _, weights, failed = lapack.dposv(G.T, b, lower=True)
    return None if failed else weights


def stationary_point(G: Floats, b: Floats) -> Stationary:
    """Solve Gw = b, be it a minimum or a saddle point. Exactly on a pole, by least squares."""
    if (weights := minimum(G, b)) is not None:
        return Stationary(weights, True)
    _, _, weights, singular = lapack.dgesv(G.T, b)
    return Stationary(lstsq(G, b)[0] if singular else weights, False)


def penalty_limit(base: Floats, penalty: Floats) -> float:
    """The t below which base − t · penalty is positive definite.

    It is +inf if every t will do, and −inf if none down to −1e6 will.
    """
    for start, definite in _definite_starts(base, penalty):
        rates = eigh(penalty, definite, eigvals_only=True, driver="gv", check_finite=False)
        return _limit(start, rates)
    return -np.inf


def stationary_path(base: Floats, penalty: Floats, b: Floats, values: Floats) -> Path:
    """Stationary points for many t from one decomposition.

    With penalty · Q = base · Q · diag(μ) and QᵀbaseQ = I, w(t) = Q diag(1 / (1 − tμ)) Qᵀb.
    """
    for start, definite in _definite_starts(base, penalty):
        rates, Q = eigh(penalty, definite, check_finite=False)
        curvature = 1 - np.outer(rates, values - start)
        curvature[curvature == 0] = np.inf  # On a pole, leave that direction out.
        weights = np.tensordot(Q, (Q.T @ b)[:, None, :] / curvature[:, :, None], 1)
        return Path(weights.swapaxes(0, 1), values < _limit(start, rates))
    return Path.of([stationary_point(base - t * penalty, b) for t in values])


def _limit(start: float, rates: Floats) -> float:
    return start + 1 / float(rates[-1]) if rates[-1] > 0 else np.inf


def _definite_starts(base: Floats, penalty: Floats) -> Iterator[tuple[float, Floats]]:
    for start in _STARTS:
        shifted = base - start * penalty
        if lapack.dpotrf(shifted.T, lower=True, clean=False)[1] == 0:
            yield start, shifted
