from semincl_core.experiments.bias_variance import bias_variance_run
from semincl_core.experiments.sweep_settings import SweepSettings
from semincl_core.figures.sweep import sweep_bias_variance, sweep_freedom
from semincl_core.ui.controls import FOLDED, MAIN_SLIDERS, folded, presets, sliders
from semincl_core.ui.page import Page
from semincl_core.ui.sweep import PRESETS, RESET, sweep_controls, sweep_results

page = Page("sweep", SweepSettings())
controls, results = page.columns("Sweep", "Vary one or two parameters over many seeds.")
varied = page.settings.vary

with controls:
    page.controls("dataset")
    sweep_controls(page)
    presets(page, PRESETS, RESET)
    sliders(page, *(name for name in MAIN_SLIDERS if name != varied))
    layout = ["layout"] if page.settings.dataset == "gaussians" else []
    folded(page, *(name for name in FOLDED if name != varied), *layout)

with results:
    sweep_results(page, shared=True)
    page.charts(sweep_bias_variance, sweep_freedom, work=bias_variance_run)
