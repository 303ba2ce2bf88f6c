"""A sweep's controls, its progress and its charts."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from semincl_core.experiments.bias_variance import bias_variance_run
from semincl_core.experiments.demo import Scene
from semincl_core.experiments.intervals import FEWEST_SAMPLES
from semincl_core.experiments.sweep import SweepRun, error_run
from semincl_core.experiments.sweep_settings import SweepPlan, SweepSettings
from semincl_core.figures import sweep
from semincl_core.live.board import Panel
from semincl_core.live.panels import button
from semincl_core.ui import toolbar
from semincl_core.ui.page import Page

PRESETS = [
    Scene("λ2", "Does λ2 help, and should it be positive or negative?", {}),
    Scene(
        "λ1 × λ2",
        "For which λ1 and λ2 does the objective have a minimum?",
        {"vary": "lambda1", "vary2": "lambda2"},
    ),
    Scene(
        "Unlabeled",
        "Do more unlabeled points lower the error? See the paper's Figs. 2(c) and 3(b).",
        {"vary": "n_unlabeled"},
    ),
    Scene("Members", "Do more members lower the error?", {"vary": "n_members"}),
]
RESET = ("vary", "values", "vary2", "values2")
_CURVE_NOTICE = (
    "Where SemiNCL's line lies below NCL's, the unlabeled points help. "
    "Very large errors, like those of some saddle points, lie above the chart."
)
_MAP_NOTICE = "The colour is strongest where the error is lowest."


def sweep_controls(page: Page[Any]) -> None:
    pairs = [("vary", "values"), ("vary2", "values2")]
    for choice, values in pairs:
        left, right = st.container(key=f"pair-{choice}").columns(2, gap="small")
        with left:
            # Values typed for one parameter make no sense for another.
            page.controls(choice, resets=(values,))
        if getattr(page.settings, choice) != "none":
            with right:
                page.controls(values)
    page.controls("n_seeds")


def sweep_results(page: Page[Any], shared: bool = False) -> None:
    _restart_after_a_change(page)
    # On generated data, the page also has charts of bias and variance.
    is_generated = isinstance(page.settings, SweepSettings)
    shown = _Progress(error_run, bias_variance_run) if is_generated else _Progress(error_run)
    page.progress(shown.progress, shown.runs, shown.as_reported)
    page.chart(sweep.sweep_errors, main=True, height=420, work=True)
    is_map = len(page.settings.variations()) == 2
    page.notice(_MAP_NOTICE if is_map else _CURVE_NOTICE)
    with toolbar.toolbar("sweep-tools"):
        for name, label in {"runs.csv": "Every fit (CSV)", "summary.csv": "Summary (CSV)"}.items():
            make = partial(shown.table, page.settings, name)
            st.download_button(label, make, name, "text/csv", on_click="ignore")
        if shared:
            toolbar.share(page)
    page.charts(sweep.sweep_differences, sweep.sweep_saddles, work=True)
    page.notice(
        "A difference below zero means that SemiNCL did better than NCL. "
        "Do not rely on settings where many seeds give a saddle point."
    )


def _restart_after_a_change(page: Page[Any]) -> None:
    """A stopped sweep starts again when its settings or its data change."""
    key, now = f"stopped sweep:{page.name}", hash(replace(page.settings, stopped_at=0))
    before = st.session_state.pop(key, now)
    if page.settings.stopped and before != now:
        page.change({}, forget=("stopped", "stopped_at"))
        st.rerun()
    if page.settings.stopped:
        st.session_state[key] = now


class _Progress:
    """The bar, the charts and the files all show the seeds that every run has finished."""

    def __init__(self, *run_getters: Callable[[SweepPlan], SweepRun]) -> None:
        self._run_getters = run_getters

    def runs(self, settings: SweepPlan) -> list[SweepRun]:
        """The run that is furthest behind comes first."""
        return sorted((get(settings) for get in self._run_getters), key=lambda run: run.seeds_done)

    def seeds_done(self, settings: SweepPlan) -> int:
        return min(self.runs(settings)[0].seeds_done, settings.seeds_wanted)

    def as_reported(self, settings: SweepPlan) -> SweepPlan:
        if (done := self.seeds_done(settings)) == settings.n_seeds:
            return settings
        return replace(settings, stopped=True, stopped_at=max(done, 1))

    def table(self, settings: SweepPlan, name: str) -> str:
        from semincl_core.experiments.sweep_tables import TABLES  # pandas is slow to load.

        run = error_run(settings).first_seeds(self.as_reported(settings).seeds_wanted)
        return TABLES[name](run).to_csv(index=False)

    def progress(self, settings: SweepPlan) -> Panel:
        done, total = self.seeds_done(settings), settings.n_seeds
        if done == total and len(settings.variations()) == 2:
            words = "Each cell shows the median over the seeds."
        elif done == total:
            words = "A line is the median over the seeds."
            words += " A band is its 95% interval." * (done >= FEWEST_SAMPLES)
        elif settings.stopped:
            resume = button("Continue", {"stopped": False, "stopped_at": 0})
            words = f"The sweep is stopped, so these results are incomplete. {resume}"
        else:
            words = button("Stop", {"stopped": True, "stopped_at": done})
        needed = min(settings.stopped_at, total) if settings.stopped else total
        bar = f'<progress value="{done}" max="{total}"></progress>'
        return Panel(f"{bar} {done} of {total} seeds are done. {words}", unfinished=done < needed)
