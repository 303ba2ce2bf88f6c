import numpy as np
import pytest
from scipy.linalg import eigh

from semincl_core.experiments import fits
from semincl_core.experiments.settings import Settings
from semincl_core.ui.controls import PRESETS
from tests.app.harness import board, draw_all, press, random_texts, run_page

CASES = [
    ("sinc", {}),
    ("eight_gaussians", {}),
    ("hessian_bound", {}),
    ("hessian_bound", {"dataset": "gaussians", "map_value": "eigenvalue", "map_scale": "linear"}),
]


@pytest.fixture(params=CASES, ids=str)
def app(request):
    name, link = request.param
    return run_page(name, **link)


def test_every_chart_is_valid_plotly(app):
    settings = board(app).base
    assert "Minimum" in draw_all(app)["verdict"].html
    for view in board(app).views.values():
        if view.whole:
            assert view.whole(settings).to_plotly().data
            assert len(view.whole(settings).to_frame()) > 10


def test_presets(app):
    offered = PRESETS[board(app).base.dataset]
    assert offered[0].label.startswith("Paper's")
    for label, _, values in offered:
        press(app, label)
        assert {name: getattr(board(app).base, name) for name in values} == values
        draw_all(app)


@pytest.mark.parametrize(
    "changes",
    [
        {"n_members": 1},
        {"n_members": 2, "lambda1": 4.5},
        {"n_unlabeled": 0},
        {"n_unlabeled": 0, "lambda1": 2},
        {"lambda1": 1, "lambda2": 0, "alpha": 1e-10},
        {"lambda1": 4.5, "lambda2": 4.5, "n_unlabeled": 5000},
        {"lambda1": 0, "lambda2": -10, "alpha": 1, "noise": 0},
        {"n_labeled": 2, "min_centres": 1, "max_centres": 1},
    ],
    ids=str,
)
def test_extremes_draw_something(app, changes):
    assert draw_all(app, **{"n_members": 6} | changes)


def test_the_largest_ensemble():
    assert draw_all(run_page("sinc"), n_members=100, n_unlabeled=5000)


def test_poles_draw_something_and_are_called_saddles(app):
    fit = fits.semincl(board(app).base.updated({"n_members": "6"}))
    base = fit.objective.hessian(fit.penalties._replace(lambda2=0.0))
    rates = eigh(fit.objective.unlabeled_diversity, base, eigvals_only=True)
    draw_all(app, n_members=6, lambda2=1 / rates[-1])
    assert "Saddle" in draw_all(app, n_members=6, lambda2=1 / rates[-2])["verdict"].html


def test_random_positions_of_all_controls(app):
    rng = np.random.default_rng(0)
    for _ in range(6):
        kept = {"dataset": board(app).base.dataset, "n_members": rng.integers(1, 9)}
        assert draw_all(app, **random_texts(Settings, rng) | kept)


def test_a_malformed_link_opens_with_defaults_and_says_why():
    app = run_page("sinc", lambda1="abc", n_members=500, lambda2=0.1)
    assert board(app).base == Settings()
    assert "lambda1 must be a number" in app.warning[0].value
    assert "n_members must be a whole number from 1 to 100" in app.warning[0].value


def test_an_unknown_part_of_a_link_is_named_and_costs_nothing():
    app = run_page("sinc", lambda1=0.2, utm_source="mail")
    assert board(app).base.lambda1 == 0.2
    assert "utm_source" in app.warning[0].value


def test_a_rerun_with_an_outdated_link_undoes_nothing():
    app = press(run_page("sinc", lambda1=0.2), "Independent")
    app.query_params = {"lambda1": "0.2"}
    assert board(app.run()).base.lambda1 == 0
