"""Laying out a SemiNCL page in Streamlit."""

from typing import Any

import streamlit as st

from semincl_core.experiments.demos import DEMOS
from semincl_core.experiments.settings import Settings
from semincl_core.live.board import OnPointer
from semincl_core.live.charts import CHARTS, Figure
from semincl_core.live.explorers import MAIN_SLIDERS, Explorer, Row
from semincl_core.live.formula import objective
from semincl_core.live.thumbnails import thumbnail
from semincl_core.live.verdict import drawing_notice, scene_notice, verdict
from semincl_core.ui import state, toolbar
from semincl_core.ui.controls import demo_scenes, folded, sliders
from semincl_core.ui.page import Page

_STORE = "semincl"


def show(explorer: Explorer) -> None:
    if explorer.gallery:
        state.return_to(_STORE, explorer.start, explorer.gallery)
    page = Page(explorer.path, explorer.start, _STORE, (), **explorer.fixed)
    demo = page.settings.demo
    controls, results = page.columns(explorer.title, "")

    with controls:
        st.html(f'<p class="intro">{explorer.intro_for(demo)}</p>')
        _gallery(page, explorer.gallery)
        sliders(page, *MAIN_SLIDERS)
        demo_scenes(page)
        page.panel(scene_notice)
        page.panel(drawing_notice)
        page.controls(*explorer.controls_for(demo))
        folded(page, *explorer.folded_for(demo))

    with results:
        page.panel(verdict)
        pen = toolbar.pen(page, demo.drawing_setting) if explorer.shows_points else None
        _row(page, explorer.main, is_main=True, pen=pen)
        with toolbar.toolbar():
            if explorer.shows_points:
                toolbar.drawing_tools(page, demo.drawing_setting, demo.tools)
                toolbar.pin(page)
            toolbar.share(page)
            toolbar.animate(page, CHARTS[explorer.main.charts[0]].draw)
        page.panel(objective)
        for row in explorer.rows:
            page.controls(*row.sliders)
            _row(page, row)


def figure(
    page: Page[Any],
    shown: Figure,
    height: int = 320,
    main: bool = False,
    pen: OnPointer | None = None,
) -> None:
    """A chart with its line on what to notice. It moves no setting that the link hides."""
    on_pointer = shown.on_pointer if set(shown.moves).isdisjoint(page.hidden) else None
    page.chart(
        shown.draw, main=main, height=height, on_pointer=pen or on_pointer, layers=shown.layers
    )
    page.notice(shown.notice)


def _row(
    page: Page[Settings], row: Row, is_main: bool = False, pen: OnPointer | None = None
) -> None:
    names = row.charts_for(page.settings.demo)
    for at, column in enumerate(st.columns([CHARTS[name].width for name in names])):
        with column:
            is_first = is_main and at == 0
            figure(page, CHARTS[names[at]], row.height, is_first, pen if is_first else None)


def _gallery(page: Page[Settings], names: tuple[str, ...]) -> None:
    if not names or "dataset" in page.hidden:
        return
    with st.container(key="gallery", horizontal=True):
        for name in names:
            st.button(
                f"![{DEMOS[name].title}]({thumbnail(name)}) {DEMOS[name].title}",
                key=f"gallery-{name}",
                type="primary" if name == page.settings.dataset else "secondary",
                on_click=page.change,
                args=({"dataset": name},),
            )
