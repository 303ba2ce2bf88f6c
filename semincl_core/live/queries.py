"""What a browser can ask of a view, and the answers. This knows nothing of HTTP."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from semincl_core.experiments.fields import Declared, Number, as_texts
from semincl_core.figures.animation import animation_html
from semincl_core.figures.chart import Chart
from semincl_core.figures.encoding import dumps
from semincl_core.live.board import Board, Pointer, View
from semincl_core.live.wire import encode


class QueryError(ValueError):
    """A request that cannot be answered. The message tells the visitor why."""


@dataclass(frozen=True)
class Query:
    texts: dict[str, str]  # the settings, as in a link
    pointer: Pointer
    zoom: list[float]  # empty, or the x range and then the y range in Plotly's units
    hidden: list[str]  # the names of the lines that are switched off
    slider: str  # An animation plays this setting,
    ends: list[float]  # from the first of these values to the second.
    known: frozenset[str]  # the digests of the parts of a chart that the browser has
    is_far: bool  # On a slow connection, it pays to compress the answer.
    is_moving: bool  # A rough picture will do, because another request follows.

    @classmethod
    def parse(cls, body: bytes) -> Self:
        try:
            message = json.loads(body)
            x, y, is_press = _numbers(message.get("pointer", [0, 0, 0]), 3)
            return cls(
                {name: str(text) for name, text in message["settings"].items()},
                Pointer(x, y, bool(is_press)),
                _numbers(message["zoom"], 4) if message.get("zoom") else [],
                [str(name) for name in message.get("hidden", [])],
                str(message.get("slider", "")),
                _numbers(message.get("ends", [0, 0]), 2),
                frozenset(map(str, message.get("known", []))),
                bool(message.get("far")),
                bool(message.get("moving")),
            )
        except RecursionError:
            raise QueryError("The request cannot be read: it is nested too deeply.") from None
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            raise QueryError(f"The request cannot be read: {error}") from None

    def view_of(self, chart: Chart) -> dict[str, Any]:
        """The arguments of `Chart.view` that show this chart as the visitor sees it."""
        view: dict[str, Any] = {"hidden": self.hidden} if self.hidden else {}
        if self.zoom:
            view |= {"x": chart.x.range_of(self.zoom[:2]), "y": chart.y.range_of(self.zoom[2:])}
        return view


def answer(board: Board, view: View, settings: Declared, want: str, query: Query) -> str:
    if want == "view":
        draw = (query.is_moving and view.rough) or view.draw
        return dumps(encode(draw(settings), board.is_presenting, query.known))
    if want == "pointer" and view.on_pointer and isinstance(chart := view.draw(settings), Chart):
        x, y, is_press = query.pointer
        pointer = Pointer(float(chart.x.value(x)), float(chart.y.value(y)), is_press)
        return dumps(as_texts(view.on_pointer(settings, pointer)))
    if want == "script" and view.script and isinstance(chart := view.draw(settings), Chart):
        return view.script(settings, query.view_of(chart))
    if want == "figure" and view.whole:
        chart = view.whole(settings)
        return dumps(chart.view(**query.view_of(chart)).standalone())
    if want == "csv" and view.whole:
        return view.whole(settings).to_csv()
    raise QueryError(f"This view has no {want[:20]!r}.")


def animation(view: View, settings: Declared, query: Query) -> Callable[[], str]:
    """The call that makes an animation. It takes long, so the host decides where it runs."""
    field = settings.declarations().get(query.slider)
    if view.whole is None or not isinstance(field, Number):
        raise QueryError("An animation needs a chart and the name of a slider.")
    start, end = query.ends
    if not (values := [stop for stop in field.stops if start <= stop <= end]):
        raise QueryError("The slider has no value in this range.")
    chart = view.draw(settings)
    assert isinstance(chart, Chart)
    return partial(animation_html, view.whole, settings, query.slider, values, query.view_of(chart))


def _numbers(values: Any, count: int) -> list[float]:
    numbers = [float(value) for value in values]
    if len(numbers) != count or not all(map(math.isfinite, numbers)):
        raise ValueError(f"{count} finite numbers were expected")
    return numbers
