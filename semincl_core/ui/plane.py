"""The (λ1, λ2) map as a control: pressing it moves the sliders."""

from typing import Any

from semincl_core.experiments.settings import Settings
from semincl_core.figures import stability
from semincl_core.live.board import Pointer
from semincl_core.ui.page import Page


def stability_map(page: Page[Any], main: bool = True) -> None:
    is_locked = {"lambda1", "lambda2"} <= set(page.hidden)
    page.chart(
        stability.stability_map,
        main=main,
        height=500,
        on_pointer=None if is_locked else _move_sliders,
        layers=(stability.plane_marks, stability.plane_backdrop),
    )


def _move_sliders(settings: Settings, pointer: Pointer) -> dict[str, float]:
    x, y = stability.plane_axes(settings)
    lambda1, lambda2 = float(x.clip(pointer.x)), float(y.clip(pointer.y))
    return {"lambda1": round(lambda1, 2), "lambda2": float(f"{lambda2:.2g}")}
