import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning, NotFittedError

from semincl_core import NotConvexError, SemiNCLClassifier, SemiNCLRegressor
from semincl_core.data.sinc import make_sinc
from semincl_core.numerics.bases import draw_networks
from semincl_core.numerics.selection import PAPER_GRID
from tests import reference

DATA = make_sinc(120, 300)
FIXED = {"n_members": 8, "lambda1": 0.5, "lambda2": -0.01, "alpha": 1e-3, "random_state": 0}


def fit(**changes):
    return SemiNCLRegressor(**FIXED | changes).fit(DATA.X, DATA.y, DATA.X_unlabeled)


@pytest.mark.parametrize("lambda2", [-0.1, 0.0, 0.3])
def test_members_are_equation_6_on_the_hidden_outputs(lambda2):
    model = fit(lambda2=lambda2, allow_saddle=True)
    L, U, T = (
        [H.T for H in model.hidden_outputs(X)] for X in (DATA.X, DATA.X_unlabeled, DATA.X_test)
    )
    w = reference.equation_6(L, U, DATA.y - DATA.y.mean(), 0.5, lambda2, 1e-3)
    expected = np.column_stack([w_i @ T_i for w_i, T_i in zip(w, T, strict=True)]) + DATA.y.mean()
    assert_allclose(model.predict_members(DATA.X_test), expected, atol=1e-8)
    assert_allclose(model.predict(DATA.X_test), expected.mean(axis=1), atol=1e-8)
    assert model.is_minimum_ == (lambda2 <= 0)


@pytest.mark.parametrize("solver", ["block_descent", "scg"])
@pytest.mark.parametrize("alpha", [1e-3, 1e-6])
def test_iterative_solvers_give_the_closed_forms_predictions(solver, alpha):
    model = fit(solver=solver, alpha=alpha)
    assert model.history_.status == "converged"
    assert_allclose(model.predict(DATA.X_test), fit(alpha=alpha).predict(DATA.X_test), atol=1e-4)


def test_divergence_and_running_out_of_iterations_warn():
    with pytest.warns(ConvergenceWarning, match="diverged"):
        assert fit(solver="scg", lambda2=0.5, allow_saddle=True).history_.status == "diverged"
    with pytest.warns(ConvergenceWarning, match="had not converged after 2"):
        fit(solver="block_descent", max_iter=2)


def test_past_the_limit_the_error_names_it():
    limit = fit().lambda2_limit_
    assert fit(lambda2=0.999 * limit).is_minimum_
    with pytest.raises(NotConvexError, match=f"lambda2=.* limit {limit:.6g}"):
        fit(lambda2=1.001 * limit)
    with pytest.raises(NotConvexError, match=r"lambda1=3 is past its exact limit 1\.0"):
        fit(lambda1=3, lambda2="auto")


def test_a_failed_refit_leaves_no_stale_model():
    model = fit().set_params(lambda2=0.5)
    with pytest.raises(NotConvexError):
        model.fit(DATA.X, DATA.y, DATA.X_unlabeled)
    with pytest.raises(NotFittedError):
        model.predict(DATA.X)


def test_there_is_no_limit_with_one_member_or_no_unlabeled_rows():
    assert fit(n_members=1).lambda2_limit_ == np.inf
    assert SemiNCLRegressor(**FIXED).fit(DATA.X, DATA.y).lambda2_limit_ == np.inf


@pytest.mark.parametrize("seed", range(5))
def test_defaults_give_a_good_minimum_across_the_gap(seed):
    data = make_sinc(seed=seed)
    model = SemiNCLRegressor(random_state=seed).fit(data.X, data.y, data.X_unlabeled)
    assert model.lambda2_ < model.lambda2_limit_
    assert np.mean((model.predict(data.X_test) - data.y_test) ** 2) < 0.03


def test_auto_finds_a_ridge_that_makes_a_given_lambda2_stable():
    model = fit(lambda2=0.1, alpha="auto")
    assert model.is_minimum_
    assert model.alpha_ > 1e-3


def test_on_the_papers_grid_saddles_compete_only_when_allowed():
    grid = {"lambda1": "paper", "lambda2": "paper", "alpha": 1e-8}
    strict, loose = fit(**grid), fit(**grid, allow_saddle=True)
    assert (strict.lambda2_, strict.is_minimum_) == (0, True)
    assert {loose.lambda1_, loose.lambda2_} <= set(PAPER_GRID)
    assert loose.validation_error_ <= strict.validation_error_
    assert fit(lambda2="auto", allow_saddle=True).is_minimum_
    assert not fit(lambda1=3, lambda2="auto", allow_saddle=True).is_minimum_


@pytest.mark.parametrize("tune_bases", [False, True])
def test_validation_cannot_learn_noise(rng, tune_bases):
    X, noise = rng.normal(size=(60, 20)), rng.normal(size=60)
    model = SemiNCLRegressor(10, tune_bases=tune_bases, random_state=0).fit(X, noise)
    assert model.validation_error_ > 0.8


def test_units_do_not_matter():
    scaled = SemiNCLRegressor(**FIXED).fit(
        1e6 * DATA.X + 5, 1e-9 * DATA.y, 1e6 * DATA.X_unlabeled + 5
    )
    assert_allclose(1e9 * scaled.predict(1e6 * DATA.X + 5), fit().predict(DATA.X), atol=1e-6)


def test_given_networks_are_shared_while_unlabeled_rows_vary():
    networks = draw_networks(DATA.X, DATA.X_unlabeled, 12, (4, 10), seed=0)
    few = SemiNCLRegressor(**FIXED).fit(DATA.X, DATA.y, DATA.X_unlabeled[:5], networks=networks)
    assert_array_equal(few.networks_.centres, fit().networks_.centres)
    with pytest.raises(ValueError, match="12 members"):
        SemiNCLRegressor().fit(DATA.X, DATA.y, networks=networks)


def test_decompose_gives_diversity_even_without_labels():
    model = fit()
    parts = model.decompose(DATA.X, np.where(np.arange(120) < 100, DATA.y, np.nan))
    assert_allclose(parts.ensemble_error[:100], (model.predict(DATA.X) - DATA.y)[:100] ** 2)
    assert np.isnan(parts.member_error[100:]).all()
    assert_allclose(parts.diversity, model.decompose(DATA.X).diversity)
    assert parts.diversity.mean() == pytest.approx(model.terms_.labeled_diversity * DATA.y.var())


@pytest.mark.parametrize("solver", ["closed_form", "block_descent", "scg"])
def test_three_classes(solver):
    X, y = load_iris(return_X_y=True)
    model = SemiNCLClassifier(**FIXED, solver=solver).fit(X, np.where(np.arange(150) % 4, -1, y))
    assert model.score(X, y) > 0.9
    assert model.predict_members(X).shape == (150, 8, 3)
    assert_allclose(model.predict_members(X).mean(axis=1), model.decision_function(X))


@pytest.mark.parametrize(
    "bad",
    [
        {"lambda1": "best"},
        {"lambda2": np.nan},
        {"lambda2": []},
        {"alpha": -1},
        {"alpha": "paper"},
        {"solver": "newton"},
        {"n_members": 0},
        {"n_centres": (5, 2)},
        {"n_centres": ()},
        {"tune_bases": "no"},
    ],
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        fit(**bad)
