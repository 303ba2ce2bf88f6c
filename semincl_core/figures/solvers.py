"""How the three solvers approach the solution."""

import numpy as np

from semincl_core.experiments import fits
from semincl_core.experiments.curves import MAX_ITERATIONS, solver_histories
from semincl_core.experiments.settings import FitSettings
from semincl_core.figures import style
from semincl_core.figures.captions import captioned
from semincl_core.figures.chart import Axis, Chart, Trace, line
from semincl_core.numerics.iterative import History

_SOLVERS = {
    "block_descent": ("block descent", style.BLOCK_DESCENT),
    "scg": ("conjugate gradient", style.SCG),
}
_ITERATIONS = Axis("iteration", (0, MAX_ITERATIONS), linear_within=1)
_FALLING = Axis("objective E", (-100, 2), linear_within=0.1)
_CLOSED_FORM = style.SEMINCL | {"width": 2}


@captioned()
def objective_history(settings: FitSettings) -> Chart:
    fit = fits.semincl(settings)
    value = fit.objective.terms(fit.weights).objective(fit.penalties)
    traces = [line("closed form", [0, MAX_ITERATIONS], [value, value], _CLOSED_FORM)]
    # At a saddle point the solvers can fall far below the closed form.
    y = Axis("objective E", (0, 1.05)) if fit.is_minimum else _FALLING
    return Chart(
        "How the solvers lower the objective",
        _ITERATIONS,
        y,
        traces + _paths(settings, "objective"),
    )


@captioned()
def gradient_history(settings: FitSettings) -> Chart:
    fit = fits.semincl(settings)
    residual = fit.objective.hessian(fit.penalties) @ fit.weights - fit.objective.b
    norm = np.linalg.norm(residual) / (np.linalg.norm(fit.objective.b) or 1.0)
    y = Axis("size of the gradient", (1e-16, 100 if fit.is_minimum else 1e12), log=True)
    traces = [line("closed form", [0, 1], [1, max(float(norm), 1e-16)], _CLOSED_FORM)]
    return Chart(
        "How the solvers shrink the gradient",
        _ITERATIONS,
        y,
        traces + _paths(settings, "gradient_norm"),
    )


def outcome(history: History, is_minimum: bool) -> str:
    if history.status == "converged":
        return "converged" if is_minimum else "settled on the saddle"
    if history.status == "diverged":
        return "diverged"
    return "still descending" if is_minimum else "not settled"


def _paths(settings: FitSettings, measure: str) -> list[Trace]:
    is_minimum = fits.semincl(settings).is_minimum
    traces = []
    for solver, history in solver_histories(settings).items():
        name, look = _SOLVERS[solver]
        values = getattr(history, measure)
        traces.append(
            line(f"{name}: {outcome(history, is_minimum)}", np.arange(len(values)), values, look)
        )
    return traces
