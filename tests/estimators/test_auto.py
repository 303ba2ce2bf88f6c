import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits, make_friedman1, make_regression
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor, RandomForestRegressor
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


def test_wild_labels_are_set_aside():
    X, y = make_friedman1(300, 5, random_state=0)
    wild = np.where(np.arange(60) < 3, -999, y[:60])
    model = AutoSSLRegressor(random_state=0).fit(X[:60], wild, X[60:])
    assert model.score(X[60:], y[60:]) > 0.9
    assert model.n_unlabeled_ == 243


@pytest.mark.parametrize("kind", ["prices", "counts"])
def test_skewed_targets_are_fitted_well_and_never_below_zero(kind):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 3))
    mean = np.exp(2 + 1.5 * X[:, 0] + 0.3 * X[:, 1])
    y = mean * rng.lognormal(0, 0.2, 400) if kind == "prices" else rng.poisson(mean)
    predictions = AutoSSLRegressor(random_state=0).fit(X[:80], y[:80], X[80:]).predict(X[80:])
    assert predictions.min() >= 0
    assert np.median(np.abs(predictions / mean[80:] - 1)) < 0.15


def test_a_line_with_skewed_values_keeps_its_own_scale():
    X = np.random.default_rng(0).lognormal(size=(200, 2))
    model = AutoSSLRegressor(random_state=0).fit(X[:60], X[:60] @ [3, 1], X[60:])
    assert not model.log_scale_
    assert model.score(X[60:], X[60:] @ [3, 1]) > 0.99
    assert model.predict([[-2, 0]]).tolist() == [0]


def test_a_table_with_gaps_and_many_categories_beats_a_forest():
    rng = np.random.default_rng(0)
    size, town = rng.normal(size=600), rng.integers(60, size=600)
    y = 5 * size + 10 * rng.normal(size=60)[town] + rng.normal(size=600)
    table = pd.DataFrame({"size": size, "town": pd.Categorical(town)})
    table = table.mask(rng.random(table.shape) < 0.02)
    model = AutoSSLRegressor(random_state=0).fit(table[:250], y[:250], table[250:])
    dummies = pd.get_dummies(table)
    forest = RandomForestRegressor(30, random_state=0).fit(dummies[:250], y[:250])
    assert model.score(table[250:], y[250:]) > forest.score(dummies[250:], y[250:])


@pytest.mark.parametrize("noise", [0, 0.1])
def test_one_column_of_categories_is_learned_although_its_rows_repeat(noise):
    rng = np.random.default_rng(0)
    codes = rng.integers(12, size=150)
    table, y = pd.DataFrame({"kind": [f"k{code}" for code in codes]}), codes % 3 == 0
    model = AutoSSLClassifier(random_state=0).fit(table, y ^ (rng.random(150) < noise))
    assert model.score(table, y) == 1
