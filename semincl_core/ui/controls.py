"""Groups of controls that several pages share."""

from collections.abc import Iterable, Sequence
from typing import Any

import streamlit as st

from semincl_core.experiments.demo import Scene
from semincl_core.live.explorers import SCENE_RESETS
from semincl_core.ui import state
from semincl_core.ui.page import Page


def sliders(page: Page[Any], *names: str) -> None:
    with st.container(key="sliders"):
        page.controls(*names)


def demo_scenes(page: Page[Any]) -> None:
    def enter(scene: Scene) -> None:
        page.change(scene.values, SCENE_RESETS)
        state.memory_of(page.store).keep_with_data(scene.values)

    if "presets" not in page.hidden:
        with st.container(key="presets", horizontal=True):
            for scene in page.settings.demo.scenes:
                st.button(scene.label, on_click=enter, args=(scene,))


def presets(page: Page[Any], offered: Sequence[Scene], reset: Iterable[str]) -> None:
    if "presets" not in page.hidden:
        with st.container(key="presets", horizontal=True):
            for scene in offered:
                st.button(
                    scene.label, help=scene.notice, on_click=page.change, args=(scene.values, reset)
                )


def folded(page: Page[Any], *names: str) -> None:
    if "more" not in page.hidden:
        with st.expander("More settings", key=f"{page.name}-more"):
            page.controls(*names)
