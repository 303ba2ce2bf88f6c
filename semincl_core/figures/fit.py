"""The main plot of each demo: the data, the members, the ensemble and its baselines."""

from collections.abc import Sequence

import numpy as np

from semincl_core.experiments import fits
from semincl_core.experiments.caching import cached
from semincl_core.experiments.curves import descent_weights
from semincl_core.experiments.demo import Demo, Sample
from semincl_core.experiments.fits import Fit
from semincl_core.experiments.settings import DemoSettings, Settings
from semincl_core.figures import style
from semincl_core.figures.axes import input_axes
from semincl_core.figures.captions import describe
from semincl_core.figures.chart import STRIP, Chart, Trace, dots, lines, numbered, shaded_range
from semincl_core.figures.scatter import boundary, class_dots, cloud, positive_region
from semincl_core.numerics import Floats
from semincl_core.numerics.bases import member_slices


def fit_chart(settings: Settings) -> Chart:
    """SemiNCL beside NCL, and beside λ2 = 0 on the same networks if that differs from NCL."""
    fit, demo = fits.semincl(settings), settings.demo
    ensemble = fit.predict(demo.grid)
    traces = data_traces(settings, ensemble)
    if settings.show_members or not demo.has_classes:
        members = fit.members(demo.grid)[:, :, 0]
        traces.append(_members(demo, members))
    if pinned := settings.pinned:
        traces.append(curves(demo, "pinned", fits.semincl(pinned).predict(demo.grid), style.PINNED))
    traces += truth(settings.source)
    traces.append(curves(demo, "NCL", fits.ncl(settings).predict(demo.grid), style.NCL))
    if settings.centres == "all":
        without = fits.without_lambda2(settings).predict(demo.grid)
        traces.append(curves(demo, "λ2 = 0", without, style.WITHOUT_LAMBDA2))
    traces.append(curves(demo, "SemiNCL", ensemble, style.SEMINCL))
    traces += _inspected_member(settings)
    return on_data_axes(settings, "Decision boundaries" if demo.has_classes else "The fit", traces)


def ensemble_chart(settings: Settings) -> Chart:
    return members_and_mean(settings, "The members and their mean")


def members_and_mean(settings: Settings, title: str, weights: Floats | None = None) -> Chart:
    """The members at the solution, or at other weights, beside the truth."""
    demo = settings.demo
    members = fits.semincl(settings).members(demo.grid, weights)[:, :, 0]
    ensemble = members.mean(axis=1)[:, None]
    shows_members = settings.show_members or not demo.has_classes
    look = style.OTHER_SEEDS if settings.n_members <= 10 else style.MEMBERS | {"width": 1.4}
    traces = [
        *data_traces(settings, ensemble),
        *([_members(demo, members, look)] if shows_members else []),
        *truth(settings.source),
        curves(demo, "ensemble", ensemble, style.SEMINCL),
        *(_inspected_member(settings) if weights is None else []),
    ]
    return on_data_axes(settings, title, traces)


def descent_chart(settings: Settings) -> Chart:
    """Block coordinate descent after some member updates, beside the closed form."""
    fit, demo, step = fits.semincl(settings), settings.demo, settings.descent_step
    members = fit.members(demo.grid, descent_weights(settings, step))[:, :, 0]
    latest = members[:, [(step - 1) % fit.n_members] if step else []]
    ensemble = members.mean(axis=1)[:, None]
    traces = [
        *data_traces(settings, ensemble),
        _members(demo, members),
        curves(demo, "closed form", fit.predict(demo.grid), style.SEMINCL),
        curves(demo, "just updated", latest, style.ONE_MEMBER),
        curves(demo, "ensemble so far", ensemble, style.BLOCK_DESCENT),
    ]
    return on_data_axes(settings, "Block descent, step by step", traces)


def gap_layout(sample: Sample) -> dict[str, object]:
    """The part of a layout that shades a curve's gap, if it has one."""
    if sample.demo.gap is None:
        return {}
    return {"shapes": [shaded_range(*sample.demo.gap(sample), "no labels", style.GAP_SHADE)]}


def on_data_axes(settings: DemoSettings, title: str, traces: Sequence[Trace]) -> Chart:
    x, y = input_axes(settings.demo)
    layout = gap_layout(settings.source)
    return Chart(title, x, y, last_drawn_first(traces), layout, describe(settings))


def last_drawn_first(traces: Sequence[Trace]) -> list[Trace]:
    """The legend starts with what is drawn last and matters most."""
    return [trace | {"legendrank": len(traces) - i} for i, trace in enumerate(traces)]


def curves(demo: Demo, name: str, outputs: Floats, look: style.Line, **options: object) -> Trace:
    """Each column of outputs on the demo's grid, as a graph or as a decision boundary."""
    if demo.has_classes:
        return boundary(name, demo.axes, outputs, look, **options)
    return graphs(name, demo.grid, outputs, look, **options)


def graphs(name: str, x: Floats, outputs: Floats, look: style.Line, **options: object) -> Trace:
    return lines(name, [np.column_stack([x, y]) for y in outputs.T], look, **options)


@cached(16)
def truth(sample: Sample) -> list[Trace]:
    demo = sample.demo
    if demo.truth is None:
        return []
    name = "best possible" if demo.has_classes else "truth"
    return [curves(demo, name, demo.truth(sample, demo.grid)[:, None], style.TRUTH)]


def data_traces(settings: DemoSettings, ensemble: Floats) -> list[Trace]:
    data, demo = settings.load(), settings.demo
    if not demo.has_classes:
        return curve_points(data.X, data.y, data.X_unlabeled, demo.y_range[0])
    unlabeled = cloud(data.X_unlabeled) | {"showlegend": len(data.X_unlabeled) > 0}
    labeled = class_dots(data.X, data.y, size=4 if len(data.X) > 500 else 6)
    return [positive_region(demo.axes, ensemble), unlabeled, *labeled]


def curve_points(X: Floats, y: Floats, X_unlabeled: Floats, floor: float) -> list[Trace]:
    """Labeled points, and a tick at the height `floor` for each unlabeled one."""
    heights, in_legend = np.full(len(X_unlabeled), floor), {"showlegend": len(X_unlabeled) > 0}
    return [
        dots("unlabeled", X_unlabeled, heights, style.TICK, meta=STRIP) | in_legend,
        dots("labeled", X, y, style.LABELED),
    ]


def _members(demo: Demo, outputs: Floats, look: style.Line = style.MEMBERS) -> Trace:
    return numbered(
        [curves(demo, "members", y[:, None], look, hoverinfo="skip") for y in outputs.T]
    )


def _inspected_member(settings: Settings) -> list[Trace]:
    if not settings.member:
        return []
    fit, demo, index = fits.semincl(settings), settings.demo, settings.member - 1
    outputs = fit.members(demo.grid)[:, index]
    return [_bases(demo, fit, index), curves(demo, "this member", outputs, style.ONE_MEMBER)]


def _bases(demo: Demo, fit: Fit, index: int) -> Trace:
    """A member's basis functions, as bumps at the foot of a curve's plot or as rings."""
    networks, look = fit.networks, style.ONE_MEMBER | {"width": 1}
    units, name = member_slices(networks.sizes)[index], "its basis functions"
    if not demo.has_classes:
        low, high = demo.y_range
        bumps = low + (high - low) * (0.01 + 0.18 * fit.prepared.hidden(demo.grid)[:, units])
        return curves(demo, name, bumps, look, hoverinfo="skip")
    angles = np.linspace(0, 2 * np.pi, 49)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    rings = networks.centres[units, None] + networks.widths[units, None, None] * circle
    return lines(name, networks.scaling.undo(rings), look, hoverinfo="skip")
