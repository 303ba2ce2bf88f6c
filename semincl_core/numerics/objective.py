"""The SemiNCL objective (equation 5) as one quadratic form, and its closed form (equation 6).

    A = LᵀL / N      B = UᵀU / V      b = Lᵀy / N
    D(S) = the block diagonal of S, one block per member
    P(S) = D(S) − S / M               wᵀP(S)w / M is the diversity

    G    = D(A) − λ1 P(A) − λ2 P(B) + αI
    E(w) = (wᵀGw − 2wᵀb) / M + mean(y²)

The data enter only through A, B and b, so a change of λ1, λ2 or α never touches them again.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.definite import gram, minimum
from semincl_core.numerics.quadratic import (
    Path,
    Stationary,
    penalty_limit,
    stationary_path,
    stationary_point,
)


class Penalties(NamedTuple):
    lambda1: float
    lambda2: float
    alpha: float


class Terms(NamedTuple):
    """The parts of E, before their penalties. Each is a mean over members and rows."""

    member_error: float
    labeled_diversity: float
    unlabeled_diversity: float
    weight_norm: float

    @property
    def ensemble_error(self) -> float:
        return self.member_error - self.labeled_diversity

    def objective(self, penalties: Penalties) -> float:
        return (
            self.member_error
            - penalties.lambda1 * self.labeled_diversity
            - penalties.lambda2 * self.unlabeled_diversity
            + penalties.alpha * self.weight_norm
        )


@dataclass(frozen=True)
class Moments:
    """Sums over labeled rows. A validation fold is a subtraction."""

    gram: Floats  # LᵀL
    cross: Floats  # Lᵀy
    squares: float  # Σy²
    n_rows: int

    @classmethod
    def of(cls, L: Floats, y: Floats) -> "Moments":
        return cls(gram(L), L.T @ y, float(np.sum(y**2)), len(L))

    def __sub__(self, other: "Moments") -> "Moments":
        return Moments(
            self.gram - other.gram,
            self.cross - other.cross,
            self.squares - other.squares,
            self.n_rows - other.n_rows,
        )


class Objective:
    """E for the first `len(sizes)` members; `labeled` and `B` may cover more of them."""

    def __init__(self, sizes: Ints, labeled: Moments, B: Floats) -> None:
        self.n_members = len(sizes)
        self.n_units = W = int(sizes.sum())
        self.A = labeled.gram[:W, :W] / labeled.n_rows
        self.b = labeled.cross[:W] / labeled.n_rows
        self._mean_square = labeled.squares / labeled.n_rows
        self._forms = self._stack_forms(sizes, self.A, B[:W, :W])

    @staticmethod
    def _stack_forms(sizes: Ints, A: Floats, B: Floats) -> Floats:
        """D(A), P(A) and P(B)."""
        owner, share = np.repeat(np.arange(len(sizes)), sizes), 1 / len(sizes)
        rows, columns = own = np.nonzero(owner[:, None] == owner)
        forms = np.zeros((3, *A.shape))
        forms[0, rows, columns] = A[own]
        for form, S in zip(forms[1:], (A, B), strict=True):
            np.multiply(S, -share, out=form)
            form[own] = S[own] * (1 - share)
        return forms

    @property
    def labeled_diversity(self) -> Floats:
        return self._forms[1]

    @property
    def unlabeled_diversity(self) -> Floats:
        return self._forms[2]

    def hessian(self, penalties: Penalties) -> Floats:
        """G, which is M / 2 times the Hessian of E."""
        lambda1, lambda2, alpha = penalties
        G = np.array([1.0, -lambda1, -lambda2]) @ self._forms.reshape(3, -1)
        G[:: self.n_units + 1] += alpha
        return G.reshape(self.n_units, self.n_units)

    def solve(self, penalties: Penalties) -> Stationary:
        """Equation 6: Gw = b."""
        return stationary_point(self.hessian(penalties), self.b)

    def minimum(self, penalties: Penalties) -> Floats | None:
        """The same weights, or None if they are a saddle point."""
        return minimum(self.hessian(penalties), self.b)

    def lambda2_limit(self, penalties: Penalties) -> float:
        """The λ2 below which there is a minimum, at this λ1 and α."""
        base = self.hessian(penalties._replace(lambda2=0.0))
        return penalty_limit(base, self.unlabeled_diversity)

    def path(self, penalties: Penalties, name: str, values: Sequence[float]) -> Path:
        """The stationary points as "lambda1" or "lambda2" takes each of these values."""
        form = {"lambda1": self.labeled_diversity, "lambda2": self.unlabeled_diversity}[name]
        base = self.hessian(penalties._replace(**{name: 0.0}))
        return stationary_path(base, form, self.b, np.array(values))

    def terms(self, weights: Floats) -> Terms:
        own, labeled, unlabeled = np.sum(weights * self._form_products(weights), axis=(1, 2))
        M = self.n_members
        error = (own - 2 * np.vdot(weights, self.b)) / M + self._mean_square
        # None of these can be negative, except by rounding.
        parts = (error, labeled / M, unlabeled / M, np.sum(weights**2) / M)
        return Terms(*(max(float(part), 0.0) for part in parts))

    def degrees_of_freedom(self, penalties: Penalties) -> float:
        """tr(G⁻¹A) / M: the trace of the map from targets to the ensemble's fitted values."""
        smoother = stationary_point(self.hessian(penalties), self.A).weights
        return float(np.trace(smoother)) / self.n_members

    def _form_products(self, weights: Floats) -> Floats:
        return self._forms @ weights
