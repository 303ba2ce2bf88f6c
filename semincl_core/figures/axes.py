"""Axes that several charts share. Their ranges are fixed, so nothing rescales under the hand."""

import numpy as np
from numpy.typing import ArrayLike

from semincl_core.data import Dataset
from semincl_core.experiments.demo import Demo
from semincl_core.experiments.settings import FitSettings
from semincl_core.figures import style
from semincl_core.figures.chart import Axis, Trace, area, dots

WIDEST = 4.5


def lambda1_axis(reach: float) -> Axis:
    """It widens in one step, if it would not reach this value."""
    return Axis("λ1", (0.0, 1.3 if reach <= 1.3 else WIDEST))


def input_axes(demo: Demo) -> tuple[Axis, Axis]:
    x, y = ("x1", "x2") if demo.has_classes else ("x", "y")
    return Axis(x, demo.x_range), Axis(y, demo.y_range)


def ridge_decade(settings: FitSettings) -> float:
    """The smallest eigenvalue is often near α, so its axes resolve down to that."""
    return min(10.0 ** np.floor(np.log10(settings.alpha)), 0.01)


def limit_decade(settings: FitSettings) -> float:
    """The limit of λ2 is near α too, but only if centres can lie far from every label."""
    return ridge_decade(settings) if settings.centres == "all" else 0.01


def lambda2_axis(settings: FitSettings) -> Axis:
    """It widens in one step, if it would not reach the current λ2."""
    ends = (-2.0, 2.0) if abs(settings.lambda2) <= 2 else (-10.0, WIDEST)
    return Axis("λ2", ends, linear_within=limit_decade(settings))


def squared_error_axis(data: Dataset) -> Axis:
    size = variance_decade(data)
    return Axis("squared error", (size / (100 if data.has_classes else 1000), size * 100), log=True)


def linear_axis(title: str, largest: float) -> Axis:
    """From zero to a round number. The steps are large, so that it seldom rescales in a drag."""
    decade = 10.0 ** np.floor(np.log10(largest := min(max(largest, 1e-12), 1e30)))
    top = next(step for step in (1.5, 2.5, 4, 6, 10, 15) if step * decade >= largest)
    return Axis(title, (0.0, float(top * decade)))


def fitted_error_axis(data: Dataset, errors: ArrayLike) -> Axis:
    return linear_axis(data.error_name, 1.1 * float(np.max(errors)))


def saddle_veil(x: Axis, y: Axis, limit: float) -> list[Trace]:
    """Traces that fade whatever is drawn before them, to the right of `limit`."""
    (left, start, end), (bottom, top) = x.clip([-np.inf, limit, np.inf]), y.clip([0, np.inf])
    veil = area("", [start, end, end, start], [bottom, bottom, top, top], style.SADDLE_VEIL)
    places = x.position([left, start, end])
    has_room = places[2] - places[1] > 0.25 * (places[2] - places[0])
    words = {"mode": "text", "text": ["saddle points"], "textposition": "bottom left"}
    return [veil, dots("", [end if has_room else np.nan], [top], {}, hoverinfo="skip") | words]


def variance_decade(data: Dataset) -> float:
    return float(10.0 ** np.round(np.log10(np.var(data.y_test) or 1.0)))
