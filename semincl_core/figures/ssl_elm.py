"""SSL-ELM's boundary with its graph and links, and the two methods that it is compared with."""

import numpy as np

from semincl_core.experiments import elm_fits
from semincl_core.experiments.elm_fits import SEMINCL
from semincl_core.experiments.elm_scene import Marked
from semincl_core.experiments.elm_settings import ElmSettings
from semincl_core.experiments.fields import Choice
from semincl_core.figures import style
from semincl_core.figures.chart import WEB, Axis, Chart, Trace, dots, lines
from semincl_core.figures.scatter import boundary, class_dots, cloud, positive_region
from semincl_core.numerics import Floats

_LAYER = ("features", "n_hidden", "width", "alpha")
_GRAPH_AND_LINKS = ("n_neighbors", "must_link_weight", "cannot_link_share")
SEMINCL_CAPTION = (
    f"SemiNCL has {SEMINCL.n_members} untuned networks, with λ1 = {style.number(SEMINCL.lambda1)}, "
    f"λ2 = {style.number(SEMINCL.lambda2)} and α = {style.number(SEMINCL.alpha)}."
)


def ssl_elm_chart(settings: ElmSettings) -> Chart:
    fit, scene = elm_fits.ssl_elm(settings), Marked.of(settings).scene
    X, axes = scene.X, elm_fits.grid(settings.shape)[0]
    extras = (
        [lines("graph", X[fit.edges], style.GRAPH, meta=WEB, showlegend=False)]
        if settings.show_graph
        else []
    )
    refused = X[scene.refusals[-1].rows if scene.refusals else []]
    cross = {"symbol": "x-thin", "size": 22, "line": {"color": style.INK, "width": 2}}
    ends = {"mode": "lines+markers", "marker": {"size": 6}}
    extras += [
        lines("must-link", X[scene.links.must], style.MUST_LINK, **ends),
        lines("cannot-link", X[scene.links.cannot], style.CANNOT_LINK, **ends),
        dots("", X[scene.pending, 0], X[scene.pending, 1], style.CURRENT),
        dots("mark not used", refused[:, 0], refused[:, 1], cross, showlegend=False),
    ]
    if settings.show_kernel:
        extras.append(
            boundary("kernel form", axes, elm_fits.kernel_form(settings).grid_scores, style.TRUTH)
        )
    must, cannot = map(len, scene.links)
    method = [
        f"{must} must-links, {cannot} cannot-links, γ = {style.number(settings.graph_weight)}",
        *_changed(settings, *_GRAPH_AND_LINKS, *_LAYER),
    ]
    return _chart("SSL-ELM", settings, fit.grid_scores, style.SSL_ELM, ", ".join(method), extras)


def elm_chart(settings: ElmSettings) -> Chart:
    method = ", ".join(["No graph and no links", *_changed(settings, *_LAYER)])
    return _chart("ELM", settings, elm_fits.plain_elm(settings).grid_scores, style.ELM, method, [])


def semincl_chart(settings: ElmSettings) -> Chart:
    scores = elm_fits.semincl(settings).predict(elm_fits.grid(settings.shape)[1])
    return _chart("SemiNCL", settings, scores, style.SEMINCL, SEMINCL_CAPTION, [])


def _chart(
    name: str,
    settings: ElmSettings,
    scores: Floats,
    look: style.Line,
    method: str,
    extras: list[Trace],
) -> Chart:
    scene, axes = Marked.of(settings).scene, elm_fits.grid(settings.shape)[0]
    rim = {"color": style.INK, "width": 1.5}
    traces = [
        positive_region(axes, scores),
        cloud(scene.X[np.isnan(scene.y)]),
        *extras,
        boundary(name, axes, scores, look, legendrank=1),
        *class_dots(scene.X, scene.y, size=14 if extras else 9, line=rim),
    ]
    bare = {"visible": False}
    x, y = (Axis(f"x{i + 1}", (axis[0], axis[-1]), options=bare) for i, axis in enumerate(axes))
    layout = {
        "showlegend": bool(extras),
        "margin": {"l": 2, "r": 2, "t": 30 if extras else 2, "b": 2},
    }
    return Chart(name, x, y, traces, layout, f"{_describe_points(settings)}. {method}")


def _describe_points(settings: ElmSettings) -> str:
    scene, shape = Marked.of(settings).scene, settings.declarations()["shape"]
    assert isinstance(shape, Choice)
    parts = [
        f"{shape.options[settings.shape]}, {len(scene.labeled)} labels among {len(scene.X)} points",
        *_changed(settings, "noise", "data_seed", "network_seed"),
    ]
    return ", ".join(parts + ["with your marks"] * bool(settings.marks))


def _changed(settings: ElmSettings, *names: str) -> list[str]:
    """The named settings that differ from their defaults, with the labels that the page uses."""
    texts, defaults, declared = settings.texts(), ElmSettings().texts(), settings.declarations()
    return [
        f"{declared[name].label.partition(' · ')[0]} = {texts[name]}"
        for name in names
        if texts[name] != defaults[name]
    ]
