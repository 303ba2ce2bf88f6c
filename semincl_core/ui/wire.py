"""Charts and panels as the browser components take them."""

import base64
import json
from typing import Any

import numpy as np

from semincl_core.figures.chart import CLOUD, STRIP, Chart, Trace
from semincl_core.ui.board import Panel

_LARGEST = 1e30  # Near a pole, values may not fit the 32 bits that we send.


def dumps(value: object) -> str:
    return json.dumps(value, default=_typed_array, separators=(",", ":"))


def encode(content: Chart | Panel) -> dict[str, Any]:
    if isinstance(content, Panel):
        limits = {name: np.clip(v, -_LARGEST, _LARGEST) for name, v in content.limits.items()}
        return {"html": content.html, "limits": limits}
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
    """Thousands of SVG markers are slow. A fill is one path, which live.css strokes as dots."""
    if trace.get("meta") not in (CLOUD, STRIP):
        return trace
    x, y = (np.column_stack([trace[k], np.full(len(trace[k]), np.nan)]).ravel() for k in "xy")
    look = {"mode": "none", "fill": "toself", "fillcolor": trace["marker"]["color"]}
    return trace | look | {"x": x, "y": y, "uid": trace["meta"], "hoverinfo": "skip"}


def _typed_array(array: np.ndarray) -> object:
    if array.dtype.kind not in "fiu":
        return array.tolist()
    numbers = np.clip(array.astype(float), -_LARGEST, _LARGEST).astype("<f4", order="C")
    shape = ",".join(map(str, array.shape))
    return {"dtype": "f4", "shape": shape, "bdata": base64.b64encode(numbers.tobytes()).decode()}
