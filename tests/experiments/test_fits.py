from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from semincl_core import SemiNCLRegressor
from semincl_core.experiments import curves, fits, plane
from semincl_core.experiments.settings import FitSettings
from semincl_core.numerics.decomposition import decompose

DEMOS = [FitSettings.of(dataset=name) for name in ("sinc", "gaussians")]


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


def test_the_main_sliders_leave_the_networks_alone(settings):
    moved = replace(settings, lambda1=0.1, lambda2=-1.0, n_members=40, n_unlabeled=5)
    assert_allclose(
        fits.semincl(moved).networks.first(25).centres, fits.semincl(settings).networks.centres
    )


def test_pages_open_on_a_minimum_where_lambda2_helps_in_the_median(settings):
    errors = []
    for seed in range(20):
        seeded = replace(settings, data_seed=seed, network_seed=seed)
        assert fits.semincl(seeded).is_minimum
        errors.append([fits.semincl(seeded).test_error, fits.without_lambda2(seeded).test_error])
    with_lambda2, without = np.median(errors, axis=0)
    assert with_lambda2 < without
    assert with_lambda2 < {"sinc": 0.01, "gaussians": 5}[settings.dataset]


def test_on_the_crossed_layout_unlabeled_data_does_not_help():
    crossed = replace(DEMOS[1], layout="crossed")
    assert fits.semincl(crossed).test_error > 0.95 * fits.ncl(crossed).test_error > 20


def test_the_baseline_is_the_estimator_on_labeled_rows_alone():
    settings = replace(DEMOS[0], n_members=9, network_seed=4)
    data = settings.source.load(0)
    model = SemiNCLRegressor(9, lambda1=0.7, lambda2=0, alpha=1e-6, random_state=4).fit(
        data.X, data.y
    )
    assert_allclose(
        fits.ncl(settings).predict(data.X_test)[:, 0], model.predict(data.X_test), atol=1e-7
    )


@pytest.mark.parametrize("name", ["lambda1", "lambda2"])
def test_totals_are_those_of_single_fits(settings, name):
    totals = curves.totals_along(settings, name, (0.0, 0.4))
    fit = fits.semincl(replace(settings, **{name: 0.4}))
    data = fit.bench.data
    parts = decompose(fit.members(data.X_test), data.y_test[:, None])
    assert_allclose([total[1] for total in totals[:3]], [part.mean() for part in parts], rtol=1e-4)


def test_curves_and_maps_pass_through_single_fits(settings):
    errors, _ = curves.errors_against_unlabeled(settings)
    at_50 = fits.semincl(replace(settings, n_unlabeled=50))
    assert errors[curves.UNLABELED_COUNTS.index(50)] == pytest.approx(at_50.test_error)
    limits = curves.limits_against_members(settings)
    at_8 = fits.semincl(replace(settings, n_members=8))
    assert limits[curves.MEMBER_COUNTS.index(8)] == pytest.approx(at_8.lambda2_limit, rel=1e-4)

    fit = fits.semincl(settings)
    cells = plane.errors(fit.bench, fit.objective, settings.alpha, (0.2, 1.2), (-0.1, 0.0, 0.3))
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
