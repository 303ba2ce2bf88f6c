"""Choose the settings that the paper's two examples open on, without choosing a seed.

    python benchmarks/choose_defaults.py

Centres come from labeled points, and both λ are positive and at most 0.5, as on the paper's grid.
On seeds 100 to 139 a candidate must
  1. be a true minimum, and beat NCL with the same λ1 and α, on at least 95% of the seeds;
  2. have an α at which NCL is within 25% of its best median, so that the baseline is fair.
Among those, the winner is the one whose least effective slider changes the fit most. The winner is
then measured on seeds 200 to 399, which took no part in the choice.
"""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from semincl_core.experiments import fits
from semincl_core.experiments.settings import Settings

NAMES = ["tune_bases", "lambda1", "alpha", "lambda2"]
ALPHAS = (1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1)
LAMBDA2S = (0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3)
GRID = list(product((False, True), (0.3, 0.5), ALPHAS, LAMBDA2S))
# Moving V to 0 gives the same fit as moving λ2 to 0.
MOVES = [{"lambda1": 0.99, "lambda2": 0.0}, {"lambda2": 0.0}, {"n_members": 3}]


def outcome(settings: Settings) -> dict[str, float]:
    fit, ncl, grid = fits.semincl(settings), fits.ncl(settings), settings.demo.grid
    result = {"SemiNCL": fit.test_error, "NCL": ncl.test_error, "change": np.nan}
    if fit.is_minimum:
        others = [fits.semincl(replace(settings, **move)).predict(grid) for move in MOVES]
        changes = np.sqrt(np.mean((np.array(others) - fit.predict(grid)) ** 2, axis=(1, 2)))
        result["change"] = changes.min() / fit.data.y.std()
    return result | {"wins": fit.is_minimum and fit.test_error < ncl.test_error}


def measure(dataset: str, grid: list[tuple], seeds: range) -> pd.DataFrame:
    rows, start = [], Settings.of(dataset=dataset, centres="labeled")
    for seed, values in product(seeds, grid):
        chosen = dict(zip(NAMES, values, strict=True))
        rows.append(chosen | outcome(replace(start, data_seed=seed, network_seed=seed, **chosen)))
    summaries = dict.fromkeys(("SemiNCL", "NCL", "change"), "median") | {"wins": "mean"}
    return pd.DataFrame(rows).groupby(NAMES).agg(summaries).reset_index()


def main() -> None:
    for dataset in ("sinc", "gaussians"):
        table = measure(dataset, GRID, range(100, 140))
        is_fair = 1.25 * table.groupby(NAMES[:2]).NCL.transform("min") >= table.NCL
        ranked = table[(table.wins >= 0.95) & is_fair].sort_values("change", ascending=False)
        print(f"\n{dataset}: the best candidates")
        print(ranked.head(8).to_string(index=False))
        print("The first, on seeds 200 to 399")
        print(measure(dataset, [tuple(ranked[NAMES].iloc[0])], range(200, 400)).to_string())


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
