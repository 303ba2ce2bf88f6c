import numpy as np
import pytest
from scipy.linalg import eigh

from semincl_core.experiments import fits
from semincl_core.experiments.demos import DEMOS
from semincl_core.experiments.settings import Settings
from semincl_core.figures.stability import plane_axes
from semincl_core.live.charts import CHARTS
from semincl_core.live.verdict import scene_notice
from tests.app.harness import board, draw_all, press, random_texts, run_page

CASES = [
    ("sinc", {}),
    ("eight_gaussians", {}),
    ("playground", {}),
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


def test_a_scene_sets_its_values_and_shows_its_sentence(app):
    for label, notice, values, _ in board(app).base.demo.scenes:
        press(app, label)
        assert {name: getattr(board(app).base, name) for name in values} == values
        assert notice in scene_notice(board(app).base).html


@pytest.mark.parametrize("dataset", DEMOS)
def test_every_data_set_works_on_every_page_that_offers_it(dataset):
    link = {"dataset": dataset, "n_members": 3, "n_labeled": 30}
    for app in (
        run_page("playground", **link),
        run_page("hessian_bound", **link),
        run_page("sweep", **link, n_seeds=2, values="0,0.1"),
    ):
        assert board(app).base.dataset == dataset
        assert draw_all(app)


@pytest.mark.parametrize("changes", [{"lambda2": 1}, {"lambda2": -10}, {"lambda1": 3}], ids=str)
def test_curves_pass_through_the_current_fit_and_axes_reach_it(changes):
    settings = Settings.of(**changes)
    ((name, value),) = changes.items()
    chart, error = (
        CHARTS[f"diversity_against_{name}"].draw(settings),
        fits.semincl(settings).test_error,
    )
    curve = chart.to_frame().query("series == 'ensemble error'").set_index(chart.x.title)
    assert curve[chart.y.title].loc[[value]].max() == pytest.approx(error, rel=1e-4)
    assert chart.x.clip(value) == value
    assert chart.y.clip(error) == error
    x, y = plane_axes(settings)
    assert (x.clip(settings.lambda1), y.clip(settings.lambda2)) == (
        settings.lambda1,
        settings.lambda2,
    )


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
    assert board(app).base == Settings.of()
    assert "lambda1 must be a number" in app.warning[0].value
    assert "n_members must be a whole number from 1 to 100" in app.warning[0].value


def test_an_unknown_part_of_a_link_is_named_and_costs_nothing():
    app = run_page("sinc", lambda1=0.2, utm_source="mail")
    assert board(app).base.lambda1 == 0.2
    assert "utm_source" in app.warning[0].value


def test_a_rerun_with_an_outdated_link_undoes_nothing():
    app = press(run_page("sinc", lambda1=0.2), "Raise λ1 instead")
    app.query_params = {"lambda1": "0.2"}
    assert board(app.run()).base.lambda1 == 0.99


@pytest.mark.parametrize("dataset", ["gaussians", "spirals"])
def test_after_a_shared_link_another_data_set_brings_its_own_defaults(dataset):
    app = run_page("hessian_bound", **Settings.of(noise=0.5, n_members=7).texts())
    app.selectbox(key="hessian-bound-dataset").set_value(dataset).run()
    assert board(app).base == Settings.of(dataset=dataset, n_members=7)
    app.selectbox(key="hessian-bound-dataset").set_value("sinc").run()
    assert board(app).base == Settings.of(noise=0.5, n_members=7)


def test_a_caption_names_everything_that_changes_the_data():
    settings = Settings.of(dataset="gaussians", gaussians_drawing="G3x2_P0x0", data_seed=4)
    caption = CHARTS["fit"].draw(settings).caption
    for words in ("gap moved", "points drawn", "N = 1105", "data seed 4", "noise 0.4", "rows"):
        assert words in caption
