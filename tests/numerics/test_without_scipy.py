"""What a browser computes with NumPy alone, against what SciPy computes everywhere else."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from semincl_core.numerics import definite, graph, quadratic
from semincl_core.numerics.distances import SquaredDistances


@pytest.fixture
def both(monkeypatch):
    def in_browser_and_outside(compute):
        with monkeypatch.context() as patch:
            for module in (definite, graph):
                patch.setattr(module, "IN_BROWSER", True)
            in_browser = compute()
        return in_browser, compute()

    return in_browser_and_outside


@pytest.mark.parametrize("shift", [0.1, -0.05, -50])
def test_solutions_and_limits_agree_at_minima_and_at_saddle_points(both, rng, shift):
    L, U, b = rng.normal(size=(30, 12)), rng.normal(size=(5, 12)), rng.normal(size=(12, 2))
    base, penalty = L.T @ L / 30 + shift * np.eye(12), U.T @ U
    values = np.array([-1, 0, 0.001, 3])
    for compute in (
        lambda: (definite.gram(L), quadratic.penalty_limit(base, penalty)),
        lambda: quadratic.stationary_point(base, b),
        lambda: quadratic.stationary_path(base, penalty, b, values),
    ):
        for ours, theirs in zip(*both(compute), strict=True):
            assert_allclose(ours, theirs, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("n_rows", [1, 4, 60])
def test_graphs_agree(both, rng, n_rows):
    rows, H = rng.normal(size=(n_rows, 2)), rng.normal(size=(n_rows, 9))
    ours, theirs = both(lambda: graph.neighbour_graph(rows, 5))
    assert_array_equal(ours.edges, theirs.edges)
    assert_allclose(*both(lambda: theirs.form(H)), atol=1e-12)


@pytest.mark.parametrize("n_columns", [1, 8, 9, 40])
def test_distances_are_accurate_for_copies_and_close_pairs(rng, n_columns):
    rows = 100 * rng.normal(size=(20, n_columns))
    rows = np.vstack([rows, rows, rows + 1e-7, 0 * rows[:2]])
    expected = cdist(rows[15:], rows, "sqeuclidean")
    assert_allclose(SquaredDistances(rows)[15:], expected, rtol=1e-9)
