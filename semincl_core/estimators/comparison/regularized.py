"""The quadratic problem behind LapRLS, SS-ELM and CoRLSR, and the kernel features they share.

    E(w) = Σ over views of mean (Z_view w − y)²  +  α‖w‖²  +  γ wᵀSw

The prediction is the mean over views. Only CoRLSR has more than one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack, solve_triangular

from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.bases import gaussians, row_blocks
from semincl_core.numerics.quadratic import stationary_point

ALPHAS = (10.0, 1.0, 0.1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6)
GAMMAS = (1e-5, 1e-3, 0.1, 1.0, 10.0)
KERNEL_TOLERANCE = 1e-4


@dataclass(frozen=True)
class KernelMap:
    """Features whose products give the paper's kernel exp(−‖x − z‖² / σ) on the training rows.

    σ is the mean squared distance over all pairs. No entry is off by more than KERNEL_TOLERANCE.
    """

    centres: Floats
    width: float
    factor: Floats  # the Cholesky factor of the centres' kernel matrix

    @classmethod
    def of(cls, rows: Floats) -> tuple["KernelMap", Floats]:
        """The map, and its features on `rows`."""
        width = float(np.sqrt(rows.var(axis=0).sum())) or 1.0  # σ = 2 · width²
        K = gaussians(rows, rows, np.full(len(rows), width))
        # This kernel is wide, so it has a low numerical rank. The factorization stops at that rank.
        factor, pivots, rank, _ = lapack.dpstrf(K.T, KERNEL_TOLERANCE, lower=1, overwrite_a=1)
        factor = np.tril(factor[:, :rank])
        return cls(rows[pivots[:rank] - 1], width, factor[:rank]), factor[np.argsort(pivots)]

    def outputs(self, X: Floats, weights: Floats) -> Floats:
        coefficients = solve_triangular(self.factor, weights, lower=True, trans="T")
        widths = np.full(len(self.centres), self.width)
        blocks = (X[block] for block in row_blocks(len(X)))
        return np.vstack([gaussians(rows, self.centres, widths) @ coefficients for rows in blocks])


class Solution(NamedTuple):
    error: float  # of five-fold validation
    alpha: float
    gamma: float
    weights: Floats


def tuned_minimum(
    Z: Floats,
    y: Floats,
    S: Floats,
    alphas: Sequence[float],
    gammas: Sequence[float],
    folds: Sequence[Ints],
) -> Solution:
    """The minimum of E for Z (n_views, N, W) and y (N, C), at the best α and γ."""
    # In the eigenvectors of S both penalties are diagonal.
    eigenvalues, basis = np.linalg.eigh(S)
    ridge = _Ridge(Z @ basis, y, folds)
    penalties = {(a, g): a + g * np.maximum(eigenvalues, 0) for a, g in product(alphas, gammas)}
    errors = {pair: ridge.validation_error(penalty) for pair, penalty in penalties.items()}
    best = min(errors, key=errors.__getitem__)
    return Solution(errors[best], *best, basis @ ridge.weights(penalties[best]))


class _Ridge:
    """Least squares with a penalty for each weight, solved in the smaller of its two forms."""

    def __init__(self, Z: Floats, y: Floats, folds: Sequence[Ints]) -> None:
        self.y, self.folds, self.mean_view = y, folds, Z.mean(axis=0)
        self.rows, self.targets = Z.reshape(-1, Z.shape[2]), np.tile(y, (len(Z), 1))
        owners = np.tile(np.arange(len(y)), len(Z))
        self.kept = [np.flatnonzero(~np.isin(owners, held_out)) for held_out in folds]
        self.is_wide = len(self.rows) < Z.shape[2]
        if not self.is_wide:
            parts = ((self.rows[kept], self.targets[kept]) for kept in self.kept)
            self.sums = [(rows.T @ rows, rows.T @ targets) for rows, targets in parts]

    def weights(self, penalty: Floats) -> Floats:
        return _solve(self.rows.T @ self.rows, len(self.y) * penalty, self.rows.T @ self.targets)

    def validation_error(self, penalty: Floats) -> float:
        if self.is_wide:
            scaled_rows = self.rows / penalty
            products = scaled_rows @ self.rows.T
        squares = 0.0
        for fold, (held_out, kept) in enumerate(zip(self.folds, self.kept, strict=True)):
            n_kept = len(self.y) - len(held_out)
            if self.is_wide:
                dual = np.zeros_like(self.targets)
                dual[kept] = _solve(products[kept][:, kept], n_kept, self.targets[kept])
                weights = scaled_rows.T @ dual
            else:
                weights = _solve(self.sums[fold][0], n_kept * penalty, self.sums[fold][1])
            squares += np.sum((self.mean_view[held_out] @ weights - self.y[held_out]) ** 2)
        return squares / len(self.y)


def _solve(gram: Floats, diagonal: Floats | float, right: Floats) -> Floats:
    G = gram.copy()
    G.flat[:: len(G) + 1] += diagonal
    return stationary_point(G, right).weights
