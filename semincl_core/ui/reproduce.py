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
from semincl_core.experiments.fields import Choice, setting
from semincl_core.figures.chart import Chart
from semincl_core.paper.contents import EXHIBITED, OVERVIEW
from semincl_core.paper.kinds.item import Exhibit, Item
from semincl_core.paper.plan import Task
from semincl_core.paper.readings import Reading
from semincl_core.paper.report import curves, files
from semincl_core.paper.report.findings import findings_html, summary
from semincl_core.paper.rerun import TIME_LIMIT_SECONDS, BusyError, rerun
from semincl_core.paper.results import Results, recorded
from semincl_core.paper.sets import BUNDLED_SET, DATA_DIR_VARIABLE
from semincl_core.paper.verdicts import Finding
from semincl_core.ui.page import Page

_STYLE = f"""{STYLE}
/* A chart's own script cannot rebuild these charts, so the page shows the command. */
.live-chart [data-format="py"] {{ display: none; }}
/* A reading takes effect only with a rerun, so there is nothing to play. */
.st-key-rerun-form .play {{ display: none; }}
/* On a phone the controls stay above the figure, so that they do not split its panels. */
.st-key-controls > * {{ order: 0 !important; }}
"""
_TITLES = {name: item.title for name, item in EXHIBITED.items()}
_CLAIMS = {name: claim.title for name, claim in OVERVIEW.all_claims.items()}
_FILE_KINDS = {"html": "HTML", "csv": "CSV", "tex": "LaTeX"}


@dataclass(frozen=True)
class Shown(Reading):
    """What the page shows, and the reading for a rerun."""

    item: str = setting(OVERVIEW.name, Choice("Show", "A figure or table of the paper.", _TITLES))
    claim: str = setting(
        next(iter(_CLAIMS)), Choice("Claim", "See it under every reading.", _CLAIMS)
    )

    @property
    def reading(self) -> Reading:
        return Reading(**{name: getattr(self, name) for name in Reading.declarations()})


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
    if item is OVERVIEW:
        page.controls("claim")
    else:
        command += f" {item.name}"
        _rerun_form(page, item)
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
    if item is OVERVIEW:
        _show_verdicts(page, draws[0])
    elif len(draws) == 1:
        page.chart(draws[0], main=True, height=300)
    elif len(draws) == 3:
        for column, draw in zip(st.columns(3), draws, strict=True):
            with column:
                page.chart(draw, height=360)
    else:
        page.charts(*draws)
    st.caption(shown.caption)
    if item is not OVERVIEW:
        for sheet in shown.sheets:
            st.html(sheet.html())
        own = _verdicts_html(*(claim.name for claim in item.source.claims))
        st.html(f"<b>Verdicts from the recorded runs, under all readings</b>{own}")
    with st.expander("Settings, seeds and versions of the recorded runs"):
        st.code(recorded().settings_text(), None, height=300)


def _show_verdicts(page: Page[Shown], draw_shares: Callable[[Shown], Chart]) -> None:
    found = _findings()[page.settings.claim]
    st.markdown(f"**Verdict: {found.verdict}.** {summary(found)}")
    curve = _drawing(f"claim-{found.claim.name}", curves.specification_curve(found))
    page.chart(curve, height=curves.curve_height(found))
    st.html(_verdicts_html(*_CLAIMS))
    page.chart(draw_shares, height=380)


def _drawing(name: str, chart: Chart) -> Callable[[Shown], Chart]:
    def draw(_: Shown) -> Chart:
        return chart

    draw.__name__ = name
    return draw


@cached(len(EXHIBITED))
def _recorded_exhibit(item: Item) -> Exhibit:
    return item.exhibit(recorded())


@cache
def _findings() -> dict[str, Finding]:
    return {found.claim.name: found for found in OVERVIEW.findings(recorded())}


@cache
def _verdicts_html(*names: str) -> str:
    return findings_html([_findings()[name] for name in names])


def _reruns() -> dict[str, Rerun]:
    return st.session_state.setdefault("reproduce-reruns", {})


def _current(item: Item) -> Exhibit:
    latest = _reruns().get(item.name)
    return latest.exhibit if latest and latest.exhibit else _recorded_exhibit(item)


def _rerun_form(page: Page[Shown], item: Item) -> None:
    names = [name for name in item.sets if name not in recorded().settings["missing"]]
    with st.expander("Rerun it under any reading", key="rerun-form"):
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
            _rerun(item, dataset, int(seed), page.current().reading)
        page.controls(*item.open_points)


def _rerun(item: Item, dataset: str, seed: int, reading: Reading) -> None:
    runs, problems, bar = [], [], st.progress(0.0, "Starting")
    try:
        # Leaving the page raises inside the loop, and closing then stops the process.
        with closing(rerun(item.name, dataset, seed, reading)) as messages:
            for message in messages:
                if "run" in message:
                    runs.append(message["run"])
                    bar.progress(message["share"], f"{len(runs)} runs finished")
                else:
                    problems.append(message["problem"])
    except BusyError as error:
        problems.append(str(error))
    bar.empty()
    results = Results({"reading": reading.texts()}, runs)
    serial = st.session_state["reproduce-serial"] = st.session_state.get("reproduce-serial", 0) + 1
    note = (
        f"This is a live rerun of {len(runs)} runs with seed {seed}, and not the recorded result."
    )
    shown = None if item.runs(results).empty else item.exhibit(results).as_rerun(note)
    _reruns()[item.name] = Rerun(shown, f"{note} {_agreement(runs)}", problems, serial)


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
