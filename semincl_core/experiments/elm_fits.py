"""Live SSL-ELM fits, cached by stage: points → graph and layer → labels and links → weights."""

from dataclasses import dataclass, replace

import numpy as np

from semincl_core.data import grid_points
from semincl_core.experiments import fits
from semincl_core.experiments.caching import cached
from semincl_core.experiments.elm_scene import Marked, Points
from semincl_core.experiments.elm_settings import ElmSettings
from semincl_core.experiments.settings import FitSettings
from semincl_core.numerics import Floats
from semincl_core.numerics.elm import Problem, Strengths
from semincl_core.numerics.elm_layers import Geometry

_HALF_SIDES = {
    "moons": (2.1, 1.4),
    "circles": (2.4, 1.7),
    "spirals": (2.5, 1.8),
    "gaussians": (4.3, 2.7),
}
# SSL-ELM is compared with this fit. Its negative λ2 gives a minimum whatever a visitor clicks.
SEMINCL = FitSettings(lambda1=0.9, lambda2=-0.01, alpha=1e-4, tune_bases=False)


@cached(len(_HALF_SIDES))
def grid(shape: str) -> tuple[tuple[Floats, Floats], Floats]:
    """The axes on which a shape is drawn, and all their points."""
    x, y = (
        np.linspace(-half, half, n) for half, n in zip(_HALF_SIDES[shape], (71, 51), strict=True)
    )
    return (x, y), grid_points((x, y))


@dataclass(frozen=True)
class _LayerKey:
    points: Points
    features: str
    n_hidden: int
    n_neighbors: int
    seed: int
    width: float


class _PreparedLayer:
    def __init__(self, key: _LayerKey) -> None:
        self.geometry = Geometry(
            key.points.X, key.features, key.n_hidden, key.n_neighbors, key.seed
        )
        self.space = self.geometry.space(key.width)
        self.on_grid = self.space.layer.hidden(grid(key.points.shape)[1])
        self.grid_activity = np.abs(self.on_grid).sum(axis=1, keepdims=True) + 1e-300
        self.on_test = self.space.layer.hidden(key.points.data.X_test)


class ElmFit:
    """It equals `SSLELMClassifier` with these `strengths` on the points of the scene."""

    def __init__(self, s: ElmSettings, features: str | None = None) -> None:
        key = _LayerKey(
            Points.of(s), features or s.features, s.n_hidden, s.n_neighbors, s.network_seed, s.width
        )
        layer, problem = _prepare_layer(key), _problem(key, Marked.of(s))
        self.edges = layer.geometry.edges
        strengths = Strengths(s.alpha, s.graph_weight, s.must_link_weight, 0.0)
        self.cannot_link_limit = limit = problem.cannot_link_limit(strengths)
        self.strengths = strengths.at_share_of(limit, s.cannot_link_share)
        weights = problem.solve(self.strengths)
        # Dividing keeps each score's sign, and makes the boundary smooth far from the data.
        self.grid_scores = layer.on_grid @ weights / layer.grid_activity
        self.test_error = key.points.data.test_error(layer.on_test @ weights)


ssl_elm = cached(128)(ElmFit)
_prepare_layer = cached(48, 300, lambda it: it.on_grid.nbytes + it.on_test.nbytes)(_PreparedLayer)


def plain_elm(settings: ElmSettings) -> ElmFit:
    """The same hidden layer and labels, with neither graph nor links."""
    return ssl_elm(replace(settings, graph_weight=0.0, must_link_weight=0.0, cannot_link_share=0.0))


def kernel_form(settings: ElmSettings) -> ElmFit:
    return ssl_elm(settings, "kernel")


def semincl(settings: ElmSettings) -> fits.Fit:
    """SemiNCL on the same points and labels. It cannot use links."""
    own = replace(SEMINCL, n_unlabeled=settings.n_unlabeled, network_seed=settings.network_seed)
    return fits.semincl(own, Marked.of(settings))


@cached(64, 100, lambda problem: 5 * problem.A.nbytes)
def _problem(key: _LayerKey, marked: Marked) -> Problem:
    scene, space = marked.scene, _prepare_layer(key).space
    return Problem(space, scene.X, scene.labeled, scene.y[scene.labeled, None], scene.links)
