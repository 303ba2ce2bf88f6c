"""One method on one split: how it gets the unlabeled rows, its fit and its error."""

import warnings
from dataclasses import replace
from time import thread_time
from typing import Any, Literal, NamedTuple

import numpy as np
from sklearn.base import is_classifier
from sklearn.pipeline import Pipeline
from sklearn.semi_supervised import LabelPropagation, LabelSpreading, SelfTrainingClassifier
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import column_or_1d, has_fit_parameter

from semincl_core.bench.runs import FAILURE, Run, rounded
from semincl_core.bench.sets import GivenSet
from semincl_core.bench.splits import n_labeled_rows, scaled_error, split_by_rate, split_rows
from semincl_core.data import Dataset
from semincl_core.estimators.splitter import LabeledKFold
from semincl_core.estimators.threads import one_thread
from semincl_core.estimators.wrappers import is_estimator, parts_of, reads_targets, seeded_copy

Unlabeled = Literal["ignore", "argument", "mark"]
"""A method gets no unlabeled rows, gets them as `X_unlabeled`, or gets them in X, marked in y."""
_READ_MINUS_ONE = (LabelPropagation, LabelSpreading, SelfTrainingClassifier)


class Trial(NamedTuple):
    model: Any
    unlabeled: Unlabeled
    label_rate: float
    seed: int
    preprocess: bool


def how_unlabeled_rows_enter(model: Any) -> Unlabeled | None:
    """None if the model wraps a semi-supervised one, and might read -1 or NaN as a label."""
    if isinstance(model, _READ_MINUS_ONE):
        return "mark"
    if has_fit_parameter(model, "X_unlabeled"):
        return "argument"
    if all(how_unlabeled_rows_enter(part) == "ignore" for part in parts_of(model)):
        return "ignore"
    if isinstance(model, Pipeline):
        steps = [step for _, step in model.steps[:-1] if is_estimator(step)]
        passes_marks = not any(map(reads_targets, steps))
        return "mark" if passes_marks and how_unlabeled_rows_enter(model[-1]) else None
    if _is_search(model) and (_counts_folds(model.cv) or isinstance(model.cv, LabeledKFold)):
        return "mark" if how_unlabeled_rows_enter(model.estimator) else None
    return None


def run_trial(trial: Trial, data: GivenSet) -> Run:
    """The error and the time of a fit, or why it failed. The first warning is kept as well."""
    # With one thread, the numbers do not depend on the number of workers.
    with one_thread(), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            run = _measure(trial, data)
        except Exception as error:  # A user's method can raise anything.
            run = {FAILURE: f"{type(error).__name__}: {error}"}
    if caught:
        run["warning"] = f"{caught[0].category.__name__}: {caught[0].message}"
    return run


def _measure(trial: Trial, data: GivenSet) -> Run:
    classifies = is_classifier(trial.model)
    data = replace(data, y=_targets(data, classifies, trial.unlabeled))
    rows, model = _split(trial, data), seeded_copy(trial.model, trial.seed)
    if trial.unlabeled == "mark":
        _use_labeled_folds(model)
    unlabeled = {"X_unlabeled": rows.X_unlabeled} if trial.unlabeled == "argument" else {}
    start = thread_time()
    model.fit(rows.X, rows.y, **unlabeled)
    seconds = thread_time() - start
    predictions = column_or_1d(model.predict(rows.X_test))
    if len(predictions) != len(rows.y_test):
        raise ValueError(f"It made {len(predictions)} predictions for {len(rows.y_test)} rows.")
    if classifies and not set(predictions) <= set(data.y):
        raise ValueError("It predicted a value that is not one of the classes.")
    if not classifies and not np.isfinite(predictions).all():
        raise ValueError("It predicted NaN or infinity.")
    if classifies:
        error = float(np.mean(predictions != rows.y_test))
    else:
        error = scaled_error(data, rows, predictions)
    return {"error": rounded(error), "fit_seconds": rounded(seconds)}


def _targets(data: GivenSet, classifies: bool, unlabeled: Unlabeled) -> np.ndarray:
    """The set's own labels, unless this method cannot take them."""
    if not data.has_classes:
        return data.y
    classes, codes = np.unique(data.y, return_inverse=True)
    if not classifies:
        return 2.0 * codes - 1  # as the paper does for adult
    if unlabeled == "mark":  # The labels must be integers, and none may be -1.
        return data.y.astype(int) if data.y.dtype.kind in "iuf" and classes[0] >= 0 else codes
    return data.y


def _split(trial: Trial, data: GivenSet) -> Dataset:
    """If the method wants its unlabeled rows marked, X and y hold them after the labeled ones."""
    if trial.preprocess:
        rows = split_by_rate(data, trial.label_rate, trial.seed)
        training = np.vstack([rows.X, rows.X_unlabeled])
    else:
        n_labeled = n_labeled_rows(data, trial.label_rate)
        labeled, unlabeled, test = split_rows(data, n_labeled, trial.seed)
        parts = labeled, unlabeled, test, np.concatenate([labeled, unlabeled])
        X, X_unlabeled, X_test, training = (_safe_indexing(data.X, part) for part in parts)
        rows = Dataset(X, data.y[labeled], X_unlabeled, X_test, data.y[test], data.has_classes)
    if trial.unlabeled != "mark":
        return rows
    n_unlabeled = len(data.y) - len(rows.y) - len(rows.y_test)
    marks = np.full(n_unlabeled, -1 if is_classifier(trial.model) else np.nan)
    return replace(rows, X=training, y=np.concatenate([rows.y, marks]))


def _use_labeled_folds(model: Any) -> None:
    """A search must not score its candidates on the marks of unlabeled rows."""
    for part in [model, *parts_of(model)]:
        is_plain_search = _is_search(part) and _counts_folds(part.cv)
        if is_plain_search and how_unlabeled_rows_enter(part) == "mark":
            task = "classification" if is_classifier(part) else "regression"
            part.cv = LabeledKFold(part.cv or 5, task=task, minus_one="unlabeled")


def _is_search(model: object) -> bool:
    return all(hasattr(model, name) for name in ("estimator", "cv", "refit"))


def _counts_folds(cv: object) -> bool:
    return cv is None or isinstance(cv, int)
