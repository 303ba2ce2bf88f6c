import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge

from semincl_core.numerics.bases import member_outputs
from semincl_core.numerics.decomposition import decompose, diversity
from semincl_core.numerics.objective import Moments, Objective, Penalties
from semincl_core.numerics.quadratic import Path, stationary_path, stationary_point
from tests import reference
from tests.numerics.problems import Problem


def random_penalties(rng):
    return Penalties(rng.uniform(0, 1.3), rng.uniform(-1, 1), 10 ** rng.uniform(-4, -1))


def ridge(L, y, alpha):
    return Ridge(alpha * len(L), fit_intercept=False).fit(L, y[:, 0]).coef_


def test_a_case_small_enough_to_do_by_hand():
    # Two members with one unit each. Both units are 1 on the labeled row, and they are 1 and −1 on
    # the unlabeled row. So D(A) = I, P(A) = [[1, −1], [−1, 1]] / 2 and P(B) = [[1, 1], [1, 1]] / 2.
    labeled, B = Moments.of(np.ones((1, 2)), np.array([[2.0]])), np.array([[1.0, -1], [-1, 1]])
    objective, penalties = Objective(np.array([1, 1]), labeled, B), Penalties(0.25, 0.5, 0)
    assert_allclose(objective.hessian(penalties), [[5 / 8, -1 / 8], [-1 / 8, 5 / 8]])
    assert_allclose(objective.solve(penalties).weights, [[4], [4]])


def test_closed_form_is_equation_6(rng):
    problem, penalties = Problem(rng), random_penalties(rng)
    expected = np.concatenate(reference.equation_6(*problem.paper, *penalties))
    assert_allclose(problem.objective.solve(penalties).weights[:, 0], expected, rtol=1e-6)


def test_terms_add_up_to_equation_5(rng):
    problem, penalties = Problem(rng), random_penalties(rng)
    w = rng.normal(size=problem.objective.b.shape)
    expected = reference.equation_5(problem.split(w[:, 0]), *problem.paper, *penalties)
    assert problem.objective.terms(w).objective(penalties) == pytest.approx(expected)


def test_gradient_matches_finite_differences_of_equation_5(rng):
    problem, penalties = Problem(rng), random_penalties(rng)
    w = rng.normal(size=problem.objective.b.shape)

    def E(weights):
        return reference.equation_5(problem.split(weights), *problem.paper, *penalties)

    numeric = [(E(w[:, 0] + h) - E(w[:, 0] - h)) / 2e-4 for h in 1e-4 * np.eye(len(w))]
    for Gw in (problem.objective.hessian(penalties) @ w, problem.rows(penalties).times(w)):
        gradient = 2 * (Gw - problem.objective.b) / len(problem.sizes)
        assert_allclose(gradient[:, 0], numeric, atol=1e-8)


def test_member_error_minus_diversity_is_ensemble_error(rng):
    members, y = rng.normal(size=(30, rng.integers(1, 9), 3)), rng.normal(size=(30, 3))
    parts = decompose(members, y)
    assert_allclose(parts.member_error - parts.diversity, parts.ensemble_error)


def test_totals_are_the_means_of_the_pointwise_decomposition(rng):
    problem = Problem(rng)
    w = problem.objective.solve(random_penalties(rng)).weights
    labeled = decompose(member_outputs(problem.L, w, problem.sizes), problem.y)
    unlabeled = diversity(member_outputs(problem.U, w, problem.sizes))
    terms = problem.objective.terms(w)
    assert_allclose(
        [terms.member_error, terms.labeled_diversity, terms.ensemble_error, terms[2]],
        [*(part.mean() for part in labeled), unlabeled.mean()],
    )


def test_without_penalties_members_are_independent_ridge_regressions(rng):
    problem = Problem(rng)
    expected = np.concatenate([ridge(L.T, problem.y, 0.01) for L in problem.paper[0]])
    assert_allclose(problem.objective.solve(Penalties(0, 0, 0.01)).weights[:, 0], expected)


def test_at_lambda1_one_the_ensemble_is_one_ridge_regression(rng):
    problem = Problem(rng)
    M = len(problem.sizes)
    weights = problem.objective.solve(Penalties(1, 0, 0.01)).weights[:, 0]
    assert_allclose(weights / M, ridge(problem.L, problem.y, 0.01 * M))


def test_one_member_ignores_both_penalties(rng):
    problem, penalties = Problem(rng, n_members=1), random_penalties(rng)
    weights, is_minimum = problem.objective.solve(penalties)
    assert is_minimum
    assert_allclose(weights[:, 0], ridge(problem.L, problem.y, penalties.alpha))


def test_without_unlabeled_rows_lambda2_changes_nothing(rng):
    objective, penalties = Problem(rng, n_unlabeled=0).objective, random_penalties(rng)
    ncl = objective.solve(penalties._replace(lambda2=0))
    assert_allclose(objective.solve(penalties).weights, ncl.weights)


@pytest.mark.parametrize("lambda1", [0.5, 1.02, 5.0])
def test_paths_agree_with_single_solves(rng, lambda1):
    objective, values = Problem(rng).objective, np.array([-1, 0, 0.001, 0.3, 1.2])
    start = Penalties(lambda1, -0.1, 1e-3)
    for name in ("lambda1", "lambda2"):
        expected = Path.of(objective.solve(start._replace(**{name: v})) for v in values)
        path = objective.path(start, name, values)
        assert_allclose(path.weights, expected.weights, rtol=1e-5, atol=1e-7)
        assert list(path.is_minimum) == list(expected.is_minimum)


def test_exactly_on_a_pole_the_weights_are_finite():
    penalty, b = np.diag([0.5, 0.25]), np.ones((2, 1))
    weights, is_minimum = stationary_point(np.eye(2) - 2 * penalty, b)
    assert not is_minimum
    assert_allclose(weights, [[0], [2]])
    assert_allclose(stationary_path(np.eye(2), penalty, b, np.array([2.0])).weights, [weights])


def test_degrees_of_freedom_are_the_sensitivity_of_fitted_values(rng):
    problem, penalties = Problem(rng), random_penalties(rng)
    L, U, y = problem.paper
    trace = 0.0
    for n, unit_target in enumerate(np.eye(len(y))):
        w = np.concatenate(reference.equation_6(L, U, unit_target, *penalties))
        trace += problem.L[n] @ w / len(L)
    assert problem.objective.degrees_of_freedom(penalties) == pytest.approx(trace)
