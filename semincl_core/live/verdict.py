"""The live text of the SemiNCL pages: whether the fit is a minimum, and its errors."""

from dataclasses import replace

import numpy as np

from semincl_core.data.drawing import GAP, without_tool
from semincl_core.experiments import fits
from semincl_core.experiments.fits import Fit
from semincl_core.experiments.settings import DemoSettings, FitSettings
from semincl_core.figures import style
from semincl_core.figures.style import number
from semincl_core.live.board import Panel
from semincl_core.live.panels import button, score, status
from semincl_core.numerics.stability import paper_bound


def verdict(settings: FitSettings) -> Panel:
    fit = fits.semincl(settings)
    compared = [("SemiNCL", style.SEMINCL, fit)]
    if settings.centres == "all":
        compared.append(("with λ2 = 0", style.WITHOUT_LAMBDA2, fits.without_lambda2(settings)))
    compared.append(("NCL, labels only", style.NCL, fits.ncl(settings)))
    if pinned := settings.pinned:
        compared.append(
            (f"pinned {button('Unpin', {'pin': ''})}", style.PINNED, fits.semincl(pinned))
        )
    scores = [
        score(
            name, look, each.test_error, fit.data.has_classes, each.is_minimum, fit.data.error_name
        )
        for name, look, each in compared
    ]
    sentence = _minimum_sentence(settings, fit) if fit.is_minimum else saddle_sentence(settings)
    return Panel(status(fit.is_minimum, sentence, scores), slider_limits(fit))


def slider_limits(fit: Fit) -> dict[str, float]:
    return {"lambda1": fit.lambda1_limit, "lambda2": fit.lambda2_limit}


def scene_notice(settings: DemoSettings) -> Panel:
    """What to notice, for as long as the settings are those of a scene."""
    for scene in sorted(settings.demo.scenes, key=lambda scene: len(scene.free)):
        start = DemoSettings.of(dataset=settings.dataset, **scene.values)
        moved = replace(start, **{name: getattr(settings, name) for name in scene.free})
        if moved.source == settings.source and moved.fit_values() == settings.fit_values():
            return Panel(
                f"<b>{scene.label}.</b> {scene.notice}" if moved == start else scene.notice
            )
    return Panel("")


def drawing_notice(settings: DemoSettings) -> Panel:
    """A drawing has no slider, so this shows that it is there, and how to take it away."""
    name, sample = settings.demo.drawing_setting, settings.source
    without_gap, sentences = without_tool(sample.drawing, GAP), []
    if without_gap:
        gap_only = "_".join(part for part in sample.drawing.split("_") if part.startswith(GAP))
        clear = button("Clear the drawing", {name: gap_only})
        sentences.append(f"You have drawn or erased points. {clear}")
    if sample.moved_gap is not None:
        back = button("Move it back", {name: without_gap})
        sentences.append(f"You have moved the region that has no labels. {back}")
    return Panel("<br>".join(sentences))


def _minimum_sentence(settings: FitSettings, fit: Fit) -> str:
    if settings.n_members == 1:
        return "One member has nobody to disagree with, so λ1 and λ2 change nothing."
    if np.isinf(fit.lambda2_limit):
        return "There are no unlabeled points, so λ2 changes nothing and SemiNCL is plain NCL."
    limit = f"The objective has a minimum while λ2 stays below <b>{number(fit.lambda2_limit)}</b>."
    if settings.lambda2 < 0:
        return f"{limit} A negative λ2 asks members to agree. The paper does not use it."
    return f"{limit} The paper's bound would allow {_allowed(settings)}."


def saddle_sentence(settings: FitSettings) -> str:
    """Why there is no minimum, with a way back."""
    fit = fits.semincl(settings)
    runaway = "The members could lower the objective without end by moving apart."
    if fit.lambda2_limit > 0:
        cause = f"λ2 is past its limit of <b>{number(fit.lambda2_limit)}</b>"
        if settings.lambda1 + settings.lambda2 < paper_bound(settings.n_members):
            cause += f", though the paper's bound allows {_allowed(settings)}"
        return f"{cause}. {runaway} {_way_back(lambda2=fit.lambda2_limit / 2)}"
    # λ1 below 1 with λ2 at most 0 is always a minimum.
    way_back = _way_back(lambda1=0.9, lambda2=min(settings.lambda2, 0.0))
    limit = (fit if settings.lambda2 <= 0 else fits.without_lambda2(settings)).lambda1_limit
    return f"λ1 is past its limit of <b>{number(limit, 4)}</b>. {runaway} {way_back}"


def _way_back(**changes: float) -> str:
    return button("Back to a minimum", {name: float(f"{v:.3g}") for name, v in changes.items()})


def _allowed(settings: FitSettings) -> str:
    return number(paper_bound(settings.n_members) - settings.lambda1)
