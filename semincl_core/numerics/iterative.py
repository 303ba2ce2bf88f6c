"""The paper's two iterative solvers. Both work on the rows and never form the full matrix G.

Convergence does not prove a minimum: past the exact limit, block descent may settle on the
saddle point. Only G can tell the two apart.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.bases import member_slices
from semincl_core.numerics.objective import Penalties

# A solver has diverged when its gradient is this many times its first size.
_DIVERGED = 1e12


@dataclass(frozen=True)
class History:
    """One entry per iteration, the first for the start at w = 0."""

    weights: Floats  # after the last iteration
    objective: Floats  # E
    gradient_norm: Floats  # ‖Gw − b‖ / ‖b‖
    status: Literal["converged", "diverged", "unfinished"]

    @property
    def n_iter(self) -> int:
        return len(self.objective) - 1


class RowProblem:
    """E as the members see it: each has its own block, and shares only its predictions.

    G = blockdiag(own) + HᵀSH, where H stacks L over U, and the diagonal S holds λ1 / (MN) for a
    labeled row and λ2 / (MV) for an unlabeled one.
    """

    def __init__(self, L: Floats, U: Floats, y: Floats, sizes: Ints, penalties: Penalties) -> None:
        lambda1, lambda2, alpha = penalties
        M, N, V = len(sizes), len(L), max(len(U), 1)
        self.n_members = M
        self.slices = member_slices(sizes)
        self.units = np.ascontiguousarray(np.vstack([L, U]).T)  # Hᵀ, so a member is contiguous
        self.share = np.repeat([lambda1 / N, lambda2 / V], [N, len(U)])[:, None] / M
        self.b = L.T @ y / N
        self.mean_square = float(np.sum(y**2)) / N
        self.own = [
            (1 - lambda1) / N * L[:, i].T @ L[:, i]
            - lambda2 / V * U[:, i].T @ U[:, i]
            + alpha * np.eye(i.stop - i.start)
            for i in self.slices
        ]
        # The blocks, filled up with zeros to one size, so that one product applies them all.
        self._is_unit = np.arange(sizes.max()) < sizes[:, None]
        self._blocks = np.zeros((M, sizes.max(), sizes.max()))
        for block, own in zip(self._blocks, self.own, strict=True):
            block[: len(own), : len(own)] = own

    def times(self, weights: Floats) -> Floats:
        """Gw."""
        by_member = np.zeros((*self._is_unit.shape, weights.shape[1]))
        by_member[self._is_unit] = weights
        own = (self._blocks @ by_member)[self._is_unit]
        return own + self.units @ (self.share * (self.units.T @ weights))

    def value(self, weights: Floats, residual: Floats) -> float:
        """E, given the residual b − Gw. The gradient of E is −2 / M times that residual."""
        return self.mean_square - float(np.vdot(weights, residual + self.b)) / self.n_members


Steps = Iterator[tuple[Floats, Floats]]
"""Weights and the residual b − Gw, after each iteration."""


def member_updates(problem: RowProblem) -> Iterator[Floats]:
    """Fig. 1: each member in turn solves for its own weights, given the others' predictions."""
    hidden = [problem.units[i] for i in problem.slices]
    # Fig. 1's Gᵢ⁻¹. Past the limit, a block may be indefinite or even singular.
    inverses = [
        np.linalg.pinv(own + H @ (problem.share * H.T), hermitian=True)
        for own, H in zip(problem.own, hidden, strict=True)
    ]
    weights = np.zeros_like(problem.b)
    shared = np.zeros((len(problem.share), weights.shape[1]))  # S times the sum of predictions
    while True:
        for i, own, H, inverse in zip(problem.slices, problem.own, hidden, inverses, strict=True):
            # Fig. 1's update, written as a correction so that rounding errors do not persist.
            change = inverse @ (problem.b[i] - own @ weights[i] - H @ shared)
            weights[i] += change
            shared += problem.share * (H.T @ change)
            yield weights.copy()


def block_descent(problem: RowProblem) -> Steps:
    """One iteration is a sweep over all members."""
    M = problem.n_members
    for weights in islice(member_updates(problem), M - 1, None, M):
        yield weights, problem.b - problem.times(weights)


def scaled_conjugate_gradient(problem: RowProblem) -> Steps:
    """Møller's method (1993), on E.

    On a quadratic, his difference of gradients is exactly Gp, and his comparison parameter is at
    least 1. So every step succeeds, and the scale grows only to offset negative curvature.
    """
    weights = np.zeros_like(problem.b)
    residual = direction = problem.b
    scale = 1e-6
    while (length := np.vdot(direction, direction)) > 0:
        G_direction = problem.times(direction)
        curvature = np.vdot(direction, G_direction) / length
        if curvature + scale <= 0:
            scale = max(-2 * curvature, 1e-6)
        slope = np.vdot(direction, residual)
        step = slope / ((curvature + scale) * length)
        previous, residual = residual, residual - step * G_direction
        weights = weights + step * direction
        yield weights, residual
        # Møller restarts every W steps, which stalls on these ill-conditioned problems. We restart
        # only after negative curvature, where conjugate directions are of no use.
        beta = np.vdot(residual, residual - previous) / slope if curvature > 0 else 0.0
        direction = residual + beta * direction
        scale /= 4
    yield weights, residual


SOLVERS = {"block_descent": block_descent, "scg": scaled_conjugate_gradient}


def iterate(solver: str, problem: RowProblem, max_iter: int, tol: float) -> History:
    """Run at most `max_iter` iterations. Stop if the gradient shrinks by `tol`, or diverges."""
    first = float(np.linalg.norm(problem.b)) or 1.0
    weights = np.zeros_like(problem.b)
    values, norms = [problem.mean_square], [1.0]
    status: Literal["converged", "diverged", "unfinished"] = "unfinished"
    with np.errstate(over="ignore", invalid="ignore"):
        for latest, residual in islice(SOLVERS[solver](problem), max_iter):
            value, norm = problem.value(latest, residual), float(np.linalg.norm(residual)) / first
            if np.isfinite(value + norm):
                weights = latest
                values.append(value)
                norms.append(norm)
            if not tol < norm < _DIVERGED:
                status = "converged" if norm <= tol else "diverged"
                break
    return History(weights, np.array(values), np.array(norms), status)
