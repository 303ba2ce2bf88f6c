"""How error, time and memory change with the number of unlabeled rows."""

import numpy as np
import pandas as pd

from semincl_core.experiments.reproduce import intervals, plan
from semincl_core.experiments.reproduce.intervals import Estimate
from semincl_core.experiments.reproduce.results import Results

FITTED_SIZES = 3
"""An exponent is fitted to this many of the largest sizes, where fixed costs matter least."""

PUBLISHED_COSTS = {
    plan.BLOCK_DESCENT: ("O(W(H+M)S + WH²)", "O(WS)"),
    plan.CLOSED_FORM: ("O(W²S + W³)", ""),
    "MCSSB": ("O(TS² + TR³)", "O(S²)"),
    "RegBoost": ("O(VS log S + TVS + TR³)", "O(S²)"),
    "ClusterReg": ("O(VS log S + TVS)", "O(S²)"),
}


def by_seed(runs: pd.DataFrame, dataset: str, method: str, column: str) -> pd.DataFrame:
    """A row for each seed and a column for each number of unlabeled rows."""
    own = runs[(runs["dataset"] == dataset) & (runs["method"] == method)]
    if own.empty:
        return pd.DataFrame()
    return own.pivot(index="seed", columns="level", values=column).dropna()


def exponent(curves: pd.DataFrame) -> Estimate:
    """The median slope of log cost against the log of all rows, S."""
    if curves.shape[1] < FITTED_SIZES:
        return intervals.median([])
    largest = curves.iloc[:, -FITTED_SIZES:]
    sizes = largest.columns.to_numpy(dtype=float) + plan.N_LABELED
    # A coarse clock can read zero.
    costs = np.maximum(largest.to_numpy().T, 1e-6)
    return intervals.median(np.polyfit(np.log(sizes), np.log(costs), 1)[0])


def trend(curves: pd.DataFrame) -> Estimate:
    """The median rank correlation between error and the number of unlabeled rows."""
    if curves.shape[1] < 2:
        return intervals.median([])
    ranks = curves.rank(axis=1).to_numpy() - (curves.shape[1] + 1) / 2
    steps = np.arange(curves.shape[1]) - (curves.shape[1] - 1) / 2
    lengths = np.linalg.norm(ranks, axis=1) * np.linalg.norm(steps)
    return intervals.median(ranks @ steps / np.where(lengths > 0, lengths, np.inf))


def costs(results: Results) -> pd.DataFrame:
    """Table VI: the paper's orders of growth beside the measured exponents."""
    runs, rows = results.of("table6"), []
    for method in dict.fromkeys([*plan.METHODS["table6"], *PUBLISHED_COSTS]):
        time, memory = PUBLISHED_COSTS.get(method, ("", ""))
        row: dict[str, object] = {"method": method, "published_time": time}
        row["published_memory"] = memory
        for name, column in {"time": "fit_seconds", "memory": "peak_megabytes"}.items():
            curves = by_seed(runs, "random", method, column)
            value, low, high, row["runs"] = exponent(curves)
            row |= {f"{name}_exponent": value, f"{name}_low": low, f"{name}_high": high}
            if not curves.empty:
                row["most_unlabeled_rows"] = curves.columns[-1]
                row[column] = curves.iloc[:, -1].median()
        rows.append(row)
    return pd.DataFrame(rows)
