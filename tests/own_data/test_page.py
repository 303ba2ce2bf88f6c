import runpy

import pandas as pd
import pytest

from semincl_core.experiments.own_data.live import OwnDataSettings
from semincl_core.experiments.own_data.study import Study
from semincl_core.figures import own_data, stability, sweep
from semincl_core.figures.script import script
from tests.app.harness import board, checked, draw_all, run_page
from tests.own_data.samples import csv, customers, study


@pytest.mark.parametrize("example", ["wine", "diabetes"])
def test_every_view_draws(example):
    app = run_page("your_data", n_seeds=2, n_members=5)
    checked(app.selectbox(key="own-source").select(example).run())
    for view in ("Live sliders", "Sweep"):
        app.session_state["own-view"] = view
        checked(app.run())
    settings = board(app).base
    assert settings.study.name == example
    own_data.projection(settings)  # waits for the analysis
    drawn = draw_all(app)
    assert {"own_scores", "stability_map", "live_predictions", "sweep_errors"} <= set(drawn)
    assert "random forest" in drawn["own_scores"].html


def test_a_link_cannot_name_data():
    app = run_page("your_data", data="secret.csv")
    assert board(app).base.study.is_example
    assert "data" not in board(app).base.texts()


def test_two_visitors_with_one_file_share_nothing():
    first, second = (OwnDataSettings.starting_on(study(csv(customers()))) for _ in range(2))
    assert first.source.pool() is first.source.pool()
    assert first.source.pool() is not second.source.pool()


@pytest.mark.parametrize("draw", [own_data.projection, stability.stability_map, sweep.sweep_errors])
def test_a_charts_script_rebuilds_it_from_the_file_alone(draw, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = 'it\'s "mine".csv'
    (tmp_path / name).write_text("Title\n" + csv(customers(), sep=";", decimal=","), "utf-16")
    found = Study.of_file(name, target="plan", hide=0.3, drop=("age",))
    settings = OwnDataSettings.starting_on(found).updated({"n_members": "3", "n_seeds": "2"})
    code = script(draw, settings)
    assert not any(str(cell) in code for cell in ["Oslo", "gold", *customers().balance])
    (tmp_path / "chart.py").write_text(code, "utf-8")
    rebuilt = runpy.run_path("chart.py")["chart"]
    pd.testing.assert_frame_equal(rebuilt.to_frame(), draw(settings).to_frame())
