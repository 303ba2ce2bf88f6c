"""A large ensemble's way of solving gives the results of the dense one."""

import pickle

import numpy as np
import pytest

from semincl_core import SemiNCLClassifier, SemiNCLRegressor
from semincl_core.estimators import semincl
from semincl_core.numerics import factored
from semincl_core.numerics.bases import draw_networks, member_slices
from semincl_core.numerics.factored import FactoredObjective, Gram
from semincl_core.numerics.objective import Moments, Objective, Penalties
from tests.reference import equation_6


def rows(n_features, n_unlabeled=300):
    rng = np.random.default_rng(n_features)
    X, X_unlabeled = rng.normal(size=(40, n_features)), rng.normal(size=(n_unlabeled, n_features))
    return X, np.sin(X.sum(axis=1)) + 0.1 * rng.normal(size=len(X)), X_unlabeled


@pytest.mark.parametrize(("n_features", "n_unlabeled"), [(1, 300), (6, 300), (2, 0), (2, 500)])
def test_solutions_equal_equation_6(n_features, n_unlabeled, monkeypatch):
    monkeypatch.setattr(factored, "MOST_ROWS", 400)
    X, y, X_unlabeled = rows(n_features, n_unlabeled)
    networks = draw_networks(X, X_unlabeled, 20, (4, 10), 0)
    L, U, y = networks.hidden(X), networks.hidden(X_unlabeled), y[:, None]
    quick = FactoredObjective(networks, X, y, Gram(networks, X_unlabeled, keep=False))
    dense = Objective(networks.sizes, Moments.of(L, y), networks.mean_gram(X_unlabeled))
    paper = [[H[:, units].T for units in member_slices(networks.sizes)] for H in (L, U)]
    for lambda1, alpha in [(0.0, 0.1), (0.9, 1e-6), (1.0, 1e-3), (1.5, 1e-3)]:
        limit = dense.lambda2_limit(start := Penalties(lambda1, 0.0, alpha))
        assert quick.lambda2_limit(start) == pytest.approx(limit, rel=1e-7)
        near = [0.99 * limit, 1.01 * limit] if np.isfinite(limit) else []
        for lambda2 in [0.0, -1.0, *near]:
            penalties = Penalties(lambda1, lambda2, alpha)
            weights, is_minimum = quick.solve(penalties)
            expected = np.concatenate(equation_6(*paper, y, *penalties))
            assert np.abs(weights - expected).max() < 1e-6 * np.abs(expected).max()
            assert is_minimum == (lambda2 < limit)
            assert quick.terms(weights) == pytest.approx(dense.terms(weights), rel=1e-6)
            freedom = dense.degrees_of_freedom(penalties)
            assert quick.degrees_of_freedom(penalties) == pytest.approx(freedom, rel=1e-6)


def test_a_factor_is_shortened_only_if_nothing_is_lost():
    for n_features, is_short in [(1, True), (6, False)]:
        X, _, X_unlabeled = rows(n_features)
        networks = draw_networks(X, X_unlabeled, 40, (4, 10), 0)
        R = Gram(networks, X_unlabeled).factor()
        assert (len(R) < len(X_unlabeled)) == is_short
        np.testing.assert_allclose(R.T @ R, networks.mean_gram(X_unlabeled), rtol=0, atol=1e-13)


@pytest.mark.parametrize(
    "model",
    [
        SemiNCLRegressor(16),
        SemiNCLRegressor(16, tune_bases=False, lambda2="paper", alpha=0.1),
        SemiNCLRegressor(5, basis="tanh"),  # too many rows for its size
        SemiNCLClassifier(16, lambda1=0.9),
    ],
)
def test_a_search_chooses_the_same_fit_either_way(model, monkeypatch):
    X, y, X_unlabeled = rows(2)
    y = np.digitize(y, [-0.4, 0.4]) if isinstance(model, SemiNCLClassifier) else y
    model.set_params(random_state=0).fit(X, y, X_unlabeled)
    expected = model.predict_members(X), model.cv_results_["mean_test_score"]
    monkeypatch.setattr(semincl, "MOST_DENSE_MEMBERS", 1)
    model = pickle.loads(pickle.dumps(model.fit(X, y, X_unlabeled)))
    assert isinstance(model.objective_, FactoredObjective) == (model.n_members == 16)
    np.testing.assert_allclose(model.predict_members(X), expected[0], atol=1e-6)
    np.testing.assert_allclose(model.cv_results_["mean_test_score"], expected[1], rtol=1e-6)
