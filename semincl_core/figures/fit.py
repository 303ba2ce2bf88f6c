"""The main plot of each demo: data, members, the ensemble and the two baselines."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from semincl_core.data import Dataset
from semincl_core.data.gaussians import bayes_score
from semincl_core.data.sinc import DOMAIN, GAP_WIDTH, sinc
from semincl_core.experiments import fits
from semincl_core.experiments.curves import descent_weights
from semincl_core.experiments.demos import GaussiansDemo, SincDemo
from semincl_core.experiments.fits import Fit
from semincl_core.experiments.settings import Settings
from semincl_core.figures import style
from semincl_core.figures.captions import describe
from semincl_core.figures.chart import STRIP, Axis, Chart, Trace, band, dots, line, lines
from semincl_core.figures.scatter import boundary, class_dots, cloud, positive_region
from semincl_core.numerics import Floats
from semincl_core.numerics.bases import member_slices

SINC_X, SINC_Y = Axis("x", DOMAIN), Axis("y", (-1.0, 1.5))
PLANE_X, PLANE_Y = (
    Axis(name, (axis[0], axis[-1]))
    for name, axis in zip(("x1", "x2"), GaussiansDemo.axes, strict=True)
)
_FLOOR = -0.97


def fit_chart(settings: Settings) -> Chart:
    """SemiNCL beside λ2 = 0 on the same networks, and beside NCL on labeled data alone."""
    fit, grid = fits.semincl(settings), settings.demo.grid
    ensemble = fit.predict(grid)
    traces = _data(settings, ensemble)
    if settings.dataset == "sinc" or settings.show_members:
        members = fit.members(grid)[:, :, 0]
        traces.append(_curves(settings, "members", members, style.MEMBERS, hoverinfo="skip"))
    if pinned := settings.pinned:
        traces.append(_curves(settings, "pinned", fits.semincl(pinned).predict(grid), style.PINNED))
    traces += [
        _truth(settings.demo),
        _curves(settings, "NCL", fits.ncl(settings).predict(grid), style.NCL),
        _curves(
            settings, "λ2 = 0", fits.without_lambda2(settings).predict(grid), style.WITHOUT_LAMBDA2
        ),
        _curves(settings, "SemiNCL", ensemble, style.SEMINCL),
    ]
    if settings.member:
        index = min(settings.member, fit.n_members) - 1
        traces.append(_bases(settings, fit, index))
        traces.append(
            _curves(settings, "this member", fit.members(grid)[:, index], style.ONE_MEMBER)
        )
    title = "The fit" if settings.dataset == "sinc" else "Decision boundaries"
    return _on_data_axes(settings, title, traces)


def ensemble_chart(settings: Settings) -> Chart:
    """Members and their mean, with nothing to compare them with but the truth."""
    members = fits.semincl(settings).members(settings.demo.grid)[:, :, 0]
    ensemble = members.mean(axis=1)
    traces = [
        *_data(settings, ensemble),
        _curves(settings, "members", members, style.MEMBERS | {"width": 1.6}, hoverinfo="skip"),
        _truth(settings.demo),
        _curves(settings, "ensemble", ensemble[:, None], style.SEMINCL),
    ]
    return _on_data_axes(settings, "Members and their mean", traces)


def descent_chart(settings: Settings) -> Chart:
    """Block coordinate descent after some member updates, beside the closed form."""
    fit, grid, step = fits.semincl(settings), settings.demo.grid, settings.descent_step
    members = fit.members(grid, descent_weights(settings, step))[:, :, 0]
    latest = members[:, [(step - 1) % fit.n_members] if step else []]
    traces = [
        *_data(settings, members.mean(axis=1)),
        _curves(settings, "members", members, style.MEMBERS, hoverinfo="skip"),
        _curves(settings, "closed form", fit.predict(grid), style.SEMINCL),
        _curves(settings, "just updated", latest, style.ONE_MEMBER),
        _curves(settings, "ensemble so far", members.mean(axis=1)[:, None], style.BLOCK_DESCENT),
    ]
    return _on_data_axes(settings, "Block descent, step by step", traces)


def gap_shape(demo: SincDemo) -> dict[str, object]:
    return band(demo.gap_start, demo.gap_start + GAP_WIDTH, "no labels", "rgba(128,132,145,0.1)")


def _on_data_axes(settings: Settings, title: str, traces: Sequence[Trace]) -> Chart:
    # The legend starts with what is drawn last and matters most.
    ranked = [trace | {"legendrank": len(traces) - i} for i, trace in enumerate(traces)]
    caption = describe(settings)
    if isinstance(demo := settings.demo, SincDemo):
        return Chart(title, SINC_X, SINC_Y, ranked, {"shapes": [gap_shape(demo)]}, caption)
    return Chart(title, PLANE_X, PLANE_Y, ranked, caption=caption)


def _curves(
    settings: Settings, name: str, outputs: Floats, look: style.Line, **options: object
) -> Trace:
    """Each column of outputs on the grid: its graph for sinc, its zero line for the Gaussians."""
    if settings.dataset == "sinc":
        x = SincDemo.grid[:, 0]
        return lines(name, [np.column_stack([x, y]) for y in outputs.T], look, **options)
    return boundary(name, GaussiansDemo.axes, outputs, look, **options)


@lru_cache(maxsize=8)
def _truth(demo: SincDemo | GaussiansDemo) -> Trace:
    if isinstance(demo, SincDemo):
        return line("truth", demo.grid, sinc(demo.grid), style.TRUTH)
    score = bayes_score(demo.grid, demo.layout, demo.noise)
    return boundary("Bayes", demo.axes, score[:, None], style.TRUTH)


def _data(settings: Settings, ensemble: Floats) -> list[Trace]:
    data = settings.source.load(settings.n_unlabeled)
    if settings.dataset == "sinc":
        return _sinc_data(data)
    return [
        positive_region(GaussiansDemo.axes, ensemble),
        cloud(data.X_unlabeled),
        *class_dots(data.X, data.y, size=4),
    ]


def _sinc_data(data: Dataset) -> list[Trace]:
    golden_ratio = 0.5 + 5**0.5 / 2
    jitter = _FLOOR + 0.2 * (np.arange(len(data.X_unlabeled)) * golden_ratio % 1)
    return [
        dots("unlabeled", data.X_unlabeled, jitter, style.UNLABELED | {"size": 3}, meta=STRIP),
        dots("labeled", data.X, data.y, {"color": style.CLASS_COLOURS[0], "size": 4.5}),
    ]


def _bases(settings: Settings, fit: Fit, index: int) -> Trace:
    """A member's basis functions: as bumps on the floor for sinc, else as rings at one width."""
    networks, look = fit.networks, style.ONE_MEMBER | {"width": 1}
    units = member_slices(networks.sizes)[index]
    if settings.dataset == "sinc":
        bumps = _FLOOR + 0.45 * fit.bench.hidden(SincDemo.grid)[:, units]
        return _curves(settings, "its bases", bumps, look, hoverinfo="skip")
    angles = np.linspace(0, 2 * np.pi, 49)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    rings = networks.centres[units, None] + networks.widths[units, None, None] * circle
    return lines("its bases", networks.scaling.undo(rings), look, hoverinfo="skip")
