"""SSL-ELM's fast code against dense matrices written as in the paper."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from semincl_core.numerics.elm import Problem, Strengths
from semincl_core.numerics.elm_layers import FEATURES, Geometry
from semincl_core.numerics.graph import neighbour_graph
from semincl_core.numerics.links import read_links
from semincl_core.numerics.quadratic import NotConvexError

N, LABELED = 30, np.arange(0, 30, 3)
MUST, CANNOT = [(1, 2), (4, 20)], [(5, 7), (2, 28), (11, 13)]
STRENGTHS = Strengths(0.05, 2.0, 0.3, 0.002)


def laplacian(pairs, weights=1.0):
    W = np.zeros((N, N))
    W[tuple(np.transpose(pairs))] = weights
    return np.diag((W + W.T).sum(axis=1)) - W - W.T


def make(rng, features, n_hidden=12, must=MUST, cannot=CANNOT):
    X, y = rng.normal(size=(N, 3)), rng.normal(size=(len(LABELED), 2))
    geometry = Geometry(X, features, n_hidden, 4)
    problem = Problem(geometry.space(1.0), X, LABELED, y, read_links(must, cannot, N, None, None))
    _, graph, must_weight, cannot_weight = STRENGTHS
    penalty = graph * laplacian(*geometry.graph) - cannot_weight * laplacian(cannot)
    return X, y, problem, penalty + must_weight * laplacian(np.reshape(must, (-1, 2)).astype(int))


def literal_weights(H, y, penalty, rows=LABELED):
    n = len(LABELED)
    G = H[rows].T @ H[rows] / n + STRENGTHS.alpha * np.eye(H.shape[1]) + H.T @ penalty @ H
    return np.linalg.solve(G, H[rows].T @ y / n)


def test_the_graph_joins_nearest_neighbours(rng):
    rows = rng.normal(size=(N, 3))
    distances = cdist(rows, rows)
    near = distances.argsort(axis=1).argsort(axis=1) <= 4
    edges, weights = neighbour_graph(rows, 4)
    assert edges.tolist() == np.argwhere(np.triu(near | near.T, 1)).tolist()
    squares = distances[tuple(edges.T)] ** 2
    heat = np.exp(-squares / squares.mean())
    assert_allclose(weights, heat / heat.sum())


@pytest.mark.parametrize("features", FEATURES)
def test_weights_and_leave_one_out_match_refitting(rng, features):
    X, y, problem, penalty = make(rng, features)
    H = problem.space.layer.hidden(X)
    assert_allclose(problem.solve(STRENGTHS), literal_weights(H, y, penalty), atol=1e-9)
    refits = [
        H[row] @ literal_weights(H, np.delete(y, i, axis=0), penalty, np.delete(LABELED, i))
        for i, row in enumerate(LABELED)
    ]
    assert_allclose(problem.leave_one_out(STRENGTHS), refits, atol=1e-9)


def test_leave_one_out_holds_out_whole_groups(rng):
    X, y = rng.normal(size=(N, 3)), rng.normal(size=(len(LABELED), 1))
    groups = np.array([0, 0, 0, 1, 2, 2, 3, 4, 5, 0])
    X[LABELED] = X[LABELED][groups]
    space, no_links = Geometry(X, n_hidden=12).space(1.0), read_links(None, None, N, None, None)
    H, strengths = space.layer.hidden(X), STRENGTHS._replace(graph_weight=0)
    refits = [
        H[row] @ literal_weights(H, y[groups != group], np.zeros((N, N)), LABELED[groups != group])
        for row, group in zip(LABELED, groups, strict=True)
    ]
    problem = Problem(space, X, LABELED, y, no_links, groups)
    assert_allclose(problem.leave_one_out(strengths), refits, atol=1e-9)


def test_the_kernel_form_is_the_representer_solution(rng):
    X, y, problem, penalty = make(rng, "kernel")
    layer, new = problem.space.layer, rng.normal(size=(5, 3))

    def kernel(rows):
        squares = cdist(rows / X.std(axis=0), X / X.std(axis=0), "sqeuclidean")
        return np.exp(-squares / (2 * layer.width**2))

    J = np.eye(N)[LABELED]
    system = (J.T @ J / len(y) + penalty) @ kernel(X) + STRENGTHS.alpha * np.eye(N)
    expected = kernel(new) @ np.linalg.solve(system, J.T @ y / len(y))
    assert_allclose(layer.outputs(new, problem.solve(STRENGTHS)), expected, atol=1e-7)


@pytest.mark.parametrize("cannot", [CANNOT, [(0, j) for j in range(1, N)]], ids=["few", "many"])
def test_the_cannot_link_limit_is_exact(rng, cannot):
    X, _, problem, penalty = make(rng, "rbf", must=[], cannot=cannot)
    H, limit = problem.space.layer.hidden(X), problem.cannot_link_limit(STRENGTHS)
    extra = (limit - STRENGTHS.cannot_link_weight) * laplacian(cannot)
    G = problem.A + STRENGTHS.alpha * np.eye(12) + H.T @ (penalty - extra) @ H
    assert np.linalg.eigvalsh(G)[0] == pytest.approx(0, abs=1e-10)
    assert np.isfinite(problem.solve(STRENGTHS._replace(cannot_link_weight=0.999 * limit))).all()
    with pytest.raises(NotConvexError, match=f"below {limit:.6g}"):
        problem.solve(STRENGTHS._replace(cannot_link_weight=1.001 * limit))
