"""Views that use the density of the unlabeled rows to place the class boundaries."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import softmax

from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.auto.kernels import Kernel, Term, gaussian, outputs
from semincl_core.numerics.auto.views import TINY, View, radius, squared_distances

_EM_STEPS = 10
_SELF_TRAINING_STEPS = 6


@dataclass(frozen=True)
class Memberships:
    """Normalized Gaussian units: each row's share in the components of several mixtures."""

    inner: View
    mixtures: list[Floats]  # each turns `_monomials` into log-densities

    def __call__(self, rows: Floats) -> Floats:
        monomials = _monomials(self.inner(rows))
        return np.hstack([softmax(monomials @ each, axis=1) for each in self.mixtures])


class Mixtures:
    """Gaussian mixtures on the same rows by expectation maximization. Each step is two products."""

    def __init__(self, view: View, rows: Floats) -> None:
        self._view, self._Z = view, view(rows)
        self._monomials = _monomials(self._Z)

    def free(self, sizes: list[int], rng: np.random.Generator) -> Memberships:
        """One mixture of each size, started from random rows."""
        mixtures = []
        for size in sizes:
            means = self._Z[rng.permutation(len(self._Z))[:size]]
            shares = np.eye(len(means))[squared_distances(self._Z, means).argmin(axis=1)]
            mixtures.append(self._fit(shares, np.arange(0), self._Z.shape[1], 0.02))
        return Memberships(self._view, mixtures)

    def seeded(self, labeled: Ints, one_hot: Floats, one_shape: bool = False) -> Memberships:
        """One component for each class. `one_hot` holds the classes of the labeled rows."""
        means = one_hot.T @ self._Z[labeled] / one_hot.sum(axis=0)[:, None]
        shares = softmax(-20 * squared_distances(self._Z, means), axis=1)
        shares[labeled] = one_hot
        pooling, floor = (1e9, 0.1) if one_shape else (self._Z.shape[1], 0.03)
        return Memberships(self._view, [self._fit(shares, labeled, pooling, floor)])

    def _fit(self, shares: Floats, held: Ints, pooling: float, floor: float) -> Floats:
        """Covariances shrink to their mean with the weight of `pooling` rows, plus a `floor`."""
        d = self._Z.shape[1]
        i, j = np.triu_indices(d)
        fixed = shares[held]
        for _ in range(_EM_STEPS):
            sums = shares.T @ self._monomials
            counts = sums[:, :1, None] + 1e-6
            means = sums[:, 1 : d + 1, None] / counts
            scatter = np.empty((len(sums), d, d))
            scatter[:, i, j] = scatter[:, j, i] = sums[:, d + 1 :]
            scatter -= counts * means * means.mT
            pooled = scatter.sum(axis=0) / len(shares)
            covariance = (scatter + pooling * pooled) / (counts + pooling) + floor / d * np.eye(d)
            precision = np.linalg.inv(covariance)
            slopes = precision @ means
            constants = np.log(counts) - means.mT @ slopes / 2
            constants = constants[:, 0] - np.linalg.slogdet(covariance)[1][:, None] / 2
            curvatures = precision[:, i, j] * np.where(i == j, -0.5, -1.0)
            mixture = np.hstack([constants, slopes[:, :, 0], curvatures]).T
            shares = softmax(self._monomials @ mixture, axis=1)
            shares[held] = fixed
        return mixture


@dataclass(frozen=True)
class Scores:
    """A fitted model's outputs as a view."""

    term: Term

    def __call__(self, rows: Floats) -> Floats:
        return outputs([self.term], rows)


class SelfTraining:
    """A Gaussian ELM that is refitted on its own guesses, which keep the labels' class shares."""

    def __init__(self, view: View, rows: Floats, rng: np.random.Generator) -> None:
        self._kernel = Kernel(view, gaussian, 1 / 0.8)
        Z = view(rows) * self._kernel.scales
        self._centres = Z[rng.permutation(len(Z))[:300]]
        values, vectors = np.linalg.eigh(gaussian(self._centres, self._centres))
        kept = values > 1e-8 * values[-1]
        basis = vectors[:, kept] / np.sqrt(values[kept])
        F = gaussian(Z, self._centres) @ basis
        self._basis = basis / radius(F)
        self._mean = F.mean(axis=0) / radius(F)
        self._F = np.column_stack([F / radius(F) - self._mean, np.full(len(F), 3.0)])
        self._gram = self._F.T @ self._F / len(F)

    def fit(self, labeled: Ints, one_hot: Floats) -> Scores:
        F, own = self._F, self._F[labeled]
        gram, cross = own.T @ own + 0.3 * np.eye(F.shape[1]), own.T @ (2 * one_hot - 1)
        weights = cho_solve(cho_factor(gram), cross)
        guess_weight = 2 * len(labeled)  # The guesses weigh twice as much as the labels.
        factor = cho_factor(gram + guess_weight * self._gram)
        proportions = (one_hot.sum(axis=0) + 2) / (len(one_hot) + 2 * one_hot.shape[1])
        for _ in range(_SELF_TRAINING_STEPS):
            guesses = softmax(4 * F @ weights, axis=1)
            for _ in range(5):
                guesses *= proportions / (guesses.mean(axis=0) + TINY)
                guesses /= guesses.sum(axis=1, keepdims=True)
            weights = cho_solve(factor, cross + guess_weight * F.T @ (2 * guesses - 1) / len(F))
        bias = 3 * weights[-1] - self._mean @ weights[:-1]
        return Scores(Term(self._kernel, self._centres, self._basis @ weights[:-1], bias))


def _monomials(Z: Floats) -> Floats:
    """1, each column, and each product of two columns."""
    i, j = np.triu_indices(Z.shape[1])
    return np.column_stack([np.ones(len(Z)), Z, Z[:, i] * Z[:, j]])
