"""Charts and panels as the browser components take them."""

from typing import Any

import numpy as np

from semincl_core.figures.chart import CLOUD, STRIP, WEB, Chart, Trace
from semincl_core.figures.encoding import LARGEST, dumps
from semincl_core.figures.style import GREY
from semincl_core.live.board import Panel


def encode(content: Chart | Panel) -> dict[str, Any]:
    if isinstance(content, Panel):
        limits = {name: np.clip(v, -LARGEST, LARGEST) for name, v in content.limits.items()}
        return {"html": content.html, "limits": limits, "unfinished": content.unfinished}
    spec = content.spec()
    return {
        "title": content.title,
        "layout": dumps(spec["layout"]),
        "traces": [_split(_as_one_path(trace)) for trace in spec["data"]],
        "unfinished": content.unfinished,
    }


def _split(trace: Trace) -> dict[str, str]:
    """Look and numbers as separate texts, so that the browser sees at once what has changed."""
    movable = ("x", "y", "customdata") if trace["type"] == "scatter" else ()
    numbers = {key: value for key, value in trace.items() if key in movable}
    look = {key: value for key, value in trace.items() if key not in movable}
    return {"look": dumps(look), "numbers": dumps(numbers)}


def _as_one_path(trace: Trace) -> Trace:
    """Thousands of SVG nodes are slow. A fill is one path, which live.css strokes instead."""
    if (kind := trace.get("meta")) not in (CLOUD, STRIP, WEB):
        return trace
    look = {"mode": "none", "fill": "toself", "fillcolor": GREY}
    if kind != WEB:
        # One real marker gives the legend its dot.
        look |= {"mode": "markers", "marker": trace["marker"] | {"maxdisplayed": 1}}
        gaps = np.full(len(trace["x"]), np.nan)
        trace = trace | {key: np.column_stack([trace[key], gaps]).ravel() for key in "xy"}
    return trace | look | {"uid": kind, "hoverinfo": "skip"}
