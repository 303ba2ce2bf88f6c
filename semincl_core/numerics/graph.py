"""Weighted graphs on rows and their quadratic forms (Zhou et al., equation 5)."""

from typing import NamedTuple

import numpy as np

from semincl_core.numerics import IN_BROWSER, Floats, Ints
from semincl_core.numerics.definite import gram
from semincl_core.numerics.distances import SquaredDistances

if not IN_BROWSER:  # A lesson's few rows need neither a sparse matrix nor a tree.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import laplacian
    from scipy.spatial import KDTree


class Graph(NamedTuple):
    edges: Ints  # (n_edges, 2), each pair of rows once
    weights: Floats  # (n_edges,)

    def form(self, H: Floats) -> Floats:
        """HᵀLap H, so that wᵀ(form)w = Σ weight · (fᵢ − fⱼ)² over the edges, with f = Hw."""
        if IN_BROWSER:
            return gram(
                np.sqrt(self.weights)[:, None] * (H[self.edges[:, 0]] - H[self.edges[:, 1]])
            )
        half = coo_array((self.weights, tuple(self.edges.T)), shape=(len(H), len(H)))
        return H.T @ (laplacian(half + half.T).tocsr() @ H)


def neighbour_graph(rows: Floats, n_neighbors: int) -> Graph:
    """Join each row to its nearest. The weights are Gaussian in the length, and sum to one."""
    count = min(n_neighbors + 1, len(rows))  # Each row also finds itself.
    if IN_BROWSER:
        nearest = np.argpartition(SquaredDistances(rows)[:], count - 1)[:, :count]
    else:
        _, nearest = KDTree(rows).query(rows, list(range(1, count + 1)))
    own = np.arange(len(rows))[:, None]
    keys = np.unique(
        (np.minimum(own, nearest) * len(rows) + np.maximum(own, nearest))[own != nearest]
    )
    edges = np.column_stack(np.divmod(keys, len(rows)))
    squares = np.sum((rows[edges[:, 0]] - rows[edges[:, 1]]) ** 2, axis=1)
    # Long edges are the ones that bridge clusters, so they count for little.
    weights = np.exp(-squares / (squares.mean() if squares.any() else 1.0))
    return Graph(edges, weights / weights.sum())
