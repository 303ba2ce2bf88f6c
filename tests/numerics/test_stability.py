import numpy as np
import pytest

from semincl_core.numerics.objective import Penalties
from semincl_core.numerics.stability import lambda1_limit, lambda2_limit, paper_bound
from tests import reference
from tests.numerics.problems import Problem, least_eigenvalue


def assert_is_edge(problem, penalties, name, limit):
    for side, is_inside in [(-1, True), (1, False)]:
        near = penalties._replace(**{name: limit + side * 1e-4 * abs(limit)})
        G = reference.equation_6_matrix(*problem.paper[:2], *near)
        assert (least_eigenvalue(G) > 0) == is_inside
        assert problem.objective.solve(near).is_minimum == is_inside


def test_eigenvalues_change_sign_at_the_lambda2_limit(rng):
    problem, penalties = Problem(rng), Penalties(rng.uniform(), 0, 10 ** rng.uniform(-5, -1))
    assert_is_edge(problem, penalties, "lambda2", lambda2_limit(problem.objective, penalties))


def test_eigenvalues_change_sign_at_the_lambda1_limit(rng):
    problem, penalties = Problem(rng), Penalties(0, -rng.uniform(), 1e-3)
    assert_is_edge(problem, penalties, "lambda1", lambda1_limit(problem.objective, penalties))


def test_just_past_the_lambda1_limit_a_negative_lambda2_restores_a_minimum(rng):
    problem = Problem(rng)
    lambda1 = lambda1_limit(problem.objective, Penalties(0, -0.5, 1e-3))
    penalties = Penalties(lambda1, 0, 1e-3)
    assert not problem.objective.solve(penalties).is_minimum
    assert lambda2_limit(problem.objective, penalties) == pytest.approx(-0.5)


@pytest.mark.parametrize("special", [{"n_members": 1}, {"n_unlabeled": 0}])
def test_the_limit_is_infinite_where_lambda2_has_no_effect(rng, special):
    assert lambda2_limit(Problem(rng, **special).objective, Penalties(0.5, 0, 1e-3)) == np.inf


def test_the_limit_is_minus_infinity_where_no_lambda2_helps(rng):
    objective = Problem(rng, n_unlabeled=0).objective
    assert lambda2_limit(objective, Penalties(5, 0, 1e-3)) == -np.inf


def test_the_papers_bound():
    assert round(paper_bound(25), 2) == 1.09
    assert paper_bound(1) == np.inf
