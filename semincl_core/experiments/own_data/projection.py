"""Where a study's rows stand in a plot: at their one or two inputs, or on two principal axes."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from semincl_core.data import grid_points
from semincl_core.data.tables.columns import CATEGORIES, DATES
from semincl_core.experiments.caching import cached
from semincl_core.experiments.own_data.study import Study
from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.scaling import Scaling

MOST_LABELED, MOST_UNLABELED = 600, 1500  # More dots would hide each other, and draw slowly.
_GRID_STEPS = {1: 300, 2: 64}  # by the number of inputs


class Grid(NamedTuple):
    axes: tuple[Floats, ...]
    rows: pd.DataFrame  # the first input changes fastest


class Projection(NamedTuple):
    labeled: Ints
    unlabeled: Ints
    points: pd.DataFrame  # indexed by those rows, with a column for each axis


@cached(32)
def input_grid(study: Study) -> Grid | None:
    """Points that cover the inputs, if the inputs are one or two columns of numbers."""
    if len(study.used) > 2 or any(column.kind == CATEGORIES for column in study.used):
        return None
    n_steps = _GRID_STEPS[len(study.used)]
    axes = tuple(np.linspace(*around(values), n_steps) for _, values in study.inputs.items())
    return Grid(axes, pd.DataFrame(grid_points(axes), columns=study.inputs.columns))


def axis_titles(study: Study) -> list[str]:
    return [c.name + " (days since 1970)" * (c.kind == DATES) for c in study.used]


@cached(32)
def project(study: Study) -> Projection:
    from sklearn.decomposition import PCA

    labeled, unlabeled = study.labeled[:MOST_LABELED], study.unlabeled[:MOST_UNLABELED]
    rows = study.inputs.iloc[np.append(labeled, unlabeled)]
    if input_grid(study):
        return Projection(labeled, unlabeled, rows.set_axis(axis_titles(study), axis=1))
    X = study.encode(rows)
    # A column of zeros gives a table with one input its second axis.
    X = np.pad(Scaling.of(X).apply(X), ((0, 0), (0, 1)))
    with np.errstate(invalid="ignore"):  # The rows in the plot may all be equal.
        pca = PCA(2, svd_solver="covariance_eigh").fit(X)
    shares = np.nan_to_num(pca.explained_variance_ratio_)
    titles = [f"principal axis {k} ({share:.0%} of variance)" for k, share in enumerate(shares, 1)]
    return Projection(labeled, unlabeled, pd.DataFrame(pca.transform(X), rows.index, titles))


def around(values: Floats) -> tuple[float, float]:
    """The range of the values, with a margin."""
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    margin = (high - low) / 15 or 1.0
    return low - margin, high + margin
