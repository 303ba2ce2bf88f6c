"""The parts of the page that shows the reproduced paper."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from semincl_core.bench.sheet import STYLE
from semincl_core.experiments.caching import cached
from semincl_core.experiments.fields import Choice, Declared, setting
from semincl_core.figures.chart import Chart
from semincl_core.paper.contents import EXHIBITED, OVERVIEW
from semincl_core.paper.kinds.item import Exhibit, Item
from semincl_core.paper.plan import Task
from semincl_core.paper.report import files
from semincl_core.paper.report.findings import findings_html
from semincl_core.paper.rerun import TIME_LIMIT_SECONDS, BusyError, rerun
from semincl_core.paper.results import Results, recorded
from semincl_core.paper.sets import BUNDLED_SET, DATA_DIR_VARIABLE
from semincl_core.paper.verdicts import Finding
from semincl_core.ui.page import Page

_STYLE = f"""{STYLE}
/* A chart's own script cannot rebuild these charts, so the page shows the command. */
.live-chart [data-format="py"] {{ display: none; }}
/* On a phone the controls stay above the figure, so that they do not split its panels. */
.st-key-controls > * {{ order: 0 !important; }}
"""
_TITLES = {name: item.title for name, item in EXHIBITED.items()}
_FILE_KINDS = {"html": "HTML", "csv": "CSV", "tex": "LaTeX"}


@dataclass(frozen=True)
class Shown(Declared):
    item: str = setting(OVERVIEW.name, Choice("Show", "A figure or table of the paper.", _TITLES))


class Rerun(NamedTuple):
    exhibit: Exhibit | None
    summary: str
    problems: list[str]
    serial: int


def item_picker(page: Page[Shown]) -> None:
    st.html(f"<style>{_STYLE}</style>")
    if "item" in page.hidden:
        return
    st.session_state["reproduce-item"] = page.settings.item
    st.pills(
        "Show",
        _TITLES,
        format_func=lambda name: _TITLES[name].partition(":")[0],
        required=True,
        key="reproduce-item",
        on_change=lambda: page.change({"item": st.session_state["reproduce-item"]}),
        label_visibility="collapsed",
    )


def tools(page: Page[Shown]) -> None:
    """The form for a rerun, and buttons that download what is shown."""
    if "tools" in page.hidden:
        return
    item, command = EXHIBITED[page.settings.item], "semincl reproduce"
    if item is not OVERVIEW:
        command += f" {item.name}"
        _rerun_form(item)
    with st.container(horizontal=True, key="tools"):
        for name, make in files.texts(_current(item)).items():
            kind = _FILE_KINDS[name.rpartition(".")[2]]
            st.download_button(kind, make, name, on_click="ignore", icon=":material/download:")
    st.caption(f"To compute this yourself, run `{command}` in a terminal.")


def show(page: Page[Shown]) -> None:
    item = EXHIBITED[page.settings.item]
    shown, latest = _current(item), _reruns().get(item.name)
    with st.container(key="rerun-notice"):
        if item is not OVERVIEW:
            st.markdown(f"**{item.title}**")
        if latest:
            _rerun_notice(item, latest)
    # The browser redraws a chart only under a new name.
    prefix = f"{item.name}_rerun{latest.serial}" if latest and latest.exhibit else item.name
    draws = [_drawing(f"{prefix}_{at}", panel) for at, panel in enumerate(shown.panels, 1)]
    if len(draws) == 1:
        page.chart(draws[0], main=True, height=300)
    else:
        page.charts(*draws)
    if item is OVERVIEW:
        st.html(findings_html(_recorded_findings()))
    st.caption(shown.caption)
    if item is not OVERVIEW:
        for sheet in shown.sheets:
            st.html(sheet.html())
        own = [found for found in _recorded_findings() if found.claim in item.source.claims]
        st.html(f"<b>Verdicts from the recorded runs</b>{findings_html(own)}")
    with st.expander("Settings, seeds and versions of the recorded runs"):
        st.code(recorded().settings_text(), None, height=300)


def _drawing(name: str, chart: Chart) -> Callable[[Shown], Chart]:
    def draw(_: Shown) -> Chart:
        return chart

    draw.__name__ = name
    return draw


@cached(len(EXHIBITED))
def _recorded_exhibit(item: Item) -> Exhibit:
    return item.exhibit(recorded())


@cache
def _recorded_findings() -> list[Finding]:
    return OVERVIEW.findings(recorded())


def _reruns() -> dict[str, Rerun]:
    return st.session_state.setdefault("reproduce-reruns", {})


def _current(item: Item) -> Exhibit:
    latest = _reruns().get(item.name)
    return latest.exhibit if latest and latest.exhibit else _recorded_exhibit(item)


def _rerun_form(item: Item) -> None:
    names = [name for name in item.sets if name not in recorded().settings["missing"]]
    with st.expander("Rerun it live"):
        dataset = names[0] if names else ""
        if len(names) > 1:
            start = names.index(BUNDLED_SET) if BUNDLED_SET in names else 0
            dataset = st.selectbox("Data", names, start, key=f"rerun-data-{item.name}")
        about_seed = "Seed 0 repeats the recorded runs."
        seed = st.number_input("Seed", 0, 999, help=about_seed, key="rerun-seed")
        note = f"This makes a few runs, and stops after {TIME_LIMIT_SECONDS} seconds."
        if item.real_sets and dataset != BUNDLED_SET:
            note += f" The server reads the data from `{DATA_DIR_VARIABLE}`, or else from OpenML."
        st.caption(note)
        if st.button("Rerun", type="primary"):
            _rerun(item, dataset, int(seed))


def _rerun(item: Item, dataset: str, seed: int) -> None:
    runs, problems, bar = [], [], st.progress(0.0, "Starting")
    try:
        # Leaving the page raises inside the loop, and closing then stops the process.
        with closing(rerun(item.name, dataset, seed)) as messages:
            for message in messages:
                if "run" in message:
                    runs.append(message["run"])
                    bar.progress(message["share"], f"{len(runs)} runs finished")
                else:
                    problems.append(message["problem"])
    except BusyError as error:
        problems.append(str(error))
    bar.empty()
    results = Results({}, runs)
    serial = st.session_state["reproduce-serial"] = st.session_state.get("reproduce-serial", 0) + 1
    shown = None if item.runs(results).empty else item.exhibit(results)
    summary = f"Showing your rerun: {len(runs)} runs with seed {seed}. {_agreement(runs)}"
    _reruns()[item.name] = Rerun(shown, summary, problems, serial)


def _agreement(runs: list[dict[str, Any]]) -> str:
    def by_task(runs: list[dict[str, Any]]) -> dict[tuple[Any, ...], Any]:
        errors = {tuple(r[f] for f in Task._fields): r.get("error", r.get("errors")) for r in runs}
        return {task: error for task, error in errors.items() if error is not None}

    before = by_task(recorded().runs)
    same = [
        np.allclose(e, before[task], 0.01) for task, e in by_task(runs).items() if task in before
    ]
    return f"{len(same)} were also recorded, and {sum(same)} agree within 1%." if same else ""


def _rerun_notice(item: Item, latest: Rerun) -> None:
    if latest.problems:
        more = f" (and {len(latest.problems) - 1} more)" if len(latest.problems) > 1 else ""
        # A code span keeps a library's message from becoming Markdown.
        st.warning(f"`{' '.join(latest.problems[-1].replace('`', ' ').split())}`{more}")
    if latest.exhibit:
        st.info(latest.summary)
        st.button("Back to the recorded results", on_click=_forget, args=(item,))


def _forget(item: Item) -> None:
    _reruns().pop(item.name, None)
