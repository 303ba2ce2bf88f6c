"""The objective along its weakest direction, and what the members do along it."""

from dataclasses import replace

import numpy as np

from semincl_core.experiments import fits
from semincl_core.experiments.bowl import bowl
from semincl_core.experiments.settings import Settings
from semincl_core.figures import style
from semincl_core.figures.axes import lambda2_axis
from semincl_core.figures.captions import captioned
from semincl_core.figures.chart import Axis, Chart, dots, line, lines
from semincl_core.figures.fit import members_and_mean
from semincl_core.numerics import Floats

_STEPS = np.linspace(-1, 1, 41)
_WIRES = np.linspace(-1, 1, 9)
_DEEPEST = 1.1  # in units of the rise without the reward


@captioned()
def bowl_chart(settings: Settings) -> Chart:
    """The exact change of E along the weakest direction."""
    _, curvature, plain = bowl(settings)
    step = settings.bowl_step
    traces = [
        line("without the reward", _STEPS, plain * _STEPS**2, style.NCL),
        line("with these settings", _STEPS, curvature * _STEPS**2, style.SEMINCL),
        dots("", [step], [curvature * step**2], style.CURRENT, cliponaxis=False),
    ]
    # The axis grows in steps of two, when the curve would leave it.
    reach = 1.1 * plain * 2 ** np.ceil(np.log2(max(abs(curvature) / plain, 1)))
    x, y = Axis("step along the weakest direction", (-1, 1)), Axis("change of E", (-reach, reach))
    return Chart("E along its weakest direction", x, y, traces)


@captioned()
def surface_chart(settings: Settings) -> Chart:
    """E over two directions, seen from above at an angle. The reward bends only the first."""
    _, curvature, plain = bowl(settings)
    # We limit the curvature, or the surface would leave the picture.
    bend = np.clip(curvature / plain, -_DEEPEST, _DEEPEST)

    def projected(weak: Floats | float, firm: Floats | float) -> Floats:
        height = bend * np.square(weak) + 0.55 * np.square(firm)
        return np.column_stack([weak + 0.45 * np.asarray(firm), height + 0.3 * np.asarray(firm)])

    wires = [projected(_STEPS, at) for at in _WIRES] + [
        projected(np.full(41, at), _STEPS) for at in _WIRES
    ]
    is_minimum, step = curvature > 0, projected(settings.bowl_step, 0.0)
    traces = [
        lines("", wires, style.SURFACE, hoverinfo="skip"),
        lines("weakest direction", [projected(_STEPS, 0.0)], style.SEMINCL, hoverinfo="skip"),
        dots("solution", [0], [0], {"color": style.INK, "size": 9}, hoverinfo="skip"),
        dots("your step", step[:, 0], step[:, 1], style.CURRENT, hoverinfo="skip"),
    ]
    hidden = {"visible": False}
    x, y = Axis("across", (-1.5, 1.5), options=hidden), Axis("up", (-1.25, 1.95), options=hidden)
    title = "The objective E is a " + ("bowl" if is_minimum else "saddle")
    return Chart(title, x, y, traces, {"margin": {"l": 4, "r": 4, "t": 30, "b": 4}})


@captioned("lambda2")
def disagreement_chart(settings: Settings) -> Chart:
    """Equation 6 multiplies the weakest direction by 1 / (1 − λ2 / limit). This is its size."""
    limit, x = fits.semincl(settings).lambda2_limit, lambda2_axis(settings)
    y = Axis("disagreement, relative to λ2 = 0", (0, 4))
    rate = 1 / limit if limit > 0 else 0.0
    values = np.union1d(x.spread(301), x.clip([limit, settings.lambda2]))
    factors = y.clip(1 / np.maximum(np.abs(1 - rate * values), 1e-9))
    here = values == settings.lambda2
    traces = [
        line(
            "in the weakest direction",
            values,
            factors,
            style.UNLABELED_DIVERSITY | {"dash": "solid"},
        ),
        dots("this fit", values[here], factors[here], style.CURRENT, cliponaxis=False),
    ]
    return Chart("How disagreement changes with λ2", x, y, traces)


def stepped_members(settings: Settings) -> Chart:
    """The members after the step."""
    weights = fits.semincl(settings).weights + settings.bowl_step * bowl(settings).direction
    return members_and_mean(
        replace(settings, show_members=True), "The members after the step", weights
    )
