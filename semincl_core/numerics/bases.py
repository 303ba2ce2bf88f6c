"""The members' radial basis functions, φ(x) = exp(−‖x − centre‖² / (2 width²)) (section IV-A)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist

from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.dictionary import select_dictionary
from semincl_core.numerics.scaling import Scaling

BLOCK_ROWS = 2048
_CANDIDATES = 1000
# Below e⁻¹⁰⁰ an output is zero for every purpose, and subnormal products would be very slow.
_LEAST_EXPONENT = -100.0
_FAR = 1e50  # As good as infinitely far, yet its square does not overflow.


def gaussians(
    rows: Floats, centres: Floats, widths: Floats, order: Literal["C", "F"] = "C"
) -> Floats:
    """φ for rows (n, d), centres (W, d) and widths (W,), as (n, W) in this memory order."""
    # −‖x − c‖² = 2x·c − ‖x‖² − ‖c‖², so all exponents are one matrix product.
    left = np.column_stack([rows, np.einsum("ij,ij->i", rows, rows), np.ones(len(rows))])
    right = np.vstack([2 * centres.T, -np.ones(len(centres)), -np.sum(centres**2, axis=1)])
    exponents = np.matmul(left, right / (2 * widths**2), order=order)
    return np.exp(np.clip(exponents, _LEAST_EXPONENT, 0.0, out=exponents), out=exponents)


@dataclass(frozen=True)
class Networks:
    """The hidden layers of all members, side by side. Centres and widths are standardized."""

    scaling: Scaling
    centres: Floats  # (W, d)
    widths: Floats  # (W,)
    sizes: Ints  # (M,)

    def first(self, n_members: int) -> "Networks":
        W = self.sizes[:n_members].sum()
        return replace(
            self, centres=self.centres[:W], widths=self.widths[:W], sizes=self.sizes[:n_members]
        )

    def hidden(self, X: Floats) -> Floats:
        """Hidden outputs on raw inputs, (n, W)."""
        rows = np.clip(self.scaling.apply(X), -_FAR, _FAR)
        return gaussians(rows, self.centres, self.widths)

    def hidden_blocks(self, X: Floats) -> Iterator[Floats]:
        """Hidden outputs, some rows at a time, so that memory does not grow with X."""
        for start in range(0, len(X), BLOCK_ROWS):
            yield self.hidden(X[start : start + BLOCK_ROWS])

    def mean_gram(self, X: Floats) -> Floats:
        """B = UᵀU / V, streamed. It is zero without rows."""
        gram = np.zeros((len(self.widths), len(self.widths)))
        for block in self.hidden_blocks(X):
            gram += block.T @ block
        return gram / max(len(X), 1)


def member_slices(sizes: Ints) -> list[slice]:
    return [slice(end - size, end) for size, end in zip(sizes, np.cumsum(sizes), strict=True)]


def member_outputs(hidden: Floats, weights: Floats, sizes: Ints) -> Floats:
    """Each member's prediction, (n, M, C)."""
    return np.stack([hidden[:, units] @ weights[units] for units in member_slices(sizes)], axis=1)


def draw_networks(
    labeled: Floats, unlabeled: Floats, n_members: int, n_centres: tuple[int, int], seed: int
) -> Networks:
    """Draw each member's centres from a dictionary; a width is the distance to the nearest other.

    Every member has its own random stream, so a larger ensemble extends a smaller one.
    """
    rng = np.random.default_rng([seed, 0])
    unlabeled = sample_rows(unlabeled, _CANDIDATES, rng)
    scaling = Scaling.of(np.vstack([labeled, unlabeled]))
    candidates = np.vstack([sample_rows(labeled, _CANDIDATES, rng), unlabeled])
    dictionary = select_dictionary(scaling.apply(rng.permutation(candidates)))

    centres = []
    for member in range(n_members):
        rng = np.random.default_rng([seed, 1, member])
        centres.append(sample_rows(dictionary, rng.integers(*n_centres, endpoint=True), rng))
    widths = np.concatenate([_nearest_distances(own) for own in centres])
    return Networks(scaling, np.vstack(centres), widths, np.array([len(own) for own in centres]))


def sample_rows(rows: Floats, at_most: int | np.integer, rng: np.random.Generator) -> Floats:
    return rows[rng.choice(len(rows), min(int(at_most), len(rows)), replace=False)]


def _nearest_distances(centres: Floats) -> Floats:
    if len(centres) == 1:
        return np.sqrt([centres.shape[1]])  # No neighbour: the radius of standardized data.
    distances = cdist(centres, centres)
    np.fill_diagonal(distances, np.inf)
    return distances.min(axis=1)
