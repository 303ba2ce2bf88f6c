"""Any number of classes in the plane."""

from typing import Any

import numpy as np
from plotly.colors import qualitative

from semincl_core.figures import style
from semincl_core.figures.chart import Trace
from semincl_core.figures.scatter import Axes, positive_region
from semincl_core.numerics import Floats

_COLOURS = (*style.CLASS_COLOURS, *qualitative.Vivid[4:10], *qualitative.Vivid[1:4])
_SYMBOLS = (*style.CLASS_SYMBOLS, "diamond", "triangle-up", "cross", "triangle-down", "star")


def class_marker(k: int) -> dict[str, Any]:
    return {"color": _COLOURS[k % len(_COLOURS)], "symbol": _SYMBOLS[k % len(_SYMBOLS)]}


def class_leads(scores: Floats) -> Floats:
    """How far each class is ahead of the best other one. It wins where that is positive."""
    second, first = np.sort(scores, axis=1)[:, -2:].T
    return scores - np.where(scores == first[:, None], second[:, None], first[:, None])


def class_regions(axes: Axes, leads: Floats) -> list[Trace]:
    return [
        positive_region(axes, lead, class_marker(k)["color"]) | {"opacity": 0.12}
        for k, lead in enumerate(leads.T)
    ]
