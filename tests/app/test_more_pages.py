"""SSL-ELM, the lessons and sweeps, without a browser."""

from dataclasses import replace

import numpy as np
import pytest

from semincl_core.experiments.elm_settings import ElmSettings
from semincl_core.experiments.sweep import error_run
from semincl_core.live.lessons import LESSONS
from semincl_core.ui import ssl_elm, sweep
from tests.app.harness import board, checked, draw_all, press, random_texts, run_page


@pytest.mark.parametrize("shape", ElmSettings.declarations()["shape"].options)
def test_ssl_elm_presets_and_random_controls(shape):
    app, rng = run_page("ssl_elm", shape=shape, show_kernel=True), np.random.default_rng(1)
    for preset in ssl_elm.PRESETS:
        assert draw_all(press(app, preset.label))["ssl_elm_chart"].to_plotly().data
    for _ in range(8):
        changes = random_texts(ElmSettings, rng) | {"shape": shape, "show_kernel": False}
        assert draw_all(app, **changes)


@pytest.mark.parametrize("step", range(1, len(LESSONS) + 1))
def test_a_lessons_numbers_follow_its_controls(step):
    app, lesson = run_page("lessons", step=step), LESSONS[step - 1]
    assert "Saddle" not in draw_all(app)["lesson_text"].html
    for name in lesson.controls:
        stops = lesson.settings.declarations()[name].stops
        texts = [
            draw_all(app, **{name: stop})["lesson_text"].html for stop in (stops[0], stops[-1])
        ]
        assert texts[0].partition("<a ")[0] != texts[1].partition("<a ")[0]


def test_next_does_not_carry_one_lessons_settings_into_another():
    app = press(run_page("lessons", n_members=9), "Next")
    assert board(app).base == LESSONS[1].settings
    assert board(press(app, "Previous")).base.n_members == 9
    assert "step must be from 1 to 6" in run_page("lessons", step=99).warning[0].value


@pytest.mark.parametrize("dataset", ["sinc", "gaussians"])
def test_sweep_presets_draw_from_their_first_result(dataset):
    app = run_page("sweep", dataset=dataset, n_members=4, n_seeds=2, n_labeled=30)
    for preset in sweep.PRESETS:
        drawn = draw_all(press(app, preset.label), stopped=True)
        assert "0 of 2 seeds" in drawn["progress"].html
        assert drawn["sweep_errors"].to_plotly().data
        assert not drawn["sweep_errors"].unfinished


def test_a_visitors_sweep_survives_many_other_sweeps():
    app = run_page("sweep", n_members=2, n_seeds=2, n_labeled=30)
    draw_all(app, stopped=True)
    error_run(board(app).base).advance()
    for seed in range(1, 40):
        error_run(replace(board(app).base, data_seed=seed))
    assert "2 of 2 seeds" in draw_all(app, stopped=True)["progress"].html


def test_unusable_sweep_values_are_explained_and_change_nothing():
    app = run_page("sweep", vary="lambda1", values="0,1")
    checked(app.text_input(key="sweep-values").set_value("0,99").run())
    assert "Each value of lambda1 must be a number from 0 to 4.5" in app.warning[0].value
    assert board(app).base.values == "0,1"
