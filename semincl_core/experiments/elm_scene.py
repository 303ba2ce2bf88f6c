"""The SSL-ELM page's points, with the labels and links that a visitor has added."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from semincl_core.data import Dataset
from semincl_core.data.drawing import CANNOT_LINK, MINUS, MUST_LINK, PLUS, parse_drawing
from semincl_core.data.gaussians import make_eight_gaussians
from semincl_core.data.shapes import make_shape, true_classes
from semincl_core.experiments.caching import cached
from semincl_core.experiments.elm_settings import MAX_UNLABELED, TOOLS, ElmSettings
from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.links import Links, read_links

_LABEL_CONFLICT = "The other labels and links say that this point is in the other class."
_CONFLICTS = {
    PLUS: _LABEL_CONFLICT,
    MINUS: _LABEL_CONFLICT,
    MUST_LINK: "The other labels and links say that its two points are in different classes.",
    CANNOT_LINK: "The other labels and links say that its two points are in the same class.",
}


class Refusal(NamedTuple):
    """A mark that is not used."""

    position: int  # among the marks
    rows: list[int]  # the points that it touches
    reason: str


class MarkedPoints(NamedTuple):
    X: Floats  # every training point
    y: Floats  # ±1, or NaN without a label
    links: Links
    pending: list[int]  # the first end of a link that waits for its second
    refusals: list[Refusal]

    @property
    def labeled(self) -> Ints:
        return np.flatnonzero(~np.isnan(self.y))


@dataclass(frozen=True)
class Points:
    shape: str
    n_labeled: int
    n_unlabeled: int
    noise: float
    seed: int

    @classmethod
    def of(cls, s: ElmSettings) -> "Points":
        return cls(s.shape, s.n_labeled, s.n_unlabeled, s.noise, s.data_seed)

    @property
    def data(self) -> Dataset:
        return _generate(self)

    @property
    def X(self) -> Floats:
        return np.vstack([self.data.X, self.data.X_unlabeled])


@cached(64)
def _generate(points: Points) -> Dataset:
    sizes = points.n_labeled, points.n_unlabeled, points.noise, points.seed
    if points.shape == "gaussians":
        return make_eight_gaussians(*sizes, layout="hooks")
    return make_shape(points.shape, *sizes)


@dataclass(frozen=True)
class Marked:
    """Points with their marks. It is a `Source`, so SemiNCL can be fitted beside SSL-ELM."""

    points: Points
    n_links: int
    marks: str

    @classmethod
    def of(cls, settings: ElmSettings) -> "Marked":
        return cls(Points.of(settings), settings.n_links, settings.marks)

    @property
    def scene(self) -> MarkedPoints:
        return _scene(self)

    def load(self, n_unlabeled: int) -> Dataset:
        X, y, known = self.scene.X, self.scene.y, self.scene.labeled
        unlabeled = np.delete(X, known, axis=0)[:n_unlabeled]
        return replace(self.points.data, X=X[known], y=y[known], X_unlabeled=unlabeled)


@cached(64)
def _scene(marked: Marked) -> MarkedPoints:
    points = marked.points
    X, y = points.X, np.append(points.data.y, np.full(points.n_unlabeled, np.nan))
    scene = MarkedPoints(X, y, _given_links(points, marked.n_links), [], [])
    for position, (tool, clicks) in enumerate(parse_drawing(marked.marks, TOOLS)):
        # A mark holds a place and not a row number, so it still applies after the points change.
        rows = np.argmin(np.sum((clicks[:, None] - X) ** 2, axis=2), axis=1).tolist()
        scene = scene._replace(pending=[])
        try:
            scene = _with_mark(scene, tool, rows[:2])
        except ValueError as error:
            scene.refusals.append(Refusal(position, rows[:2], str(error)))
    return scene


def _given_links(points: Points, n_links: int) -> Links:
    rng = np.random.default_rng([points.seed, 7])
    # The order does not depend on V, so a slightly larger V keeps most of the same points.
    order = rng.permutation(MAX_UNLABELED)
    chosen = order[order < points.n_unlabeled]
    pairs = chosen[: 2 * min(n_links, len(chosen) // 2)].reshape(-1, 2)
    first, second = true_classes(points.n_unlabeled)[pairs.T]
    rows = points.n_labeled + pairs
    return Links(rows[first == second], rows[first != second])


def _with_mark(scene: MarkedPoints, tool: str, rows: list[int]) -> MarkedPoints:
    y, (must, cannot) = scene.y.copy(), scene.links
    if tool in (PLUS, MINUS):
        y[rows[0]] = 1.0 if tool == PLUS else -1.0
    elif len(rows) == 1:
        return scene._replace(pending=rows)
    elif rows[0] == rows[1]:
        raise ValueError("A link needs two different points.")
    elif tool == MUST_LINK:
        must = np.vstack([must, rows])
    else:
        cannot = np.vstack([cannot, rows])
    labeled = np.flatnonzero(~np.isnan(y))
    if len(np.unique(y[labeled])) < 2:
        raise ValueError("Each class must keep at least one label.")
    try:
        return scene._replace(y=y, links=read_links(must, cannot, len(y), labeled, y[labeled]))
    except ValueError:  # Its message names row numbers, which the page does not show.
        raise ValueError(_CONFLICTS[tool]) from None
