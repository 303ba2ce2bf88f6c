"""The automatic learner's time and memory, beside scikit-learn's semi-supervised classifiers.

Each line is a fit and a prediction of every row. LabelSpreading needs about 10 GB.
"""

import time
import tracemalloc
import warnings

import numpy as np
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.datasets import make_classification, make_friedman1
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from semincl_core import AutoSSLClassifier, AutoSSLRegressor, SSLELMClassifier

N_COLUMNS = 20


def measure(model: BaseEstimator, n_labeled: int, n_unlabeled: int) -> None:
    make, marker = (make_classification, -1) if is_classifier(model) else (make_friedman1, np.nan)
    X, y = make(n_labeled + n_unlabeled, N_COLUMNS, random_state=0)
    y[n_labeled:] = marker
    # Processor time, so that other work on the machine counts for little.
    start = time.process_time()
    fitted = clone(model).fit(X, y)
    middle = time.process_time()
    fitted.predict(X)
    end = time.process_time()
    del fitted
    tracemalloc.start()  # It slows Python down, so memory has a run of its own.
    clone(model).fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(
        f"{type(model).__name__:24}{n_labeled:6,} labels {n_unlabeled:8,} unlabeled  "
        f"fit {middle - start:6.2f} s  predict {end - middle:6.2f} s  {peak / 1e6:7,.0f} MB",
        flush=True,
    )


def main() -> None:
    classifier, regressor = AutoSSLClassifier(random_state=0), AutoSSLRegressor(random_state=0)
    for model in (classifier, regressor):
        for sizes in ((125, 2375), (250, 2250), (2500, 0)):
            measure(model, *sizes)
    for model in (classifier, SSLELMClassifier(random_state=0)):
        for n_unlabeled in (20_000, 200_000):
            measure(model, 100, n_unlabeled)
    with warnings.catch_warnings(action="ignore"):
        measure(LabelSpreading(), 100, 20_000)
        measure(SelfTrainingClassifier(SVC(probability=True, random_state=0)), 100, 20_000)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
