"""The SSL-ELM page's clicks, presets and live text."""

from collections.abc import Mapping

import numpy as np

from semincl_core.data import drawing
from semincl_core.experiments import elm_fits
from semincl_core.experiments.demo import Scene
from semincl_core.experiments.elm_scene import Marked, MarkedPoints
from semincl_core.experiments.elm_settings import ElmSettings
from semincl_core.figures import style
from semincl_core.figures.style import number
from semincl_core.live.board import OnPointer, Panel, Pointer
from semincl_core.live.panels import button, score, status

PRESETS = [
    Scene("Default", "Each class has one label. The graph and a few links do the rest.", {}),
    Scene(
        "Graph only",
        "With no links, labels spread only along the graph. This method is called SS-ELM.",
        {"n_links": 0},
    ),
    Scene(
        "Links only",
        "The graph is ignored, and there are many links.",
        {"graph_weight": 0, "n_links": 60, "width": 3},
    ),
    Scene(
        "Broken graph",
        "With few points, the graph has gaps. Close them with must-links.",
        {"n_unlabeled": 100, "n_neighbors": 2, "n_links": 0, "width": 1},
    ),
]
RESET = set(ElmSettings.declarations()) - {"shape", "marks"}


def marker(tool: str | None) -> OnPointer | None:
    """A click labels the nearest point, or makes it one end of a link."""
    if tool is None:
        return None

    def mark(settings: ElmSettings, pointer: Pointer) -> Mapping[str, str]:
        if not pointer.is_press:
            return {}
        is_waiting = bool(Marked.of(settings).scene.pending)
        return {"marks": drawing.add_point(settings.marks, tool, *pointer[:2], not is_waiting)}

    return mark


def verdict(settings: ElmSettings) -> Panel:
    fit, scene = elm_fits.ssl_elm(settings), Marked.of(settings).scene
    scores = [
        score("SSL-ELM", style.SSL_ELM, fit.test_error, True),
        score("ELM, labels only", style.ELM, elm_fits.plain_elm(settings).test_error, True),
        score("SemiNCL", style.SEMINCL, elm_fits.semincl(settings).test_error, True),
    ]
    return Panel(status(True, _sentence(settings, scene, fit), scores))


def _sentence(settings: ElmSettings, scene: MarkedPoints, fit: elm_fits.ElmFit) -> str:
    marks = settings.marks.split("_")
    if scene.pending:
        return "Now click the other end of the link."
    if scene.refusals:
        position, _, reason = scene.refusals[-1]
        others = "_".join(marks[:position] + marks[position + 1 :])
        remove = button("Remove this mark", {"marks": others})
        return f"The mark at the cross is not used. {reason} {remove}"
    must, cannot = map(len, scene.links)
    sentence = f"Labels: {len(scene.labeled)}. Must-links: {must}. Cannot-links: {cannot}."
    if np.isfinite(fit.cannot_link_limit):
        weight, limit = fit.strengths.cannot_link_weight, fit.cannot_link_limit
        sentence += f" μc = {number(weight)} is below its exact limit, <b>{number(limit)}</b>."
    if settings.marks:
        sentence += " " + button(f"Clear your marks ({len(marks)})", {"marks": ""})
    return sentence
