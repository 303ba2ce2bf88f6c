"""The same settings and points with other networks, to show how far one fit can be trusted."""

from dataclasses import replace

import numpy as np

from semincl_core.experiments import fits
from semincl_core.experiments.fits import Fit
from semincl_core.experiments.settings import SEEDS, DemoSettings, FitSettings
from semincl_core.figures import style
from semincl_core.figures.chart import Chart
from semincl_core.figures.fit import curves, data_traces, on_data_axes, truth

N_SEEDS = 10


def fits_by_seed(settings: FitSettings) -> list[Fit]:
    seeds = (settings.network_seed + np.arange(N_SEEDS)) % len(SEEDS)
    return [fits.semincl(replace(settings, network_seed=seed)) for seed in seeds.tolist()]


def seeds_chart(settings: DemoSettings) -> Chart:
    demo, each = settings.demo, fits_by_seed(settings)
    outputs = np.hstack([fit.predict(demo.grid) for fit in each])
    n_saddles = sum(not fit.is_minimum for fit in each)
    traces = [
        *data_traces(settings, outputs[:, :1]),
        *truth(settings.source),
        curves(demo, "one ensemble for each seed", outputs, style.OTHER_SEEDS),
    ]
    return on_data_axes(settings, f"{N_SEEDS} network seeds: {n_saddles} at a saddle point", traces)
