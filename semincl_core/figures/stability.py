"""The Hessian bound: the (λ1, λ2) plane, the spectrum, and the bound against M."""

from collections.abc import Callable
from functools import partial

import numpy as np

from semincl_core.data import Dataset
from semincl_core.experiments import fits, plane
from semincl_core.experiments.curves import limits_against_members
from semincl_core.experiments.settings import FitSettings, MapSettings
from semincl_core.figures import style
from semincl_core.figures.axes import WIDEST, lambda1_axis, limit_decade, ridge_decade
from semincl_core.figures.captions import captioned
from semincl_core.figures.chart import Axis, Chart, Trace, area, dots, heatmap, line
from semincl_core.numerics import Floats
from semincl_core.numerics.objective import Objective, Penalties
from semincl_core.numerics.selection import PAPER_GRID
from semincl_core.numerics.stability import WORKING_RULE, lambda2_limit, paper_bound, spectrum

_Edge = tuple[Floats, Floats]  # λ1 and λ2 along the exact limit
_TITLE = "Which λ1 and λ2 give a minimum"


@captioned()
def stability_map(settings: MapSettings) -> Chart:
    """The paper's bound, its working rule and the exact region, over a map."""
    return plane_marks(settings).over(plane_backdrop(settings))


def objective_map(objective: Objective, penalties: Penalties) -> Chart:
    """The map for any objective. There are no test rows, so the colours show eigenvalues."""
    limit, M = lambda2_limit(objective, penalties), objective.n_members
    # The axis of λ2 resolves the limit at λ1 = 0, which is the highest point of the region.
    highest = lambda2_limit(objective, penalties._replace(lambda1=0.0))
    decade = float(10.0 ** np.floor(np.log10(np.clip(highest / 3, 1e-12, 0.01))))
    x, y = _axes(M, penalties, decade)
    colours = _eigenvalue_map(objective, penalties.alpha, x, y, decade)
    region = _region(objective, penalties.alpha, y, lambda edge: colours)
    return _marks(M, penalties, limit, x, y, decade).over(Chart(_TITLE, x, y, region))


def plane_axes(settings: MapSettings) -> tuple[Axis, Axis]:
    decade = limit_decade(settings) if settings.map_scale == "log" else None
    return _axes(settings.n_members, settings.penalties, decade)


def plane_marks(settings: MapSettings) -> Chart:
    """The part of the map that is quick enough to follow a slider."""
    limit, (x, y) = fits.semincl(settings).lambda2_limit, plane_axes(settings)
    return _marks(settings.n_members, settings.penalties, limit, x, y, limit_decade(settings))


def plane_backdrop(settings: MapSettings, rough: bool = False) -> Chart:
    """The part of the map that takes a solve for every cell. It does not depend on λ1 or λ2."""
    (x, y), objective = plane_axes(settings), fits.semincl(settings).objective
    which = (settings.alpha, settings.map_value, x.range, y.range, y.linear_within)
    rough = rough and which not in plane.finished_maps(objective)
    region = _region(objective, settings.alpha, y, partial(_colours, settings, x, y, rough), rough)
    if not rough:
        plane.finished_maps(objective).add(which)
    return Chart(_TITLE, x, y, region)


def _axes(n_members: int, penalties: Penalties, decade: float | None) -> tuple[Axis, Axis]:
    """With a `decade`, the axis of λ2 is logarithmic down to that value."""
    lambda1, lambda2, _ = penalties
    # The axis must reach the slider's value and the bound, which is large for a small ensemble.
    bound = paper_bound(n_members) if n_members > 1 else 0
    x = lambda1_axis(max(bound, lambda1))
    lowest = -2.0 if lambda2 >= -2 else -10.0
    if decade:
        return x, Axis("λ2", (lowest, WIDEST), linear_within=decade)
    top = 1.3 if max(bound, lambda1, lambda2) <= 1.3 else WIDEST
    return x, Axis("λ2", (-top / 4 if lambda2 >= -top / 4 else lowest, top))


def _marks(
    n_members: int, penalties: Penalties, limit: float, x: Axis, y: Axis, decade: float
) -> Chart:
    lambda2s = np.append(0.0, np.geomspace(decade / 10, WIDEST, 90))
    bound = paper_bound(n_members)
    grid = np.meshgrid(PAPER_GRID, PAPER_GRID)
    here = x.clip([penalties.lambda1])
    tick = {"color": style.INK, "symbol": "diamond", "size": 10}
    traces = [
        line(
            f"paper's bound: λ1 + λ2 = {style.number(bound)}",
            bound - lambda2s,
            lambda2s,
            style.PAPER_BOUND,
        ),
        line(
            "its working rule: λ1 + λ2 = 1", WORKING_RULE - lambda2s, lambda2s, style.WORKING_RULE
        ),
        dots("paper's grid", *grid, {"color": style.PAPER_BOUND["color"], "size": 4}),
        dots("", here, [limit], tick),
        dots("this fit", here, y.clip([penalties.lambda2]), style.CURRENT, cliponaxis=False),
    ]
    return Chart(_TITLE, x, y, traces, {"margin": {"l": 58, "r": 85, "t": 30, "b": 44}})


def _region(
    objective: Objective,
    alpha: float,
    y: Axis,
    colours: Callable[[_Edge], Trace],
    rough: bool = False,
) -> list[Trace]:
    lowest = min(float(y.clip(-np.inf)), -2.0)
    lambda1s, lambda2s = plane.exact_edge(objective, alpha, lowest, rough)
    far = 2 * WIDEST
    edge = np.minimum(lambda1s, far), np.minimum(lambda2s, far)
    outside = np.append(edge[0], [far, far, 0]), np.append(edge[1], [lowest, far, far])
    return [
        colours(edge),
        area("", *outside, style.SADDLE_VEIL),
        line("exact limit", *edge, style.EXACT_LIMIT),
        _region_names(y, lambda2s[0]),
    ]


def _colours(settings: MapSettings, x: Axis, y: Axis, rough: bool, edge: _Edge) -> Trace:
    fit = fits.semincl(settings)
    if settings.map_value != "error":
        return _eigenvalue_map(fit.objective, settings.alpha, x, y, ridge_decade(settings), rough)
    columns = plane.resolution(fit.objective, 18, 7, rough)
    cells = _columns(x, columns), y.spread(max(3 * columns - 1, 20))  # A column takes one solve.
    values = plane.errors(fit.prepared, fit.objective, settings.alpha, *cells)
    is_minimum = np.array(cells[1])[:, None] < np.interp(cells[0], *edge, right=-np.inf)
    scale = error_scale(fit.data, values[is_minimum])
    return heatmap(scale.title, *cells, values, scale, style.GOOD_TO_BAD)


def _eigenvalue_map(
    objective: Objective, alpha: float, x: Axis, y: Axis, decade: float, rough: bool = False
) -> Trace:
    side = plane.resolution(objective, 21, 5, rough)
    cells = _columns(x, side), y.spread(side)
    values = plane.least_eigenvalues(objective, alpha, *cells)
    scale = Axis("smallest eigenvalue", (-1, 1), linear_within=decade)
    return heatmap(scale.title, *cells, values, scale, style.NEGATIVE_TO_POSITIVE)


def error_scale(data: Dataset, errors: Floats) -> Axis:
    """The colours span the errors of the minima, except the worst tenth."""
    low, high = np.quantile(errors, [0, 0.9])
    step = 10.0 ** np.floor(np.log10(high or 1.0)) * 0.4
    low = np.floor(low / step) * step
    return Axis(data.error_name, (low, max(np.ceil(high / step) * step, low + step)))


def _columns(x: Axis, n: int) -> tuple[float, ...]:
    """About n values of λ1. No cell crosses 1, where the exact region usually ends."""
    assert x.range
    end = x.range[1]
    per_unit = max(round(n / end), 1)
    return tuple(((np.arange(np.ceil(end * per_unit)) + 0.5) / per_unit).tolist())


def _region_names(y: Axis, limit: float) -> Trace:
    bottom, edge, top = y.position(y.clip([-np.inf, limit, np.inf]))
    margin = 0.05 * (top - bottom)
    names = {"<b>Minima</b>": bottom + margin}
    if edge < top - 2 * margin:
        names["<b>Saddle points</b>"] = top - margin
    heights = y.value(list(names.values()))
    text = {
        "mode": "text",
        "text": list(names),
        "textposition": "middle right",
        "hoverinfo": "skip",
    }
    return dots("", np.full(len(names), 0.02), heights, {}) | text


@captioned()
def spectrum_chart(settings: FitSettings) -> Chart:
    fit = fits.semincl(settings)
    values = spectrum(fit.objective, fit.penalties)
    rank, is_positive = np.arange(1, len(values) + 1), values > 0
    look = {"color": style.SEMINCL["color"], "size": 5}
    traces = [
        dots(f"{is_positive.sum()} positive", rank[is_positive], values[is_positive], look),
        dots(
            f"{(~is_positive).sum()} negative",
            rank[~is_positive],
            values[~is_positive],
            style.SADDLE_MARK | {"size": 6},
        ),
    ]
    y = Axis(
        "eigenvalue of G",
        (0 if fit.is_minimum else -100, 100),
        linear_within=ridge_decade(settings),
    )
    return Chart(
        "Eigenvalues of the Hessian", Axis("eigenvalues, from smallest to largest"), y, traces
    )


@captioned("n_members")
def bound_against_members(settings: FitSettings) -> Chart:
    """The largest λ2 at this λ1, by the paper's two rules and by the exact limit."""
    M, limits = limits_against_members(settings)
    bounds: Floats = np.array([paper_bound(size) for size in M])
    lowest = 0.0 if min(limits.min(), settings.lambda2, 1 - settings.lambda1) >= 0 else -10.0
    y = Axis("largest λ2 at this λ1", (lowest, 10.0), linear_within=limit_decade(settings))
    traces = [
        line("paper's bound", M, bounds - settings.lambda1, style.PAPER_BOUND),
        line(
            "working rule", M, np.full(len(M), WORKING_RULE - settings.lambda1), style.WORKING_RULE
        ),
        line("exact limit", M, limits, style.EXACT_LIMIT),
        dots("", [settings.n_members], y.clip([settings.lambda2]), style.CURRENT),
    ]
    return Chart("How the limit of λ2 changes with M", Axis("members, M", (0, 102)), y, traces)
