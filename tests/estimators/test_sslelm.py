import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import Pipeline

from semincl_core import NotConvexError, SSLELMClassifier, SSLELMRegressor
from semincl_core.data.shapes import SHAPES, make_shape, true_classes

# Three islands of 40 rows. Only the first two have a label.
ISLANDS = np.repeat([[0, 0], [4, 0], [2, 4]], 40, axis=0)
ISLANDS = ISLANDS + np.random.default_rng(0).normal(scale=0.4, size=(120, 2))
LABELS = np.full(120, None)
LABELS[[0, 1, 40]] = "a", "a", "b"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("n_labeled", [2, 3, 4])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_graph_solves_the_shapes(shape, n_labeled, seed):
    data = make_shape(shape, n_labeled, seed=seed)
    model = SSLELMClassifier(random_state=seed).fit(data.X, data.y, data.X_unlabeled)
    assert model.score(data.X_unlabeled, true_classes(400)) > 0.98
    if shape == "spirals":
        model.set_params(graph_weight=0).fit(data.X, data.y, data.X_unlabeled)
        assert model.score(data.X_test, data.y_test) < 0.85


@pytest.mark.parametrize("shape", SHAPES)
def test_more_points_extend_fewer(shape):
    few, many = make_shape(shape, 3, 10), make_shape(shape, 8, 50)
    assert_array_equal(few.X, many.X[:3])
    assert_array_equal(few.X_unlabeled, many.X_unlabeled[:10])
    assert few.y.tolist() == [1, -1, 1]


@pytest.mark.parametrize(
    ("kind", "row", "expected"),
    [
        ("must_link", 5, "a"),
        ("must_link", 45, "b"),
        ("cannot_link", 5, "b"),
        ("cannot_link", 45, "a"),
    ],
)
def test_one_link_decides_an_island(kind, row, expected):
    model = SSLELMClassifier(random_state=0).fit(ISLANDS, LABELS, **{kind: [(row, 100)]})
    assert model.predict(ISLANDS).tolist() == ["a"] * 40 + ["b"] * 40 + [expected] * 40


@pytest.mark.parametrize("graph_weight", [0, 3], ids=["ELM", "SS-ELM"])
def test_special_cases_are_ridge_regressions(rng, graph_weight):
    X, y = rng.normal(size=(60, 3)), rng.normal(size=20)
    model = SSLELMRegressor(30, features="sigmoid", alpha=0.01, graph_weight=graph_weight)
    H = model.set_params(random_state=0).fit(X[:20], y, X[20:]).layer_.hidden(X)
    # Each edge is one more row, which asks for a difference of zero.
    edges = H[model.edges_[:, 0]] - H[model.edges_[:, 1]]
    ridge = Ridge(alpha=0.01, fit_intercept=False).fit(
        np.vstack([H[:20], edges]),
        np.pad(y - y.mean(), (0, len(edges))),
        np.concatenate([np.full(20, 1 / 20), graph_weight * model.edge_weights_]),
    )
    assert_allclose(model.predict(X), ridge.predict(H) + y.mean(), atol=1e-9)


@pytest.mark.parametrize(("label", "count"), [(1, 1), (-1, 1), (1, 5)])
def test_more_correct_labels_of_one_class_do_not_take_over_a_broken_graph(label, count):
    data = make_shape("moons", 2, 100)
    X, truth = np.vstack([data.X, data.X_unlabeled]), true_classes(102)
    model = SSLELMClassifier(n_neighbors=2, width=1, alpha=1e-8, graph_weight=10, random_state=0)
    scores = []
    for seed in range(10):
        added = np.random.default_rng(seed).choice(np.flatnonzero(truth == label), count)
        y = np.where(np.isin(np.arange(102), [0, 1, *added]), truth, np.nan)
        scores.append(model.fit(X, y).score(data.X_test, data.y_test))
    assert np.mean(scores) > 0.9  # Centred targets give about 0.7.


@pytest.mark.parametrize("kind", ["must_link", "cannot_link"])
def test_cross_validation_refuses_links(kind):
    y, links = np.arange(120) // 40, {kind: [(2, 3)] if kind == "must_link" else [(2, 50)]}
    with pytest.raises(ValueError, match="renumbers the rows"):
        cross_val_score(SSLELMClassifier(), ISLANDS, y, params=links, error_score="raise")
    pipeline = Pipeline([("model", SSLELMClassifier(random_state=0))])
    assert pipeline.fit(ISLANDS, y, **{f"model__{kind}": links[kind]}).score(ISLANDS, y) == 1


def test_a_weight_past_the_limit_names_it():
    model = SSLELMClassifier(random_state=0).fit(ISLANDS, LABELS, cannot_link=[(5, 100)])
    limit = model.cannot_link_limit_
    assert 0 < model.cannot_link_weight_ < limit
    model.set_params(cannot_link_weight=1.01 * limit)
    with pytest.raises(NotConvexError, match=f"{limit:.6g}"):
        model.fit(ISLANDS, LABELS, cannot_link=[(5, 100)])


@pytest.mark.parametrize(
    ("must", "cannot", "message"),
    [
        ([(2, 120), (-1, 3)], None, r"must_link .* outside 0 to 119: \(2, 120\), \(-1, 3\)"),
        (None, [(7, 7)], r"cannot_link .* itself: \(7, 7\)"),
        ([(2.5, 3)], None, "pairs of row numbers"),
        ([(2, 3), (4,)], None, "pairs of row numbers"),
        ([(2, 3)], [(3, 2)], r"cannot_link \(2, 3\) contradicts must_link \(2, 3\)"),
        ([(2, 9), (9, 3)], [(2, 3)], r"\(2, 3\) contradicts must_link \(2, 9\), \(9, 3\)"),
        ([(0, 9), (9, 40)], None, r"Rows 0 and 40 have different .* \(0, 9\), \(9, 40\)"),
        (None, [(0, 1)], r"\(0, 1\) contradicts the equal labels of rows 0 and 1"),
        ([(1, 9)], [(0, 9)], r"\(0, 9\) contradicts .* rows 0 and 1 and must_link \(9, 1\)"),
    ],
)
def test_faulty_pairs_are_named(must, cannot, message):
    with pytest.raises(ValueError, match=message):
        SSLELMClassifier().fit(ISLANDS, LABELS, must_link=must, cannot_link=cannot)


def test_the_kernel_form_refuses_many_rows():
    data = make_shape(n_unlabeled=2000)
    with pytest.raises(ValueError, match="at most 2,000 rows, got 2,002"):
        SSLELMClassifier(features="kernel").fit(data.X, data.y, data.X_unlabeled)


def test_validation_turns_the_graph_down_where_it_misleads(rng):
    X = rng.normal(size=(400, 2))
    y = np.sin(2 * X[:, 0]) + X[:, 1]
    model = SSLELMRegressor(random_state=0).fit(X[:100], y[:100], X[100:])
    assert model.graph_weight_ < 10
    assert model.score(X[100:], y[100:]) > 0.9
