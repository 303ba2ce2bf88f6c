"""Kernel units on a view, and the ridge fit of their output weights for every α at once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.auto.views import TINY, View, squared_distances
from semincl_core.numerics.bases import row_blocks

KernelFunction = Callable[[Floats, Floats], Floats]
RIDGES = np.logspace(-6, 1.5, 16)  # Nα, for a kernel of unit variance
# A kernel that hardly tells the rows apart is not scaled up to unit variance, so it has no effect.
_MIN_VARIANCE = 1e-6


def linear(A: Floats, B: Floats) -> Floats:
    return A @ B.T


def gaussian(A: Floats, B: Floats) -> Floats:
    return np.exp(-np.minimum(squared_distances(A, B) / 2, 100))


def matern(A: Floats, B: Floats) -> Floats:
    """The Matérn 3/2 kernel. It is rougher than a Gaussian, and less sensitive to its width."""
    r = np.minimum(np.sqrt(3 * squared_distances(A, B)), 100)
    return (1 + r) * np.exp(-r)


def laplacian_kernel(A: Floats, B: Floats) -> Floats:
    """exp(−city-block distance). Like a forest of random trees, it favours steps along axes."""
    return np.exp(-np.minimum(cdist(A, B, "cityblock"), 100))


def additive(A: Floats, B: Floats) -> Floats:
    """A sum of piecewise linear functions, one for each column."""
    return np.abs(A).sum(axis=1)[:, None] + np.abs(B).sum(axis=1) - cdist(A, B, "cityblock")


@dataclass(frozen=True)
class Kernel:
    view: View
    function: KernelFunction
    scales: Floats | float = 1.0  # one over the width, for all columns of the view or for each


class Term(NamedTuple):
    """f(x) = function(view(x) · scales, centres) @ weights + bias."""

    kernel: Kernel
    centres: Floats
    weights: Floats
    bias: Floats


def outputs(terms: Iterable[Term], rows: Floats) -> Floats:
    """The sum of the terms, (n, C). A view that several share is computed once."""
    computed: dict[int, Floats] = {}
    total = np.zeros((len(rows), 1))
    for kernel, centres, weights, bias in terms:
        if id(kernel.view) not in computed:
            computed[id(kernel.view)] = kernel.view(rows)
        Z = computed[id(kernel.view)] * kernel.scales
        total = total + kernel.function(Z, centres) @ weights + bias
    return total


class RidgePath:
    """Fits of y (N, C) at each of `RIDGES`, with units on the first `n_centres` rows.

    `held_out` (n_ridges, n_validated, C) has exact leave-one-out outputs at the `validated` rows.
    `negative_log_likelihood` (n_ridges,) is up to a constant, and lower is better.
    """

    def __init__(
        self, kernel: Kernel, rows: Floats, y: Floats, n_centres: int, validated: Ints
    ) -> None:
        self.kernel = kernel
        self._centres = kernel.view(rows[:n_centres]) * kernel.scales
        K = kernel.function(self._centres, self._centres)
        self._variance = max(float(K.diagonal().mean() - K.mean()), _MIN_VARIANCE)
        # The constant added to every unit carries the bias.
        values, vectors = np.linalg.eigh(K / self._variance + 1)
        kept = values > TINY * values[-1]
        values, vectors = values[kept], vectors[:, kept]
        # Units times `_basis` are features F with FᵀF = diag(values) and the kernel's norm.
        self._basis = vectors / np.sqrt(values)
        if len(rows) <= n_centres:
            F = vectors * np.sqrt(values)
            cross, F = F.T @ y, F[validated]
        else:
            values, cross = self._add_rows(rows, y)
            F = self._features(rows[validated])

        inverse = 1 / (values + RIDGES[:, None])
        self._weights = inverse[:, :, None] * cross
        one_minus_leverage = np.maximum(1 - inverse @ (F**2).T, TINY)
        residuals = (F @ self._weights - y[validated]) / one_minus_leverage[:, :, None]
        self.held_out = y[validated] + residuals

        unexplained = np.maximum(np.sum(y**2) - inverse @ np.sum(cross**2, axis=1), TINY)
        evidence = np.log(unexplained) + np.log1p(values / RIDGES[:, None]).sum(axis=1) / len(y)
        # We combine two scores. The marginal likelihood varies little on few rows, and the
        # leave-one-out error is still right if the kernel does not suit the data.
        errors = np.log(np.mean(residuals**2, axis=(1, 2)) + TINY)
        self.negative_log_likelihood = len(validated) * (evidence + errors) / 4

    def term(self, shares: Floats) -> Term:
        """The fits at all ridges, weighted by `shares`."""
        weights = self._basis @ np.tensordot(shares, self._weights, 1)
        return Term(self.kernel, self._centres, weights / self._variance, weights.sum(axis=0))

    def _features(self, rows: Floats) -> Floats:
        K = self.kernel.function(self.kernel.view(rows) * self.kernel.scales, self._centres)
        return (K / self._variance + 1) @ self._basis

    def _add_rows(self, rows: Floats, y: Floats) -> tuple[Floats, Floats]:
        """For more rows than centres: sum their Gram matrix, and rotate the basis to its axes."""
        rank = self._basis.shape[1]
        gram, cross = np.zeros((rank, rank)), np.zeros((rank, y.shape[1]))
        for block in row_blocks(len(rows)):
            F = self._features(rows[block])
            gram += F.T @ F
            cross += F.T @ y[block]
        values, rotation = np.linalg.eigh(gram)
        self._basis = self._basis @ rotation
        return np.maximum(values, 0), rotation.T @ cross
