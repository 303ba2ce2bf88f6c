"""A sweep's controls, its progress and its charts."""

from typing import Any

import streamlit as st

from semincl_core.experiments.sweep import error_run
from semincl_core.experiments.sweep_settings import SweepSettings
from semincl_core.figures import sweep
from semincl_core.ui.board import Panel
from semincl_core.ui.controls import Preset
from semincl_core.ui.page import STEP_SECONDS, Page
from semincl_core.ui.panels import button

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


def sweep_results(page: Page[Any], main: bool = True) -> None:
    page.panel(progress)
    page.chart(sweep.sweep_errors, main=main, height=420, progressive=True)
    page.charts(sweep.sweep_differences, sweep.sweep_saddles, progressive=True)


def progress(settings: SweepSettings) -> Panel:
    run = error_run(settings)
    run.advance(0 if settings.stopped else STEP_SECONDS)
    done = f"{run.seeds_done} of {run.n_seeds} seeds."
    if run.is_finished:
        action = "Lines are medians over seeds, and bands their 95% intervals."
        action = action if len(run.variations) == 1 else "Each cell is a median over seeds."
    else:
        action = button(
            "Continue" if settings.stopped else "Stop", {"stopped": not settings.stopped}
        )
    bar = f'<progress value="{run.seeds_done}" max="{run.n_seeds}"></progress>'
    return Panel(f"{bar} {done} {action}", unfinished=not (run.is_finished or settings.stopped))
