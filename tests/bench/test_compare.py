from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris, make_regression
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier

from semincl_core import SemiNCLClassifier, SemiNCLRegressor, compare
from semincl_core.bench.sets import GivenSet
from semincl_core.bench.splits import split_rows
from semincl_core.paper import baselines
from semincl_core.paper.results import recorded

X, CODES = load_iris(return_X_y=True)
NAMES = np.array(["setosa", "versicolor", "virginica"])[CODES]
IRIS = {"iris": (X, NAMES)}
NUMBERS = {"numbers": make_regression(80, 3, noise=5, random_state=0)}
SMALL = {"n_members": 3, "lambda1": 0.5, "lambda2": 0.0, "alpha": 1e-3, "tune_bases": False}


class Spy(ClassifierMixin, BaseEstimator):
    seen: ClassVar = []

    def fit(self, X, y):
        self.seen.append((X, y))
        self.first_ = y[0]
        return self

    def predict(self, X):
        return np.full(len(X), self.first_)


class Fragile(RegressorMixin, BaseEstimator):
    def __init__(self, output=0.0):
        self.output = output

    def fit(self, X, y):
        if len(y) < 10:
            raise RuntimeError("too few")
        return self

    def predict(self, X):
        return np.full(len(X), self.output)


def test_errors_equal_those_of_a_plain_loop():
    (inputs, y), expected = NUMBERS["numbers"], []
    for seed in range(3):
        order = np.random.default_rng([seed, 4]).permutation(80)
        rows = StandardScaler().fit(inputs[order[:60]]).transform(inputs)
        model = Ridge().fit(rows[order[:12]], y[order[:12]])
        expected.append(np.mean((model.predict(rows[order[60:]]) - y[order[60:]]) ** 2) / y.var())
    runs = compare({"ridge": Ridge()}, NUMBERS, label_rates=0.2, n_splits=3).runs
    assert_allclose(runs["error"], expected, rtol=1e-4)


def test_every_kind_of_classifier_learns_three_text_classes():
    methods = {
        "supervised": LogisticRegression(class_weight={"setosa": 2}),
        "ours": SemiNCLClassifier(**SMALL),
        "spreading": LabelSpreading("knn"),
        "self-training": SelfTrainingClassifier(LogisticRegression()),
        "pipeline": make_pipeline(StandardScaler(), SemiNCLClassifier(**SMALL)),
        "search": GridSearchCV(LabelSpreading("knn"), {"alpha": [0.2, 0.5]}, cv=2),
    }
    runs = compare(methods, IRIS, label_rates=0.3, n_splits=2).runs
    assert runs["unlabeled"][:6].tolist() == ["ignore", "argument", *["mark"] * 4]
    assert runs["error"].max(skipna=False) < 0.3


def test_marked_rows_and_the_argument_give_the_same_fit():
    model = SemiNCLRegressor(**SMALL)
    methods = {"argument": model, "mark": model, "ignore": model}
    ways = {name: name for name in methods}
    runs = compare(methods, NUMBERS, label_rates=0.5, n_splits=1, unlabeled=ways).runs
    assert runs["error"][0] == runs["error"][1] != runs["error"][2]


def test_a_method_sees_no_hidden_label_and_no_test_row():
    Spy.seen.clear()
    sets = {"rows": (np.arange(150)[:, None], CODES + 5)}
    compare({"spy": Spy()}, sets, n_splits=1, unlabeled={"spy": "mark"}, preprocess=False)
    ((rows, y),) = Spy.seen
    labeled, unlabeled, _ = split_rows(GivenSet("", X, CODES, True, 0.8), 12, seed=0)
    assert_array_equal(rows[:, 0], [*labeled, *unlabeled])
    assert_array_equal(y, [*CODES[labeled] + 5, *[-1] * 108])


def test_a_search_is_scored_on_labeled_rows_only():
    scored = []

    def scoring(model, X, y):
        scored.extend(y)
        return 0.0

    search = GridSearchCV(LabelSpreading("knn"), {"alpha": [0.2]}, scoring=scoring)
    compare({"search": make_pipeline(StandardScaler(), search)}, IRIS, n_splits=1)
    assert (len(scored), min(scored)) == (12, 0)


def test_many_classes_each_get_two_labels():
    data = GivenSet("many", X, np.arange(600) % 20, True, 0.8)
    labeled, unlabeled, test = split_rows(data, 40, seed=0)
    assert set(np.bincount(data.y[labeled])) == {2}
    assert sorted([*labeled, *unlabeled, *test]) == list(range(600))


def test_tables_and_documents_reach_a_method_encoded_or_as_they_are():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"noise": rng.normal(size=150), "kind": NAMES}, index=range(500, 650))
    table.iloc[::7, 0] = np.nan
    sets = {"table": (table, pd.Series(NAMES, table.index, dtype="category"))}
    encoded = compare({"m": LogisticRegression()}, sets, label_rates=0.5, n_splits=1)
    by_name = make_column_transformer((OneHotEncoder(), ["kind"]))
    options = {"label_rates": 0.5, "n_splits": 1, "preprocess": False}
    whole = compare({"m": make_pipeline(by_name, LogisticRegression())}, sets, **options)
    words = make_pipeline(CountVectorizer(), SelfTrainingClassifier(LogisticRegression()))
    texts = compare({"m": words}, {"texts": (NAMES.tolist(), CODES)}, **options)
    assert [each.runs["error"][0] for each in (encoded, whole, texts)] == [0, 0, 0]


def test_a_failure_is_reported_and_the_rest_stands():
    methods = {"ridge": Ridge(), "fragile": Fragile(), "nan": Fragile(np.nan)}
    with pytest.warns(UserWarning, match="failed") as caught:
        result = compare(methods, NUMBERS, label_rates=[0.1, 0.5], n_splits=2)
    assert "fragile failed in 2 of 4 runs, first on numbers with RuntimeError: too few" in [
        str(each.message) for each in caught
    ]
    assert result.runs.groupby("method")["error"].count().to_dict() == {
        "fragile": 2,
        "nan": 0,
        "ridge": 4,
    }
    assert_array_equal(result.ranks(), [[1, np.nan, np.nan], [1, 2, np.nan]])


def test_a_new_method_stands_on_the_splits_of_the_recorded_runs(monkeypatch):
    options = {"label_rates": 0.1, "n_splits": 1, "recorded": ["RF"]}
    runs = compare({"mine": RandomForestClassifier()}, ["wdbc"], **options).runs
    assert runs["source"].tolist() == ["computed", "recorded"]
    assert runs["error"][0] == runs["error"][1]

    other_copy = type(recorded())({"data": {"wdbc": {"digest": "other"}}}, recorded().runs)
    monkeypatch.setattr(baselines, "recorded", lambda: other_copy)
    again = compare({"mine": LogisticRegression()}, ["wdbc"], **options).runs
    assert (again["source"][1], again["error"][1]) == ("computed", runs["error"][1])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"methods": [Ridge()]}, "must map names"),
        ({"methods": {"m": Ridge}}, "must be an instance"),
        ({"methods": {"m": KMeans()}}, "classifier or regressor"),
        ({"methods": {"m": VotingClassifier([("a", LabelSpreading())])}}, "wraps a semi"),
        ({"methods": {"m": make_pipeline(SelectKBest(), LabelSpreading())}}, "wraps a semi"),
        ({"methods": {"m": Spy(), "r": Ridge()}}, "only on two classes"),
        ({"sets": (X, NAMES)}, "sets must map"),
        ({"sets": {"s": (X, NAMES[1:])}}, "'s' cannot be used.*inconsistent"),
        ({"sets": {"s": (X, CODES - 1)}}, "50 of its targets are missing, blank or -1"),
        ({"sets": NUMBERS}, "'numbers' cannot be used.*continuous"),
        ({"sets": ["irs"]}, "Unknown data set"),
        ({"label_rates": [10]}, "at most 1"),
        ({"label_rates": 0.04}, "too few to have two of each of its 3 classes"),
        ({"unlabeled": {"m": "yes"}}, "must be one of"),
        ({"recorded": ["NCL"]}, "'iris' is not one"),
        ({"sets": ["wdbc"], "recorded": ["SVM"]}, "'SVM' was not recorded"),
    ],
)
def test_bad_input_is_refused_before_any_fit(changes, cause):
    with pytest.raises(ValueError, match=cause):
        compare(**{"methods": {"m": Spy()}, "sets": IRIS} | changes)
