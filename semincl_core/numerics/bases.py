"""The members' radial basis functions, φ(x) = exp(−‖x − centre‖² / (2 width²)) (section IV-A)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.definite import gram
from semincl_core.numerics.dictionary import dictionary_entries
from semincl_core.numerics.distances import SquaredDistances
from semincl_core.numerics.scaling import Scaling

BLOCK_ROWS = 2048
CENTRES = ("all", "labeled")
"""Which rows may become centres."""
_CANDIDATES = 1000
# Below e⁻¹⁰⁰ an output is zero for every purpose, and subnormal products would be very slow.
_LEAST_EXPONENT = -100.0
_FAR = 1e50  # It acts as infinity, but its square does not overflow.


def row_blocks(n_rows: int) -> Iterator[slice]:
    """Slices that take some rows at a time, so that memory does not grow with the rows."""
    return (slice(start, start + BLOCK_ROWS) for start in range(0, n_rows, BLOCK_ROWS))


def gaussians(
    rows: Floats, centres: Floats, widths: Floats, order: Literal["C", "F"] = "C"
) -> Floats:
    """φ for rows (n, d), centres (W, d) and widths (W,), as (n, W) in this memory order."""
    # −‖x − c‖² = 2x·c − ‖x‖² − ‖c‖², so all exponents are one matrix product.
    left = np.column_stack([rows, np.einsum("ij,ij->i", rows, rows), np.ones(len(rows))])
    right = np.vstack([2 * centres.T, -np.ones(len(centres)), -np.sum(centres**2, axis=1)])
    exponents = np.matmul(left, right / (2 * widths**2), order=order)
    return np.exp(np.clip(exponents, _LEAST_EXPONENT, 0.0, out=exponents), out=exponents)


class HiddenLayers:
    """The hidden layers of all members, side by side, whatever their basis is."""

    scaling: Scaling
    sizes: Ints  # the number of units of each member

    def hidden(self, X: Floats) -> Floats:
        """Hidden outputs on raw inputs, (n, W)."""
        raise NotImplementedError

    @property
    def reads_labels(self) -> bool:
        """Whether the layers can be used only after `fitted_to_labels`."""
        return False

    def fitted_to_labels(self, X: Floats, y: Floats) -> "HiddenLayers":
        return self

    def standardized(self, X: Floats) -> Floats:
        return np.clip(self.scaling.apply(X), -_FAR, _FAR)

    def hidden_blocks(self, X: Floats) -> Iterator[Floats]:
        return (self.hidden(X[block]) for block in row_blocks(len(X)))

    def mean_gram(self, X: Floats) -> Floats:
        """B = UᵀU / V, summed block by block. It is zero if there are no rows."""
        total = np.zeros((self.sizes.sum(), self.sizes.sum()))
        for block in self.hidden_blocks(X):
            total += gram(block)
        return total / max(len(X), 1)


@dataclass(frozen=True)
class Networks(HiddenLayers):
    """Gaussian hidden layers. Centres and widths are standardized."""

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
        return gaussians(self.standardized(X), self.centres, self.widths)


def is_gaussian(layers: HiddenLayers) -> bool:
    """A subclass of `Networks` with its own `hidden` has centres too, but is another basis."""
    return type(layers).hidden is Networks.hidden


def member_slices(sizes: Ints) -> list[slice]:
    return [slice(end - size, end) for size, end in zip(sizes, np.cumsum(sizes), strict=True)]


def member_outputs(hidden: Floats, weights: Floats, sizes: Ints) -> Floats:
    """Each member's prediction, (n, M, C)."""
    return np.stack([hidden[:, units] @ weights[units] for units in member_slices(sizes)], axis=1)


def draw_networks(
    labeled: Floats,
    unlabeled: Floats,
    n_members: int,
    n_centres: tuple[int, int],
    seed: int,
    centres: str = "all",
) -> Networks:
    """Draw each member's centres from a dictionary. A width is the distance to the nearest other.

    Every row has a random key, and every member ranks the keys in an order of its own. Neither
    depends on how many rows or members follow. So a larger ensemble extends a smaller one, and a
    few more rows move few centres.
    """
    parts = [labeled, unlabeled] if centres == "all" else [labeled]
    keys, candidates = zip(
        *(_candidates(rows, seed, k) for k, rows in enumerate(parts)), strict=True
    )
    scaling = Scaling.of(np.vstack([labeled, *candidates[1:]]))
    order = np.argsort(all_keys := np.concatenate(keys))
    rows = scaling.apply(np.vstack(candidates)[order])
    entries = dictionary_entries(rows)
    dictionary, entry_keys = rows[entries], all_keys[order][entries]

    fewest, most = n_centres
    own_centres = []
    for size, factor in _random_keys(2 * n_members, seed, 2).reshape(-1, 2):
        # Multiplying by an odd number, with overflow, shuffles the keys.
        ranking = np.argsort(entry_keys * (factor | 1))
        own_centres.append(dictionary[ranking[: fewest + int(size) % (most - fewest + 1)]])
    widths = np.concatenate([_nearest_distances(own) for own in own_centres])
    sizes = np.array([len(own) for own in own_centres])
    return Networks(scaling, np.vstack(own_centres), widths, sizes)


def _random_keys(n: int, seed: int, stream: int) -> NDArray[np.uint64]:
    return np.random.default_rng([seed, 0, stream]).integers(2**64, size=n, dtype=np.uint64)


def _candidates(rows: Floats, seed: int, stream: int) -> tuple[NDArray[np.uint64], Floats]:
    """The rows with the smallest keys, and those keys."""
    keys = _random_keys(len(rows), seed, stream)
    if len(rows) <= _CANDIDATES:
        return keys, rows
    chosen = np.argpartition(keys, _CANDIDATES)[:_CANDIDATES]
    return keys[chosen], rows[chosen]


def sample_rows(rows: Floats, at_most: int | np.integer, rng: np.random.Generator) -> Floats:
    return rows[rng.choice(len(rows), min(int(at_most), len(rows)), replace=False)]


def _nearest_distances(centres: Floats) -> Floats:
    if len(centres) == 1:
        return np.sqrt([centres.shape[1]])  # This is the radius of standardized data.
    distances = np.sqrt(SquaredDistances(centres)[:])
    np.fill_diagonal(distances, np.inf)
    return distances.min(axis=1)
