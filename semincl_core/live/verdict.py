"""The live text of the SemiNCL pages: minimum or saddle point, the errors, and the objective."""

import numpy as np

from semincl_core.experiments import fits
from semincl_core.experiments.fits import Fit
from semincl_core.experiments.settings import FitSettings
from semincl_core.figures import style
from semincl_core.figures.style import number
from semincl_core.live.board import Panel
from semincl_core.live.panels import button, score, status, term
from semincl_core.numerics.stability import paper_bound

_TERMS = {
    "member error": "A member's mean squared error on the labeled points, averaged over members",
    "diversity": "The variance among members, averaged over the labeled points. λ1 weighs it.",
    "unlabeled diversity": "The same on the unlabeled points. λ2 weighs it.",
    "‖w‖²/M": "The mean squared length of a member's weights. α weighs it.",
}


def verdict(settings: FitSettings) -> Panel:
    fit = fits.semincl(settings)
    compared = [
        ("SemiNCL", style.SEMINCL, fit),
        ("NCL, labeled only", style.NCL, fits.ncl(settings)),
    ]
    if settings.centres == "all":
        compared.insert(
            1, ("λ2 = 0, same centres", style.WITHOUT_LAMBDA2, fits.without_lambda2(settings))
        )
    if pinned := settings.pinned:
        compared.append(("pinned", style.PINNED, fits.semincl(pinned)))
    scores = [
        score(name, look, each.test_error, fit.data.has_classes, each.is_minimum)
        for name, look, each in compared
    ]
    sentence = _minimum(settings, fit) if fit.is_minimum else saddle_sentence(settings)
    limits = {"lambda1": fit.lambda1_limit, "lambda2": fit.lambda2_limit}
    return Panel(status(fit.is_minimum, sentence, scores), limits)


def objective(settings: FitSettings) -> Panel:
    """Equation 5 with the current numbers in it."""
    fit = fits.semincl(settings)
    terms, (lambda1, lambda2, alpha) = fit.objective.terms(fit.weights), fit.penalties
    error, labeled, unlabeled, norm = (
        f"{term(words, meaning)} <b>{number(amount)}</b>"
        for (words, meaning), amount in zip(_TERMS.items(), terms, strict=True)
    )
    E = term("E", "The objective, equation 5 of the paper, on standardized targets")
    freedom = term("Degrees of freedom", "tr(G⁻¹A) / M: how closely the fit follows its targets")
    return Panel(
        f"{E} = {error} − {number(lambda1)} × {labeled} {'+' if lambda2 < 0 else '−'} "
        f"{number(abs(lambda2))} × {unlabeled} + {number(alpha)} × {norm} = "
        f"<b>{number(terms.objective(fit.penalties))}</b>. "
        f"{freedom}: <b>{number(fit.objective.degrees_of_freedom(fit.penalties))}</b>."
    )


def _way_back(**changes: float) -> str:
    return button("Back to a minimum", {name: float(f"{v:.3g}") for name, v in changes.items()})


def _minimum(settings: FitSettings, fit: Fit) -> str:
    if settings.n_members == 1:
        return "One member has nobody to disagree with, so λ1 and λ2 change nothing."
    if np.isinf(fit.lambda2_limit):
        return "Without unlabeled points λ2 changes nothing, and has no limit."
    limit = f"λ2 is below its exact limit, <b>{number(fit.lambda2_limit)}</b>."
    if settings.lambda2 < 0:
        return f"{limit} A negative λ2 asks members to agree: our extension, not in the paper."
    return f"{limit} The paper's bound would allow {_allowed(settings)}."


def saddle_sentence(settings: FitSettings) -> str:
    """Why there is no minimum, with a way back."""
    fit = fits.semincl(settings)
    runaway = "so members can lower E without end by flying apart"
    if fit.lambda2_limit > 0:
        cause = f"λ2 is past its exact limit, <b>{number(fit.lambda2_limit)}</b>"
        if settings.lambda1 + settings.lambda2 < paper_bound(settings.n_members):
            cause += f" (the paper's bound allows {_allowed(settings)})"
        return f"{cause}, {runaway}. {_way_back(lambda2=fit.lambda2_limit / 2)}"
    # λ1 below 1 with λ2 at most 0 is always a minimum.
    changes = {"lambda1": 0.9, "lambda2": min(settings.lambda2, 0.0)}
    limit = (fit if settings.lambda2 <= 0 else fits.without_lambda2(settings)).lambda1_limit
    return (
        f"λ1 is past its exact limit, <b>{number(limit, 4)}</b>, {runaway}. {_way_back(**changes)}"
    )


def _allowed(settings: FitSettings) -> str:
    return number(paper_bound(settings.n_members) - settings.lambda1)
