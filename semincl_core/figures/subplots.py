"""Charts as the panels of one figure, with one legend. Sizes are in pixels, 96 to the inch."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any, TypeAlias

import plotly.graph_objects as go

from semincl_core.figures import style
from semincl_core.figures.chart import NO_SHARE_BUTTON, Chart, Trace

Plot: TypeAlias = Chart | go.Figure
Spec = dict[str, Any]
_LETTER, _LINE = 0.53, 1.3  # a letter's mean width and a line's height, in font sizes
_LEGEND_SYMBOL = 45  # the room that Plotly gives to the symbol of an entry
_PER_PANEL = ("shapes", "annotations")


@dataclass(frozen=True)
class PageSize:
    width: int
    font_size: int
    most_plot_height: int


def spec_of(panel: Plot) -> Spec:
    """The panel's data, layout and title. A caption below the title is dropped."""
    if isinstance(panel, Chart):
        return panel.spec() | {"title": panel.title}
    layout = panel.layout.to_plotly_json()
    if "xaxis2" in layout or "yaxis2" in layout:
        raise ValueError("A panel has one pair of axes. Pass each of the figure's charts itself.")
    title = (panel.layout.title.text or "").partition("<br><sup>")[0]
    data = [trace.to_plotly_json() for trace in panel.data]
    return {"data": data, "layout": {"xaxis": {}, "yaxis": {}} | layout, "title": title}


def arrange(specs: Sequence[Spec], n_columns: int, page: PageSize, title: str = "") -> go.Figure:
    """The panels fill the rows from the top left. Titles that are too long break into lines."""
    font, line = page.font_size, _LINE * page.font_size
    specs = _without_repeated_names(specs, n_columns)
    columns = [specs[at::n_columns] for at in range(n_columns)]
    lefts = [max((_left_margin(spec, font) for spec in own), default=0) for own in columns]
    right = font * (6 if any(map(_has_colour_bar, specs)) else 1)
    width = max((page.width - sum(lefts)) / n_columns - right, font)
    height = max(min(0.75 * width, page.most_plot_height), *(_least_height(s, font) for s in specs))

    heading = _wrapped(title, page.width / 1.1, font)
    titles = [_wrapped(spec["title"], width + right + 2 * font, font) for spec in specs]
    x_titles = [_wrapped(axis_title(spec, "xaxis"), width + 2 * font, font) for spec in specs]
    data = _one_legend(specs)
    legend_top = len(heading) * line + 2
    top = legend_top + _legend_height(data, page)
    above = max(map(len, titles)) * line + font / 2
    below = (max(map(len, x_titles)) + 0.7) * line + max(_tick_height(s, font) for s in specs)
    total = ceil(top + ceil(len(specs) / n_columns) * (above + height + below))

    layout: Spec = {"annotations": [_label(heading, 0.5, 1, "top")], "shapes": []}
    for at, spec in enumerate(specs):
        row, column = divmod(at, n_columns)
        start = sum(lefts[: column + 1]) + column * (width + right)
        end = total - top - row * (above + height + below) - above
        x = [start / page.width, min((start + width) / page.width, 1)]
        y = [(end - height) / total, end / total]
        suffix = str(at + 1) if at else ""
        y_title = _wrapped(axis_title(spec, "yaxis"), height + 3 * font, font)
        layout[f"xaxis{suffix}"] = _axis(spec, "xaxis", x, f"y{suffix}", x_titles[at])
        layout[f"yaxis{suffix}"] = _axis(spec, "yaxis", y, f"x{suffix}", y_title)
        layout["annotations"].append(_label(titles[at], sum(x) / 2, y[1], "bottom"))
        for kind in _PER_PANEL:
            layout[kind] += [_anchored(each, suffix) for each in spec["layout"].get(kind, ())]
        data[at] = [_placed(trace, suffix, x, y, font) for trace in data[at]]
    legend = {"orientation": "h", "x": 0, "y": 1 - legend_top / total, "yanchor": "top"}
    figure = go.Figure([trace for own in data for trace in own], layout)
    figure.update_xaxes(title_font_size=font).update_yaxes(title_font_size=font)
    return figure.update_layout(
        NO_SHARE_BUTTON,
        template="none",
        width=page.width,
        height=total,
        font={"color": style.INK, "size": font, "family": "Arial, Helvetica, sans-serif"},
        legend=legend | {"bgcolor": style.CLEAR, "tracegroupgap": 0},
        showlegend=True,
        barmode=next(
            (spec["layout"]["barmode"] for spec in specs if "barmode" in spec["layout"]), None
        ),
        margin={"l": 0, "r": 0, "t": 0, "b": 0, "autoexpand": False},
    )


def _without_repeated_names(specs: Sequence[Spec], n_columns: int) -> list[Spec]:
    """Names along the y axis are written once for a row, if its panels all have the same."""
    names = [_tick_names(spec, "yaxis") for spec in specs]
    result = []
    for at, spec in enumerate(specs):
        if at % n_columns and names[at] == names[at - 1] and not axis_title(spec, "yaxis"):
            bare = spec["layout"]["yaxis"] | {"showticklabels": not names[at]}
            spec = spec | {"layout": spec["layout"] | {"yaxis": bare}}
        result.append(spec)
    return result


def _one_legend(specs: Sequence[Spec]) -> list[list[Trace]]:
    """Each panel's traces. Of the traces that share a name, only the first is in the legend."""
    listed, data = {""}, []
    for spec in specs:
        own = []
        for trace in spec["data"]:
            name = trace.get("name", "")
            wanted = trace.get("showlegend", trace["type"] != "heatmap")
            shown = wanted and spec["layout"].get("showlegend", True) and name not in listed
            listed |= {name} if shown else set()
            own.append({"legendgroup": name} | trace | {"showlegend": shown})
        data.append(own)
    return data


def _legend_height(data: list[list[Trace]], page: PageSize) -> float:
    """Plotly fills each row with as many entries as fit."""
    n_rows, room = 0, 0.0
    for trace in sorted((t for own in data for t in own), key=lambda t: t.get("legendrank", 1000)):
        if trace["showlegend"]:
            width = _LEGEND_SYMBOL + _text_width(trace["name"], page.font_size)
            n_rows, room = (
                (n_rows, room - width) if width <= room else (n_rows + 1, page.width - width)
            )
    return n_rows and n_rows * (_LINE * page.font_size + 5) + 8


def _left_margin(spec: Spec, font: int) -> float:
    axis = spec["layout"]["yaxis"]
    if not (axis.get("visible", True) and axis.get("showticklabels", True)):
        return font / 2
    ticks = max(_text_width(name, font) for name in _tick_names(spec, "yaxis") or ["−0.00"])
    title = axis_title(spec, "yaxis")
    return ticks + font + _LINE * font * len(_wrapped(title, 14 * font, font))


def _tick_height(spec: Spec, font: int) -> float:
    axis = spec["layout"]["xaxis"]
    names = [*_tick_names(spec, "xaxis"), *axis.get("categoryarray", ()), "0"]
    if axis.get("tickangle"):
        return font + 0.75 * max(_text_width(name, font) for name in names)
    return _LINE * font * max(name.count("<br>") + 1 for name in names)


def _least_height(spec: Spec, font: int) -> float:
    has_names = not axis_title(spec, "yaxis")
    return max(9.0, 2.2 * len(_tick_names(spec, "yaxis")) * has_names) * font


def _has_colour_bar(spec: Spec) -> bool:
    owners = (owner for trace in spec["data"] for owner in (trace, trace.get("marker", {})))
    return any("colorbar" in owner and owner.get("showscale", True) for owner in owners)


def _tick_names(spec: Spec, axis: str) -> list[str]:
    return list(spec["layout"][axis].get("ticktext", ()))


def axis_title(spec: Spec, axis: str) -> str:
    return spec["layout"][axis].get("title", {}).get("text", "")


def _text_width(text: str, font: int) -> float:
    return _LETTER * font * max(len(re.sub("<[^>]*>", "", line)) for line in text.split("<br>"))


def _wrapped(text: str, width: float, font: int) -> list[str]:
    return textwrap.wrap(text, max(int(width / (_LETTER * font)), 1), break_long_words=False)


def _label(lines: list[str], x: float, y: float, anchor: str) -> Spec:
    place = {"xref": "paper", "yref": "paper", "x": x, "y": y, "xanchor": "center"}
    return place | {"text": "<br>".join(lines), "yanchor": anchor, "showarrow": False}


def _axis(spec: Spec, name: str, domain: list[float], anchor: str, title: list[str]) -> Spec:
    level = {"tickangle": 0}  # Plotly would turn crowded labels, and we leave no room for that.
    axis = level | spec["layout"][name] | {"domain": domain, "anchor": anchor, "automargin": False}
    axis["title"] = {"text": "<br>".join(title), "standoff": 4}
    return axis | ({"scaleanchor": anchor} if "scaleanchor" in axis else {})


def _anchored(mark: Spec, suffix: str) -> Spec:
    """A shape or an annotation of one chart, moved to that chart's panel."""
    moved = {}
    for axis in "xy":
        is_share = mark.get(f"{axis}ref", axis) != axis
        moved[f"{axis}ref"] = axis + suffix + " domain" * is_share
    return mark | moved


def _placed(trace: Trace, suffix: str, x: list[float], y: list[float], font: int) -> Trace:
    def with_bar(owner: Spec) -> Spec:
        bar = {"x": x[1], "xpad": 4, "y": y[0], "yanchor": "bottom", "len": y[1] - y[0], "ypad": 0}
        bar |= {"title_font_size": font}
        return owner | {"colorbar": owner["colorbar"] | bar} if "colorbar" in owner else owner

    marker = {"marker": with_bar(trace["marker"])} if "marker" in trace else {}
    return with_bar(trace) | marker | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
