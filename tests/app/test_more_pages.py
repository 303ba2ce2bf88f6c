"""SSL-ELM, the lessons and sweeps, without a browser."""

import numpy as np
import pytest

from semincl_core.experiments.elm_settings import ElmSettings
from semincl_core.live.lessons import LESSONS
from semincl_core.ui import ssl_elm
from tests.app.harness import board, draw_all, press, random_texts, run_page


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
