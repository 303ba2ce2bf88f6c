"""What every estimator must do. A new one joins by being exported from semincl_core."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.utils.estimator_checks import parametrize_with_checks

import semincl_core

X, CLASSES = make_blobs(90, centers=[(0, 0), (6, 0), (0, 6)], random_state=0)
HIDDEN = np.arange(90) >= 30
# Smaller than the defaults only to keep the many fits quick.
QUICK = {"n_members": 3}


def estimators(suffix):
    names = [name for name in semincl_core.__all__ if name.endswith(suffix)]
    models = [getattr(semincl_core, name)(random_state=0) for name in names]
    return [m.set_params(**{k: v for k, v in QUICK.items() if hasattr(m, k)}) for m in models]


@pytest.fixture(params=estimators("Classifier"), ids=lambda model: type(model).__name__)
def classifier(request):
    return clone(request.param)


@pytest.fixture(params=estimators("Regressor"), ids=lambda model: type(model).__name__)
def regressor(request):
    return clone(request.param)


@parametrize_with_checks(estimators("Classifier") + estimators("Regressor"))
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("container", [list, np.array, pd.Series])
@pytest.mark.parametrize(
    ("names", "marker"),
    [([0, 1, 2], m) for m in (-1, np.nan, None)]
    + [(["a", "b", "c"], m) for m in (-1, np.nan, None, "", " ", pd.NA)],
)
def test_no_marker_becomes_a_class(classifier, container, names, marker):
    y = container([marker if hide else names[c] for c, hide in zip(CLASSES, HIDDEN, strict=True)])
    classifier.fit(X, y)
    assert classifier.classes_.tolist() == names
    assert np.mean(classifier.predict(X) == np.array(names)[CLASSES]) > 0.9
    assert classifier.score(X, y) > 0.9


def test_minus_one_is_a_class_beside_plus_one_alone(classifier):
    signed = np.where(CLASSES == 0, -1, 1)
    assert classifier.fit(X, signed).classes_.tolist() == [-1, 1]
    assert classifier.score(X[signed < 0], signed[signed < 0]) > 0.9
    assert classifier.fit(X, CLASSES - 1).classes_.tolist() == [0, 1]
    classifier.set_params(minus_one="class")
    assert classifier.fit(X, CLASSES - 1).classes_.tolist() == [-1, 0, 1]


def test_nan_rows_and_separate_unlabeled_rows_are_the_same(regressor):
    y = X[:, 0] - X[:, 1]
    marked = np.where(HIDDEN, np.nan, y)
    apart = clone(regressor).fit(X[~HIDDEN], y[~HIDDEN], X_unlabeled=X[HIDDEN])
    assert_allclose(regressor.fit(X, marked).predict(X), apart.predict(X))
    assert regressor.score(X, marked) == pytest.approx(apart.score(X[~HIDDEN], y[~HIDDEN]))
    assert_array_equal(np.isnan(marked), HIDDEN)


def test_one_label_a_class_fits(classifier):
    y = np.full(90, -1)
    y[np.unique(CLASSES, return_index=True)[1]] = [0, 1, 2]
    assert classifier.fit(X, y).score(X, CLASSES) > 0.8
    assert_allclose(classifier.predict_proba(X).sum(axis=1), 1)


def test_constant_and_badly_scaled_columns_do_no_harm(classifier):
    odd = np.column_stack([X * [1e200, 1e-200], np.full(90, 0.1)])
    assert classifier.fit(odd, np.where(HIDDEN, -1, CLASSES)).score(odd, CLASSES) > 0.9


def test_constant_data_give_the_mean(regressor):
    assert_allclose(regressor.fit(X, np.full(90, 7.0)).predict(X), 7)
    assert_allclose(regressor.fit(np.ones((4, 2)), [1, 2, 3, 6]).predict(X), 3, atol=1e-6)


@pytest.mark.parametrize(
    ("y", "cause"),
    [
        (np.full(90, -1), "no labels"),
        (np.where(HIDDEN, -1, 0), "only one class"),
        (np.where(HIDDEN, np.inf, CLASSES), "infinity"),
        (np.array(["a", 2] * 45, dtype=object), "mixes text and numbers"),
    ],
)
def test_unusable_labels_name_the_cause(classifier, y, cause):
    with pytest.raises(ValueError, match=cause):
        classifier.fit(X, y)


def test_unlabeled_rows_are_checked_like_the_others(regressor):
    with pytest.raises(ValueError, match="3 features"):
        regressor.fit(X, X[:, 0], X_unlabeled=np.ones((5, 3)))
    with pytest.raises(ValueError, match="NaN"):
        regressor.fit(X, X[:, 0], X_unlabeled=np.full((5, 2), np.nan))
