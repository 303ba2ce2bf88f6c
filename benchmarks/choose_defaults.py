"""Choose the settings that each demo opens on, by the median over seeds.

    python benchmarks/choose_defaults.py

The rule, on seeds 100 to 119. A candidate must
  1. be a true minimum on every seed, with room to spare (λ2 at most 0.9 of the limit);
  2. leave NCL within 10% of its own best median on the grid, so that the baseline is fair;
  3. beat λ2 = 0 on the same networks in the median, and on at least 15 of the 20 seeds.
A positive λ2 is preferred, then the least median error. The choice is then measured on seeds
0 to 19, which took no part in it.
"""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from semincl_core.experiments import fits
from semincl_core.experiments.settings import Settings

NAMES = ["tune_bases", "alpha", "lambda1", "lambda2"]
LAMBDA2 = (-0.1, -0.01, -0.001, 0.0001, 0.001, 0.005, 0.02, 0.1)
GRID = list(product((False, True), 10.0 ** np.arange(-6, 0), (0.3, 0.5, 0.7), LAMBDA2))


def measure(dataset: str, grid: list[tuple], seeds: range) -> pd.DataFrame:
    rows = []
    for seed, values in product(seeds, grid):
        chosen = dict(zip(NAMES, values, strict=True))
        settings = replace(
            Settings.of(dataset=dataset), data_seed=seed, network_seed=seed, **chosen
        )
        fit, zero, ncl = fits.semincl(settings), fits.without_lambda2(settings), fits.ncl(settings)
        errors = {"SemiNCL": fit.test_error, "lambda2=0": zero.test_error, "NCL": ncl.test_error}
        is_safe = settings.lambda2 <= 0.9 * fit.lambda2_limit
        rows.append(chosen | errors | {"wins": fit.test_error < zero.test_error, "safe": is_safe})
    medians = dict.fromkeys(errors, "median")
    return pd.DataFrame(rows).groupby(NAMES).agg(medians | {"wins": "sum", "safe": "sum"})


def main() -> None:
    for dataset in ("sinc", "gaussians"):
        table = measure(dataset, GRID, range(100, 120)).reset_index()
        is_fair = table["NCL"] <= 1.1 * table["NCL"].min()
        helps = (table.SemiNCL < table["lambda2=0"]) & (table.wins >= 15)
        passed = table[(table.safe == 20) & is_fair & helps]
        ranked = passed.assign(negative=passed.lambda2 < 0).sort_values(["negative", "SemiNCL"])
        print(f"\n{dataset}: best NCL median {table.NCL.min():.4g}; candidates that pass")
        print(ranked.head(8).to_string(index=False))
        print("The first, on seeds 0 to 19")
        print(measure(dataset, [tuple(ranked[NAMES].iloc[0])], range(20)).to_string())


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
