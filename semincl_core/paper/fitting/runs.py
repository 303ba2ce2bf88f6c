"""Carrying out one run."""

import tracemalloc
import warnings
from time import thread_time
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from semincl_core.bench.runs import rounded
from semincl_core.bench.splits import scaled_error, split, split_by_rate
from semincl_core.data import Dataset
from semincl_core.estimators.comparison import TooManyRowsError
from semincl_core.estimators.threads import one_thread
from semincl_core.numerics import Floats
from semincl_core.paper.contents import ITEMS
from semincl_core.paper.fitting.examples import run_example
from semincl_core.paper.fitting.methods import SUPERVISED, make_method, make_single_fit
from semincl_core.paper.kinds.examples import ExampleFigure
from semincl_core.paper.kinds.growth import N_LABELED, CostTable, GrowthFigure
from semincl_core.paper.kinds.tables import ErrorTable
from semincl_core.paper.plan import OPEN_POINTS, Task
from semincl_core.paper.readings import Reading
from semincl_core.paper.results import Run
from semincl_core.paper.sets import REGRESSION_SETS, PaperSet


def run_task(task: Task, X: Floats | None = None, y: Floats | None = None) -> Run:
    """X and y are the whole real set, as bare arrays so that joblib can share them."""
    # With one thread, the numbers do not depend on --jobs, and thread time equals CPU time.
    with one_thread(), warnings.catch_warnings():
        # Table VI and some readings stop block descent early on purpose.
        warnings.simplefilter("ignore", ConvergenceWarning)
        try:
            if X is not None and y is not None:
                outcome = _on_real_set(task, PaperSet(task.dataset, np.asarray(X), np.asarray(y)))
            elif isinstance(ITEMS[task.item], CostTable):
                outcome = _cost(task)
            else:
                outcome = run_example(task)
        except TooManyRowsError:
            outcome = {"refused": True}
    return task._asdict() | {name: rounded(value) for name, value in outcome.items()}


def parameters(task: Task) -> dict[str, Any]:
    """The parameters of the task's method. They are the same for all its sets, levels and seeds."""
    if isinstance(ITEMS[task.item], ExampleFigure):
        return Reading.from_key(task.reading).choices(OPEN_POINTS[task.method])
    return _model(task).get_params()


def split_for(task: Task, data: PaperSet) -> Dataset:
    if isinstance(ITEMS[task.item], ErrorTable):
        return split_by_rate(data, task.level, task.seed)
    return split(data, N_LABELED, int(task.level), task.seed)


def fit(task: Task, rows: Dataset) -> Any:
    unlabeled = () if task.method in SUPERVISED else (rows.X_unlabeled,)
    return _model(task).set_params(random_state=task.seed).fit(rows.X, rows.y, *unlabeled)


def _model(task: Task) -> Any:
    if isinstance(ITEMS[task.item], CostTable):
        return make_single_fit(task.method)
    return make_method(
        task.method, task.dataset not in REGRESSION_SETS, Reading.from_key(task.reading)
    )


def _on_real_set(task: Task, data: PaperSet) -> dict[str, Any]:
    rows = split_for(task, data)
    start = thread_time()
    model = fit(task, rows)
    outcome = {"fit_seconds": thread_time() - start}
    outcome["error"] = scaled_error(data, rows, model.predict(rows.X_test))
    if isinstance(ITEMS[task.item], GrowthFigure):
        best_guess = np.median(rows.y_test) if data.has_classes else np.mean(rows.y_test)
        outcome["chance_error"] = scaled_error(data, rows, np.full(len(rows.y_test), best_guess))
    if hasattr(model, "is_minimum_"):
        chosen = {"lambda1": model.lambda1_, "lambda2": model.lambda2_, "alpha": model.alpha_}
        outcome |= chosen | {"is_saddle": not model.is_minimum_}
    return outcome


def _cost(task: Task) -> dict[str, Any]:
    X = np.random.default_rng(task.seed).normal(size=(N_LABELED + int(task.level), 8))
    y = np.sign(X[:N_LABELED, 0] + np.sin(2 * X[:N_LABELED, 1]))
    rows = Dataset(X[:N_LABELED], y, X[N_LABELED:], X[:0], y[:0])
    start = thread_time()
    fit(task, rows)
    seconds = thread_time() - start
    tracemalloc.start()  # Tracing slows a fit, so memory gets a fit of its own.
    try:
        fit(task, rows)
        return {"fit_seconds": seconds, "peak_megabytes": tracemalloc.get_traced_memory()[1] / 1e6}
    finally:
        tracemalloc.stop()
