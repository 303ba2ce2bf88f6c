"""Repeated rows, wild values and other forms of input, in every estimator."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

import semincl_core as core
from semincl_core.estimators import comparison
from semincl_core.estimators.labels import read_classes, read_numbers

MODELS = [
    core.SemiNCLRegressor(5),
    core.SemiNCLClassifier(5),
    core.SSLELMRegressor(30, features="sigmoid"),
    core.SSLELMClassifier(30),
    core.AutoSSLRegressor(),
    core.AutoSSLClassifier(),
    comparison.LapRLSRegressor(),
    comparison.CoRLSRRegressor(),
    comparison.COREGRegressor(n_rounds=5),
    comparison.SSELMClassifier(),
    comparison.UDEEDClassifier(3),
    comparison.SemiBoostClassifier(2, base="svm", width=1),
    comparison.MCSSBClassifier(5, base="linear", width=0.15),
    comparison.RegBoostClassifier(5, base="linear", n_neighbors=5, sampled_share=0.5),
    comparison.ClusterRegClassifier(clustering="kmeans", n_neighbors=10, steepness=5),
    comparison.MeanS3VMClassifier(labeled_weight=1, means_weight=0.1),
]
X = np.random.default_rng(0).normal(size=(200, 3))


@pytest.fixture(params=MODELS, ids=lambda model: type(model).__name__)
def model(request):
    return clone(request.param).set_params(random_state=0)


def targets(model):
    y = X[:, 0] + X[:, 1] / 2
    return y > 0 if is_classifier(model) else y


@pytest.mark.parametrize("model", [*MODELS[:8], MODELS[9]], indirect=True, ids=repr)
def test_copies_do_not_make_coin_tosses_look_learnable(model):
    tosses = np.random.default_rng(1).integers(2, size=40)
    model.fit(np.tile(X[:40], (3, 1)), np.tile(tosses, 3), X[40:])
    assert model.validation_error_ > 0.7


def test_wild_values_neither_spoil_other_rows_nor_give_wild_predictions(model):
    y, dirty = targets(model), X.copy()
    dirty[[3, 70, 71, 199], [0, 0, 0, 1]] = 999999, -999, -999, 1e300
    clean = clone(model).fit(X[:60], y[:60], X[60:])
    model.fit(dirty[:60], y[:60], dirty[60:])
    assert model.score(X[60:], y[60:]) > clean.score(X[60:], y[60:]) - 0.05
    for fitted in (model, clean):
        assert np.abs(fitted.predict(dirty[[3, 70, 199]])).max() <= np.abs(y).max()


def test_sparse_matrices_give_the_dense_result(model):
    y, rows = targets(model)[:20], sparse.csr_array(X[:50])
    expected = clone(model).fit(X[:20], y, X[20:50]).predict(X[:50])
    assert_allclose(model.fit(rows[:20], y, rows[20:].tocoo()).predict(rows), expected)


def test_a_huge_sparse_matrix_is_refused():
    with pytest.raises(ValueError, match="TruncatedSVD"):
        core.SSLELMRegressor().fit(sparse.csr_array((10**5, 10**5)), np.zeros(10**5))


def with_gap(a, b):
    """The labels a, b, a gap and a, in each form that NumPy and pandas have for them."""
    masked = np.ma.array([a, b, a, a], mask=[0, 0, 1, 0])
    gaps = (None, np.nan, pd.NA, pd.NaT, np.datetime64("NaT"))
    series = pd.Series([a, b, None, a], dtype=object)
    yield masked
    yield pd.Series([a, b, np.ma.masked, a], dtype=object)
    yield from ([a, b, gap, a] for gap in gaps)
    yield from (series.convert_dtypes(), series.convert_dtypes(dtype_backend="pyarrow"))
    yield from (series.astype("category"), pd.Categorical(series), pd.Index(series))


@pytest.mark.parametrize("labels", [(1, 2), (True, False), ("a", "b"), (0.5, 1.5)])
def test_every_mark_of_a_missing_target_is_honoured(labels):
    for y in with_gap(*labels):
        labeled, found = read_numbers(y) if labels[0] == 0.5 else read_classes(y, "auto")
        assert labeled.tolist() == [True, True, False, True]
        assert found.tolist() == [*labels, labels[0]]


def test_cross_validation_never_slices_x_unlabeled_in_silence():
    model, y = core.SSLELMClassifier(10, random_state=0), X[:50, 0] > 0
    as_long = {"X_unlabeled": X[50:100]}
    search = GridSearchCV(make_pipeline(model), {}, error_score="raise")
    for run in (
        lambda: cross_val_score(model, X[:50], y, params=as_long, error_score="raise"),
        lambda: search.fit(X[:50], y, sslelmclassifier__X_unlabeled=X[50:100]),
        lambda: CalibratedClassifierCV(model).fit(X[:50], y, **as_long),
    ):
        with pytest.raises(ValueError, match="would slice it"):
            run()
    assert model.fit(X[:50], y, **as_long).edges_.max() == 99
    assert cross_val_score(model, X[:50], y, params={"X_unlabeled": X[50:]}).mean() > 0.7
