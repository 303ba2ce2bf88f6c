"""Member error − diversity = ensemble error: for one fit, over the inputs, and against λ1 or λ2."""

from dataclasses import replace

import numpy as np

from semincl_core.experiments import fits
from semincl_core.experiments.curves import Totals, totals, totals_along
from semincl_core.experiments.settings import DemoSettings, FitSettings
from semincl_core.figures import style
from semincl_core.figures.axes import (
    fitted_error_axis,
    input_axes,
    lambda1_axis,
    lambda2_axis,
    linear_axis,
    saddle_veil,
)
from semincl_core.figures.captions import captioned
from semincl_core.figures.chart import Axis, Chart, Trace, area, band, dots, heatmap, line
from semincl_core.figures.fit import gap_layout
from semincl_core.figures.scatter import boundary, cloud
from semincl_core.numerics import Floats, Mask
from semincl_core.numerics.decomposition import decompose, diversity

_SQUARED = "squared error"
_ENSEMBLE = style.SEMINCL | {"width": 2.5}


@captioned()
def subtraction_chart(settings: FitSettings) -> Chart:
    """The three terms of this fit on the test points, as bars."""
    member, spread, ensemble = (float(term[0]) for term in totals(settings)[:3])
    return replace(subtraction_bars(member, spread, ensemble), y=_error_axis(settings, member))


def subtraction_bars(member: float, spread: float, ensemble: float) -> Chart:
    bars = {
        "member error": (0.0, member, style.MEMBER_ERROR),
        "− diversity": (member - spread, member, style.DIVERSITY),
        "= ensemble error": (0.0, ensemble, style.SEMINCL),
    }
    traces = [
        area(name, at + np.array([-0.4, 0.4, 0.4, -0.4]), [low, low, high, high], look["color"])
        for at, (name, (low, high, look)) in enumerate(bars.items())
    ]
    names = {
        "tickvals": [0, 1, 2],
        "ticktext": [name.replace(" error", "<br>error") for name in bars],
    }
    x = Axis("", (-0.5, 2.5), options=names | {"showgrid": False, "zeroline": False})
    y = linear_axis(_SQUARED, member)
    return Chart("The subtraction", x, y, traces, {"showlegend": False})


@captioned()
def decomposition_along_x(settings: DemoSettings) -> Chart:
    """For a curve. Errors are measured against the true function."""
    demo, fit = settings.demo, fits.semincl(settings)
    assert demo.truth
    parts = decompose(fit.members(demo.grid), demo.truth(settings.source, demo.grid)[:, None])
    traces = _three_terms(demo.grid[:, 0], *parts)
    x, y = input_axes(demo)[0], linear_axis(_SQUARED, parts.member_error.max())
    return Chart("Error and diversity along x", x, y, traces, gap_layout(settings.source))


@captioned()
def diversity_map(settings: DemoSettings) -> Chart:
    """For two classes: where the members disagree."""
    demo = settings.demo
    members, (x, y) = fits.semincl(settings).members(demo.grid), demo.axes
    image = diversity(members).reshape(len(y), len(x))
    scale = linear_axis("diversity", float(np.quantile(image, 0.98)))
    traces = [
        heatmap("diversity", x, y, image, scale, style.LITTLE_TO_MUCH_DIVERSITY),
        boundary("SemiNCL", (x, y), members.mean(axis=1), style.SEMINCL),
        cloud(settings.load().X_unlabeled),
    ]
    return Chart("Where members disagree", *input_axes(demo), traces)


@captioned("lambda1")
def totals_against_lambda1(settings: FitSettings) -> Chart:
    x = lambda1_axis(settings.lambda1)
    return _totals_chart(settings, "lambda1", x, fits.semincl(settings).lambda1_limit)


@captioned("lambda2")
def totals_against_lambda2(settings: FitSettings) -> Chart:
    x = lambda2_axis(settings)
    return _totals_chart(settings, "lambda2", x, fits.semincl(settings).lambda2_limit)


@captioned("lambda2")
def error_against_lambda2(settings: FitSettings) -> Chart:
    fit, x, ncl = fits.semincl(settings), lambda2_axis(settings), fits.ncl(settings).test_error
    values, along = _through_current(settings, "lambda2", x)
    zero = fits.without_lambda2(settings).test_error
    y = fitted_error_axis(fit.data, [ncl, zero, fit.test_error])
    traces = [
        line("SemiNCL", values, along.test_error, style.SEMINCL),
        *saddle_veil(x, y, fit.lambda2_limit),
        line("NCL", values[[0, -1]], [ncl, ncl], style.NCL),
        dots("", [settings.lambda2], [fit.test_error], style.CURRENT, cliponaxis=False),
    ]
    return Chart("How the error changes with λ2", x, y, traces)


def _totals_chart(settings: FitSettings, name: str, x: Axis, limit: float) -> Chart:
    (values, along), here = _through_current(settings, name, x), totals(settings)
    y = _error_axis(settings, here.member_error[0])
    now = np.full(2, getattr(settings, name))
    marker = {"mode": "lines+markers", "marker": {"size": 8}, "cliponaxis": False}
    traces = [
        *_three_terms(values, *along[:3], filled=values < limit),
        *saddle_veil(x, y, limit),
        line(
            "", now, np.append(here.ensemble_error, here.member_error), style.ONE_MEMBER, **marker
        ),
    ]
    title = f"How error and diversity change with {x.title}"
    return Chart(title, x, y, traces)


def _through_current(settings: FitSettings, name: str, x: Axis) -> tuple[Floats, Totals]:
    """We add the current value to the grid, so that the curve passes through the current fit."""
    now, grid = getattr(settings, name), x.spread(79)
    at = int(np.searchsorted(grid, now))
    along = np.insert(totals_along(settings, name, grid), [at], totals(settings), axis=1)
    return np.insert(grid, at, now), Totals(*along)


def _error_axis(settings: FitSettings, member_error: float) -> Axis:
    """It reaches well above the error at λ1 = λ2 = 0, so that it seldom moves during a drag."""
    alone = totals(replace(settings, lambda1=0.0, lambda2=0.0)).member_error[0]
    return linear_axis(_SQUARED, max(1.5 * alone, member_error))


def _three_terms(
    x: Floats, member_error: Floats, spread: Floats, ensemble: Floats, filled: Mask | None = None
) -> list[Trace]:
    """The band between the two errors is as tall as the diversity."""
    shown = slice(None) if filled is None else filled
    colour = style.faint(style.DIVERSITY["color"], 0.25)
    return [
        line("member error", x, member_error, style.MEMBER_ERROR),
        band(x[shown], ensemble[shown], member_error[shown], colour),
        line("diversity", x, spread, style.DIVERSITY),
        line("ensemble error", x, ensemble, _ENSEMBLE),
    ]
