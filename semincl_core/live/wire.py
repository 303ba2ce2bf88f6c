"""Charts and panels as the browser components take them."""

from collections.abc import Collection
from hashlib import sha1
from typing import Any

import numpy as np

from semincl_core.figures.chart import CLOUD, STRIP, WEB, Axis, Chart, Trace
from semincl_core.figures.encoding import LARGEST, dumps
from semincl_core.figures.style import GREY
from semincl_core.live.board import Panel

_TICK_HEIGHT = 0.025  # of the y axis, for the points of a strip
_PROJECTOR_SCALE = 1.5


def encode(
    content: Chart | Panel, is_presenting: bool = False, known: Collection[str] = ()
) -> dict[str, Any]:
    """A chart names its parts by digests. Texts are left out if their digests are `known`."""
    if isinstance(content, Panel):
        limits = {name: np.clip(v, -LARGEST, LARGEST) for name, v in content.limits.items()}
        return {"html": content.html, "limits": limits, "unfinished": content.unfinished}
    spec = _enlarged(content.spec()) if is_presenting else content.spec()
    texts = {}

    def named(part: object) -> str:
        text = dumps(part)
        if (digest := sha1(text.encode(), usedforsecurity=False).hexdigest()[:12]) not in known:
            texts[digest] = text
        return digest

    traces = (_split(_as_one_path(trace, content.y)) for trace in spec["data"])
    return {
        "title": content.title,
        "layout": named(spec["layout"]),
        "traces": [{key: named(part) for key, part in trace.items()} for trace in traces],
        "texts": texts,
    }


def _enlarged(part: Any, key: str = "", parent: str = "") -> Any:
    """A Plotly spec with larger type, lines, markers and margins, for a projector."""
    if isinstance(part, dict):
        return {name: _enlarged(value, name, key) for name, value in part.items()}
    if isinstance(part, list):
        return [_enlarged(each, key, parent) for each in part]
    is_size = key == "size" or (parent, key) == ("line", "width") or parent == "margin"
    return part * _PROJECTOR_SCALE if is_size else part


def _split(trace: Trace) -> dict[str, object]:
    """The style, the name and each array apart, so the browser can tell which has changed."""
    movable = ("name", "x", "y", "customdata") if trace["type"] == "scatter" else ()
    parts = {key: value for key, value in trace.items() if key in movable}
    look = {key: value for key, value in trace.items() if key not in movable}
    return {"look": look, **parts}


def _as_one_path(trace: Trace, y_axis: Axis) -> Trace:
    """Thousands of SVG nodes are slow. A fill is one path, which live.css strokes instead."""
    if (kind := trace.get("meta")) not in (CLOUD, STRIP, WEB):
        return trace
    look = {"mode": "none", "fill": "toself", "fillcolor": GREY}
    if kind != WEB:
        # One real marker gives the legend its dot.
        look |= {"mode": "markers", "marker": trace["marker"] | {"maxdisplayed": 1}}
        gaps = np.full(len(trace["x"]), np.nan)
        x, y = [trace["x"]], [trace["y"]]
        if kind == STRIP and y_axis.range:  # Each point becomes an upright tick.
            x, y = x * 2, [trace["y"], trace["y"] + _TICK_HEIGHT * np.ptp(y_axis.range)]
        trace = trace | {
            "x": np.transpose([*x, gaps]).ravel(),
            "y": np.transpose([*y, gaps]).ravel(),
        }
    return trace | look | {"uid": kind, "hoverinfo": "skip"}
