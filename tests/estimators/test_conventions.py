"""What every estimator must do. A new one joins by being exported from semincl_core."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.ensemble import VotingClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import semincl_core
from semincl_core import LabeledKFold

X, CLASSES = make_blobs(90, centers=[(0, 0), (6, 0), (0, 6)], random_state=0)
HIDDEN = np.arange(90) >= 30
# Smaller than the defaults only to keep the many fits quick.
QUICK = {"n_members": 3}


@pytest.fixture(autouse=True)
def quick_search(monkeypatch):
    """The automatic learner has no settings to shrink, so its searches are cut short instead."""
    monkeypatch.setattr("semincl_core.estimators.base.N_FOLDS", 2)
    monkeypatch.setattr("semincl_core.estimators.auto.N_FOLDS", 2)
    monkeypatch.setattr("semincl_core.numerics.auto.relevance._EVALUATIONS", 2)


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
    + [(["a", "b", "c"], m) for m in (-1, np.nan, None, "", " ", pd.NA, "<NA>")],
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
    with pytest.raises(ValueError, match="infinity"):
        regressor.fit(X, X[:, 0], X_unlabeled=np.full((5, 2), np.inf))


def test_unusable_numbers_name_the_cause(regressor):
    for y, cause in [(np.full(90, np.nan), "no labels"), (np.full(90, np.inf), "infinity")]:
        with pytest.raises(ValueError, match=cause):
            regressor.fit(X, y)
    with pytest.raises(ValueError, match="infinity"):
        regressor.fit(np.where(HIDDEN[:, None], np.inf, X), np.where(HIDDEN, np.nan, CLASSES))


def test_minus_one_is_a_value_in_regression(regressor):
    assert regressor.fit(X, CLASSES - 1.0).predict(X[CLASSES == 0]).mean() < -0.8


def test_minus_one_can_be_forced_to_mark_unlabeled_rows(classifier):
    with pytest.raises(ValueError, match="only one class"):
        classifier.set_params(minus_one="unlabeled").fit(X, np.where(HIDDEN, -1, 1))


def test_scores_leave_unlabeled_rows_out(classifier):
    y = np.where(HIDDEN, -1, CLASSES)
    right = classifier.fit(X, y).predict(X) == CLASSES
    assert classifier.score(X, y) == right[~HIDDEN].mean()
    with pytest.raises(ValueError, match="no labels to score"):
        classifier.score(X[HIDDEN], y[HIDDEN])


@pytest.mark.parametrize("labels", [(1, 1, 1), (8, 8, 1), (10, 10, 10)])
def test_three_classes_give_three_sound_probabilities(classifier, labels):
    names, y = np.array(["z", "m", "a"]), np.full(90, None)
    for code, count in enumerate(labels):
        y[np.flatnonzero(code == CLASSES)[:count]] = names[code]
    rows = np.vstack([X, [[1e12, -1e12]]])
    predictions, shares = classifier.fit(X, y).predict(rows), classifier.predict_proba(rows)
    assert classifier.classes_.tolist() == sorted(set(predictions)) == ["a", "m", "z"]
    assert (shares >= 0).all()
    assert_allclose(shares.sum(axis=1), 1)
    assert_array_equal(classifier.classes_[shares.argmax(axis=1)], predictions)


def test_two_numbers_fit(regressor):
    y = np.full(90, np.nan)
    y[[np.argmax(CLASSES == 0), np.argmax(CLASSES == 1)]] = 10, 20
    predictions = regressor.fit(X, y).predict(X)
    assert predictions[CLASSES == 0].mean() <= 15 <= predictions[CLASSES == 1].mean()
    assert np.abs(predictions - 15).max() < 30


def test_badly_scaled_columns_and_targets_do_no_harm(regressor):
    odd, y = np.column_stack([X * [1e200, 1e-200], np.full(90, 0.1)]), X[:, 0] - X[:, 1]
    regressor.fit(odd, np.where(HIDDEN, np.nan, 1e9 + 1e-3 * y))
    assert np.mean((1e3 * (regressor.predict(odd) - 1e9) - y) ** 2) < 0.1 * y.var()


def test_searches_and_pipelines_take_frames_with_unlabeled_rows(classifier):
    frame = pd.DataFrame(X, columns=["u", "v"], index=np.arange(90)[::-1])
    y = pd.Series(np.array(["a", "b", "c"])[CLASSES], frame.index).mask(HIDDEN)
    pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), classifier)
    grid = {f"{pipeline.steps[-1][0]}__random_state": [0, 1]}
    folds = LabeledKFold(2, task="classification")
    search = GridSearchCV(pipeline, grid, cv=folds, error_score="raise").fit(frame, y)
    assert search.best_score_ > 0.9
    assert search.best_estimator_[-1].feature_names_in_.tolist() == ["u", "v"]
    assert set(search.predict(frame)) == {"a", "b", "c"}


@pytest.mark.parametrize("wrap", [lambda m: VotingClassifier([("m", m)]), OneVsRestClassifier])
def test_wrappers_that_recode_y_pass_unlabeled_rows_on(classifier, wrap):
    labeled, two = X[~HIDDEN], CLASSES[~HIDDEN] == 0
    alone = clone(classifier).fit(labeled, two, X_unlabeled=X[HIDDEN])
    with config_context(enable_metadata_routing=True):
        wrapper = wrap(classifier.set_fit_request(X_unlabeled=True))
        wrapper.fit(labeled, two, X_unlabeled=X[HIDDEN])
    assert_allclose(wrapper.estimators_[0].decision_function(X), alone.decision_function(X))


def test_minus_one_beside_nan_is_not_dropped_in_silence(classifier):
    with pytest.warns(UserWarning, match="minus_one='class'"):
        classifier.fit(X, np.where(HIDDEN, np.nan, CLASSES - 1))


def test_other_metrics_work_with_the_splitter(regressor):
    y, folds = np.where(HIDDEN, np.nan, X[:, 0]), LabeledKFold(3, task="regression")
    errors = -cross_val_score(regressor, X, y, cv=folds, scoring="neg_mean_squared_error")
    assert errors.mean() < 0.2 * X[:, 0].var()


@pytest.mark.parametrize("model", estimators("Classifier") + estimators("Regressor"), ids=repr)
def test_twenty_thousand_rows_take_little_memory(model):
    rows, y = make_blobs(20_000, n_features=8, random_state=0)
    tracemalloc.start()
    try:
        clone(model).fit(rows[:50], y[:50], rows[50:]).predict(rows)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 150e6  # One matrix of all pairs would take 3.2e9.
