"""The parts of the page that shows the reproduced paper."""

import json
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from semincl_core.data.paper_sets import CATALOGUE
from semincl_core.experiments.fields import Choice, Declared, setting
from semincl_core.experiments.reproduce import live, plan
from semincl_core.experiments.reproduce.claims import claims
from semincl_core.experiments.reproduce.results import Results, recorded
from semincl_core.figures.chart import Chart
from semincl_core.figures.reproduce import files
from semincl_core.figures.reproduce.claims import claims_html
from semincl_core.figures.reproduce.exhibits import CLAIMS, TITLES, Exhibit, exhibit
from semincl_core.figures.reproduce.sheet import STYLE
from semincl_core.ui.page import Page

_STYLE = f"""{STYLE}
/* A chart's own script would not rebuild it here; the page gives the command instead. */
.live-chart [data-format="py"] {{ display: none; }}
/* On a phone the controls stay above the figure, where they do not part its panels. */
.st-key-controls > * {{ order: 0 !important; }}
"""
_FILE_KINDS = {"html": "HTML", "csv": "CSV", "tex": "LaTeX"}


@dataclass(frozen=True)
class Shown(Declared):
    item: str = setting(CLAIMS, Choice("Show", "A figure or table of the paper.", TITLES))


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
        TITLES,
        format_func=lambda name: "Verdicts" if name == CLAIMS else TITLES[name].partition(":")[0],
        required=True,
        key="reproduce-item",
        on_change=lambda: page.change({"item": st.session_state["reproduce-item"]}),
        label_visibility="collapsed",
    )


def tools(page: Page[Shown]) -> None:
    """Rerunning, and downloads of whatever is shown."""
    if "tools" in page.hidden:
        return
    item = page.settings.item
    if item != CLAIMS:
        _rerun_form(item)
    with st.container(horizontal=True, key="tools"):
        for name, make in files.texts(_current(item)).items():
            kind = _FILE_KINDS[name.rpartition(".")[2]]
            st.download_button(kind, make, name, on_click="ignore", icon=":material/download:")
    st.caption(f"From a terminal: `semincl reproduce{'' if item == CLAIMS else ' ' + item}`")


def show(page: Page[Shown]) -> None:
    item, rerun = page.settings.item, _reruns().get(page.settings.item)
    shown = _current(item)
    with st.container(key="rerun-notice"):
        if item != CLAIMS:
            st.markdown(f"**{shown.title}**")
        if rerun:
            _rerun_notice(item, rerun)
    # The browser redraws a chart only under a new name.
    prefix = f"{item}_rerun{rerun.serial}" if rerun and rerun.exhibit else item
    draws = [_drawing(f"{prefix}_{at}", panel) for at, panel in enumerate(shown.panels, 1)]
    if len(draws) == 1:
        page.chart(draws[0], main=True, height=300)
    else:
        page.charts(*draws)
    if item == CLAIMS:
        st.html(_recorded_claims())
    st.caption(shown.caption)
    if item != CLAIMS:
        for sheet in shown.sheets:
            st.html(sheet.html())
        if own := _recorded_claims(plan.source_of(item)):
            st.html(f"<b>Verdicts, from the recorded runs</b>{own}")
    with st.expander("Settings, seeds and versions of the recorded runs"):
        st.code(json.dumps(recorded().settings, indent=1, ensure_ascii=False), None, height=300)


def _drawing(name: str, chart: Chart) -> Callable[[Shown], Chart]:
    def draw(_: Shown) -> Chart:
        return chart

    draw.__name__ = name
    return draw


@lru_cache(maxsize=len(TITLES))
def _recorded_exhibit(item: str) -> Exhibit:
    return exhibit(recorded(), item)


@lru_cache(maxsize=len(TITLES))
def _recorded_claims(item: str = "") -> str:
    return claims_html([claim for claim in claims(recorded()) if not item or item in claim.items])


def _reruns() -> dict[str, Rerun]:
    return st.session_state.setdefault("reproduce-reruns", {})


def _current(item: str) -> Exhibit:
    rerun = _reruns().get(item)
    return rerun.exhibit if rerun and rerun.exhibit else _recorded_exhibit(item)


def _rerun_form(item: str) -> None:
    names = [n for n in plan.SETS.get(item, [""]) if n not in recorded().settings["missing"]]
    with st.expander("Rerun it live"):
        dataset = names[0]
        if len(names) > 1:
            start = names.index("wdbc") if "wdbc" in names else 0  # It needs no download.
            dataset = st.selectbox("Data", names, start, key=f"rerun-data-{item}")
        seed = st.number_input(
            "Seed", 0, 999, help="0 repeats the recorded runs.", key="rerun-seed"
        )
        note = f"A few repeats, for at most {live.TIME_LIMIT_SECONDS} seconds."
        if item in plan.RANKED_TABLE or (dataset in CATALOGUE and dataset != "wdbc"):
            note += f" Data come from the server's `{live.DATA_DIR_VARIABLE}`, or else from OpenML."
        st.caption(note)
        if st.button("Rerun", type="primary"):
            _rerun(item, dataset, int(seed))


def _rerun(item: str, dataset: str, seed: int) -> None:
    runs, problems, bar = [], [], st.progress(0.0, "Starting")
    try:
        # Leaving the page raises inside the loop, and closing then stops the process.
        with closing(live.rerun(item, dataset, seed)) as messages:
            for message in messages:
                if "run" in message:
                    runs.append(message["run"])
                    bar.progress(message["share"], f"{len(runs)} runs finished")
                else:
                    problems.append(message["problem"])
    except live.BusyError as error:
        problems.append(str(error))
    bar.empty()
    results = Results({}, runs)
    serial = st.session_state["reproduce-serial"] = st.session_state.get("reproduce-serial", 0) + 1
    shown = exhibit(results, item) if results.has(item) else None
    summary = f"Showing your rerun: {len(runs)} runs with seed {seed}. {_agreement(runs)}"
    _reruns()[item] = Rerun(shown, summary, problems, serial)


def _agreement(runs: list[dict[str, Any]]) -> str:
    def by_task(runs: list[dict[str, Any]]) -> dict[tuple[Any, ...], Any]:
        errors = {
            tuple(r[f] for f in plan.Task._fields): r.get("error", r.get("errors")) for r in runs
        }
        return {task: error for task, error in errors.items() if error is not None}

    before = by_task(recorded().runs)
    same = [
        np.allclose(e, before[task], 0.01) for task, e in by_task(runs).items() if task in before
    ]
    return f"{sum(same)} of the {len(same)} that were recorded agree within 1%." if same else ""


def _rerun_notice(item: str, rerun: Rerun) -> None:
    if rerun.problems:
        more = f" (and {len(rerun.problems) - 1} more)" if len(rerun.problems) > 1 else ""
        # A code span keeps a library's message from becoming Markdown.
        st.warning(f"`{' '.join(rerun.problems[-1].replace('`', ' ').split())}`{more}")
    if rerun.exhibit:
        st.info(rerun.summary)
        st.button("Back to the recorded results", on_click=_forget, args=(item,))


def _forget(item: str) -> None:
    _reruns().pop(item, None)
