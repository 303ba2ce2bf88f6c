"""The CPU time of `compare` beside a plain loop over the same splits. Run it with no arguments."""

from collections.abc import Callable
from itertools import product
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from semincl_core import SemiNCLClassifier, compare
from semincl_core.bench.sets import read_set
from semincl_core.bench.splits import split_by_rate

N_SPLITS = 10


def plain_loop(methods: dict[str, Any], X: Any, y: Any) -> None:
    data = read_set("", X, y, has_classes=True, preprocess=True)
    splits = (split_by_rate(data, 0.1, seed) for seed in range(N_SPLITS))
    for (seed, rows), model in product(enumerate(splits), methods.values()):
        unlabeled = [rows.X_unlabeled] if isinstance(model, SemiNCLClassifier) else []
        fitted = clone(model).set_params(random_state=seed).fit(rows.X, rows.y, *unlabeled)
        fitted.score(rows.X_test, rows.y_test)


def seconds(call: Callable[..., object], *arguments: Any, **options: Any) -> str:
    start = process_time()
    call(*arguments, **options)
    return f"{process_time() - start:.2f} s"


def main() -> None:
    usual = {"SemiNCL": SemiNCLClassifier(), "forest": RandomForestClassifier()}
    quick = {"logistic": LogisticRegression()}
    for methods, n_rows in [(usual, 1000), (usual, 10_000), (quick, 1000), (quick, 100_000)]:
        X, y = make_classification(n_rows, 20, random_state=0)
        plain_loop(methods, X[:200], y[:200])  # The first fit loads code.
        with TemporaryDirectory() as folder:
            run = methods, {"set": (X, y)}
            options: dict[str, Any] = {"n_splits": N_SPLITS, "progress": False}
            times = {
                "loop": seconds(plain_loop, methods, X, y),
                "compare": seconds(compare, *run, folder=folder, **options),
                "resumed": seconds(compare, *run, folder=folder, **options),
            }
        print(list(methods), n_rows, times, flush=True)


if __name__ == "__main__":
    main()
