"""A sweep's controls, its progress and its charts."""

from functools import partial
from typing import Any

import streamlit as st

from semincl_core.experiments.intervals import interval_name
from semincl_core.experiments.sweep import error_run
from semincl_core.experiments.sweep_settings import SweepSettings
from semincl_core.figures import sweep
from semincl_core.live.board import Panel
from semincl_core.live.panels import button
from semincl_core.ui import toolbar
from semincl_core.ui.controls import Preset
from semincl_core.ui.page import STEP_SECONDS, Page

PRESETS = [
    Preset("λ2", "Does λ2 help, and on which side of zero?", {}),
    Preset("λ1 × λ2", "The stable region, over seeds.", {"vary": "lambda1", "vary2": "lambda2"}),
    Preset("Unlabeled", "Figs. 2c and 3b, over seeds.", {"vary": "n_unlabeled"}),
    Preset("Members", "What do more members buy?", {"vary": "n_members"}),
]
RESET = ("vary", "values", "vary2", "values2", "stopped")


def sweep_controls(page: Page[Any]) -> None:
    pairs = [("vary", "values"), ("vary2", "values2")]
    for choice, values in pairs:
        left, right = st.container(key=f"pair-{choice}").columns(2, gap="small")
        with left:
            # Values typed for one parameter make no sense for another.
            page.controls(choice, resets=(values, "stopped"))
        if getattr(page.settings, choice) != "none":
            with right:
                page.controls(values, resets=("stopped",))
    page.controls("n_seeds")


def sweep_results(page: Page[Any], shared: bool = False) -> None:
    page.panel(progress)
    page.chart(sweep.sweep_errors, main=True, height=420, work=error_run)
    with toolbar.toolbar("sweep-tools"):
        table_downloads(page)
        if shared:
            toolbar.share(page)
    page.charts(sweep.sweep_differences, sweep.sweep_saddles, work=error_run)


def table_downloads(page: Page[Any]) -> None:
    settings = page.settings

    def csv(name: str) -> str:
        from semincl_core.experiments.sweep_tables import TABLES  # pandas is slow to load.

        return TABLES[name](error_run(settings)).to_csv(index=False)

    for name, label in {"runs.csv": "Every fit (CSV)", "summary.csv": "Summary (CSV)"}.items():
        st.download_button(label, partial(csv, name), name, "text/csv", on_click="ignore")


def progress(settings: SweepSettings) -> Panel:
    run = error_run(settings)
    if not settings.stopped:
        run.advance(STEP_SECONDS)
    done = f"{run.seeds_done} of {run.n_seeds} seeds."
    if run.is_finished:
        action = f"A line is the median over seeds, and a band its {interval_name(run.n_seeds)}."
        action = action if len(run.variations) == 1 else "Each cell is a median over seeds."
    else:
        action = button(
            "Continue" if settings.stopped else "Stop", {"stopped": not settings.stopped}
        )
        if settings.stopped:
            action = f"Stopped, so this is only a first look. {action}"
    bar = f'<progress value="{run.seeds_done}" max="{run.n_seeds}"></progress>'
    return Panel(f"{bar} {done} {action}", unfinished=not (run.is_finished or settings.stopped))
