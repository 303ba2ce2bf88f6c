from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from semincl_core import SemiNCLClassifier, SemiNCLRegressor
from semincl_core.experiments import curves, fits, plane
from semincl_core.experiments.settings import Settings
from semincl_core.numerics.decomposition import decompose

DEMOS = [Settings.of(dataset=name) for name in ("sinc", "gaussians")]


@pytest.fixture(params=DEMOS, ids=lambda settings: settings.dataset)
def settings(request):
    return request.param


def test_demos_have_the_papers_sizes():
    sinc, gaussians = (s.source.load(s.n_unlabeled) for s in DEMOS)
    assert [len(rows) for rows in (sinc.X, sinc.X_unlabeled, sinc.X_test)] == [400, 2000, 4000]
    assert [len(rows) for rows in (gaussians.X, gaussians.X_unlabeled, gaussians.X_test)] == [
        1104,
        368,
        2528,
    ]
    assert not np.any((np.pi < sinc.X) & (3.5 * np.pi > sinc.X))
    assert np.all((np.pi < sinc.X_unlabeled) & (3.5 * np.pi > sinc.X_unlabeled))


def test_more_points_extend_fewer(settings):
    few, many = replace(settings, n_labeled=30).source.load(10), settings.source.load(50)
    assert_array_equal(few.X, many.X[:30])
    assert_array_equal(few.y, many.y[:30])
    assert_array_equal(few.X_unlabeled, many.X_unlabeled[:10])


def test_with_labeled_centres_the_main_sliders_leave_the_networks_alone(settings):
    settings = replace(settings, centres="labeled")
    moved = replace(settings, lambda1=0.1, lambda2=-1.0, n_members=40, n_unlabeled=5)
    assert_allclose(
        fits.semincl(moved).networks.first(25).centres, fits.semincl(settings).networks.centres
    )


@pytest.mark.parametrize("change", [{"n_unlabeled": 305}, {"drawing": "E2x1"}, {"drawing": "U0x0"}])
def test_a_few_points_more_or_fewer_move_few_centres(settings, change):
    def centres(settings):
        networks = fits.semincl(settings).networks
        return np.split(networks.scaling.undo(networks.centres), np.cumsum(networks.sizes)[:-1])

    change = {
        name.replace("drawing", settings.demo.drawing_setting): v for name, v in change.items()
    }
    moved = []
    for seed in range(8):
        before = replace(
            settings, centres="all", tune_bases=False, n_unlabeled=300, network_seed=seed
        )
        for old, new in zip(centres(before), centres(replace(before, **change)), strict=True):
            moved += list(cdist(old, new).min(axis=1) > 1e-9)
    assert np.mean(moved) < 0.25


def estimator_error(settings, n_unlabeled, **parameters):
    """A plain call of the estimator on the points in view."""
    data = settings.source.load(n_unlabeled)
    names = ("n_members", "lambda1", "lambda2", "alpha", "centres", "tune_bases", "n_centres")
    parameters = {name: getattr(settings, name) for name in names} | parameters
    estimator = SemiNCLClassifier if data.has_classes else SemiNCLRegressor
    model = estimator(**parameters, allow_saddle=True, random_state=settings.network_seed)
    predicted = model.fit(data.X, data.y, data.X_unlabeled).predict(data.X_test)
    if data.has_classes:
        return 100 * np.mean(predicted != data.y_test)
    return np.mean((predicted - data.y_test) ** 2)


@pytest.mark.parametrize("centres", ["all", "labeled"])
@pytest.mark.parametrize("drawing", ["", "U-3x0_E1x0.8_E7x-1", "wild"])
def test_every_error_is_the_estimators_on_the_points_in_view(settings, centres, drawing):
    if drawing == "wild":  # a label far outside the plot
        drawing = "P99x0" if settings.demo.has_classes else "L99x1"
    changes = {"centres": centres, settings.demo.drawing_setting: drawing, "alpha": 1e-3}
    settings = replace(
        settings, n_members=6, n_labeled=80, n_unlabeled=37, network_seed=4, **changes
    )
    counts, errors, _ = curves.errors_against_unlabeled(settings)
    assert_allclose(errors, [estimator_error(settings, V) for V in counts], rtol=1e-5)
    assert fits.semincl(settings).test_error == errors[list(counts).index(37)]
    ncl = estimator_error(settings, 37, centres="labeled", lambda2=0)
    assert fits.ncl(settings).test_error == pytest.approx(ncl)
    if not drawing:
        assert errors[0] == pytest.approx(ncl)


def test_predictions_follow_an_array_that_was_changed_in_place():
    fit, X = fits.semincl(DEMOS[0]), np.zeros((3, 1))
    fit.predict(X)
    X += 3
    assert_array_equal(fit.predict(X), fit.predict(np.full((3, 1), 3.0)))


@pytest.mark.parametrize("name", ["lambda1", "lambda2"])
def test_totals_are_those_of_single_fits(settings, name):
    totals = curves.totals_along(settings, name, (0.0, 0.4))
    fit = fits.semincl(replace(settings, **{name: 0.4}))
    data = fit.data
    parts = decompose(fit.members(data.X_test), data.y_test[:, None])
    assert_allclose([total[1] for total in totals[:3]], [part.mean() for part in parts], rtol=1e-4)


def test_curves_and_maps_pass_through_single_fits(settings):
    _, limits = curves.limits_against_members(settings)
    at_8 = fits.semincl(replace(settings, n_members=8))
    assert limits[curves.MEMBER_COUNTS.index(8)] == pytest.approx(at_8.lambda2_limit, rel=1e-4)

    fit = fits.semincl(settings)
    cells = plane.errors(fit.prepared, fit.objective, settings.alpha, (0.2, 1.2), (-0.1, 0.0, 0.3))
    corner = fits.semincl(replace(settings, lambda1=1.2, lambda2=0.3))
    assert cells[2, 1] == pytest.approx(corner.test_error, rel=1e-3)


def test_the_edge_separates_minima_from_saddles(settings):
    objective = fits.semincl(settings).objective
    for lambda1, lambda2 in zip(*plane.exact_edge(objective, settings.alpha, -2.0), strict=True):
        for factor, is_inside in [(0.999, True), (1.001, False)]:
            near = replace(
                settings,
                lambda1=factor * lambda1,
                lambda2=factor * lambda2 if lambda2 > 0 else lambda2,
            )
            assert fits.semincl(near).is_minimum == is_inside
