"""A chart along one slider, as a single HTML file that plays with no server and no network."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from semincl_core.experiments.fields import Declared
from semincl_core.figures import style
from semincl_core.figures.chart import Chart, Trace
from semincl_core.figures.encoding import dumps

MAX_FRAMES = 31
_MOVING_LAYOUT = ("title", "xaxis", "yaxis", "shapes", "annotations")
_AT_ONCE = {"mode": "immediate", "transition": {"duration": 0}}


def animation_html(
    draw: Callable[[Any], Chart],
    settings: Declared,
    name: str,
    values: Sequence[float],
    view: Mapping[str, Any] = {},
) -> str:
    """Frames for at most 31 of the values of the setting `name`. `view` goes to `Chart.view`."""
    import plotly.io

    picks = np.unique(np.linspace(0, len(values) - 1, MAX_FRAMES).round().astype(int))
    values = [values[i] for i in picks]
    charts = [draw(replace(settings, **{name: value})).view(**view) for value in values]
    specs = [json.loads(dumps(chart.standalone())) for chart in charts]
    traces = _aligned([spec["data"] for spec in specs])
    # Traces that never change, like the data, are stored once.
    moving = [i for i, first in enumerate(traces[0]) if any(own[i] != first for own in traces)]
    frames = [
        {
            "name": str(number),
            "traces": moving,
            "data": [own[i] for i in moving],
            "layout": {key: spec["layout"].get(key, []) for key in _MOVING_LAYOUT},
        }
        for number, (spec, own) in enumerate(zip(specs, traces, strict=True))
    ]
    label = settings.declarations()[name].label
    layout = specs[0]["layout"] | _controls(label, values)
    layout["margin"] = layout["margin"] | {"b": 150}
    figure = {"data": traces[0], "layout": layout, "frames": frames}
    config = {"displaylogo": False}
    return plotly.io.to_html(figure, config, auto_play=False, validate=False, default_height="96vh")


def _aligned(frames: list[list[Trace]]) -> list[list[Trace]]:
    """Give every frame the same list of traces, because Plotly cannot add one while it plays.

    A trace that only some frames have, like the inspected member, is invisible in the others.
    """
    keyed: list[dict[tuple[Any, ...], Trace]] = [
        {(place, trace.get("name"), *trace): trace for place, trace in enumerate(frame)}
        for frame in frames
    ]
    examples = {key: trace for frame in keyed for key, trace in frame.items()}
    keys = sorted(examples, key=lambda key: key[0])
    return [
        [
            {"visible": True} | frame[key]
            if key in frame
            else {"type": examples[key]["type"], "visible": False}
            for key in keys
        ]
        for frame in keyed
    ]


def _controls(label: str, values: Sequence[float]) -> dict[str, Any]:
    def go(frames: object, milliseconds: int) -> dict[str, Any]:
        timing = {"frame": {"duration": milliseconds, "redraw": True}, "fromcurrent": True}
        return {"method": "animate", "args": [frames, _AT_ONCE | timing]}

    stops = [go([str(i)], 0) | {"label": style.number(v, 4)} for i, v in enumerate(values)]
    buttons = [go(None, 250) | {"label": "Play"}, go([None], 0) | {"label": "Pause"}]
    place = {"y": 0, "yanchor": "top", "xanchor": "left"}
    slider = {"steps": stops, "currentvalue": {"prefix": f"{label} = "}, "x": 0.16, "len": 0.84}
    menu = {"type": "buttons", "buttons": buttons, "direction": "left", "x": 0}
    return {
        "sliders": [slider | place | {"pad": {"t": 55}}],
        "updatemenus": [menu | place | {"pad": {"t": 80}}],
    }
