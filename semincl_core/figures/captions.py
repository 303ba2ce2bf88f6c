"""The caption of a saved figure. It lists the settings, because the figure has no sliders."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import wraps
from typing import TypeVar

from semincl_core.experiments import fits
from semincl_core.experiments.settings import FitSettings
from semincl_core.figures.chart import Chart
from semincl_core.figures.style import number

S = TypeVar("S", bound=FitSettings)
_CENTRES = {"labeled": "labeled points", "all": "all points"}


def describe(settings: FitSettings, varied: Collection[str] = ()) -> str:
    """The fixed settings. If none is varied, it also says whether the fit is a minimum."""
    data = settings.load()
    numbers = {
        "lambda1": f"λ1 = {number(settings.lambda1, 4)}",
        "lambda2": f"λ2 = {number(settings.lambda2, 4)}",
        "alpha": f"α = {number(settings.alpha, 4)}",
        "n_members": f"M = {settings.n_members}",
        "n_labeled": f"N = {len(data.X)}",
        "n_unlabeled": f"V = {len(data.X_unlabeled)}",
    }
    fit = ", ".join(text for name, text in numbers.items() if name not in varied)
    if not varied:
        fit += ": a minimum" if fits.semincl(settings).is_minimum else ": a saddle point"
    centres = "{} to {} {} centres from {}".format(
        *settings.n_centres, "tuned" if settings.tune_bases else "fixed", _CENTRES[settings.centres]
    )
    seeds = f"data seed {settings.data_seed}, network seed {settings.network_seed}"
    return f"{'; '.join(filter(None, [settings.data_caption(), centres, seeds]))}<br>{fit}"


def captioned(*varied: str) -> Callable[[Callable[[S], Chart]], Callable[[S], Chart]]:
    def decorate(draw: Callable[[S], Chart]) -> Callable[[S], Chart]:
        @wraps(draw)
        def with_caption(settings: S) -> Chart:
            return replace(draw(settings), caption=describe(settings, varied))

        return with_caption

    return decorate
