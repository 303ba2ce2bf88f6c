import runpy

import numpy as np
import pandas as pd
import pytest

from semincl_core.experiments.own_data.analysis import analysis_of
from semincl_core.experiments.own_data.live import OwnDataSettings
from semincl_core.experiments.own_data.study import Study
from semincl_core.figures import own_data, stability, sweep
from semincl_core.figures.script import script
from tests.app.harness import board, checked, draw_all, run_page
from tests.own_data.samples import csv, customers, study


@pytest.mark.parametrize("example", ["wine", "diabetes"])
def test_every_view_draws(example):
    app = run_page("your_data", n_seeds=2, n_members=5)
    checked(app.selectbox[0].select(example).run())
    for view in ("Live sliders", "Sweep"):
        app.session_state["own-view"] = view
        checked(app.run())
    settings = board(app).base
    assert settings.study.name == example
    analysis_of(settings.study).advance()
    drawn = draw_all(app)
    assert {"own_scores", "stability_map", "live_predictions", "sweep_errors"} <= set(drawn)
    assert "random forest" in drawn["own_scores"].html


@pytest.mark.parametrize("draw", [own_data.projection, own_data.live_fit])
def test_two_inputs_are_plotted_as_they_are_with_their_boundary(draw):
    table = pd.DataFrame(
        np.random.default_rng(0).uniform(0, (1, 100), (150, 2)), columns=["a", "b"]
    )
    found = study(csv(table.assign(plan=np.where(table.a > 0.5, "right", "left"))))
    drawn = draw(OwnDataSettings.starting_on(found)).to_frame().set_index("series")
    assert set(drawn.loc["class right"].b.round(6)) <= set(table.b[table.a > 0.5].round(6))
    assert drawn.loc["decision boundary"].query("10 < b < 90").a.between(0.4, 0.6).all()


@pytest.mark.parametrize("draw", [own_data.projection, own_data.live_fit])
def test_one_input_is_plotted_with_its_curve(draw):
    x = np.random.default_rng(0).uniform(0, 6, 100)
    found = study(csv(pd.DataFrame({"x": x, "plan": 50 + 10 * np.sin(x)})))
    curve = (
        draw(OwnDataSettings.starting_on(found))
        .to_frame()
        .query("series == 'prediction' and 0.5 < x < 5.5")
    )
    assert len(curve) > 100
    np.testing.assert_allclose(curve.plan, 50 + 10 * np.sin(curve.x), atol=3)


def test_a_link_cannot_name_data():
    app = run_page("your_data", data="secret.csv")
    assert board(app).base.study.is_example
    assert "data" not in board(app).base.texts()


def test_two_visitors_with_one_file_share_nothing():
    first, second = (OwnDataSettings.starting_on(study(csv(customers()))) for _ in range(2))
    assert first.source.rows() is first.source.rows()
    assert first.source.rows() is not second.source.rows()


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
