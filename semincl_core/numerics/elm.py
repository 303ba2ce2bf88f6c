"""The SSL-ELM objective (Zhou, Liu, Xia and Liu, 2015), reconstructed after their equation 9.

With f = h(x)w, S the graph's form and Lm, Lc the forms of the two kinds of link,

    E(w) = mean (f − y)² + α‖w‖² + γ wᵀSw + μm Σ_must (fᵢ − fⱼ)² − μc Σ_cannot (fᵢ − fⱼ)²
    G    = A + αI + γS + μm Lm − μc Lc          Gw = b

A `Space` is the costly part, and it stays the same when labels, links or weights change.
"""

from typing import NamedTuple

import numpy as np

from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.bases import row_blocks
from semincl_core.numerics.definite import cholesky, minimum, substitute
from semincl_core.numerics.elm_layers import Layer, Space
from semincl_core.numerics.links import Links
from semincl_core.numerics.quadratic import NotConvexError, penalty_limit

_VALIDATED_ROWS = 500


class Strengths(NamedTuple):
    alpha: float
    graph_weight: float
    must_link_weight: float
    cannot_link_weight: float

    def at_share_of(self, limit: float, share: float) -> "Strengths":
        """With μc at a share of its limit, or at 0 if the limit is not positive and finite."""
        return self._replace(cannot_link_weight=share * limit if 0 < limit < np.inf else 0.0)


class Problem:
    """E for all rows X, where the rows numbered `labeled` have targets y (N, C).

    Classes are ±1 and are not centred. The output falls to 0 where no label reaches, and centring
    would give all those places to the class with more labels. Numbers are standardized.

    `groups` has a number for each labeled row, which its copies share.
    """

    def __init__(
        self,
        space: Space,
        X: Floats,
        labeled: Ints,
        y: Floats,
        links: Links,
        groups: Ints | None = None,
    ) -> None:
        self.space, layer = space, space.layer
        self.A = np.zeros_like(space.smoothness)
        self.b = np.zeros((len(self.A), y.shape[1]))
        for block in row_blocks(len(y)):
            H = layer.hidden(X[labeled[block]])
            self.A += H.T @ H / len(y)
            self.b += H.T @ y[block] / len(y)
        self._must, self._cannot = (_differences(layer, X, pairs) for pairs in links)
        self._must_form, self._cannot_form = (D.T @ D for D in (self._must, self._cannot))

        # Validation uses an evenly spaced sample of the labeled rows.
        n_validated = min(len(y), _VALIDATED_ROWS)
        self.validated: Ints = np.arange(n_validated) * len(y) // n_validated
        self._H, self.y = layer.hidden(X[labeled[self.validated]]), y[self.validated]
        groups = np.arange(len(y)) if groups is None else groups
        self._group_shares = np.bincount(groups)[groups[self.validated], None] / len(y)
        self._group_means = group_means(y, groups)[self.validated]

    def hessian(self, strengths: Strengths) -> Floats:
        """G, which is half the Hessian of E."""
        G = self.A + strengths.graph_weight * self.space.smoothness
        if len(self._must):
            G += strengths.must_link_weight * self._must_form
        if len(self._cannot):
            G -= strengths.cannot_link_weight * self._cannot_form
        G.flat[:: len(G) + 1] += strengths.alpha
        return G

    def solve(self, strengths: Strengths) -> Floats:
        """The output weights at the minimum, (n_units, C), or a `NotConvexError`."""
        if (weights := minimum(self.hessian(strengths), self.b)) is not None:
            return weights
        if (limit := self.cannot_link_limit(strengths)) <= 0:
            raise NotConvexError(
                f"alpha={strengths.alpha:g} leaves the weights undetermined; raise it."
            )
        raise NotConvexError(
            f"There is no minimum at cannot_link_weight={strengths.cannot_link_weight:g}: it must "
            f"stay below {limit:.6g} here. Lower it, leave it on 'auto', or raise alpha."
        )

    def cannot_link_limit(self, strengths: Strengths) -> float:
        """The μc below which there is a minimum: +inf if every μc gives one, −inf if none does."""
        base, D = self.hessian(strengths._replace(cannot_link_weight=0.0)), self._cannot
        if len(D) == 0:
            return -np.inf if minimum(base, self.b) is None else np.inf
        if (solved := minimum(base, D.T)) is None:
            return penalty_limit(base, self._cannot_form)
        # Lc = DᵀD, and base⁻¹DᵀD shares its eigenvalues with D base⁻¹Dᵀ, which is small.
        rate = float(np.linalg.eigvalsh(D @ solved)[-1])
        return 1 / rate if rate > 0 else np.inf

    def leave_one_out(self, strengths: Strengths) -> Floats | None:
        """Outputs at each `validated` row without its group's labels, or None without a minimum."""
        if (factor := cholesky(self.hessian(strengths))) is None:
            return None
        half = substitute(factor, np.hstack([self._H.T, self.b]))
        rows, targets = np.hsplit(half, [len(self._H)])
        # Copies have equal hidden outputs, so a group acts as one heavier row with their mean.
        leverage = np.sum(rows**2, axis=0)[:, None] * self._group_shares
        if leverage.max() >= 1:
            return None
        return (rows.T @ targets - leverage * self._group_means) / (1 - leverage)


def group_means(values: Floats, groups: Ints) -> Floats:
    """Each row of `values` (n, C), replaced by the mean of its group."""
    sums = np.column_stack([np.bincount(groups, column) for column in values.T])
    return sums[groups] / np.bincount(groups)[groups, None]


def _differences(layer: Layer, X: Floats, pairs: Ints) -> Floats:
    """D with DᵀD = Σ (hᵢ − hⱼ)(hᵢ − hⱼ)ᵀ, and never more rows than there are units."""
    D = layer.hidden(X[:0])
    for block in row_blocks(len(pairs)):
        first, second = pairs[block].T
        D = np.vstack([D, layer.hidden(X[first]) - layer.hidden(X[second])])
        if len(D) > D.shape[1]:
            D = np.asarray(np.linalg.qr(D, mode="r"))
    return D
