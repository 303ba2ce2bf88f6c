"""What the browser's slider and chart need from a host."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from semincl_core.experiments.fields import Number
from semincl_core.figures.chart import Chart
from semincl_core.figures.script import script
from semincl_core.live.board import OnPointer, View

Draw = Callable[[Any], Chart]


def slider_data(name: str, declared: Number) -> dict[str, Any]:
    words = {"kind": "slider", "name": name, "label": declared.label, "help": declared.help}
    return words | {"stops": declared.stops, "atMost": declared.at_most, "whole": declared.is_whole}


def chart_views(
    name: str,
    draw: Callable[..., Chart],
    main: bool,
    on_pointer: OnPointer | None,
    layers: tuple[Draw, Draw] | None,
    **options: object,
) -> dict[str, View]:
    """The view of a chart, and of its backdrop if it has layers. `options` go to `draw`.

    A backdrop's function also takes `rough=True`.
    """
    whole: Draw = partial(draw, **options) if options else draw
    front = layers[0] if layers else whole
    view = View(front, whole, partial(script, draw), on_pointer, "main" if main else "side")
    if not layers:
        return {name: view}
    backdrop: Callable[..., Chart] = layers[1]
    return {name: view, f"{name}_backdrop": View(backdrop, rough=partial(backdrop, rough=True))}


def chart_data(views: Mapping[str, View], name: str, height: int, plotly: str) -> dict[str, Any]:
    """`plotly` is the query of the address of Plotly's script, which tells its versions apart."""
    return {
        "kind": "chart",
        "name": name,
        "main": views[name].lane == "main",
        "pointer": bool(views[name].on_pointer),
        "backdrop": f"{name}_backdrop" in views,
        "height": height,
        "plotly": plotly,
    }
