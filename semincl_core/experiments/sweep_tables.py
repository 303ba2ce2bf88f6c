"""A sweep's results as tables."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from semincl_core.experiments.intervals import median_interval, share
from semincl_core.experiments.sweep import ErrorRun


def runs(run: ErrorRun) -> pd.DataFrame:
    run = run.first_seeds(run.n_seeds)
    columns = {"error": run.error, "ncl_error": run.ncl_error, "is_saddle": run.is_saddle}
    table = _table({"seed": range(len(run.error))} | dict(run.variations), columns)
    return table.dropna().astype({"is_saddle": bool})


def summary(run: ErrorRun) -> pd.DataFrame:
    run = run.first_seeds(run.n_seeds)
    columns = {
        "n_seeds": np.sum(~np.isnan(run.error), axis=0),
        "saddle_share": share(run.is_saddle),
    }
    measures = {
        "error": run.error,
        "ncl_error": run.ncl_error,
        "difference": run.error - run.ncl_error,
    }
    for name, samples in measures.items():
        parts = zip(("median", "low", "high"), median_interval(samples), strict=True)
        columns |= {f"{name}_{part}": values for part, values in parts}
    return _table(dict(run.variations), columns)


def _table(axes: Mapping[str, Iterable[object]], columns: Mapping[str, np.ndarray]) -> pd.DataFrame:
    index = pd.MultiIndex.from_product(axes.values(), names=list(axes))
    return pd.DataFrame({name: grid.ravel() for name, grid in columns.items()}, index).reset_index()


TABLES = {"runs.csv": runs, "summary.csv": summary}
