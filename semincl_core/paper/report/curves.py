"""Each claim across all readings: its specification curve, and a count of the outcomes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from semincl_core.bench.ranks import method_axis
from semincl_core.figures import style
from semincl_core.figures.chart import Axis, Chart, Trace, dots, line, lines
from semincl_core.numerics import Floats
from semincl_core.paper.readings import GRID, describe_choice
from semincl_core.paper.verdicts import OPPOSES, SUPPORTS, UNCLEAR, Finding

_LOOKS = {
    SUPPORTS: {"color": "#17afc3", "symbol": "circle"},
    UNCLEAR: {"color": style.GREY, "symbol": "square"},
    OPPOSES: {"color": "#a0703c", "symbol": "diamond"},
}
_LEGEND = {SUPPORTS: "for the claim", UNCLEAR: "unclear", OPPOSES: "against it"}
_RING = {"color": style.INK, "symbol": "circle-open", "size": 15, "line": {"width": 1.5}}
_WIDEST_RATIO = 1000.0  # A saddle point or a diverging solver can multiply an error by far more.
_CURVE_PIXELS, _ROW_PIXELS, _MARGIN_PIXELS = 200, 15, 100


def specification_curve(found: Finding) -> Chart:
    """Above are the readings' results in order. Below are the choices that make each reading."""
    upper, lower = curve_panels(found)
    split = len(_rows(found)) * _ROW_PIXELS / (curve_height(found) - _MARGIN_PIXELS)
    x = replace(upper.x, options=upper.x.options | {"anchor": "y2"})
    y = replace(upper.y, options={"domain": [split, 1], "zeroline": False})
    labels = lower.y.layout() | {
        "domain": [0, split - 0.04],
        "anchor": "x",
        "tickfont": {"size": 11},
    }
    traces = [*upper.traces, *(trace | {"yaxis": "y2"} for trace in lower.traces)]
    return Chart(found.claim.title, x, y, traces, {"yaxis2": labels, "hovermode": "closest"})


def curve_panels(found: Finding) -> tuple[Chart, Chart]:
    """The two halves of the specification curve."""
    claim, rows, n_readings = found.claim, _rows(found), len(found.by_reading)
    y, (value, low, high) = _placed_estimates(found)
    places, size = np.arange(1, n_readings + 1), 5 if n_readings > 60 else 8
    outcomes = np.array([each.outcome for each in found.by_reading.values()])
    texts = np.array([claim.describe(reading) for reading in found.by_reading])
    chosen = [reading.choices(claim.open_points).items() for reading in found.by_reading]
    is_chosen = np.array([[row in own for own in chosen] for row in rows])

    upper = [line("", [0, n_readings + 1], [claim.rule.limit] * 2, style.TRUTH, hoverinfo="skip")]
    lower = []
    for outcome, look in _LOOKS.items():
        if not (own := outcomes == outcome).any():
            continue
        name, marker = _LEGEND[outcome], look | {"size": size}
        quiet = {"legendgroup": name, "hoverinfo": "skip"}
        hover = {"text": texts[own].tolist(), "hovertemplate": "%{y:.3~g}: %{text}<extra></extra>"}
        bars = np.stack([np.column_stack([places, end])[own] for end in (low, high)], axis=1)
        upper.append(
            lines("", bars, {"color": style.faint(look["color"], 0.55), "width": 1.2}, **quiet)
        )
        upper.append(dots(name, places[own], value[own], marker, legendgroup=name, **hover))
        row, at = np.nonzero(is_chosen & own)
        lower.append(dots("", places[at], row, marker | {"size": size - 1}, **quiet))
    if (own := texts == claim.describe(found.results.reading)).any():
        upper.append(
            dots("the reading in our figures", places[own], value[own], _RING, hoverinfo="skip")
        )

    blank = {"showticklabels": False, "showgrid": False, "zeroline": False}
    x = Axis("readings, in order of their results", (0.0, n_readings + 1.0), options=blank)
    return Chart("", x, y, upper), Chart("", x, method_axis([*map(describe_choice, rows)]), lower)


def curve_height(found: Finding) -> int:
    return _CURVE_PIXELS + _ROW_PIXELS * len(_rows(found)) + _MARGIN_PIXELS


def outcome_shares(findings: Sequence[Finding]) -> Chart:
    """A bar for each claim, divided by the outcomes of its readings."""
    traces: list[Trace] = []
    for outcome, look in _LOOKS.items():
        shares = [100 * len(f.with_outcome(outcome)) / max(len(f.by_reading), 1) for f in findings]
        traces.append(
            {"type": "bar", "orientation": "h", "name": _LEGEND[outcome], "showlegend": True}
            | {
                "x": np.array(shares),
                "y": np.arange(len(findings)),
                "marker": {"color": look["color"]},
            }
        )
    claims = replace(method_axis([found.claim.title for found in findings]), title="claim")
    x = Axis("share of readings (%)", (0.0, 100.0))
    return Chart("What the readings say about each claim", x, claims, traces, {"barmode": "stack"})


def _placed_estimates(found: Finding) -> tuple[Axis, Floats]:
    """The axis, and three rows: the readings' results, their lower ends and their upper ends."""
    title = found.claim.axis
    estimates = np.array([each.estimate[:3] for each in found.by_reading.values()]).T
    if not found.claim.is_ratio:
        return Axis(title), estimates
    estimates = np.clip(estimates, 1 / _WIDEST_RATIO, _WIDEST_RATIO)
    # One very long interval must not flatten all the results.
    high = min(estimates.max(initial=1), 2 * estimates[0].max(initial=1))
    low, high = estimates.min(initial=1) / 1.2, high * 1.2
    return Axis(title, (low, high), log=True) if high > 5 * low else Axis(title), estimates


def _rows(found: Finding) -> list[tuple[str, object]]:
    return [(name, each) for name in GRID if name in found.claim.open_points for each in GRID[name]]
