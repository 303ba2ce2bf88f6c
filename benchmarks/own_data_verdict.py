"""How often the report says that unlabeled rows helped, on simulated tables.

    python benchmarks/own_data_verdict.py [kind ...]

In all kinds but the moons, the inputs are one cloud whose shape says nothing about the target.
Half of the tables are scored on hidden labels, and half on folds.
"""

import sys
from collections import Counter
from io import BytesIO

import numpy as np
import pandas as pd
from sklearn.datasets import make_moons

from semincl_core.data.tables import COMMAND_LIMITS, Layout
from semincl_core.data.tables.reader import read_table
from semincl_core.experiments.own_data.analysis import FOREST, LABELED_ONLY, Analysis
from semincl_core.experiments.own_data.study import Choices, Study

N_TABLES, N_ROWS = 50, 200
KINDS = ("coin tosses", "linear classes", "linear regression", "moons")


def simulate(kind: str, seed: int) -> pd.DataFrame:
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    X, noise = rng.normal(size=(N_ROWS, 4)), rng.normal(size=N_ROWS)
    y = noise if kind == "coin tosses" else X[:, 0] + X[:, 1] + 0.5 * noise
    if kind == "moons":
        X, y = make_moons(2 * N_ROWS, noise=0.05, random_state=seed)
    return pd.DataFrame(X).add_prefix("x").assign(y=y if kind == "linear regression" else y > 0)


def verdict(table: pd.DataFrame, n_labeled: int, hides: bool, seed: int) -> int:
    if not hides:
        table = table.assign(y=table.y[:n_labeled])
    found = read_table(BytesIO(table.to_csv(index=False).encode()), Layout(), COMMAND_LIMITS)
    hide = 1 - n_labeled / len(table) if hides else 0.0
    analysis = Analysis(Study(found, Choices("y", hide=hide, seed=seed)))
    del analysis.held_out[FOREST]  # It takes time, and has no part in this verdict.
    analysis.advance()
    return analysis.lead_over(LABELED_ONLY)


if __name__ == "__main__":
    for kind in sys.argv[1:] or KINDS:
        n = 12 if kind == "moons" else 30  # With 30 labels, the moons need no help.
        counts = Counter(verdict(simulate(kind, s), n, s % 2 == 0, s) for s in range(N_TABLES))
        print(f"{kind}: helped {counts[1]}, did harm {counts[-1]} of {N_TABLES}", flush=True)
