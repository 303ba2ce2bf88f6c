"""What the app needs to know about a generated data set, and one sample of such a set."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from semincl_core.data import Dataset, grid_points
from semincl_core.data.drawing import (
    ERASE,
    GAP,
    LABELED,
    MINUS,
    PLUS,
    UNLABELED,
    Stroke,
    apply_drawing,
    parse_drawing,
)
from semincl_core.experiments.caching import cached
from semincl_core.numerics import Floats

MAX_UNLABELED = 5000
CURVE_TOOLS = LABELED + UNLABELED + ERASE
PLANE_TOOLS = PLUS + MINUS + UNLABELED + ERASE
_CURVE_POINTS, _PLANE_POINTS = 241, 5400
Range = tuple[float, float]


class Scene(NamedTuple):
    """Settings that one click gives, with a sentence on what to notice in them."""

    label: str
    notice: str
    values: dict[str, Any]
    free: tuple[str, ...] = ()  # the sliders that can move while the sentence stays true


COMMON_DEFAULTS = {
    "lambda1": 0.0,
    "lambda2": 0.0,
    "alpha": 1e-4,
    "n_unlabeled": 500,
    "centres": "labeled",
    "tune_bases": False,
}
"""Untuned members are weak, which leaves λ1 and λ2 the most to do."""

COMMON_SCENES = (
    Scene(
        "Members alone",
        "At λ1 = 0 each member learns alone. Drag λ1 up to 1, and watch the members specialize.",
        {},
        free=("lambda1", "n_members"),
    ),
    Scene(
        "One team",
        "At λ1 = 1 only the average must fit the labels. A single member may now be far off.",
        {"lambda1": 1.0},
    ),
    Scene(
        "Diversity without labels",
        "λ1 is 0 here, so only unlabeled points reward diversity. Drag V to 0 to take them away.",
        {"lambda2": 0.3, "alpha": 1e-3},
        free=("n_unlabeled",),
    ),
)


@dataclass(frozen=True, eq=False)
class Demo:
    """A curve y(x) to fit, or two classes in the plane."""

    title: str
    description: str
    position: int  # in lists of the data sets
    has_classes: bool
    x_range: Range
    y_range: Range
    # With MAX_UNLABELED unlabeled points. More labeled points must extend fewer.
    generate: Callable[["Sample"], Dataset]
    # The curve's heights, or a score whose zero line is the best boundary.
    truth: Callable[["Sample", Floats], Floats] | None = None
    defaults: Mapping[str, Any] = field(default_factory=dict)  # where they differ from the common
    scenes: Sequence[Scene] = COMMON_SCENES
    layouts: Mapping[str, str] = field(default_factory=dict)  # variants, by name, and their titles
    unused: Sequence[str] = ()  # settings that `generate` ignores
    gap: Callable[["Sample"], Range] | None = None  # the stretch of a curve that has no labels
    can_move_gap: bool = False
    drawing_setting: str = "drawing"
    page: str = "playground"

    @property
    def tools(self) -> str:
        return (PLANE_TOOLS if self.has_classes else CURVE_TOOLS) + GAP * self.can_move_gap

    @property
    def eraser(self) -> tuple[float, float]:
        """The eraser's radius along each axis."""
        width, height = np.ptp([self.x_range, self.y_range], axis=1)
        return (0.035 * width,) * 2 if self.has_classes else (0.024 * width, 0.12 * height)

    @cached_property
    def axes(self) -> tuple[Floats, Floats]:
        """The lines of a grid with square cells, over the plane."""
        width, height = np.ptp([self.x_range, self.y_range], axis=1)
        per_unit = np.sqrt(_PLANE_POINTS / (width * height))
        x = np.linspace(*self.x_range, round(per_unit * width))
        return x, np.linspace(*self.y_range, round(per_unit * height))

    @cached_property
    def grid(self) -> Floats:
        """The inputs at which a plot evaluates a fit."""
        if self.has_classes:
            return grid_points(self.axes)
        return np.linspace(*self.x_range, _CURVE_POINTS)[:, None]


@dataclass(frozen=True)
class Sample:
    """One draw of a demo's points, with what a visitor has drawn on it."""

    demo: Demo
    n_labeled: int
    noise: float
    seed: int
    layout: str
    drawing: str

    def load(self, n_unlabeled: int) -> Dataset:
        return _load(self, n_unlabeled)

    @property
    def strokes(self) -> list[Stroke]:
        return parse_drawing(self.drawing, self.demo.tools)

    @property
    def moved_gap(self) -> Floats | None:
        """The point that a visitor has dragged the gap to."""
        return next((points[-1] for tool, points in self.strokes[::-1] if tool == GAP), None)


@cached(64)
def _generate(sample: Sample) -> Dataset:
    return sample.demo.generate(sample)


@cached(128)
def _load(sample: Sample, n_unlabeled: int) -> Dataset:
    demo, generated = sample.demo, _generate(sample)
    data = replace(generated, X_unlabeled=generated.X_unlabeled[:n_unlabeled])
    if sample.drawing:
        data = apply_drawing(data, sample.strokes, demo.eraser, floor=demo.y_range[0])
    return data if len(data.X_test) else replace(data, X_test=data.X, y_test=data.y)
