"""Live SSL-ELM fits, cached by stage: points → graph and layer → labels and links → weights."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from semincl_core.experiments import fits
from semincl_core.experiments.caching import kept
from semincl_core.experiments.elm_scene import Marked, Points
from semincl_core.experiments.elm_settings import POOL_SIZE, ElmSettings
from semincl_core.numerics import Floats
from semincl_core.numerics.elm import Problem, Strengths
from semincl_core.numerics.elm_layers import Geometry
from semincl_core.numerics.objective import Penalties
from semincl_core.numerics.scaling import Scaling

_HALF_SIDES = {
    "moons": (2.1, 1.4),
    "circles": (2.4, 1.7),
    "spirals": (2.5, 1.8),
    "gaussians": (4.3, 2.7),
}
# For the comparison. A negative λ2 is a minimum whatever a visitor clicks.
SEMINCL_PENALTIES = Penalties(lambda1=0.9, lambda2=-0.01, alpha=1e-4)


@lru_cache
def grid(shape: str) -> tuple[tuple[Floats, Floats], Floats]:
    """The axes on which a shape is drawn, and all their points."""
    x, y = (
        np.linspace(-half, half, n) for half, n in zip(_HALF_SIDES[shape], (71, 51), strict=True)
    )
    return (x, y), np.column_stack([axis.ravel() for axis in np.meshgrid(x, y)])


@dataclass(frozen=True)
class _Layout:
    points: Points
    features: str
    n_hidden: int
    n_neighbors: int
    seed: int
    width: float


class _Stage:
    def __init__(self, layout: _Layout) -> None:
        self.points = layout.points
        self.geometry = Geometry(
            layout.points.X, layout.features, layout.n_hidden, layout.n_neighbors, layout.seed
        )
        self.space = self.geometry.space(layout.width)
        self.on_grid = self.space.layer.hidden(grid(self.points.shape)[1])
        self.grid_activity = np.abs(self.on_grid).sum(axis=1, keepdims=True) + 1e-300
        self.on_test = self.space.layer.hidden(self.points.data.X_test)


class ElmFit:
    def __init__(self, s: ElmSettings) -> None:
        layout = _Layout(
            Points.of(s), s.features, s.n_hidden, s.n_neighbors, s.network_seed, s.width
        )
        stage, (scaling, problem) = _stage(layout), _problem(layout, Marked.of(s))
        self.edges = stage.geometry.graph.edges
        strengths = Strengths(s.alpha, s.graph_weight, s.must_link_weight, 0.0)
        self.cannot_link_limit = limit = problem.cannot_link_limit(strengths)
        cannot = s.cannot_link_share * limit if np.isfinite(limit) else 0.0
        self.strengths = strengths._replace(cannot_link_weight=cannot)
        weights = problem.solve(self.strengths)
        # Scores up to a positive factor, which keeps their zero line smooth far from the data.
        self.grid_scores = scaling.undo(stage.on_grid @ weights) / stage.grid_activity
        is_positive = scaling.undo(stage.on_test @ weights)[:, 0] > 0
        self.test_error = 100 * float(np.mean(is_positive != (stage.points.data.y_test > 0)))


ssl_elm = kept(128)(ElmFit)
_stage = kept(48, 300, lambda stage: stage.on_grid.nbytes + stage.on_test.nbytes)(_Stage)


def plain_elm(settings: ElmSettings) -> ElmFit:
    """The same hidden layer and labels, with neither graph nor links."""
    return ssl_elm(replace(settings, graph_weight=0.0, must_link_weight=0.0, cannot_link_share=0.0))


def kernel_form(settings: ElmSettings) -> ElmFit:
    return ssl_elm(replace(settings, features="kernel"))


def semincl(settings: ElmSettings) -> fits.Fit:
    """SemiNCL on the same points and labels. It cannot use links."""
    recipe = fits.Recipe(Marked.of(settings), 25, (4, 10), False, settings.network_seed, False)
    return fits.fit(recipe, 25, POOL_SIZE, SEMINCL_PENALTIES)


@kept(64, 100, lambda made: 5 * made[1].A.nbytes)
def _problem(layout: _Layout, marked: Marked) -> tuple[Scaling, Problem]:
    scene = marked.scene
    y = scene.y[scene.labeled, None]
    scaling, space = Scaling.of(y), _stage(layout).space
    return scaling, Problem(space, scene.X, scene.labeled, scaling.apply(y), scene.links)
