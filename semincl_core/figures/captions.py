"""What a saved figure says about the fit behind it, since it has no sliders beside it."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import wraps
from typing import TypeVar

from semincl_core.experiments import fits
from semincl_core.experiments.settings import FitSettings
from semincl_core.figures.chart import Chart
from semincl_core.figures.style import number

S = TypeVar("S", bound=FitSettings)
_SYMBOLS = {
    "lambda1": "λ1",
    "lambda2": "λ2",
    "alpha": "α",
    "n_members": "M",
    "n_labeled": "N",
    "n_unlabeled": "V",
}


def describe(settings: FitSettings, varied: Collection[str] = ()) -> str:
    """The settings that are held fixed and, if all are, what kind of point the fit is."""
    held = [name for name in _SYMBOLS if name not in varied]
    text = ", ".join(f"{_SYMBOLS[name]} = {number(getattr(settings, name), 4)}" for name in held)
    if settings.source == settings.demo:
        data = "Sinc" if settings.dataset == "sinc" else f"Eight Gaussians ({settings.layout})"
        text = f"{data}, {text}"
    if varied:
        return text
    return f"{text}: {'a minimum' if fits.semincl(settings).is_minimum else 'a saddle point'}"


def captioned(*varied: str) -> Callable[[Callable[[S], Chart]], Callable[[S], Chart]]:
    def decorate(draw: Callable[[S], Chart]) -> Callable[[S], Chart]:
        @wraps(draw)
        def with_caption(settings: S) -> Chart:
            return replace(draw(settings), caption=describe(settings, varied))

        return with_caption

    return decorate
