"""Our own lessons: their numbers agree with their charts, and their claims with the solver."""

import re
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from semincl_core.experiments import fits
from semincl_core.experiments.bowl import bowl
from semincl_core.figures.style import number
from semincl_core.live.lessons.numbers import value_of
from semincl_core.live.lessons.reader import read_lessons
from semincl_core.live.lessons.views import charts_of, figure_text, is_solved
from tests.app.harness import board, draw_all, press, run_page

LESSONS = read_lessons()
FIGURES = {
    (step, at): screen.figure
    for step, lesson in enumerate(LESSONS, 1)
    for at, screen in enumerate(lesson.screens, 1)
    if screen.figure
}


def stops(figure, name):
    return figure.settings.declarations()[name].stops


def trace(chart, name):
    return next(each for each in chart.traces if each["name"] == name)


def is_within(axis, value):
    return axis.range[0] <= value <= axis.range[1] * (1 + 1e-9)


def agree_on_the_subtraction(chart, settings, text):
    for name in ("member error", "= ensemble error"):
        height = trace(chart, name)["y"].max()
        assert f"<b>{number(height)}</b>" in text
        assert is_within(chart.y, height)


def agree_on_the_error(chart, settings, text):
    curve, error = trace(chart, "SemiNCL"), value_of("error", settings)
    assert curve["y"][list(curve["x"]).index(settings.lambda2)] == pytest.approx(error)
    assert is_within(chart.x, settings.lambda2)
    assert is_within(chart.y, error)


def agree_on_the_shape(chart, settings, text):
    assert ("saddle" in chart.title) == ("✕ Saddle point" in text)


AGREEMENTS = {
    "subtraction": agree_on_the_subtraction,
    "error_against_lambda2": agree_on_the_error,
    "surface": agree_on_the_shape,
}


@pytest.mark.parametrize("place", FIGURES, ids=str)
def test_text_and_chart_agree_at_every_stop(place):
    figure = FIGURES[place]
    charts = dict(zip(figure.charts, charts_of(figure), strict=True))
    for slider in figure.sliders:
        texts = set()
        for stop in stops(figure, slider):
            settings = replace(figure.settings, **{slider: stop})
            text = figure_text(figure, settings).html
            assert not re.search("nan|[{}]", text)
            texts.add(text.partition("<a ")[0])
            # Each stop of V would need a whole new curve, and those have their own test.
            for name in AGREEMENTS.keys() & charts.keys() if slider != "n_unlabeled" else ():
                AGREEMENTS[name](charts[name].draw(settings), settings, text)
        assert len(texts) > 1 or slider == "bowl_step"


# What the prose and the answers say, as (step, screen), a smaller number and a larger one.
CLAIMS = [
    ((1, 1), "ensemble_mse", "member_mse"),
    ((1, 1), "diversity at n_members=1", "diversity at n_members=25"),
    ((2, 1), "member_mse", "member_mse at lambda1=0.9"),
    ((2, 1), "ensemble_mse at lambda1=0.9", "ensemble_mse"),
    ((2, 2), "error at lambda1=1", "1"),
    ((2, 2), "10", "error"),
    ((3, 1), "error at lambda2=0.3", "ncl_error"),
    ((3, 1), "0.3", "limit"),
    ((3, 2), "error", "ncl_error"),
    ((3, 2), "ncl_error at lambda1=0.9", "error"),
    ((4, 1), "lambda2", "limit"),
    ((4, 2), "limit", "limit at alpha=0.1"),
    ((4, 2), "limit", "0.3"),
    ((5, 1), "limit", "1e-6"),
    ((5, 1), "spread at lambda2=0.3", "spread"),
    ((5, 1), "spread at lambda2=-0.1", "spread"),
    ((5, 2), "worst_seed_error at lambda2=-0.1", "worst_seed_error"),
    ((5, 2), "worst_seed_error at lambda2=-0.1", "0.02"),
    ((4, 2), "error", "error at alpha=0.1"),
    ((6, 1), "error at graph_weight=10", "2"),
    ((6, 1), "10", "error"),
    ((6, 2), "error at n_links=20", "error"),
    ((7, 1), "23", "error at n_unlabeled=5000"),
]


@pytest.mark.parametrize(("place", "smaller", "larger"), CLAIMS, ids=str)
def test_a_claim_holds_on_screen_and_for_most_other_seeds(place, smaller, larger):
    def holds(seed):
        settings = replace(FIGURES[place].settings, data_seed=seed, network_seed=seed)
        return value_of(smaller, settings) < value_of(larger, settings)

    assert holds(0)
    assert sum(map(holds, range(1, 6))) >= 4


def test_the_weakest_direction_moves_members_apart_in_the_gap():
    settings = FIGURES[4, 1].settings
    fit, grid = fits.semincl(settings), settings.demo.grid
    change = fit.members(grid, fit.weights + bowl(settings).direction) - fit.members(grid)
    in_gap = (np.pi < grid[:, 0]) & (grid[:, 0] < 3.5 * np.pi)
    assert change[in_gap].std(axis=1).mean() > 2 * change[~in_gap].std(axis=1).mean()


@pytest.mark.parametrize("place", [place for place in FIGURES if FIGURES[place].goal], ids=str)
def test_an_exercise_starts_unsolved_and_can_be_solved(place):
    figure = FIGURES[place]
    assert "not reached" in figure_text(figure, figure.settings).html
    positions = product(*(stops(figure, name) for name in figure.sliders))
    tries = (
        replace(figure.settings, **dict(zip(figure.sliders, p, strict=True))) for p in positions
    )
    # These sizes only shorten the search.
    nearby = (each for each in tries if each.n_members in (10, 25) and each.n_unlabeled % 1000 == 0)
    solution = next(each for each in nearby if is_solved(figure, each))
    assert fits.semincl(solution).is_minimum
    assert "Solved" in figure_text(figure, solution).html


def test_next_visits_every_screen_and_each_keeps_its_own_settings():
    app = press(run_page("lessons", n_members=9), "Next")
    assert board(app).base == FIGURES[2, 1].settings
    assert board(press(app, "Previous")).base.n_members == 9
    for screen in [screen for lesson in LESSONS for screen in lesson.screens][1:]:
        assert bool(draw_all(press(app, "Next"))) == bool(screen.figure)
    assert next(button for button in app.button if button.label == "Next").disabled
    assert "lessons are 1 to 8" in run_page("lessons", step=99).warning[0].value
