import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose

from semincl_core.numerics.iterative import SOLVERS, RowProblem, iterate
from semincl_core.numerics.objective import Penalties
from tests import reference
from tests.numerics.problems import Problem


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("share", [-20, 0, 0.8])
def test_inside_the_limit_solvers_descend_to_the_closed_form(rng, solver, share):
    problem = Problem(rng)
    penalties = problem.at_share_of_limit(share)
    history = iterate(solver, problem.rows(penalties), 5000, 1e-11)
    assert history.status == "converged"
    assert_allclose(history.weights, problem.objective.solve(penalties).weights, atol=1e-6)
    assert np.all(np.diff(history.objective) < 1e-12)
    E = reference.equation_5(problem.split(history.weights[:, 0]), *problem.paper, *penalties)
    assert history.objective[-1] == pytest.approx(E)


def test_two_sweeps_are_fig_1(rng):
    problem, penalties = Problem(rng), Penalties(0.4, 0.2, 0.01)
    (L, U, y), (lambda1, lambda2, _) = problem.paper, penalties
    M, N, V = len(L), len(y), U[0].shape[1]
    G = problem.split(reference.equation_6_matrix(L, U, *penalties))
    w, f_l, f_u = [None] * M, np.zeros((M, N)), np.zeros((M, V))
    for i in [*range(M)] * 2:
        others = sum(
            lambda1 / M * L[i] @ f_l[j] + N / (M * V) * lambda2 * U[i] @ f_u[j]
            for j in range(M)
            if j != i
        )
        w[i] = np.linalg.solve(problem.split(G[i].T)[i], L[i] @ y - others)
        f_l[i], f_u[i] = L[i].T @ w[i], U[i].T @ w[i]
    history = iterate("block_descent", problem.rows(penalties), 2, 0)
    assert (history.status, history.n_iter) == ("unfinished", 2)
    assert_allclose(history.weights[:, 0], np.concatenate(w), rtol=1e-7)


@pytest.mark.parametrize("solver", SOLVERS)
def test_far_past_the_limit_divergence_is_reported(rng, solver):
    history = iterate(solver, Problem(rng).rows(Penalties(1.1, 0.0, 1e-4)), 5000, 1e-9)
    assert history.status == "diverged"
    assert np.isfinite(history.objective).all()
    assert np.isfinite(history.weights).all()


def test_block_descent_can_settle_on_a_saddle_point():
    # Each member's own block is negative, and the members are barely coupled.
    L, U, y = np.eye(2), 3 * np.eye(2), np.ones((2, 1))
    history = iterate(
        "block_descent", RowProblem(L, U, y, np.array([1, 1]), Penalties(0, 1, 0)), 10, 1e-12
    )
    assert history.status == "converged"
    assert_allclose(history.weights, [[-2 / 7], [-2 / 7]])


@pytest.mark.parametrize("solver", SOLVERS)
def test_zero_targets_converge_at_once(solver):
    problem = RowProblem(np.eye(2), np.eye(2), np.zeros((2, 1)), np.array([2]), Penalties(0, 0, 1))
    history = iterate(solver, problem, 10, 1e-9)
    assert (history.status, history.n_iter) == ("converged", 1)


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_full_matrix_is_never_formed(solver):
    L, sizes = np.random.default_rng(0).normal(size=(20, 2000)), np.full(200, 10)
    tracemalloc.start()
    iterate(solver, RowProblem(L, L, L[:, :1], sizes, Penalties(0.1, 0.1, 1)), 3, 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000**2 * 8 / 5
