import warnings
from dataclasses import replace

import pytest

from semincl_core.experiments.sweep import error_run
from semincl_core.live.queries import Query, answer
from semincl_core.ui import sweep
from tests.app.harness import board, checked, draw_all, press, run_page

SMALL = {"n_members": 4, "n_seeds": 2, "n_labeled": 30}


@pytest.mark.parametrize("dataset", ["sinc", "gaussians"])
def test_presets_draw_from_their_first_result(dataset):
    app = run_page("sweep", dataset=dataset, **SMALL)
    for preset in sweep.PRESETS:
        drawn = draw_all(press(app, preset.label))
        assert drawn["progress"].unfinished
        assert drawn["sweep_errors"].to_plotly().data


@pytest.mark.parametrize("vary2", ["none", "lambda1"])
def test_the_charts_of_a_large_sweep_leave_all_fits_to_the_worker(vary2):
    shown = board(run_page("sweep", n_members=100, max_centres=12, vary2=vary2))
    with warnings.catch_warnings(action="error"):
        for name, view in shown.views.items():
            settings = shown.settings_for(name, {})
            assert answer(shown, view, settings, "view", Query.parse(b'{"settings": {}}'))
    assert [job.n_steps for job in shown.work.jobs(shown.base)] == [0, 0]


def test_a_visitors_sweep_survives_many_other_sweeps():
    app = run_page("sweep", data_seed=77, **SMALL)
    draw_all(app)
    for seed in range(40):
        error_run(replace(board(app).base, data_seed=seed))
    assert "2 of 2 seeds" in draw_all(app)["progress"].html


def test_unusable_values_are_explained_and_change_nothing():
    app = run_page("sweep", vary="lambda1", values="0,1")
    checked(app.text_input(key="sweep-values").set_value("0,99").run())
    assert "Each value of lambda1 must be a number from 0 to 4.5" in app.warning[0].value
    assert board(app).base.values == "0,1"
