"""A sweep's results: curves with intervals for one parameter, maps for two.

Each function computes all the seeds that it needs, unless `seconds` limits its time.
"""

import time
from dataclasses import replace
from typing import TypeVar

import numpy as np

from semincl_core.experiments.bias_variance import bias_variance_run
from semincl_core.experiments.intervals import FEWEST_SAMPLES, median_interval, share
from semincl_core.experiments.sweep import ErrorRun, SweepRun, error_run
from semincl_core.experiments.sweep_settings import PARAMETERS, SweepPlan, Variation
from semincl_core.figures import style
from semincl_core.figures.axes import fitted_error_axis, squared_error_axis, variance_decade
from semincl_core.figures.captions import describe
from semincl_core.figures.chart import Axis, Chart, Trace, band, dots, heatmap, line
from semincl_core.figures.scatter import boundary, positive_region
from semincl_core.figures.stability import error_scale
from semincl_core.numerics import Floats, Mask

R = TypeVar("R", bound=SweepRun)
_MAX_UNITS_OF_A_QUICK_FIT = 400


def sweep_errors(settings: SweepPlan, seconds: float = np.inf) -> Chart:
    run, data = _advanced(error_run(settings), settings, seconds), settings.source.load(0)
    medians = median_interval(run.error).middle
    is_stable = ~_is_mostly_saddle(run)
    # Saddle points can have huge errors, so they set the scale only if there is nothing else.
    sets_scale = is_stable if is_stable.any() else ~is_stable
    if len(run.variations) == 2:
        scale = error_scale(data, _known(medians[sets_scale]))
        return _map("Median test error", run, medians, scale, style.GOOD_TO_BAD)
    traces = [
        *_with_interval("NCL", run, run.ncl_error, style.NCL),
        *_with_interval("SemiNCL", run, run.error, style.SEMINCL),
        _saddle_marks(run, medians),
    ]
    # The error can also be huge just below the limit of λ2, and that would flatten the curves.
    ncl = _known(median_interval(run.ncl_error).middle[sets_scale]).max()
    y = fitted_error_axis(data, np.clip(_known(medians[sets_scale]), ncl, 4 * ncl))
    return _chart("Median test error", run, y, traces)


def sweep_differences(settings: SweepPlan, seconds: float = np.inf) -> Chart:
    """SemiNCL's error minus NCL's on the same seed. Below zero, SemiNCL is better."""
    run, data = _advanced(error_run(settings), settings, seconds), settings.source.load(0)
    size = 100.0 if data.has_classes else 10 * variance_decade(data)
    scale = Axis(
        "SemiNCL − NCL", (-size, size), linear_within=size / (100 if data.has_classes else 1000)
    )
    differences, title = run.error - run.ncl_error, "SemiNCL's error minus NCL's, seed by seed"
    if len(run.variations) == 2:
        return _map(title, run, median_interval(differences).middle, scale, style.BETTER_TO_WORSE)
    values = run.variations[0].values
    level = line("NCL", values, np.zeros(len(values)), style.NCL)
    curve = _with_interval("SemiNCL", run, differences, style.SEMINCL)
    return _chart(title, run, scale, [level, *curve, _saddle_marks(run, curve[-1]["y"])])


def sweep_saddles(settings: SweepPlan, seconds: float = np.inf) -> Chart:
    run = _advanced(error_run(settings), settings, seconds)
    title, shares = "How many seeds give a saddle point", 100 * share(run.is_saddle)
    if len(run.variations) == 2:
        return _map(title, run, shares, Axis("% of seeds", (0, 100)), style.FEW_TO_MANY_SADDLES)
    curve = line("saddle points", run.variations[0].values, shares, style.EXACT_LIMIT)
    return _chart(title, run, Axis("% of seeds", (-3, 103)), [curve])


def sweep_bias_variance(settings: SweepPlan, seconds: float = np.inf) -> Chart:
    run = _advanced(bias_variance_run(settings), settings, seconds)
    terms, values, data = run.terms(), run.variations[0].values, settings.source.load(0)
    traces = [
        line("bias + noise" if data.has_classes else "bias", values, terms.bias, style.BIAS),
        line("variance", values, terms.variance, style.VARIANCE),
        line("diversity", values, terms.diversity, style.DIVERSITY),
        line("error", values, terms.error, style.SEMINCL | {"width": 2.5}),
        _saddle_marks(run, terms.error),
    ]
    typical = float(np.median(_known(terms.error, variance_decade(data))))
    y = squared_error_axis(data).covering(typical, typical)
    return _chart("Bias + variance − diversity", run, y, traces)


def sweep_freedom(settings: SweepPlan, seconds: float = np.inf) -> Chart:
    run = _advanced(bias_variance_run(settings), settings, seconds)
    traces = _with_interval("SemiNCL", run, run.degrees_of_freedom, style.SEMINCL)
    traces.append(_saddle_marks(run, traces[-1]["y"]))
    top = 25 * np.ceil(1.2 * max(np.median(_known(run.degrees_of_freedom)), 1) / 25)
    return _chart(
        "Degrees of freedom", run, Axis("degrees of freedom, tr(G⁻¹A) / M", (0, float(top))), traces
    )


def _advanced(run: R, settings: SweepPlan, seconds: float) -> R:
    deadline = time.monotonic() + seconds
    # A quick first result lets the chart follow a slider. A slow one would stall the server.
    if not run.n_steps and _is_quick(run):
        run.advance(0)
    while run.seeds_done < settings.seeds_wanted and time.monotonic() < deadline:
        run.advance(0)
    return run.first_seeds(settings.seeds_wanted)


def _is_quick(run: SweepRun) -> bool:
    return run.settings.n_members * max(run.settings.n_centres) <= _MAX_UNITS_OF_A_QUICK_FIT


def _known(values: Floats, placeholder: float = 1.0) -> Floats:
    """The values that are computed so far, or the placeholder if there are none."""
    known = values[~np.isnan(values)]
    return known if len(known) else np.array([placeholder])


def _is_mostly_saddle(run: SweepRun) -> Mask:
    return share(run.is_saddle) > 0.5


def _axis(variation: Variation) -> Axis:
    """Evenly spaced values get a linear axis, and others a logarithmic one."""
    title, values = PARAMETERS[variation.name], np.array(variation.values, dtype=float)
    axis = Axis(title, (values[0], values[-1]))
    gaps = np.diff(values)
    if gaps.max() <= 2 * gaps.min():
        return axis
    if values[0] > 0:
        return replace(axis, log=True)
    return replace(
        axis, linear_within=10.0 ** np.floor(np.log10(np.abs(values[values != 0]).min()))
    )


def _chart(title: str, run: SweepRun, y: Axis, traces: list[Trace]) -> Chart:
    caption = f"{describe(run.settings, dict(run.variations))}; {_seeds(run.seeds_done)}"
    if any(trace["name"].endswith(", low") for trace in traces):
        caption += "; median" + " and 95% interval" * (run.seeds_done >= FEWEST_SAMPLES)
    x = _axis(run.variations[0])
    return Chart(title, x, y, traces, caption=caption)


def _seeds(count: int) -> str:
    return {0: "part of the first seed", 1: "1 seed"}.get(count, f"{count} seeds")


def _map(
    title: str, run: ErrorRun, values: Floats, scale: Axis, colours: list[list[object]]
) -> Chart:
    x, y = (np.array(variation.values, dtype=float) for variation in run.variations)
    is_saddle = (share(run.is_saddle).T - 0.499).reshape(-1, 1)
    edge = boundary(
        "most seeds are at a saddle point in the hatched area", (x, y), is_saddle, style.EXACT_LIMIT
    )
    hatching = positive_region((x, y), is_saddle, style.CLEAR) | {"fillpattern": style.SADDLE_HATCH}
    traces = [heatmap(scale.title, x, y, values.T, scale, colours), hatching, edge]
    return _chart(title, run, _axis(run.variations[1]), traces)


def _with_interval(name: str, run: SweepRun, samples: Floats, look: style.Line) -> list[Trace]:
    x, (middle, low, high) = np.array(run.variations[0].values), median_interval(samples)
    return [
        band(x, low, high, style.faint(look["color"])),
        # These invisible lines put the ends of the interval in the chart's table.
        line(f"{name}, low", x, low, {"width": 0}, showlegend=False),
        line(f"{name}, high", x, high, {"width": 0}, showlegend=False),
        line(name, x, middle, look, mode="lines+markers", marker={"size": 5}),
    ]


def _saddle_marks(run: SweepRun, heights: Floats) -> Trace:
    mostly = _is_mostly_saddle(run)
    values = np.array(run.variations[0].values)
    return dots("usually a saddle point", values[mostly], heights[mostly], style.SADDLE_MARK)
