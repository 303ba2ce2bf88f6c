"""A Plotly figure as plain dictionaries, which are built a hundred times faster than go.Figure."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from html import unescape
from io import BytesIO
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from semincl_core.figures import style
from semincl_core.numerics import Floats

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

Trace = dict[str, Any]
Range = tuple[float, float]
CLOUD, STRIP, WEB = "cloud", "strip", "web"
"""A trace's `meta` for many dots or edges. The app draws them as one path. A strip has no y."""
_MEMBER = "member"  # a key of a trace that only tables read
NO_SHARE_BUTTON = {"modebar": {"remove": ["sendChartToCloud"]}}
"""For every saved figure's layout. Plotly's "Share chart" button sends the data to its servers."""


@dataclass(frozen=True)
class Axis:
    """With `linear_within`, the axis is logarithmic on both sides of zero and linear near it."""

    title: str
    range: Range | None = None
    log: bool = False
    linear_within: float | None = None
    options: dict[str, Any] = field(default_factory=dict)  # passed on to Plotly

    def position(self, values: ArrayLike) -> Floats:
        """Plotly has no two-sided logarithmic axis, so values are placed on a linear one."""
        values = np.asarray(values)
        return np.arcsinh(2 * values / self.linear_within) if self.linear_within else values

    def value(self, positions: ArrayLike) -> Floats:
        positions = np.asarray(positions)
        return np.sinh(positions) * self.linear_within / 2 if self.linear_within else positions

    def named(self, values: Floats) -> np.ndarray:
        """If the axis puts names at 0, 1, 2 and so on, the nearest names. Otherwise the values."""
        names = self.options.get("ticktext", [])
        if not len(names) or list(self.options["tickvals"]) != list(range(len(names))):
            return values
        nearest = np.nan_to_num(values).round().clip(0, len(names) - 1).astype(int)
        return np.array([_plain_text(name) for name in names])[nearest]

    def clip(self, values: ArrayLike) -> Floats:
        assert self.range
        return np.clip(np.asarray(values, dtype=float), *self.range)

    def spread(self, n: int) -> tuple[float, ...]:
        """Values that are evenly spaced on the screen, for a linear or two-sided axis."""
        assert self.range
        start, end = self.position(self.range)
        return tuple(self.value(np.linspace(start, end, n)).tolist())

    def zoomed(self, ends: Range | None) -> "Axis":
        """The same axis and ticks, of which only this range is shown."""
        if ends is None:
            return self
        return replace(self, options=self.options | {"range": self._plotly_range(ends)})

    def range_of(self, plotly_range: Sequence[float]) -> Range:
        """The true values at the ends of a range that Plotly reports."""
        start, end = np.power(10.0, plotly_range) if self.log else self.value(plotly_range)
        return float(f"{start:.6g}"), float(f"{end:.6g}")

    def _plotly_range(self, ends: Range) -> list[float]:
        return (np.log10(ends) if self.log else self.position(ends)).tolist()

    def layout(self) -> dict[str, Any]:
        layout: dict[str, Any] = {
            "title": {"text": self.title, "standoff": 6},
            "gridcolor": style.GRID,
            "zerolinecolor": style.GRID,
            "exponentformat": "power",
            "ticklabelstandoff": 4,
            "hoverformat": ".4~g",
        }
        if self.range:
            layout["range"] = self._plotly_range(self.range)
        if self.log:
            layout["type"] = "log"
        if self.range and (self.log or self.linear_within):
            ticks = self.ticks()
            layout |= {"tickvals": self.position(ticks).tolist(), "tickangle": 0}
            layout["ticktext"] = [_tick_text(tick) for tick in ticks]
        return layout | self.options

    def ticks(self) -> list[float]:
        """Round values along a logarithmic or two-sided axis."""
        assert self.range
        least, most = self.linear_within or self.range[0], np.abs(self.range).max()
        first, last = int(np.floor(np.log10(least))), int(np.log10(most) + 1e-9)
        if self.log and most / least < 200:
            return [digit * 10.0**e for e in range(first, last + 1) for digit in (1, 2, 5)]
        stride = 1 + (last - first) // (4 if self.range[0] < 0 else 7)
        # A label too near zero would overlap the label 0.
        lowest = first + (stride > 1 and not self.log)
        powers = [10.0**e for e in range(lowest, last + 1) if e % stride == 0]
        return powers if self.log else [*(-power for power in powers), 0.0, *powers]

    def covering(self, low: float, high: float) -> "Axis":
        """A logarithmic axis, widened by whole decades if these values lie outside it."""
        assert self.range
        (start, end), (low, high) = self.range, np.clip([low, high], 1e-12, 1e30)
        start = start if low >= start else 10 ** np.floor(np.log10(low))
        end = end if high <= end else 10 ** np.ceil(np.log10(high))
        return replace(self, range=(float(start), float(end)))


def _plain_text(markup: str) -> str:
    """Plotly's text without its tags and entities."""
    return unescape(re.sub("</?(b|i|sub|sup)>", "", markup.replace("<br>", " ")))


def _tick_text(value: float) -> str:
    is_plain = value == 0 or 0.002 <= abs(value) < 1e4
    return style.number(value, 4) if is_plain else style.tidy(f"{value:.0e}")


@dataclass(frozen=True)
class Chart:
    """Traces hold true values. `to_plotly()` gives a go.Figure, and a notebook shows it as is."""

    title: str
    x: Axis
    y: Axis
    traces: Sequence[Trace]
    layout: dict[str, Any] = field(default_factory=dict)
    caption: str = ""  # It is written under the title of a saved figure

    def over(self, backdrop: "Chart") -> "Chart":
        return replace(self, traces=[*backdrop.traces, *self.traces])

    def view(
        self, x: Range | None = None, y: Range | None = None, hidden: Collection[str] = ()
    ) -> "Chart":
        """The chart zoomed to these ranges, and with the traces of these names switched off."""
        off = {"visible": "legendonly"}
        traces = [trace | off if trace.get("name") in hidden else trace for trace in self.traces]
        return replace(self, x=self.x.zoomed(x), y=self.y.zoomed(y), traces=traces)

    def spec(self) -> dict[str, Any]:
        """Plotly's data and layout, without title or background: the page has its own."""
        layout = {
            "xaxis": self.x.layout(),
            "yaxis": self.y.layout(),
            "font": {"color": style.INK, "size": 13, "family": "Source Sans, sans-serif"},
            "legend": {
                "orientation": "h",
                "x": 0,
                "y": 1.01,
                "yanchor": "bottom",
                "font": {"size": 12},
            },
            "showlegend": True,
            "margin": {"l": 58, "r": 12, "t": 30, "b": 44},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
        }
        return {
            "data": [self._placed(trace) for trace in self.traces],
            "layout": layout | self.layout,
        }

    def standalone(self) -> dict[str, Any]:
        """The spec of a saved figure, with its title and a white background."""
        spec = self.spec()
        caption = self.caption.split("<br>") if self.caption else []
        title = self.title + "".join(f"<br><sup>{line}</sup>" for line in caption)
        spec["layout"] |= NO_SHARE_BUTTON | {
            "title": {"text": title, "x": 0.01, "y": 0.96, "yanchor": "top"},
            "font": {"color": style.INK, "size": 14, "family": "Arial, Helvetica, sans-serif"},
            "margin": {"l": 70, "r": 20, "t": 80 + 22 * max(len(caption), 1), "b": 55},
            "paper_bgcolor": "white",
            "plot_bgcolor": "white",
        }
        return spec

    def to_plotly(self) -> "go.Figure":
        import plotly.graph_objects as go

        return go.Figure(self.standalone()).update_layout(template="none")

    def to_html(self) -> str:
        """A whole page that needs no network."""
        return self.to_plotly().to_html(include_plotlyjs=True)

    def to_frame(self) -> "pd.DataFrame":
        """Every named trace's numbers, one row a point: series, x, y and, for a map, its value."""
        import pandas as pd

        x_title, y_title, parts = _plain_text(self.x.title), _plain_text(self.y.title), []
        for trace in self.traces:
            if not trace.get("name"):
                continue
            x, y, more = np.asarray(trace["x"]), np.asarray(trace["y"]), {}
            if "z" in trace:
                x, y = (grid.ravel() for grid in np.meshgrid(x, y))
                more["value"] = np.ravel(trace["customdata" if "customdata" in trace else "z"])
            if _MEMBER in trace:
                more["member"] = pd.array(trace[_MEMBER], dtype="Int64")
            columns = {
                "series": _plain_text(trace["name"]),
                x_title: self.x.named(x),
                y_title: np.nan if trace.get("meta") == STRIP else self.y.named(y),
            }
            parts.append(pd.DataFrame(columns | more)[pd.notna(x)])
        return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame({"series": []})

    def to_csv(self) -> str:
        """`to_frame()` as CSV text, in which a spreadsheet reads no cell as a formula."""
        from semincl_core.data.tables import TEXT
        from semincl_core.data.tables.writer import write_table

        write_table(self.to_frame().astype(TEXT).fillna(""), file := BytesIO(), "csv")
        return file.getvalue().decode()

    def _ipython_display_(self) -> None:
        self.to_plotly().show()

    def _placed(self, trace: Trace) -> Trace:
        trace = {key: value for key, value in trace.items() if key != _MEMBER}
        if not (self.x.linear_within or self.y.linear_within):
            return trace
        placed = trace | {"x": self.x.position(trace["x"]), "y": self.y.position(trace["y"])}
        if "z" not in trace and trace.get("hoverinfo") != "skip":
            placed["customdata"] = np.column_stack([trace["x"], trace["y"]])
            placed["hovertemplate"] = "(%{customdata[0]:.4~g}, %{customdata[1]:.4~g})"
        return placed


def line(name: str, x: ArrayLike, y: ArrayLike, look: style.Line, **options: Any) -> Trace:
    return _scatter(name, x, y) | {"mode": "lines", "line": look} | options


def lines(name: str, pieces: Sequence[Floats] | Floats, look: style.Line, **options: Any) -> Trace:
    x, y = joined(pieces)
    return line(name, x, y, look, **options)


def numbered(members: Sequence[Trace]) -> Trace:
    """One trace from the lines of members 1, 2, 3 and so on. Tables then show their numbers."""
    x, y = (np.concatenate([member[axis] for member in members]) for axis in "xy")
    numbers = np.repeat(np.arange(len(members)) + 1, [len(member["x"]) for member in members])
    return members[0] | {"x": x, "y": y, _MEMBER: numbers}


def dots(name: str, x: ArrayLike, y: ArrayLike, look: dict[str, Any], **options: Any) -> Trace:
    return _scatter(name, x, y) | {"mode": "markers", "marker": look} | options


def area(name: str, x: ArrayLike, y: ArrayLike, colour: str, **options: Any) -> Trace:
    fill = {"mode": "none", "fill": "toself", "fillcolor": colour, "hoverinfo": "skip"}
    return _scatter(name, x, y) | fill | options


def band(x: Floats, low: Floats, high: Floats, colour: str, **options: Any) -> Trace:
    """The area between two curves."""
    return area("", np.append(x, x[::-1]), np.append(low, high[::-1]), colour, **options)


def heatmap(
    name: str, x: ArrayLike, y: ArrayLike, values: Floats, scale: Axis, colours: list[Any]
) -> Trace:
    """A map whose colours follow `scale`, an axis with a range."""
    assert scale.range
    ticks = np.array(scale.ticks() if scale.log or scale.linear_within else scale.spread(5))
    place = np.log10 if scale.log else scale.position
    z, ends = place(scale.clip(values)), place(scale.range).tolist()
    marks = {"tickvals": place(ticks).tolist(), "ticktext": [_tick_text(tick) for tick in ticks]}
    bar = {"title": {"text": scale.title, "side": "right"}, "thickness": 12, "outlinewidth": 0}
    return {
        "type": "heatmap",
        "name": name,
        "x": np.asarray(x),
        "y": np.asarray(y),
        "z": z,
        "hoverongaps": False,
        "zmin": ends[0],
        "zmax": ends[1],
        "customdata": values,
        "hovertemplate": scale.title + " %{customdata:.4~g}<extra></extra>",
        "colorscale": colours,
        "colorbar": bar | marks,
    }


def shaded_range(start: float, end: float, words: str, colour: str) -> dict[str, object]:
    """A shape that shades the plot between two values of x."""
    ends = {"x0": start, "x1": end, "yref": "paper", "y0": 0, "y1": 1}
    label = {"text": words, "textposition": "top center", "font": {"color": style.GREY}}
    look = {"fillcolor": colour, "line": {"width": 0}, "layer": "below"}
    return {"type": "rect", "label": label} | ends | look


def joined(pieces: Sequence[Floats] | Floats) -> tuple[Floats, Floats]:
    """x and y of many (n, 2) lines, with gaps between them, to draw as one trace."""
    gap = np.full((1, 2), np.nan)
    if isinstance(pieces, np.ndarray):  # Thousands of equal pieces need no loop.
        pieces = [np.pad(pieces, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)]
    x, y = np.vstack([gap, *(part for piece in pieces for part in (piece, gap))]).T
    return x, y


def _scatter(name: str, x: ArrayLike, y: ArrayLike) -> Trace:
    # A trace without points would drop out of the legend and make the plot jump.
    x, y = (np.ravel(values) if np.size(values) else np.array([np.nan]) for values in (x, y))
    return {"type": "scatter", "name": name, "x": x, "y": y, "showlegend": bool(name)}
