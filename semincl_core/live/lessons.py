"""Six short lessons. Every number in their text is computed from the fit on screen."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from html import escape
from typing import Any

import numpy as np

from semincl_core.experiments import elm_fits, fits
from semincl_core.experiments.elm_scene import Marked
from semincl_core.experiments.elm_settings import ElmSettings
from semincl_core.experiments.fields import Declared
from semincl_core.experiments.settings import Settings
from semincl_core.figures.chart import Chart
from semincl_core.figures.diversity import totals_against_lambda2
from semincl_core.figures.fit import ensemble_chart, fit_chart
from semincl_core.figures.ssl_elm import ssl_elm_chart
from semincl_core.figures.style import number
from semincl_core.live.board import Panel
from semincl_core.live.verdict import saddle_sentence
from semincl_core.numerics.decomposition import decompose
from semincl_core.numerics.stability import paper_bound


@dataclass(frozen=True)
class Lesson:
    title: str
    question: str
    idea: str
    finding: Callable[[Any], str]
    controls: tuple[str, ...]
    chart: Callable[[Any], Chart]
    settings: Declared
    page: str = ""  # the full page's path

    def lesson_text(self, settings: Any) -> Panel:
        link = escape(f"./{self.page}?{settings.link()}")
        html = f"<p>{self.finding(settings)}</p>"
        limits = {}
        if isinstance(settings, Settings):
            fit = fits.semincl(settings)
            limits = {"lambda1": fit.lambda1_limit, "lambda2": fit.lambda2_limit}
            if not fit.is_minimum:
                badge = '<span class="badge saddle">✕ Saddle point</span>'
                html += f"<p>{badge} {saddle_sentence(settings)}</p>"
        return Panel(f'{html}<a href="{link}">Open the full page in this state</a>', limits)


def _bold(value: float) -> str:
    return f"<b>{number(value)}</b>"


def _test_terms(settings: Settings) -> list[str]:
    fit = fits.semincl(settings)
    data = fit.data
    return [
        _bold(part.mean()) for part in decompose(fit.members(data.X_test), data.y_test[:, None])
    ]


def _averaging(settings: Settings) -> str:
    member, diversity, ensemble = _test_terms(settings)
    return (
        f"With M = {settings.n_members}, a member's squared error is {member} on average and the "
        f"diversity is {diversity}. The ensemble's error is the difference, {ensemble}."
    )


def _cooperation(settings: Settings) -> str:
    member, diversity, ensemble = _test_terms(settings)
    alone = _test_terms(replace(settings, lambda1=0.0))
    return (
        f"Alone (λ1 = 0), members err by {alone[0]} and the ensemble by {alone[2]}. At λ1 = "
        f"{number(settings.lambda1)} members err by {member}, diversity is {diversity}, and the "
        f"ensemble errs by {ensemble}."
    )


def _unlabeled(settings: Settings) -> str:
    fit, none = fits.semincl(settings), fits.semincl(replace(settings, n_unlabeled=0))
    return (
        f"With {settings.n_unlabeled} unlabeled points the test error is {_bold(fit.test_error)}; "
        f"with none, {_bold(none.test_error)}. NCL, whose members have no bumps in the gap to "
        f"begin with, scores {_bold(fits.ncl(settings).test_error)}."
    )


def _limit(settings: Settings) -> str:
    fit, allowed = fits.semincl(settings), paper_bound(settings.n_members) - settings.lambda1
    return (
        f"The exact limit of λ2 is {_bold(fit.lambda2_limit)}, where the paper's bound would allow "
        f"{_bold(allowed)}. The test error is {_bold(fit.test_error)}."
    )


def _agreement(settings: Settings) -> str:
    fit, zero = fits.semincl(settings), fits.without_lambda2(settings)
    now, before = (
        np.sqrt(each.objective.terms(each.weights)[2]) * each.prepared.target_scaling.deviation[0]
        for each in (fit, zero)
    )
    return (
        f"At λ2 = {number(settings.lambda2)}, members spread by {_bold(now)} in the gap and the "
        f"test error is {_bold(fit.test_error)}. At λ2 = 0 they spread by {_bold(before)}, with an "
        f"error of {_bold(zero.test_error)}."
    )


def _graph(settings: ElmSettings) -> str:
    scene, elm = Marked.of(settings).scene, elm_fits.plain_elm(settings)
    return (
        f"From {len(scene.labeled)} labels and {sum(map(len, scene.links))} links, SSL-ELM "
        f"misclassifies <b>{elm_fits.ssl_elm(settings).test_error:.1f}%</b> of the test points. "
        f"On the labels alone, ELM misclassifies <b>{elm.test_error:.1f}%</b>."
    )


_ROUGH = Settings.of(lambda1=0, lambda2=0, alpha=1e-3, tune_bases=False, n_unlabeled=0)
LESSONS = [
    Lesson(
        "Ensembles",
        "Why does averaging help?",
        "Each thin line is a member: a least-squares fit on a few tuned bumps. The ensemble is "
        "their mean. Its squared error is exactly the members' mean error minus their diversity, "
        "the variance among them. So it is never worse than an average member.",
        _averaging,
        ("n_members",),
        ensemble_chart,
        replace(_ROUGH, n_members=5, tune_bases=True),
    ),
    Lesson(
        "λ1",
        "Can worse members make a better team?",
        "Negative correlation learning (NCL) fits all members together and subtracts λ1 times "
        "their diversity from their error. At λ1 = 1 that is the ensemble's own error. Raise λ1 "
        "toward 1: the members drift from the data while their mean comes closer.",
        _cooperation,
        ("lambda1",),
        ensemble_chart,
        replace(_ROUGH, lambda1=0.5),
    ),
    Lesson(
        "Unlabeled points",
        "What can points without labels do?",
        "Diversity needs no labels, so SemiNCL also measures it on unlabeled points, with weight "
        "λ2. Here λ2 is negative: members must agree in the gap, which calms wild guesses. But "
        "no number of such points can reveal the true wiggle.",
        _unlabeled,
        ("n_unlabeled",),
        fit_chart,
        Settings.of(n_unlabeled=20),
    ),
    Lesson(
        "The limit",
        "How much diversity is too much?",
        "The objective is a quadratic bowl, and rewarding diversity flattens it. In the gap only "
        "the ridge α holds the weights, so a small λ2 turns the bowl into a saddle. Setting the "
        "gradient to zero still gives an answer, but no minimum. Drag λ2 past the mark, then "
        "raise α.",
        _limit,
        ("lambda2", "alpha"),
        fit_chart,
        Settings.of(lambda2=1e-3, alpha=1e-3),
    ),
    Lesson(
        "Agreement",
        "Should members differ, or agree?",
        "The paper rewards disagreement on unlabeled points (λ2 > 0). A negative λ2, our "
        "extension, rewards agreement and is always stable. Too much of it makes every member "
        "stiff. Left of the shaded saddle points, find where the ensemble's error (solid) is "
        "lowest. Then see how α moves it.",
        _agreement,
        ("lambda2", "alpha"),
        totals_against_lambda2,
        Settings.of(lambda2=-0.001),
    ),
    Lesson(
        "Graphs and links",
        "What else can unlabeled points say?",
        "SSL-ELM joins each point to its neighbours and adds γ times the squared differences "
        "along those edges to least squares, so a label flows along its curve. A link adds one "
        "fact: two points share a class, or do not. Lower γ to 0, then add links.",
        _graph,
        ("graph_weight", "n_links"),
        ssl_elm_chart,
        ElmSettings.of(n_links=0),
        "ssl-elm",
    ),
]
