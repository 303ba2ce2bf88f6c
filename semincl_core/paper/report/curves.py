"""Each claim across all readings: its specification curve, and a count of the outcomes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from semincl_core.bench.ranks import method_axis
from semincl_core.figures import style
from semincl_core.figures.chart import Axis, Chart, Trace, dots, line, lines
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
    claim, readings = found.claim, list(found.by_reading)
    value, low, high, _ = np.array([each.estimate for each in found.by_reading.values()]).T
    y = Axis(claim.axis)
    if claim.is_ratio:
        value, low, high = np.clip([value, low, high], 1 / _WIDEST_RATIO, _WIDEST_RATIO)
        ends = np.nanmin([*low, *value, 1]) / 1.05, np.nanmax([*high, *value, 1]) * 1.05
        y = Axis(claim.axis, ends, log=True) if ends[1] / ends[0] > 5 else y
    places, size = np.arange(1, len(readings) + 1), 5 if len(readings) > 60 else 8
    outcomes = np.array([each.outcome for each in found.by_reading.values()])
    texts, rows = np.array([claim.describe(each) for each in readings]), _rows(found)
    is_chosen = np.array(
        [[row in r.choices(claim.open_points).items() for r in readings] for row in rows]
    )

    traces = [line("", [0, len(places) + 1], [claim.rule.limit] * 2, style.TRUTH, hoverinfo="skip")]
    for outcome, look in _LOOKS.items():
        if (own := outcomes == outcome).any():
            name = _LEGEND[outcome]
            bars = np.stack([np.column_stack([places, end])[own] for end in (low, high)], axis=1)
            row, at = np.nonzero(is_chosen & own)
            quiet = {"legendgroup": name, "hoverinfo": "skip"}
            hover = {
                "text": texts[own].tolist(),
                "hovertemplate": "%{y:.3~g}: %{text}<extra></extra>",
            }
            traces += [
                lines("", bars, {"color": style.faint(look["color"], 0.55), "width": 1.2}, **quiet),
                dots(
                    name, places[own], value[own], look | {"size": size}, legendgroup=name, **hover
                ),
                dots("", places[at], row, look | {"size": size - 1}, yaxis="y2", **quiet),
            ]
    if (shown := claim.describe(found.results.reading)) in texts:
        own = texts == shown
        traces.append(
            dots("the reading in our figures", places[own], value[own], _RING, hoverinfo="skip")
        )

    split = len(rows) * _ROW_PIXELS / (curve_height(found) - _MARGIN_PIXELS)
    labels = method_axis([describe_choice(row) for row in rows]).layout()
    lower = labels | {"domain": [0, split - 0.04], "anchor": "x", "tickfont": {"size": 11}}
    blank = {"anchor": "y2", "showticklabels": False, "showgrid": False, "zeroline": False}
    x = Axis("readings, in order of their results", (0.0, len(places) + 1.0), options=blank)
    y = replace(y, options={"domain": [split, 1], "zeroline": False})
    return Chart(claim.title, x, y, traces, {"yaxis2": lower, "hovermode": "closest"})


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


def _rows(found: Finding) -> list[tuple[str, object]]:
    return [(name, each) for name in GRID if name in found.claim.open_points for each in GRID[name]]
