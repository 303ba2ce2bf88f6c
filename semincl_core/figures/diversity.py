"""Member error − diversity = ensemble error: along x, over the plane, and against λ1 and λ2."""

import numpy as np

from semincl_core.data import Dataset
from semincl_core.experiments import fits
from semincl_core.experiments.curves import totals, totals_along
from semincl_core.experiments.settings import DemoSettings, FitSettings
from semincl_core.figures import style
from semincl_core.figures.axes import (
    input_axes,
    lambda1_axis,
    lambda2_axis,
    saddle_zone,
    squared_error_axis,
)
from semincl_core.figures.captions import captioned
from semincl_core.figures.chart import Axis, Chart, Trace, heatmap, line
from semincl_core.figures.fit import gap_layout
from semincl_core.figures.scatter import boundary, cloud
from semincl_core.numerics import Floats
from semincl_core.numerics.decomposition import decompose, diversity


@captioned()
def decomposition_along_x(settings: DemoSettings) -> Chart:
    """For a curve. Errors are measured against the true function."""
    demo, fit = settings.demo, fits.semincl(settings)
    assert demo.truth
    parts = decompose(fit.members(demo.grid), demo.truth(settings.source, demo.grid)[:, None])
    traces = _three_terms(demo.grid, *parts)
    x, y = input_axes(demo)[0], _axis_showing(fit.data, parts.member_error)
    return Chart("Member error − diversity, along x", x, y, traces, gap_layout(settings.source))


@captioned()
def diversity_map(settings: DemoSettings) -> Chart:
    """For two classes: where the members disagree."""
    demo = settings.demo
    members, (x, y) = fits.semincl(settings).members(demo.grid), demo.axes
    scale = Axis("diversity", (0.03, 3), log=True)
    image = diversity(members).reshape(len(y), len(x))
    traces = [
        heatmap("diversity", x, y, image, scale, style.LITTLE_TO_MUCH_DIVERSITY),
        boundary("SemiNCL", (x, y), members.mean(axis=1), style.SEMINCL),
        cloud(settings.load().X_unlabeled),
    ]
    return Chart("Where members disagree", *input_axes(demo), traces)


@captioned("lambda1")
def totals_against_lambda1(settings: FitSettings) -> Chart:
    x = lambda1_axis(settings.lambda1)
    return _totals(settings, "lambda1", x, fits.semincl(settings).lambda1_limit)


@captioned("lambda2")
def totals_against_lambda2(settings: FitSettings) -> Chart:
    return _totals(
        settings, "lambda2", lambda2_axis(settings), fits.semincl(settings).lambda2_limit
    )


def _totals(settings: FitSettings, name: str, x: Axis, limit: float) -> Chart:
    now, here, spread = getattr(settings, name), totals(settings), x.spread(79)
    # The current value joins the grid, or a curve could pass a pole beside it unseen.
    at = int(np.searchsorted(spread, now))
    values = np.insert(spread, at, now)
    parts = np.insert(totals_along(settings, name, spread), [at], here, axis=1)
    y = _axis_showing(fits.semincl(settings).data, parts[0])
    y = y.covering(here.ensemble_error[0], here.member_error[0])
    traces = [
        line("", [now, now], y.clip([0, np.inf]), {"color": style.GREY}, hoverinfo="skip"),
        *_three_terms(values, *parts[:3]),
        line("on unlabeled", values, parts[3], style.UNLABELED_DIVERSITY),
    ]
    title = f"How error and diversity change with {x.title}"
    return Chart(title, x, y, traces, {"shapes": [saddle_zone(x, limit)]})


def _axis_showing(data: Dataset, member_error: Floats) -> Axis:
    typical = float(np.median(member_error))
    return squared_error_axis(data).covering(typical, typical)


def _three_terms(x: Floats, member_error: Floats, spread: Floats, ensemble: Floats) -> list[Trace]:
    return [
        line("member error", x, member_error, style.MEMBER_ERROR),
        line("diversity", x, spread, style.DIVERSITY),
        line("ensemble error", x, ensemble, style.SEMINCL | {"width": 2.5}),
    ]
