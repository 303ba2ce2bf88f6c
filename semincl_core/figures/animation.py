"""A chart along one slider, as a single HTML file that plays with no server and no network."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from semincl_core.experiments.fields import Declared
from semincl_core.figures import style
from semincl_core.figures.chart import Chart
from semincl_core.figures.encoding import dumps

MAX_FRAMES = 31
_AT_ONCE = {"mode": "immediate", "transition": {"duration": 0}}


def animation_html(
    draw: Callable[[Any], Chart], settings: Declared, name: str, values: Sequence[float]
) -> str:
    """Frames for at most 31 of the values of the setting `name`."""
    import plotly.io

    picks = np.unique(np.linspace(0, len(values) - 1, MAX_FRAMES).round().astype(int))
    values = [values[i] for i in picks]
    charts = [draw(replace(settings, **{name: value})) for value in values]
    specs = [json.loads(dumps(chart.standalone())) for chart in charts]
    first = specs[0]
    # Traces that never change, like the data, are stored once.
    moving = [
        i
        for i, trace in enumerate(first["data"])
        if any(s["data"][i : i + 1] != [trace] for s in specs)
    ]
    frames = [
        {
            "name": str(number),
            "traces": moving,
            "data": [
                spec["data"][i] if i < len(spec["data"]) else {"visible": False} for i in moving
            ],
            "layout": {key: spec["layout"][key] for key in ("title", "xaxis", "yaxis")},
        }
        for number, spec in enumerate(specs)
    ]
    label = settings.declarations()[name].label
    layout = first["layout"] | _controls(label, values)
    layout["margin"] = layout["margin"] | {"b": 150}
    figure = {"data": first["data"], "layout": layout, "frames": frames}
    config = {"displaylogo": False, "showSendToCloud": False}
    return plotly.io.to_html(figure, config, auto_play=False, validate=False, default_height="96vh")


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
