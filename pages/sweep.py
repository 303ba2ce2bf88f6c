from semincl_core.experiments.sweep_settings import SweepSettings
from semincl_core.figures.sweep import sweep_bias_variance, sweep_freedom
from semincl_core.live.explorers import MAIN_SLIDERS, folded_settings
from semincl_core.live.verdict import drawing_notice
from semincl_core.ui.controls import folded, presets, sliders
from semincl_core.ui.page import Page
from semincl_core.ui.sweep import PRESETS, RESET, sweep_controls, sweep_results

page = Page("sweep", SweepSettings.of())
controls, results = page.columns("Sweep", "Vary one or two parameters over many seeds.")
varied = page.settings.vary

with controls:
    page.controls("dataset")
    page.panel(drawing_notice)
    sweep_controls(page)
    presets(page, PRESETS, RESET)
    sliders(page, *(name for name in MAIN_SLIDERS if name != varied))
    folded(page, *(name for name in folded_settings(page.settings.demo) if name != varied))

with results:
    sweep_results(page, shared=True)
    page.charts(sweep_bias_variance, sweep_freedom, work=True)
    page.notice(
        "The error is bias plus variance minus diversity. "
        "A fit with more degrees of freedom follows its labels more closely."
    )
