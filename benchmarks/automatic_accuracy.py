"""The automatic learner's test error against the paper's SemiNCL and against scikit-learn.

python benchmarks/automatic_accuracy.py table4 table2 --data-dir FOLDER
python benchmarks/automatic_accuracy.py development held-out
"""

import argparse
from collections.abc import Iterator

import numpy as np
import pandas as pd
from automatic_baselines import baseline_predictions
from automatic_sets import SETS, split
from joblib import Memory
from threadpoolctl import threadpool_limits

from semincl_core import AutoSSLClassifier, AutoSSLRegressor
from semincl_core.bench.splits import scaled_error, split_by_rate
from semincl_core.paper.contents import TABLE_2, TABLE_4
from semincl_core.paper.sets import load_set

# The sets whose data match the paper's, as far as its error levels show.
PAPER_SETS = {
    "table4": "australian bupa german haberman horse_lastcol house ionosphere mass pima spect "
    "transfusion wdbc",
    "table2": "autompg no2_lastcol stock quake strike socmob delta housing pollen_lastcol concrete "
    "kin40k adult",
}
SPLITS = {"table4": 20, "table2": 3, "development": 3, "held-out": 3}


def against_paper(table: str, n_splits: int, data_dir: str | None) -> None:
    learner, unit = (AutoSSLClassifier, 100) if table == "table4" else (AutoSSLRegressor, 1)
    record = TABLE_4 if table == "table4" else TABLE_2
    printed = record.published.query("method == 'SemiNCL'")
    printed = printed.set_index(["dataset", "label_rate"])["mean"]
    rows = []
    for name in PAPER_SETS[table].split():
        data = load_set(name, data_dir)
        for rate in record.label_rates:
            for seed in range(n_splits):
                part = split_by_rate(data, rate, seed)
                model = learner(random_state=seed).fit(part.X, part.y, part.X_unlabeled)
                error = unit * scaled_error(data, part, model.predict(part.X_test))
                rows.append((name, rate, seed, error, printed[name.removesuffix("_lastcol"), rate]))
    errors = pd.DataFrame(rows, columns=["set", "rate", "seed", "automatic", "paper"])
    cells = errors.groupby(["set", "rate"])[["automatic", "paper"]].mean()
    print(cells.unstack().round(3).to_string())
    by_seed = errors.groupby(["rate", "seed"])["automatic"].mean().groupby("rate")
    summary = cells.groupby("rate").mean()
    summary["standard error"] = by_seed.sem()
    summary["sets below the paper"] = (cells.automatic < cells.paper).groupby("rate").sum()
    print(summary.round(3).to_string(), flush=True)


def against_baselines(group: str, n_splits: int, cache: str | None) -> None:
    for task in ("classes", "regression"):
        errors = pd.DataFrame(_errors(group, task, n_splits, Memory(cache, verbose=0)))
        errors = errors.groupby("set", sort=False).mean()
        rivals = errors.drop(columns="automatic")
        ratios = errors["automatic"] / rivals.min(axis=1)
        print(errors.assign(best=rivals.idxmin(axis=1), ratio=ratios).round(3).to_string())
        print(f"{group}, {task}: lowest error on {(ratios < 1).sum()} of {len(ratios)} sets")
        print("Geometric mean of the automatic learner's error over that of")
        rivals["the best on each set"] = rivals.min(axis=1)
        means = np.exp(np.log(rivals.rdiv(errors["automatic"], axis=0)).mean())
        print(means.round(3).to_string(), flush=True)


def _errors(group: str, task: str, n_splits: int, memory: Memory) -> Iterator[dict[str, object]]:
    classes = task == "classes"
    learner = AutoSSLClassifier if classes else AutoSSLRegressor
    for name, load in SETS[group, task].items():
        X, y = load()
        for seed, rate in enumerate([0.05, 0.1] * n_splits):
            *training, X_test, y_test = split(X, y, rate, seed, classes)
            predictions = {
                "automatic": learner(random_state=seed).fit(*training).predict(X_test),
                **memory.cache(baseline_predictions)(*training, X_test, classes),
            }
            yield {"set": name} | {
                method: np.mean(found != y_test if classes else (found - y_test) ** 2 / y.var())
                for method, found in predictions.items()
            }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=SPLITS)
    parser.add_argument("--data-dir", help="the paper's sets as CSV files; without it, OpenML")
    parser.add_argument("--splits", type=int, help="random splits for each set and label rate")
    parser.add_argument("--cache", help="a folder that keeps the baselines' predictions")
    arguments = parser.parse_args()
    for part in arguments.parts:
        n_splits = arguments.splits or SPLITS[part]
        if part in PAPER_SETS:
            against_paper(part, n_splits, arguments.data_dir)
        else:
            against_baselines(part, n_splits, arguments.cache)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
