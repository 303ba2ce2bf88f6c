"""Controls and live elements as plain HTML. static/page.js brings them to life.

Containers have the classes that Streamlit gives to the app's, so that the same CSS applies.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any

from semincl_core.experiments.fields import Choice, Declared, Number
from semincl_core.live import tools
from semincl_core.live.board import Panel, View
from semincl_core.live.charts import Figure
from semincl_core.live.components import chart_data, chart_views, slider_data
from semincl_core.live.links import hideable


def tag(name: str, /, *content: str, **attributes: object) -> str:
    """`class_="a", data_b=1` gives class="a" data-b="1". The content is HTML."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>" + (
        "" if name in ("input", "img") else f"{''.join(content)}</{name}>"
    )


def box(classes: str, /, *content: str, **attributes: object) -> str:
    return tag("div", *content, class_=classes, **attributes)


def button(label: str, action: str, value: object = "", **attributes: object) -> str:
    """A press goes to `Session.press`."""
    pressed = {"id": f"{action}-{value}", "data_action": action, "value": value}
    return tag("button", label, type="button", class_="button", **pressed, **attributes)


@dataclass
class Layout:
    """Writes the parts of one page, and collects their views. A link can hide a `data-control`."""

    base: Declared
    html: str = ""
    views: dict[str, View] = field(default_factory=dict)
    shown: list[str] = field(default_factory=list)  # the settings that have a control so far

    def controls(self, names: Iterable[str]) -> str:
        return "".join(map(self._control, names))

    def panel(self, draw: Callable[[Any], Panel], name: str | None = None) -> str:
        name = name or draw.__name__
        self.views[name] = View(draw)
        return _mount({"kind": "panel", "name": name})

    def charts(
        self, figures: Iterable[Figure], height: int, is_main: bool = False, has_pen: bool = False
    ) -> str:
        """Charts side by side. The last two options concern the first of them."""
        columns = []
        for at, shown in enumerate(figures):
            name, is_first = shown.draw.__name__, at == 0
            self.views |= chart_views(
                name, shown.draw, is_main and is_first, shown.on_pointer, shown.layers
            )
            data = chart_data(self.views, name, height, plotly="site")
            chart = _mount(data | {"moves": shown.moves, "hasPen": has_pen and is_first})
            notice = tag("p", shown.notice, class_="notice")
            columns.append(box("column", chart, notice, style=f"flex-grow:{shown.width}"))
        return box("row", *columns)

    def share(self) -> str:
        pills = [
            tag("label", tag("input", type="checkbox", name="hide", value=name), escape(label))
            for name, label in hideable(self.base, self.shown).items()
        ]
        projector = tag("input", type="checkbox", id="present", role="switch")
        menu = box(
            "menu",
            tag("p", tools.HIDE_LABEL),
            box("pills", *pills),
            tag("label", projector, tools.PRESENT_LABEL, class_="toggle"),
            _mount({"kind": "link", "name": "link"}),
        )
        summary = tag("summary", "Share", class_="button")
        return tag("details", summary, menu, id="share", data_control="tools")

    def _control(self, name: str) -> str:
        self.shown.append(name)
        declared = self.base.declarations()[name]
        if isinstance(declared, Number):
            return _mount(slider_data(name, declared), data_control=name)
        label, shared = escape(declared.label), {"id": f"set-{name}", "data_setting": name}
        about = {"title": declared.help, "data_control": name}
        if isinstance(declared, Choice):
            options = [tag("option", escape(text), value=v) for v, text in declared.options.items()]
            return tag("label", label, tag("select", *options, **shared), class_="choice", **about)
        toggle = tag("input", type="checkbox", role="switch", **shared)
        return tag("label", toggle, label, class_="toggle", **about)


def _mount(data: Mapping[str, object], **attributes: object) -> str:
    return tag("div", data_mount=json.dumps(data, ensure_ascii=False), **attributes)
