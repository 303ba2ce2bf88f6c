"""SSL-ELM's hidden layers and graph: everything that depends on the inputs and not on labels."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.bases import gaussians, row_blocks
from semincl_core.numerics.dictionary import dictionary_entries, kernel_width
from semincl_core.numerics.graph import Graph, neighbour_graph
from semincl_core.numerics.scaling import Scaling

FEATURES = ("rbf", "sigmoid", "kernel")
MAX_GRAPH_ROWS = 2000


@dataclass(frozen=True)
class Layer:
    """A fixed map h(x). Centres and the width are in standardized units."""

    scaling: Scaling
    centres: Floats  # (W, d)
    width: float
    directions: Floats | None = None  # (W, d), for sigmoids through the centres
    mixing: Floats | None = None  # (W, rank), for the kernel form
    gain: float = 1.0

    def hidden(self, X: Floats) -> Floats:
        """h on raw inputs, (n, n_units)."""
        rows = self.scaling.apply(X)
        if self.directions is None:
            H = gaussians(rows, self.centres, np.full(len(self.centres), self.width))
        else:
            offsets = np.sum(self.centres * self.directions, axis=1)
            exponents = (offsets - rows @ self.directions.T) / self.width
            H = 1 / (1 + np.exp(np.minimum(exponents, 700)))  # More would overflow.
        return self.gain * H if self.mixing is None else H @ self.mixing

    def outputs(self, X: Floats, weights: Floats) -> Floats:
        return np.vstack([self.hidden(X[block]) @ weights for block in row_blocks(len(X))])


class Space(NamedTuple):
    layer: Layer
    smoothness: Floats  # S, the graph's form on this layer, (n_units, n_units)


class Geometry:
    """The graph and the layers for all rows X, labeled or not. A large X is sampled first.

    `edges` are pairs of row numbers of X, and `graph.edges` are row numbers of the sample.
    """

    def __init__(
        self,
        X: Floats,
        features: str = "rbf",
        n_hidden: int = 200,
        n_neighbors: int = 7,
        seed: int = 0,
    ) -> None:
        if features == "kernel" and len(X) > MAX_GRAPH_ROWS:
            raise ValueError(
                f"features='kernel' holds at most {MAX_GRAPH_ROWS:,} rows, got {len(X):,}: its "
                "time is cubic in the rows. Use features='rbf', which approximates it."
            )
        rng = np.random.default_rng([seed, 3])
        shuffled = rng.choice(len(X), min(len(X), MAX_GRAPH_ROWS), replace=False)
        # Copies of a row would use up its neighbours, so only one of them joins the graph.
        shuffled = shuffled[np.sort(np.unique(X[shuffled], axis=0, return_index=True)[1])]
        sample = np.sort(shuffled)
        self._X, self._is_kernel = X[sample], features == "kernel"
        scaling = Scaling.of(X)
        rows, candidates = scaling.apply(self._X), scaling.apply(X[shuffled])
        self.graph: Graph = neighbour_graph(rows, n_neighbors)
        self.edges: Ints = sample[self.graph.edges]

        directions = None
        if features == "sigmoid":
            centres = np.resize(candidates, (n_hidden, X.shape[1]))
            directions = rng.uniform(-1, 1, centres.shape)
        elif self._is_kernel:
            centres = rows
        else:
            centres = candidates[dictionary_entries(candidates, n_hidden)]
        self._unit = Layer(scaling, centres, kernel_width(candidates), directions)

    def space(self, width: float) -> Space:
        """`width` is in units of the mean distance to the nearest of 50 random rows."""
        layer = replace(self._unit, width=width * self._unit.width)
        H = layer.hidden(self._X)
        if self._is_kernel:
            # With K = VΛVᵀ and h = k(x, ·)VΛ^(−1/2), ‖w‖² is the norm in the kernel's space.
            values, vectors = np.linalg.eigh(H)
            kept = values > 1e-12 * values[-1]
            mixing = vectors[:, kept] / np.sqrt(values[kept])
            return Space(replace(layer, mixing=mixing), self.graph.form(H @ mixing))
        # A mean ‖h‖² of one, as in the kernel form, gives α one scale for every layer.
        gain = float(np.sqrt(len(H)) / np.linalg.norm(H))
        return Space(replace(layer, gain=gain), self.graph.form(gain * H))
