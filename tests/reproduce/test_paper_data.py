from dataclasses import replace
from inspect import signature

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import fetch_openml

from semincl_core.bench.splits import scaled_error, split, split_by_rate, split_rows
from semincl_core.data import Dataset
from semincl_core.paper.contents import TABLE_2, TABLE_4
from semincl_core.paper.fitting.runs import fit, split_for
from semincl_core.paper.plan import Task
from semincl_core.paper.sets import DataUnavailableError, PaperSet, load_set


def serve(monkeypatch, inputs, target):
    """A stand-in for fetch_openml. Returns the requests that it gets."""
    requests = []

    def fetch(**request):
        requests.append(signature(fetch_openml).bind(**request).arguments)
        return pd.DataFrame(inputs), pd.Series(target)

    monkeypatch.setattr("sklearn.datasets.fetch_openml", fetch)
    return requests


def test_openml_categories_become_numbers_or_flags(monkeypatch):
    inputs = {
        "code": pd.Categorical(["8", "4", "6"]),
        "vote": pd.Categorical(["y", None, "n"]),
        "job": pd.Categorical(["b", "a", "c"]),
    }
    requests = serve(monkeypatch, inputs, pd.Categorical(["2", "1", "2"]))
    data = load_set("horse_lastcol")
    assert (requests[0]["data_id"], requests[0]["target_column"]) == (25, "pathology_cp_data")
    assert_array_equal(data.X, [[8, 1, 0, 1, 0], [4, np.nan, 1, 0, 0], [6, 0, 0, 0, 1]])
    assert data.y.tolist() == [1, -1, 1]
    assert data.source == "OpenML 25 (no hospital number)"


@pytest.mark.parametrize(
    ("name", "column", "target", "X", "y"),
    [
        ("adult", [1, None, 3], ["<=50K", ">50K", ">50K"], [[1], [3]], [-1, 1]),
        ("sarcos", [1, 1, 3], [5, 5, 6], [[1], [3]], [5, 6]),
        ("pollen_lastcol", [1, 2, 3], [9, 8, 7], [[1, 9], [2, 8], [3, 7]], [1, 2, 3]),
    ],
)
def test_the_traps_of_openml_editions(monkeypatch, name, column, target, X, y):
    serve(monkeypatch, {"x": column}, target)
    assert (load_set(name).X.tolist(), load_set(name).y.tolist()) == (X, y)


def test_without_a_copy_the_message_says_what_to_do():
    with pytest.raises(DataUnavailableError, match=r"no known copy.*census\.csv.*--data-dir"):
        load_set("census")


def test_a_folder_is_not_topped_up_from_openml(monkeypatch, data_dir):
    requests = serve(monkeypatch, {}, [])
    assert load_set("secstr", data_dir).X.shape == (300, 12)
    with pytest.raises(DataUnavailableError, match=r"no pima\.csv"):
        load_set("pima", data_dir)
    assert requests == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a readable CSV"),
        ("a,b\n" + "1,2\n" * 100, "named 'target'"),
        ("a,target\n1,0\n2,1\n", "at least 100 rows"),
        ("a,target\n" + "1,0\n2,1\n3,2\n" * 40, "two classes"),
        ("a,target\n" + "inf,0\n2,1\n" * 50, "infinite"),
    ],
)
def test_a_bad_file_names_the_cause(tmp_path, text, cause):
    (tmp_path / "pima.csv").write_text(text)
    with pytest.raises(DataUnavailableError, match=cause):
        load_set("pima", tmp_path)


@pytest.mark.parametrize(("name", "sizes"), [("stock", (75, 675, 250)), ("pima", (80, 720, 200))])
def test_splits_have_the_papers_sizes(name, sizes):
    data = PaperSet(name, np.arange(1000.0)[:, None], np.tile([1.0, -1.0], 500))
    rows = split_by_rate(data, 0.1, seed=0)
    assert (len(rows.X), len(rows.X_unlabeled), len(rows.X_test)) == sizes
    assert len(np.unique(np.vstack([rows.X, rows.X_unlabeled, rows.X_test]))) == 1000
    assert_allclose(split_by_rate(data, 0.2, seed=0).X_test, rows.X_test)


def test_a_rare_class_is_labeled_twice():
    data = PaperSet("pima", np.zeros((200, 1)), np.where(np.arange(200) < 20, 1.0, -1.0))
    assert min(np.sum(split(data, 8, None, seed).y > 0) for seed in range(20)) == 2


def test_test_inputs_do_not_reach_scaling_or_filling(rng):
    X = np.where(rng.random((100, 3)) < 0.2, np.nan, rng.normal(size=(100, 3)))
    data = PaperSet("stock", X, rng.normal(size=100))
    moved = X.copy()
    moved[split_rows(data, 10, 0)[2]] += 100
    assert_array_equal(split(replace(data, X=moved), 10, None, 0).X, split(data, 10, None, 0).X)
    assert np.isfinite(split(data, 10, None, 0).X_test).all()


def test_errors_are_on_the_papers_scale():
    y = np.array([-3.0, 3.0])
    numbers, classes = (Dataset(y, y, y, y, y, has_classes) for has_classes in (False, True))
    assert scaled_error(PaperSet("stock", y, y), numbers, np.zeros(2)) == 1
    assert scaled_error(PaperSet("adult", y, y), classes, np.array([0.1, 0.2])) == 0.5


@pytest.mark.parametrize(
    ("item", "name", "method"),
    [("table2", "stock", method) for method in TABLE_2.methods]
    + [("table4", "pima", method) for method in TABLE_4.methods],
)
def test_scrambling_hidden_and_test_labels_changes_no_prediction(item, name, method):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 3))
    data = PaperSet(name, X, np.sign(X[:, 0]) if name == "pima" else X[:, 0])
    task = Task(item, name, method, 0.25, seed=0)
    rows = split_for(task, data)
    hidden = np.concatenate(split_rows(data, len(rows.X), 0)[1:])
    y = data.y.copy()
    y[hidden] = rng.choice([-1, 1], len(hidden)) * (1 if name == "pima" else 1e6)
    scrambled = split_for(task, replace(data, y=y))
    assert not np.array_equal(scrambled.y_test, rows.y_test)
    assert_array_equal(fit(task, scrambled).predict(X), fit(task, rows).predict(X))
