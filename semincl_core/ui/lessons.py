"""The page of lessons. It shows one screen at a time, and the link says which."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from string import punctuation
from typing import Any

import streamlit as st

from semincl_core.live.lessons import Lesson, LiveFigure
from semincl_core.live.lessons.places import (
    SCREEN,
    STEP,
    Place,
    linked_place,
    no_such_place,
    screens_of,
    start_of,
)
from semincl_core.live.lessons.reader import COURSE, FOLDER_VARIABLE, CourseError, read_lessons
from semincl_core.live.lessons.views import CHART_HEIGHT, chart_widths, charts_of, figure_text
from semincl_core.live.links import HIDE
from semincl_core.ui import explorer, state, toolbar
from semincl_core.ui.page import Page


def show() -> None:
    try:
        lessons = read_lessons(Path(os.environ.get(FOLDER_VARIABLE, COURSE)))
    except CourseError as error:
        st.error("The lessons have a mistake. Correct it, and reload this page.")
        st.code(str(error), None, wrap_lines=True)
        return
    screens = screens_of(lessons)
    places = list(screens)
    with st.container(key="steps"):
        place = _choose_place(lessons, places)
    screen = screens[place]
    page = Page(place.name, start_of(screen), store=place.name, keep=[STEP, SCREEN])

    left, right = st.container(key="lesson").columns(
        [1, 1.75] if screen.figure else 2, gap="medium"
    )
    with left:
        page.html("prose", screen.prose)
    with right:
        if screen.figure:
            _figure(page, screen.figure)
    with right if screen.figure else left, toolbar.toolbar():
        _step_buttons(places, places.index(place))
        if screen.figure:
            toolbar.share(page)
            toolbar.animate(page, charts_of(screen.figure)[0].draw)


def _figure(page: Page[Any], figure: LiveFigure) -> None:
    with st.container(key="lesson-sliders"):
        page.controls(*figure.sliders)
    page.panel(partial(figure_text, figure), name="lesson_text")
    columns = st.container(key="lesson-charts").columns(chart_widths(figure), gap="small")
    for at, shown in enumerate(charts_of(figure)):
        with columns[at]:
            explorer.figure(page, shown, height=CHART_HEIGHT, main=at == 0)


def _choose_place(lessons: Sequence[Lesson], places: list[Place]) -> Place:
    place = st.session_state.get("lesson-place", places[0])
    if STEP in st.query_params:
        place = linked_place(st.query_params, places)
    if place not in places:
        st.warning(no_such_place(lessons))
        place = places[0]
        _go_to(place)
    elif STEP not in st.query_params:
        st.query_params.update(place.link)
    st.session_state["lesson-place"], st.session_state[STEP] = place, place.step
    if "nav" not in state.hidden():
        st.segmented_control(
            "Lesson",
            range(1, len(lessons) + 1),
            format_func=lambda step: f"{step} · {_as_text(lessons[step - 1].title)}",
            key=STEP,
            required=True,
            on_change=lambda: _go_to(Place(st.session_state[STEP], 1)),
            label_visibility="collapsed",
        )
    return place


def _as_text(title: str) -> str:
    """Streamlit reads a label as Markdown."""
    return "".join(f"\\{letter}" if letter in punctuation else letter for letter in title)


def _step_buttons(places: list[Place], at: int) -> None:
    if "nav" not in state.hidden():
        before, after = places[at - 1], places[(at + 1) % len(places)]
        st.button("Previous", disabled=at == 0, on_click=_go_to, args=(before,))
        st.button(
            "Next", type="primary", disabled=after == places[0], on_click=_go_to, args=(after,)
        )
        st.caption(f"{at + 1} of {len(places)}", width="content")
        st.space("stretch")


def _go_to(place: Place) -> None:
    hide = {HIDE: ",".join(state.hidden())} if state.hidden() else {}
    st.query_params.from_dict(place.link | hide)
