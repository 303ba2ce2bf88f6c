"""Figures at the size at which a two-column journal prints them."""

import re
from itertools import product
from typing import Any

import numpy as np
import plotly.graph_objects as go

from semincl_core.figures.chart import Axis
from semincl_core.figures.subplots import PageSize, Plot, Spec, arrange, axis_title, spec_of

# IEEE's columns are 3.5 inches wide, or 7.16 inches together. 11 pixels are 8.25 points.
_PAGES = {1: PageSize(336, 11, 200), 2: PageSize(687, 11, 260)}
_STROKE_SCALE = 0.65
_TEXTS = ("name", "text", "ticktext", "title")
_SYMBOL = re.compile(r"(?<![^\W\d])([λx])([12])(?!\w)")
_SCRIPT = re.compile(r"<(sub|sup)>([-−+\d]+)</\1>")
# Plotly's own subscripts are set in smaller type, so we use the characters that fonts provide.
_SCRIPTS = {
    "sub": str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋"),
    "sup": str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"),
}


def journal_figure(
    *panels: Plot, columns: int = 1, title: str = "", per_row: int | None = None
) -> go.Figure:
    """Charts or Plotly figures as one figure, one or two columns wide, with text of 8.25 pt.

    A single panel has no title unless you give one. Several panels keep their own titles, and stand
    `per_row` in a row.
    """
    if columns not in _PAGES:
        raise ValueError(f"columns must be 1 or 2; got {columns!r}.")
    if not panels or not all(isinstance(panel, Plot) for panel in panels):
        raise ValueError("Pass one or more Charts or Plotly figures, each as its own argument.")
    specs = [_for_print(spec_of(panel)) for panel in panels]
    if per_row is None:
        per_row = _usual_per_row(specs) if columns == 2 else 1
    if not 1 <= per_row <= 2 * columns:
        raise ValueError(f"per_row must be from 1 to {2 * columns} at this width; got {per_row}.")
    if len(specs) == 1:
        specs[0]["title"] = ""
    for spec, axis in product(specs, "xy"):
        spec["layout"][f"{axis}axis"] |= _full_size_ticks(spec, axis)
    return arrange(specs, min(per_row, len(specs)), _PAGES[columns], _with_subscripts(title))


def _full_size_ticks(spec: Spec, axis: str) -> Spec:
    """Plotly writes exponents, and the ticks between powers of ten, in smaller type."""
    layout, ticks = spec["layout"][f"{axis}axis"], {"exponentformat": "e"}
    if layout.get("type") != "log" or "tickvals" in layout:
        return ticks
    values = np.concatenate([np.ravel(trace.get(axis, ())) for trace in spec["data"]]).astype(float)
    values = values[np.isfinite(values) & (values > 0)]
    low, high = (values.min(), values.max()) if len(values) else (1.0, 10.0)
    if high < 10 * low:
        step = 10.0 ** np.floor(np.log10(high - low or high))
        return ticks | {"dtick": f"L{step if high - low > 2 * step else step / 2:g}"}
    placed = Axis("", (low, high), log=True).layout()
    return ticks | {name: placed[name] for name in ("tickvals", "ticktext")}


def _usual_per_row(specs: list[Spec]) -> int:
    """Four panels fit in a row only if they need no titles on their y axes."""
    if len(specs) != 4:
        return 3
    return 2 if any(axis_title(spec, "yaxis") for spec in specs) else 4


def _for_print(part: Any, key: str = "") -> Any:
    """A copy of a spec with subscripts, finer lines and markers, and no font sizes of its own."""
    if key == "template":
        return None
    if isinstance(part, dict):
        own: Spec = {name: _for_print(value, name) for name, value in part.items()}
        if key.endswith("font"):
            own.pop("size", None)
        elif key in ("line", "marker"):
            strokes = (name for name in ("width", "size") if isinstance(own.get(name), int | float))
            own |= {name: own[name] * _STROKE_SCALE for name in strokes}
        return own
    if isinstance(part, list | tuple):
        return [_for_print(each, key) for each in part]
    return _with_subscripts(part) if isinstance(part, str) and key in _TEXTS else part


def _with_subscripts(text: str) -> str:
    """
    >>> _with_subscripts("λ1 + λ2 along x1, but not max1, x10 or 10<sup>−3</sup>")
    'λ₁ + λ₂ along x₁, but not max1, x10 or 10⁻³'
    """
    marked = _SYMBOL.sub(r"\1<sub>\2</sub>", text)
    return _SCRIPT.sub(lambda found: found[2].translate(_SCRIPTS[found[1]]), marked)
