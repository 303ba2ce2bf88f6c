import numpy as np
import pytest
from sklearn.datasets import load_digits, make_friedman1, make_regression
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.linear_model import RidgeCV

from semincl_core import AutoSSLClassifier, AutoSSLRegressor
from semincl_core.data.shapes import SHAPES, make_shape


@pytest.mark.parametrize("n_labeled", [2, 10])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_handful_of_labels_solve_the_shapes(shape, n_labeled):
    data = make_shape(shape, n_labeled)
    model = AutoSSLClassifier(random_state=0).fit(data.X, data.y, data.X_unlabeled)
    assert model.score(data.X_test, data.y_test) > 0.97
    assert model.candidates_["weight"].sum() == pytest.approx(1)
    assert ("too few labels" in model.summary()) == (n_labeled == 2)


def test_unlabeled_digits_help_and_the_report_says_so():
    X, y = load_digits(return_X_y=True)
    order = np.random.default_rng(0).permutation(len(y))
    labeled, rest = order[:90], order[90:]
    model = AutoSSLClassifier(random_state=0).fit(X[labeled], y[labeled], X[rest])
    trees = ExtraTreesClassifier(random_state=0).fit(X[labeled], y[labeled])
    assert 1 - model.score(X[rest], y[rest]) < 0.7 * (1 - trees.score(X[rest], y[rest]))
    assert model.unlabeled_helped_ is True
    assert "graph" in model.summary()


@pytest.mark.parametrize(
    ("data", "rival"),
    [
        (make_friedman1(500, noise=1, random_state=0), ExtraTreesRegressor(random_state=0)),
        (make_regression(500, 60, noise=30, random_state=0), RidgeCV()),
    ],
    ids=["smooth", "linear with many columns"],
)
def test_regression_beats_a_suitable_rival(data, rival):
    X, y = data
    model = AutoSSLRegressor(random_state=0).fit(X[:80], y[:80], X[80:])
    assert model.score(X[80:], y[80:]) > rival.fit(X[:80], y[:80]).score(X[80:], y[80:])
    assert model.unlabeled_helped_ is False


def test_validation_finds_nothing_in_noise():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(300, 40)), rng.normal(size=100)
    model = AutoSSLRegressor(random_state=0).fit(X[:100], y, X[100:])
    assert model.validation_error_ > 0.9
    assert model.predict(X[100:]).std() < 0.4


def test_labels_beyond_the_sample_are_used(monkeypatch):
    monkeypatch.setattr("semincl_core.estimators.auto._MAX_LABELS", 60)
    monkeypatch.setattr("semincl_core.estimators.auto._SAMPLED_LABELS", 40)
    X, y = make_friedman1(900, 5, random_state=0)
    few, many = (AutoSSLRegressor(random_state=0).fit(X[:n], y[:n]) for n in (60, 500))
    assert 1 - many.score(X[500:], y[500:]) < 0.2 * (1 - few.score(X[500:], y[500:]))
    assert many.summary().endswith("There were no unlabeled rows.")


def test_one_wild_row_does_not_flatten_the_others():
    X, y = make_friedman1(300, 5, random_state=0)
    X[-1] = 1e12
    model = AutoSSLRegressor(random_state=0).fit(X[:60], y[:60], X[60:])
    assert model.score(X[60:-1], y[60:-1]) > 0.9
