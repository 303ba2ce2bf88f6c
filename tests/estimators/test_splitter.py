import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from semincl_core import LabeledKFold


def held_out(y, n_splits=3, **settings):
    splitter = LabeledKFold(n_splits, **settings)
    folds = list(splitter.split(np.zeros((len(y), 1)), y))
    assert len(folds) == splitter.get_n_splits(y=y)
    for train, test in folds:
        assert sorted([*train, *test]) == list(range(len(y)))
    return [test.tolist() for _, test in folds]


@pytest.mark.parametrize("marker", [-1, np.nan, None, ""])
def test_each_label_is_tested_once_and_classes_are_spread(marker):
    y = np.array(["a", marker, "b"] * 6, dtype=object)
    folds = held_out(y, task="classification")
    assert np.sort(np.concatenate(folds)).tolist() == [i for i in range(18) if i % 3 != 1]
    assert all(sorted(y[fold]) == ["a", "a", "b", "b"] for fold in folds)


def test_minus_one_is_read_as_the_estimators_read_it():
    assert sorted(held_out([-1, np.nan, 2.5], task="regression")) == [[0], [2]]
    assert len(held_out([-1, -1, 1, 1], 5, task="classification")) == 4
    assert len(held_out([-1, -1, 1, 1], 5, task="classification", minus_one="unlabeled")) == 2


def test_the_only_label_of_a_class_always_trains():
    assert sorted(held_out([0, 1, 1, -1], task="classification")) == [[1], [2]]
    with pytest.raises(ValueError, match="None of the 2 labels"):
        held_out([0, 1, -1], task="classification")


@pytest.mark.parametrize(
    "form",
    [
        np.asarray,
        csr_array,
        lambda X: pd.DataFrame(X).astype(str),
        lambda X: [{0: a} for a, _ in X],
    ],
    ids=["array", "sparse", "text", "dicts"],
)
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_copies_of_a_row_are_tested_together(rng, task, form):
    original = rng.integers(30, size=90)
    X, y = rng.normal(size=(30, 2))[original], rng.integers(2, size=30)[original]
    tests = [test for _, test in LabeledKFold(task=task).split(form(X), y)]
    assert sorted(np.concatenate(tests)) == list(range(90))
    assert sum(len(set(original[test])) for test in tests) == len(set(original))


def test_equal_inputs_with_many_different_labels_are_separate_measurements(rng):
    X, y = np.repeat([[0], [1]], 30, axis=0), np.repeat(rng.normal(size=30), 2)
    folds = list(LabeledKFold(task="regression").split(X, y))
    assert len(folds) == 5
    assert all(set(y[train]).isdisjoint(y[test]) for train, test in folds)
