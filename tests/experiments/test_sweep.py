from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from semincl_core.experiments import fits, sweep_fits
from semincl_core.experiments.bias_variance import N_POINTS, bias_variance_run
from semincl_core.experiments.fields import SettingsError
from semincl_core.experiments.sweep import ErrorRun, error_run
from semincl_core.experiments.sweep_settings import SweepSettings
from semincl_core.figures.sweep import sweep_errors

VALUES = {
    "n_labeled": "20,50",
    "n_unlabeled": "0,30",
    "n_members": "1,4",
    "alpha": "0.001,0.1",
    "lambda1": "0:1.1:12",
    "lambda2": "-0.1,0,0.3",
}
PAIRS = [
    *((name, "none") for name in VALUES),
    ("lambda1", "lambda2"),
    ("lambda2", "lambda1"),
    ("lambda2", "n_unlabeled"),
    ("n_members", "n_labeled"),
    ("alpha", "lambda1"),
]


def small(vary, vary2="none", **changes):
    sizes = {"n_members": 3, "n_labeled": 40, "n_unlabeled": 50, "n_seeds": 2, "tune_bases": False}
    axes = {"vary": vary, "values": VALUES[vary], "vary2": vary2, "values2": VALUES.get(vary2, "")}
    return SweepSettings.of(**sizes | axes | {"alpha": 1e-3, "data_seed": 5} | changes)


def single(settings, seed, **values):
    return replace(settings, data_seed=settings.data_seed + seed, network_seed=seed, **values)


@pytest.mark.parametrize(("vary", "vary2"), PAIRS)
def test_every_cell_is_the_single_fit(vary, vary2):
    settings = small(vary, vary2)
    (run := error_run(settings)).advance()
    names, grids = zip(*settings.variations(), strict=True)
    for seed, cell in product(range(2), np.ndindex(run.error.shape[1:])):
        values = {name: grid[i] for name, grid, i in zip(names, grids, cell, strict=True)}
        here = single(settings, seed, **values)
        assert run.error[seed][cell] == pytest.approx(fits.semincl(here).test_error, rel=1e-5)
        assert run.ncl_error[seed][cell] == pytest.approx(fits.ncl(here).test_error, rel=1e-5)
        assert run.is_saddle[seed][cell] == (not fits.semincl(here).is_minimum)


@pytest.mark.parametrize("dataset", ["sinc", "gaussians"])
@pytest.mark.parametrize("vary", VALUES)
def test_bias_and_variance_minus_diversity_is_the_error(dataset, vary):
    settings = small(vary, dataset=dataset, n_seeds=3)
    (run := bias_variance_run(settings)).advance()
    terms = run.terms()
    assert_allclose(terms.bias + terms.variance - terms.diversity, terms.error, rtol=1e-6)

    data, last = settings.source.load(0), {vary: settings.variations()[0].values[-1]}
    X, y = data.X_test[:N_POINTS], data.y_test[:N_POINTS]
    each = [fits.semincl(single(settings, seed, **last)) for seed in range(3)]
    f = np.array([fit.members(X)[:, :, 0] for fit in each])
    centroid, ensemble = f.mean(axis=(0, 2)), f.mean(axis=2)
    expected = [centroid - y, f - centroid[:, None], f - ensemble[..., None], ensemble - y]
    assert_allclose([term[-1] for term in terms], [np.mean(e**2) for e in expected], rtol=1e-5)
    freedom = [fit.objective.degrees_of_freedom(fit.penalties) for fit in each]
    assert_allclose(run.degrees_of_freedom[:, -1], freedom, rtol=1e-6)


def test_a_run_gives_results_as_they_come_and_survives_an_interruption(monkeypatch):
    settings = small("alpha")
    run = ErrorRun(settings, settings.variations(), 2)
    run.advance(0)
    assert np.isfinite(run.error).sum() == 1

    def interrupt(batch):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(sweep_fits.Batch, "test_errors", interrupt)
        with pytest.raises(KeyboardInterrupt):
            run.advance()
    run.advance()
    (whole := error_run(settings)).advance()
    assert_allclose(run.error, whole.error)


@pytest.mark.parametrize(("centres", "n_from_a_hundredth"), [("labeled", 19), ("all", 6)])
def test_the_standard_values_of_lambda2_depend_on_the_centres(centres, n_from_a_hundredth):
    variations = SweepSettings.of(vary="lambda1", vary2="lambda2", centres=centres).variations()
    assert [len(values) for _, values in variations] == [25, 25]
    assert sum(value >= 0.01 for value in variations[1].values) == n_from_a_hundredth


def test_the_error_axis_fits_the_minima_and_ignores_a_saddle_point():
    settings = small("lambda2")
    limits = [fits.semincl(single(settings, seed)).lambda2_limit for seed in range(2)]
    settings = replace(settings, values=f"-0.1,0,{1.001 * max(limits)}")
    top = sweep_errors(settings).y.range[1]
    *of_minima, of_saddle = np.median(error_run(settings).error, axis=0)
    assert max(of_minima) < top < min(2 * max(of_minima), of_saddle)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ("a,b", "must be a list"),
        ("0:inf:3", "must be a list"),
        ("5", "2 to 51"),
        ("1:100:1000000000", "2 to 51"),
        ("0,5", "from 1 to 100"),
        ("1,2.5", "whole number"),
        ("1:1.2:3", "at least two"),
    ],
)
def test_unusable_values_name_the_cause(values, cause):
    with pytest.raises(SettingsError, match=cause):
        SweepSettings.of(vary="n_members", values=values)
