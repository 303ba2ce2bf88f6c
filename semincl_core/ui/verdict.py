"""The live text of the SemiNCL pages: minimum or saddle point, the errors, and the objective."""

import json
from collections.abc import Mapping
from html import escape

import numpy as np

from semincl_core.experiments import fits
from semincl_core.experiments.fields import as_text
from semincl_core.experiments.fits import Fit
from semincl_core.experiments.settings import Settings
from semincl_core.figures import style
from semincl_core.figures.style import number
from semincl_core.numerics.stability import paper_bound
from semincl_core.ui.board import Panel


def verdict(settings: Settings) -> Panel:
    fit = fits.semincl(settings)
    compared = [
        ("SemiNCL", style.SEMINCL, fit),
        ("λ2 = 0, same nets", style.WITHOUT_LAMBDA2, fits.without_lambda2(settings)),
        ("NCL, labeled only", style.NCL, fits.ncl(settings)),
    ]
    if pinned := settings.pinned:
        compared.append(("pinned", style.PINNED, fits.semincl(pinned)))
    scores = [
        score(name, look, each.test_error, fit.bench.data.has_classes, each.is_minimum)
        for name, look, each in compared
    ]
    sentence = _minimum(settings, fit) if fit.is_minimum else _saddle(settings, fit)
    limits = {"lambda1": fit.lambda1_limit, "lambda2": fit.lambda2_limit}
    return Panel(status(fit.is_minimum, sentence, scores), limits)


def objective(settings: Settings) -> Panel:
    """Equation 5 with the current numbers in it."""
    fit = fits.semincl(settings)
    terms, (lambda1, lambda2, alpha) = fit.objective.terms(fit.weights), fit.penalties

    def product(symbol: str, value: float, term: str, amount: float) -> str:
        return f"{symbol} × {term} ({number(value)} × <b>{number(amount)}</b>)"

    freedom = number(fit.objective.degrees_of_freedom(fit.penalties))
    return Panel(
        f"{_term('E', 'The objective, equation 5 of the paper, on standardized targets')} = "
        f"{_term('member error', 'Mean squared error of a member on the labeled points')} "
        f"(<b>{number(terms.member_error)}</b>) − "
        + product("λ1", lambda1, _term("diversity", _DIVERSITY + "labeled points"), terms[1])
        + " − "
        + product(
            "λ2", lambda2, _term("unlabeled diversity", _DIVERSITY + "unlabeled points"), terms[2]
        )
        + " + "
        + product(
            "α", alpha, _term("‖w‖²/M", "The mean squared length of a member's weights"), terms[3]
        )
        + f" = <b>{number(terms.objective(fit.penalties))}</b>. "
        f"{_term('Degrees of freedom', 'tr(G⁻¹A) / M: how closely the fit follows its targets')}: "
        f"<b>{freedom}</b>."
    )


def status(is_minimum: bool, sentence: str, scores: list[str]) -> str:
    badge = '"badge">✓ Minimum' if is_minimum else '"badge saddle">✕ Saddle point'
    return (
        f'<div class="status"><span class={badge}</span> {sentence}</div>'
        f'<div class="scores">{"".join(scores)}</div>'
    )


def score(name: str, look: style.Line, error: float, has_classes: bool, is_minimum: bool) -> str:
    value = f"{error:.1f}%" if has_classes else number(error)
    unit = ("test error" if has_classes else "test MSE") + ("" if is_minimum else ", saddle")
    return (
        f'<div class="score" style="border-color:{look["color"]}">{name}<b>{value}</b>{unit}</div>'
    )


def way_back(changes: Mapping[str, float]) -> str:
    texts = json.dumps({name: as_text(float(f"{v:.3g}")) for name, v in changes.items()})
    return f'<button type="button" data-set="{escape(texts)}">Back to a minimum</button>'


_DIVERSITY = "The variance among members, averaged over the "


def _term(words: str, meaning: str) -> str:
    return f'<abbr title="{escape(meaning)}">{words}</abbr>'


def _minimum(settings: Settings, fit: Fit) -> str:
    if settings.n_members == 1:
        return "One member has nobody to disagree with, so λ1 and λ2 change nothing."
    if np.isinf(fit.lambda2_limit):
        return "Without unlabeled points λ2 changes nothing, and has no limit."
    limit = f"λ2 is below its exact limit, <b>{number(fit.lambda2_limit)}</b>."
    if settings.lambda2 < 0:
        return f"{limit} A negative λ2 asks members to agree: our extension, not in the paper."
    return f"{limit} The paper's bound would allow {_allowed(settings)}."


def _saddle(settings: Settings, fit: Fit) -> str:
    runaway = "so members can lower E without end by flying apart"
    if fit.lambda2_limit > 0:
        cause = f"λ2 is past its exact limit, <b>{number(fit.lambda2_limit)}</b>"
        if settings.lambda1 + settings.lambda2 < paper_bound(settings.n_members):
            cause += f" (the paper's bound allows {_allowed(settings)})"
        return f"{cause}, {runaway}. {way_back({'lambda2': fit.lambda2_limit / 2})}"
    # λ1 below 1 with λ2 at most 0 is always a minimum.
    changes = {"lambda1": 0.9, "lambda2": min(settings.lambda2, 0.0)}
    limit = (fit if settings.lambda2 <= 0 else fits.without_lambda2(settings)).lambda1_limit
    return f"λ1 is past its exact limit, <b>{number(limit, 4)}</b>, {runaway}. {way_back(changes)}"


def _allowed(settings: Settings) -> str:
    return number(paper_bound(settings.n_members) - settings.lambda1)
