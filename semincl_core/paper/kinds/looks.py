"""The lines and markers that the figures share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from semincl_core.figures import style
from semincl_core.figures.chart import Trace, area, line
from semincl_core.paper import plan

BANDS_NOTE = "A line is the median over seeds, and its band holds the middle half of the seeds."
PUBLISHED = {"color": style.GREY, "symbol": "diamond", "size": 9}
OURS = {"color": style.SEMINCL["color"], "symbol": "circle", "size": 10}
OURS_HOLLOW = OURS | {"symbol": "circle-open", "line": {"width": 2}}
# A variant of SemiNCL keeps its colour. Rivals are told apart by dash and marker.
_VARIANT = style.SEMINCL | {"width": 2, "dash": "dot"}
METHODS: dict[str, tuple[style.Line, str]] = {
    plan.SEMINCL: (style.SEMINCL, "circle"),
    plan.BLOCK_DESCENT: (style.SEMINCL, "circle"),
    plan.DEFAULTS: (_VARIANT, "circle-open"),
    plan.CLOSED_FORM: (_VARIANT, "circle-open"),
    plan.NCL: (style.NCL, "square"),
    "Manifold": ({"color": style.INK, "width": 1.6}, "triangle-up"),
    "COREG": ({"color": style.GREY, "width": 2, "dash": "dash"}, "x"),
    "CoRLSR": ({"color": style.GREY, "width": 2}, "triangle-down"),
    "MCSSB": ({"color": style.INK, "width": 1.6}, "cross"),
    "RegBoost": ({"color": style.GREY, "width": 2, "dash": "dash"}, "x"),
    "ClusterReg": ({"color": style.GREY, "width": 2}, "triangle-down"),
}


def banded(
    name: str, x: ArrayLike, by_seed: ArrayLike, look: style.Line, symbol: str = ""
) -> list[Trace]:
    """A band between the quartiles of `by_seed`, (n_seeds, len(x)), and a line at its median."""
    x = np.ravel(x)
    low, middle, high = np.quantile(np.asarray(by_seed, dtype=float), [0.25, 0.5, 0.75], axis=0)
    outline = np.append(x, x[::-1]), np.append(low, high[::-1])
    options: dict[str, Any] = {"legendgroup": name}
    band = area(
        f"{name}, quartiles", *outline, style.faint(look["color"]), showlegend=False, **options
    )
    if symbol:
        options |= {"mode": "lines+markers", "marker": {"symbol": symbol, "size": 7}}
    return [band, line(name, x, middle, look, **options)]
