"""What the automatic learner tries. No setting here depends on a particular data set."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.auto.clusters import Mixtures, SelfTraining
from semincl_core.numerics.auto.kernels import (
    Kernel,
    KernelFunction,
    additive,
    gaussian,
    laplacian_kernel,
    linear,
    matern,
)
from semincl_core.numerics.auto.relevance import (
    correlation_scales,
    gradient_directions,
    likelihood_scales,
)
from semincl_core.numerics.auto.views import GraphModes, Linear, Ranks, View, principal_axes
from semincl_core.numerics.bases import Networks, draw_networks
from semincl_core.numerics.ensemble import PreparedNetworks
from semincl_core.numerics.objective import Penalties

KernelLearner = Callable[[Ints], list[Kernel]]
_WIDTHS = (0.25, 0.5, 1.0, 2.0, 4.0)
_AXES, _MIXTURE_AXES, _MAX_COMPONENTS = 50, 20, 40
# λ1 < 1, λ2 ≤ 0 and α > 0 always give a minimum.
_SEMINCL = Penalties(lambda1=0.9, lambda2=-0.01, alpha=1e-3)


class Candidate(NamedTuple):
    """One kind of model. Its kernels are averaged, weighted by how well they explain the labels.

    If the kernels are learned from labels, `kernels` is a function of the rows that it may use.
    """

    name: str
    kernels: list[Kernel] | KernelLearner
    semi_supervised: bool = False
    prior_weight: float = 0.0  # its relative weight when there are too few labels to validate


@dataclass(frozen=True)
class EnsembleOutputs:
    """A SemiNCL ensemble's outputs as a view."""

    networks: Networks
    weights: Floats

    def __call__(self, rows: Floats) -> Floats:
        return self.networks.hidden(rows) @ self.weights / len(self.networks.sizes)


def list_candidates(rows: Floats, y: Floats, classes: Ints | None, seed: int) -> list[Candidate]:
    """`rows` are standardized, and the first `len(y)` have labels. Regression has no `classes`."""
    rng = np.random.default_rng([seed, 5])
    plain = Linear.of(np.asarray, rows)
    ranks, blend = (Linear.of(Ranks.of(rows, share), rows) for share in (0.0, 1.0))
    variances, axes = principal_axes(plain(rows), _AXES, rng)
    whitened = Linear.of(plain, rows, axes / np.sqrt(variances + 0.03))
    rotated = Linear.of(plain, rows, axes)
    plain_axes = Linear.of(plain, rows, axes[:, :_MIXTURE_AXES])
    variances, axes = principal_axes(blend(rows), _AXES, rng)
    principal = Linear.of(blend, rows, axes * np.sqrt(variances))
    graph = GraphModes.of(blend, rows, rng)
    # Mean city-block distances are about √d times the Euclidean ones.
    root = np.sqrt(rows.shape[1])

    def by_correlation(train: Ints) -> list[Kernel]:
        scales = correlation_scales(blend(rows[train]), y[train], 1)
        return _widths(blend, matern, (0.7, 2.5), scales)

    def laplacian_by_correlation(train: Ints) -> list[Kernel]:
        scales = correlation_scales(Z := blend(rows[train]), y[train], 2)
        return _widths(blend, laplacian_kernel, (0.7, 5), scales / (Z.std(axis=0) @ scales or 1.0))

    def by_likelihood(view: View, *functions: KernelFunction) -> KernelLearner:
        def learn(train: Ints) -> list[Kernel]:
            scales = likelihood_scales(view(rows[train]), y[train])
            return [
                Kernel(view, each, scales * (1.5 if each is gaussian else 1)) for each in functions
            ]

        return learn

    def by_gradients(train: Ints) -> list[Kernel]:
        view = Linear.of(rotated, rows, gradient_directions(rotated(rows[train]), y[train]))
        return _widths(view, matern, (0.5, 1.5, 4))

    found = [
        Candidate("linear", [Kernel(plain, linear)]),
        Candidate("linear in ranks", [Kernel(ranks, linear)]),
        Candidate("additive", [Kernel(ranks, additive)]),
        Candidate("Laplacian", _widths(ranks, laplacian_kernel, root * np.array([0.4, 1.2, 4]))),
        Candidate("Gaussian", _widths(plain, gaussian)),
        Candidate("Matérn", _widths(blend, matern), prior_weight=1),
        Candidate("whitened", _widths(whitened, matern)),
        Candidate("principal axes", _widths(principal, matern)),
        Candidate("scaled by correlation", by_correlation),
        Candidate("Laplacian, scaled by correlation", laplacian_by_correlation),
        Candidate("scaled by likelihood", by_likelihood(plain, matern, gaussian)),
        Candidate("ranks, scaled by likelihood", by_likelihood(blend, matern)),
        Candidate("graph", [_smooth_on(graph, epsilon) for epsilon in (1e-3, 0.02, 0.1)], True, 2),
        # Its output is near zero unless the graph is disconnected, so it can have a large weight.
        Candidate("graph islands", [_smooth_on(graph, 1e-5)], True, 12),
        Candidate("SemiNCL", _semincl(rows, y, seed), True),
    ]
    if classes is None:
        return [*found, Candidate("learned directions", by_gradients)]
    blend_axes = Linear.of(blend, rows, axes[:, :_MIXTURE_AXES])
    return [*found, *_for_classes(blend, blend_axes, plain_axes, rows, classes, rng)]


def _for_classes(
    blend: View,
    blend_axes: View,
    plain_axes: View,
    rows: Floats,
    classes: Ints,
    rng: np.random.Generator,
) -> list[Candidate]:
    plain, ranked = Mixtures(plain_axes, rows), Mixtures(blend_axes, rows)

    def given_classes(learn: Callable[[Ints, Floats], View]) -> KernelLearner:
        return lambda train: [
            Kernel(learn(train, 1.0 * (classes[train, None] == np.unique(classes[train]))), linear)
        ]

    most = min(_MAX_COMPONENTS, max(len(rows) // 4, 1))
    sizes = [min(each * len(np.unique(classes)), most) for each in (1, 1, 2, 2, 4, 4)]
    free, owner = plain.free(sizes, rng), np.repeat(np.arange(len(sizes)), sizes)
    # Each mixture alone, then all of them together.
    choices = [*(owner == each for each in range(len(sizes))), owner >= 0]
    one_shape = partial(ranked.seeded, one_shape=True)
    return [
        Candidate("clusters", [Kernel(free, linear, kept.astype(float)) for kept in choices], True),
        Candidate("class clusters", given_classes(plain.seeded), True),
        Candidate("class clusters in ranks", given_classes(ranked.seeded), True),
        Candidate("class clusters of one shape", given_classes(one_shape), True, 1),
        Candidate("self-training", given_classes(SelfTraining(blend, rows, rng).fit), True, 1),
    ]


def _smooth_on(graph: GraphModes, epsilon: float) -> Kernel:
    """Scaling a mode by 1 / (λ + ε) turns the ridge into the graph term fᵀ(Lap + εI)²f."""
    return Kernel(graph, linear, epsilon / (graph.eigenvalues + epsilon))


def _semincl(rows: Floats, y: Floats, seed: int) -> KernelLearner:
    drawn = draw_networks(rows[: len(y)], rows[len(y) :], 10, (7, 7), seed)

    def learn(train: Ints) -> list[Kernel]:
        prepared = PreparedNetworks(drawn, rows[train], y[train], tune=True)
        objective = prepared.objective(prepared.networks.mean_gram(rows[len(y) :]))
        return [
            Kernel(EnsembleOutputs(prepared.networks, objective.solve(_SEMINCL).weights), linear)
        ]

    return learn


def _widths(
    view: View,
    function: KernelFunction,
    widths: Iterable[float] = _WIDTHS,
    scales: Floats | float = 1.0,
) -> list[Kernel]:
    return [Kernel(view, function, scales / width) for width in widths]
