import runpy

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from semincl_core.experiments import elm_fits, fits
from semincl_core.experiments.elm_settings import ElmSettings
from semincl_core.experiments.settings import Settings
from semincl_core.experiments.sweep_settings import SweepSettings
from tests.app.harness import board, run_page

SMALL = {"n_members": 4, "network_seed": 3, "data_seed": 2}


@pytest.mark.parametrize(
    ("page", "link"),
    [
        (
            "sinc",
            SMALL | {"lambda2": 0.3, "n_unlabeled": 50, "sinc_drawing": "G-5x0_L7x1_E0x1_U1x0"},
        ),
        ("eight_gaussians", SMALL | {"layout": "hooks", "gaussians_drawing": "P0x-2_G3x1"}),
        ("hessian_bound", SMALL | {"n_members": 30, "min_centres": 3, "max_centres": 2}),
        ("ssl_elm", {"shape": "spirals", "marks": "M1x0_S0x1~0x-1", "network_seed": 3}),
        ("sweep", SMALL | {"n_seeds": 2, "values": "0,0.1"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_charts_script_rebuilds_its_numbers(page, link, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown = board(run_page(page, **link))
    settings, charts = shown.base, {name: v for name, v in shown.views.items() if v.whole}
    for name, view in charts.items():
        (path := tmp_path / "script.py").write_text(view.script(settings, {}), "utf-8")
        names = runpy.run_path(str(path))
        pd.testing.assert_frame_equal(names["chart"].to_frame(), view.whole(settings).to_frame())
        assert (tmp_path / f"{name}.html").stat().st_size > 0
    assert names["settings"] == settings
    if isinstance(settings, SweepSettings):
        return
    model, data = names["model"], names["data"]
    outputs = getattr(model, "decision_function", model.predict)
    if isinstance(settings, ElmSettings):
        fit = elm_fits.ssl_elm(settings)
        assert 100 * (1 - model.score(data.X_test, data.y_test)) == pytest.approx(fit.test_error)
        assert model.cannot_link_limit_ == pytest.approx(fit.cannot_link_limit)
    else:
        expected = fits.semincl(settings).predict(data.X_test)[:, 0]
        assert_allclose(outputs(data.X_test), expected, rtol=1e-4, atol=1e-5)


def test_csv_holds_true_values_on_two_sided_axes():
    view = board(run_page("sinc")).views["totals_against_lambda2"]
    assert view.whole(Settings()).to_frame()["λ2"].agg(["min", "max"]).tolist() == pytest.approx(
        [-2, 2]
    )
