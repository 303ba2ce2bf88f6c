"""A page: its settings, and the live elements that show and change them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from importlib.metadata import version
from typing import Any, Generic

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from semincl_core.experiments.fields import Choice, Flag, Number, Text, as_text
from semincl_core.experiments.jobs import Job
from semincl_core.figures.chart import Chart
from semincl_core.live.board import Board, OnPointer, Panel, View, Work
from semincl_core.live.components import chart_data, chart_views, slider_data
from semincl_core.live.links import HIDE, PRESENT
from semincl_core.live.memory import S
from semincl_core.live.routes import STATIC
from semincl_core.ui import state

_mount = st.components.v2.component(
    "semincl_live", js=(STATIC / "mount.js").read_text("utf-8"), isolate_styles=False
)
_PLOTLY_VERSION = version("plotly")


class Page(Generic[S]):
    """Pages with the same `store` share what the visitor has set."""

    def __init__(
        self,
        name: str,
        base: S,
        store: str = "semincl",
        keep: Iterable[str] = (),
        **fixed: str,
    ) -> None:
        self.name, self.store, self.base, self.fixed = name, store, base, fixed
        self._was_refused = "refused" in st.session_state
        # Warnings come and go in here, so that they do not shift and remount what follows.
        with st.container(key="notices"):
            self.settings: S = state.read(name, store, base, fixed, keep)
        self.hidden = state.hidden()
        self.shown: list[str] = []  # the settings that have a control so far
        self._other_link_parts = {
            name: st.query_params[name] for name in keep if name in st.query_params
        }
        self._board: Board = st.session_state.setdefault(f"board:{name}", Board(base))
        self._board.base, self._board.work = self.settings, None
        self._board.is_presenting = state.presenting()
        data = {
            "kind": "hub",
            "store": store,
            "isPresenting": self._board.is_presenting,
            "board": self._board.token,
            "settings": self.settings.texts(),
            "revision": str(hash((base, self._board.is_presenting))),
            "heard": st.session_state.get("heard", 0),
        }
        _mount(
            key="hub", data=data, on_edit_change=self._apply_browser_edit, on_back_change=_went_back
        )

    @staticmethod
    def columns(
        title: str, caption: str, wide: bool = False
    ) -> tuple[DeltaGenerator, DeltaGenerator]:
        """One column for the title and the controls, which stay in view, and one for results."""
        left, right = st.container(key="page").columns([1, 3.4], gap="medium")
        controls = left.container(key="controls")
        look = "idea" if wide else "caption"
        controls.html(f'<h1>{escape(title)}</h1><p class="{look}">{escape(caption)}</p>')
        return controls, right.container(key="results")

    def current(self) -> S:
        """For callbacks: the settings with every edit so far."""
        self._apply_browser_edit()
        return state.current(self.store, self.base)

    def change(self, values: Mapping[str, object], forget: Iterable[str] = ()) -> None:
        """For callbacks. A change that cannot be used is explained, and nothing changes."""
        self._apply_browser_edit()
        texts = {name: as_text(value) for name, value in values.items()}
        state.change(self.store, self.base, texts, forget)

    def controls(self, *names: str, resets: Iterable[str] = ()) -> None:
        """The control of each of these settings, unless the link hides it."""
        for name in names:
            if name not in self.hidden:
                self.shown.append(name)
                self._control(name, resets)

    def link_box(self, hide: Iterable[str]) -> None:
        extra = self._other_link_parts | {HIDE: ",".join([*self.hidden, *hide])}
        extra[PRESENT] = "true" if state.presenting() else ""
        _mount(key="link", data={"kind": "link", "omit": list(self.fixed), "extra": extra})

    def animation_button(self, chart: str, slider: str, ends: tuple[float, float]) -> None:
        data = {
            "chart": chart,
            "slider": slider,
            "ends": ends,
            "file": f"{self.name}-{slider}.html",
        }
        _mount(key="animation", data=data | {"kind": "animation"})

    @staticmethod
    def notice(html: str) -> None:
        """A line on what to notice in the charts above it."""
        st.html(f'<p class="notice">{html}</p>')

    def html(self, name: str, html: str) -> None:
        """HTML that is shown as it is, so it must hold no unescaped text from a visitor."""
        _mount(key=f"{self.name}-{name}", data={"kind": "html", "name": name, "html": html})

    def panel(self, draw: Callable[[S], Panel], name: str | None = None) -> None:
        """The name is the panel's CSS class. By default it is the name of the function."""
        self._place_panel(name or draw.__name__, draw)

    def progress(
        self,
        draw: Callable[[S], Panel],
        jobs: Callable[[S], Sequence[Job]],
        as_reported: Callable[[S], S] = Work.as_reported,
    ) -> None:
        """A panel that advances jobs while it is unfinished. All views are redrawn after a turn."""
        self._board.work = Work(draw.__name__, jobs, as_reported)
        self._place_panel(draw.__name__, draw, isProgress=True)

    def chart(
        self,
        draw: Callable[..., Chart],
        *,
        name: str | None = None,
        main: bool = False,
        height: int = 320,
        on_pointer: OnPointer | None = None,
        layers: tuple[Callable[[S], Chart], Callable[[S], Chart]] | None = None,
        work: bool = False,
    ) -> None:
        """The main chart is drawn first.

        The name stands in links and file names. By default it is the name of the function.
        `layers` splits a chart into a quick and a slow part. With `work`, the chart shows a job of
        the page's progress panel, and is called with `seconds=0` so that it does not wait for it.
        """
        name = name or draw.__name__
        options = {"seconds": 0} if work else {}
        self._board.views |= chart_views(name, draw, main, on_pointer, layers, **options)
        self._show(chart_data(self._board.views, name, height, _PLOTLY_VERSION))

    def charts(self, *draws: Callable[..., Chart], work: bool = False) -> None:
        """Smaller charts, two to a row."""
        for row in range(0, len(draws), 2):
            for column, draw in zip(st.columns(2), draws[row : row + 2], strict=False):
                with column:
                    self.chart(draw, work=work)

    def _place_panel(self, name: str, draw: Callable[[S], Panel], **options: bool) -> None:
        self._board.views[name] = View(draw)
        self._show({"kind": "panel", "name": name, **options})

    def _show(self, data: dict[str, Any]) -> None:
        _mount(key=f"{self.name}-{data['name']}", data=data | {"board": self._board.token})

    def _control(self, name: str, resets: Iterable[str]) -> None:
        declared, key = self.base.declarations()[name], f"{self.name}-{name}"
        if isinstance(declared, Number):
            _mount(key=key, data=slider_data(name, declared))
            return
        if not (self._was_refused and isinstance(declared, Text)):  # It may only need a correction.
            st.session_state[key] = getattr(self.settings, name)
        shared: dict[str, Any] = {"label": declared.label, "help": declared.help, "key": key}
        shared["on_change"] = lambda: self.change({name: st.session_state[key]}, resets)
        if isinstance(declared, Flag):
            st.toggle(**shared)
        elif isinstance(declared, Choice):
            st.selectbox(
                options=declared.options, format_func=declared.options.__getitem__, **shared
            )
        else:
            st.text_input(placeholder="standard range", **shared)

    def _apply_browser_edit(self) -> None:
        """Apply the slider moves that the browser has reported. They precede any button's press."""
        # A page switch drops the edit, and Streamlit reports that as a change too.
        edit = st.session_state.get("hub", {}).get("edit")
        if edit and edit["serial"] > st.session_state.get("heard", 0):
            st.session_state["heard"] = edit["serial"]
            state.edit(self.store, self.base, edit["texts"])


def _went_back() -> None:
    st.session_state["went back"] = bool(st.session_state["hub"].get("back"))
