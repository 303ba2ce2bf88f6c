"""The row under a main chart: drawing, pinning, sharing and animating."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from semincl_core.data import drawing
from semincl_core.experiments.fields import Number
from semincl_core.experiments.settings import Settings
from semincl_core.figures.chart import Chart
from semincl_core.figures.style import number
from semincl_core.live import tools
from semincl_core.live.board import OnPointer
from semincl_core.live.links import hideable
from semincl_core.ui import state
from semincl_core.ui.page import Page


def toolbar(key: str = "tools") -> DeltaGenerator:
    return st.container(key=key, horizontal=True, vertical_alignment="center")


def chosen_tool(page: Page[Any], default: str | None = None) -> str | None:
    return None if "tools" in page.hidden else st.session_state.get(f"{page.name}-tool", default)


def pen(page: Page[Any], name: str) -> OnPointer | None:
    """Adds to the drawing in the setting `name`, if a tool is chosen."""
    return tools.pen(tool, name) if (tool := chosen_tool(page)) else None


def drawing_tools(page: Page[Any], name: str, offered: str, default: str | None = None) -> None:
    if "tools" in page.hidden:
        return
    text = getattr(page.settings, name)
    st.markdown("Draw", width="content")
    key = f"{page.name}-tool"
    st.pills(
        "Draw",
        list(offered),
        default=default,
        format_func=tools.TOOL_NAMES.__getitem__,
        key=key,
        label_visibility="collapsed",
    )
    st.button("Undo", disabled=not text, on_click=_undo, args=(page, name))
    st.button("Clear", disabled=not text, on_click=page.change, args=({name: ""},))
    st.space("stretch")
    if drawing.is_full(text):
        st.toast(tools.DRAWING_IS_FULL)


def _undo(page: Page[Any], name: str) -> None:
    page.change({name: drawing.undo(getattr(page.current(), name))})


def pin(page: Page[Settings]) -> None:
    def toggle() -> None:
        page.change({"pin": "" if page.settings.pinned else page.current().as_pin()})

    if "tools" not in page.hidden:
        label = "Unpin" if page.settings.pinned else "Pin fit"
        st.button(label, help=tools.PIN_HELP, key="pin", on_click=toggle)


def share(page: Page[Any]) -> None:
    if "tools" in page.hidden:
        return
    with st.popover("Share"):
        labels = hideable(page.base, page.shown)
        hide = st.pills(
            tools.HIDE_LABEL,
            labels,
            selection_mode="multi",
            format_func=labels.__getitem__,
            key=f"{page.name}-hide",
            width=380,
        )
        st.session_state["projector"] = state.presenting()
        st.toggle(
            tools.PRESENT_LABEL,
            key="projector",
            on_change=lambda: state.set_presenting(st.session_state["projector"]),
        )
        page.link_box(hide)


def animate(page: Page[Any], draw: Callable[[Any], Chart]) -> None:
    declared = page.base.declarations()
    sliders = {name: field for name in page.shown if isinstance(field := declared[name], Number)}
    if "tools" in page.hidden or not sliders:
        return
    with st.popover("Animation"):
        st.caption("Save an HTML file that plays this chart along one slider. It works offline.")
        key = f"{page.name}-animation"
        name = st.selectbox(
            "Slider", sliders, format_func=lambda name: sliders[name].label, key=key
        )
        stops = sliders[name].stops
        if last := sliders[name].at_most:
            stops = tuple(stop for stop in stops if stop <= getattr(page.settings, last))
        start, end = st.select_slider(
            "Range",
            stops,
            (stops[0], stops[-1]),
            lambda v: number(v, 4),
            key=f"{key}-{name}-{len(stops)}",
        )
        page.animation_button(draw.__name__, name, (start, end))
