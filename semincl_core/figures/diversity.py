"""Member error − diversity = ensemble error: along x, over the plane, and against λ1 and λ2."""

import numpy as np

from semincl_core.data import Dataset
from semincl_core.data.sinc import sinc
from semincl_core.experiments import fits
from semincl_core.experiments.curves import totals_along
from semincl_core.experiments.demos import GaussiansDemo, SincDemo
from semincl_core.experiments.settings import FitSettings
from semincl_core.figures import style
from semincl_core.figures.axes import LAMBDA1, lambda2_axis, saddle_zone, squared_error_axis
from semincl_core.figures.captions import captioned
from semincl_core.figures.chart import Axis, Chart, Trace, heatmap, line
from semincl_core.figures.fit import PLANE_X, PLANE_Y, SINC_X, gap_shape
from semincl_core.figures.scatter import boundary, cloud
from semincl_core.numerics import Floats
from semincl_core.numerics.decomposition import decompose, diversity


@captioned()
def decomposition_along_x(settings: FitSettings) -> Chart:
    """For sinc. Errors are measured against the true function."""
    demo = settings.demo
    assert isinstance(demo, SincDemo)
    fit = fits.semincl(settings)
    parts = decompose(fit.members(demo.grid), sinc(demo.grid))
    traces = _three_terms(demo.grid, *parts)
    y = _axis_showing(fit.bench.data, parts.member_error)
    return Chart(
        "Member error − diversity, along x", SINC_X, y, traces, {"shapes": [gap_shape(demo)]}
    )


@captioned()
def diversity_map(settings: FitSettings) -> Chart:
    """For the Gaussians: where the members disagree."""
    members = fits.semincl(settings).members(GaussiansDemo.grid)
    x, y = GaussiansDemo.axes
    scale = Axis("diversity", (0.03, 3), log=True)
    image = diversity(members).reshape(len(y), len(x))
    unlabeled = settings.source.load(settings.n_unlabeled).X_unlabeled
    traces = [
        heatmap("diversity", x, y, image, scale, style.LITTLE_TO_MUCH_DIVERSITY),
        boundary("SemiNCL", (x, y), members.mean(axis=1), style.SEMINCL),
        cloud(unlabeled),
    ]
    return Chart("Where members disagree", PLANE_X, PLANE_Y, traces)


@captioned("lambda1")
def totals_against_lambda1(settings: FitSettings) -> Chart:
    return _totals(settings, "lambda1", LAMBDA1, fits.semincl(settings).lambda1_limit)


@captioned("lambda2")
def totals_against_lambda2(settings: FitSettings) -> Chart:
    return _totals(
        settings, "lambda2", lambda2_axis(settings), fits.semincl(settings).lambda2_limit
    )


def _totals(settings: FitSettings, name: str, x: Axis, limit: float) -> Chart:
    values = x.spread(79)
    totals = totals_along(settings, name, values)
    y = _axis_showing(fits.semincl(settings).bench.data, totals.member_error)
    now = float(x.clip(getattr(settings, name)))
    traces = [
        line("", [now, now], y.clip([0, np.inf]), {"color": style.GREY}, hoverinfo="skip"),
        *_three_terms(np.array(values), *totals[:3]),
        line("on unlabeled", values, totals.unlabeled_diversity, style.UNLABELED_DIVERSITY),
    ]
    return Chart(
        f"Test totals against {x.title}", x, y, traces, {"shapes": [saddle_zone(x, limit)]}
    )


def _axis_showing(data: Dataset, member_error: Floats) -> Axis:
    typical = float(np.median(member_error))
    return squared_error_axis(data).covering(typical, typical)


def _three_terms(x: Floats, member_error: Floats, spread: Floats, ensemble: Floats) -> list[Trace]:
    return [
        line("member error", x, member_error, style.MEMBER_ERROR),
        line("diversity", x, spread, style.DIVERSITY),
        line("ensemble error", x, ensemble, style.SEMINCL | {"width": 2.5}),
    ]
