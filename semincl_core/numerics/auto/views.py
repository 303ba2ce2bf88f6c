"""Maps of inputs (n, d) to other coordinates, learned without labels."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve, qr
from scipy.sparse import csr_array
from scipy.sparse.csgraph import laplacian

from semincl_core.numerics import Floats

View = Callable[[Floats], Floats]
TINY = 1e-12
_NEIGHBOURS = 8
_MODES = 150


@dataclass(frozen=True)
class Linear:
    """Another view, centred and then scaled by a number or multiplied by a matrix."""

    inner: View
    mean: Floats
    factor: Floats

    @classmethod
    def of(cls, inner: View, rows: Floats, matrix: Floats | None = None) -> "Linear":
        """Scaled so that `rows` lie at a root mean square distance of one from their mean."""
        Z = inner(rows)
        factor = np.array(1.0) if matrix is None else matrix
        return cls(inner, Z.mean(axis=0), factor / radius(np.dot(Z, factor)))

    def __call__(self, rows: Floats) -> Floats:
        return np.dot(self.inner(rows) - self.mean, self.factor)


@dataclass(frozen=True)
class Ranks:
    """Each column's mid-rank in [0, 1], plus `slope` times its value. Ranks resist outliers."""

    knots: list[tuple[Floats, Floats]]
    slope: Floats

    @classmethod
    def of(cls, rows: Floats, blend: float) -> "Ranks":
        """`blend` is the weight of the values, scaled by their range, beside the ranks."""
        columns = (np.unique(column, return_counts=True) for column in rows.T)
        knots = [(values, (np.cumsum(n) - n / 2) / len(rows)) for values, n in columns]
        spans = np.ptp(rows, axis=0)
        spans[spans == 0] = np.inf
        ranks = cls(knots, np.zeros(len(knots)))(rows)
        return cls(knots, blend * radius(ranks) / radius(rows / spans) / spans)

    def __call__(self, rows: Floats) -> Floats:
        ranks = [np.interp(column, *own) for column, own in zip(rows.T, self.knots, strict=True)]
        return np.column_stack(ranks) + self.slope * rows


@dataclass(frozen=True)
class GraphModes:
    """The smoothest functions on a neighbour graph, interpolated from its nearest nodes."""

    inner: View
    nodes: Floats  # (n_nodes, d)
    modes: Floats  # (n_nodes, n_modes), the Laplacian's first eigenvectors
    eigenvalues: Floats  # (n_modes,), their eigenvalues

    @classmethod
    def of(cls, inner: View, rows: Floats, rng: np.random.Generator) -> "GraphModes":
        nodes = np.unique(inner(rows), axis=0)
        near = _nearest_weights(nodes, nodes)
        lap = laplacian((near + near.T) / 2).tocsr()
        factor = cho_factor((lap.toarray() + 0.01 * np.eye(len(nodes))).T, check_finite=False)
        Q = _dominant(lambda Q: cho_solve(factor, Q, check_finite=False), len(nodes), _MODES, rng)
        eigenvalues, rotation = np.linalg.eigh(Q.T @ (lap @ Q))
        return cls(inner, nodes, Q @ rotation, eigenvalues)

    def __call__(self, rows: Floats) -> Floats:
        return _nearest_weights(self.inner(rows), self.nodes) @ self.modes


def principal_axes(Z: Floats, at_most: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Variances relative to their mean, and axes (d, n_axes), of centred rows. Largest first."""
    Q = _dominant(lambda Q: Z.T @ (Z @ Q), Z.shape[1], 2 * at_most, rng)
    variances, rotation = np.linalg.eigh((projected := Z @ Q).T @ projected)
    variances = np.maximum(variances[::-1][:at_most], 0)
    return variances / (variances.mean() + TINY), Q @ rotation[:, ::-1][:, :at_most]


def radius(Z: Floats) -> float:
    """The root mean square distance from the mean, or one if there is none."""
    spread = float(np.sqrt(Z.var(axis=0).sum()))
    return spread if spread > TINY else 1.0


def squared_distances(A: Floats, B: Floats) -> Floats:
    squares = A @ (-2 * B.T)
    squares += np.sum(A**2, axis=1)[:, None]
    squares += np.sum(B**2, axis=1)
    return np.maximum(squares, 0, out=squares)


def _nearest_weights(Z: Floats, nodes: Floats) -> csr_array:
    """Gaussian weights on each row's nearest nodes, summing to one, (n, n_nodes)."""
    k = min(_NEIGHBOURS, len(nodes))
    squares = squared_distances(Z, nodes)
    squares += TINY * np.arange(1, len(nodes) + 1)  # The order breaks ties, so rounding does not.
    nearest = np.argpartition(squares, k - 1, axis=1)[:, :k]
    squares = np.take_along_axis(squares, nearest, axis=1)
    weights = np.exp(-2 * squares / squares.max(axis=1, keepdims=True))
    weights /= weights.sum(axis=1, keepdims=True)
    starts = np.arange(len(Z) + 1) * k
    return csr_array((weights.ravel(), nearest.ravel(), starts), shape=(len(Z), len(nodes)))


def _dominant(multiply: View, size: int, n_vectors: int, rng: np.random.Generator) -> Floats:
    """An orthonormal basis near a matrix's leading eigenvectors, by subspace iteration."""
    if size <= n_vectors:
        return np.eye(size)
    Q = rng.normal(size=(size, n_vectors))
    for _ in range(2):
        Q = qr(multiply(multiply(Q)), mode="economic", check_finite=False)[0]
    return Q
