"""Comparing methods over many data sets by their ranks (section IV-D, and Demšar, 2006).

A table of errors has a row for each data set and a column for each method.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from semincl_core.figures.chart import Axis, Trace, dots

LEVEL = 0.05
_DECIMALS = 10  # Rounding lets errors tie when they differ only by floating-point noise.


def mean_errors(runs: pd.DataFrame, methods: Sequence[str]) -> pd.DataFrame:
    """The errors by data set and label rate, on the splits that all these methods share."""
    cell = ["dataset", "label_rate"]
    errors = runs.pivot(index=[*cell, "seed"], columns="method", values="error")
    return errors.reindex(columns=methods).dropna().groupby(level=cell).mean()


def rank(errors: pd.DataFrame) -> pd.DataFrame:
    """1 is best. Methods that tie share the mean of their ranks."""
    return errors.round(_DECIMALS).rank(axis=1)


def friedman(ranks: pd.DataFrame) -> tuple[float, float]:
    """Friedman's statistic, corrected for ties, and its p-value from the χ² distribution.

    Unlike SciPy's function, it also takes two methods, and methods that always tie.
    """
    n_methods = ranks.shape[1]
    centred = ranks.to_numpy() - (n_methods + 1) / 2
    spread = np.sum(centred**2)
    statistic = (n_methods - 1) * np.sum(centred.sum(axis=0) ** 2) / spread if spread else 0.0
    return float(statistic), float(stats.chi2.sf(statistic, n_methods - 1))


def wilcoxon_holm(errors: pd.DataFrame, control: str | None = None) -> pd.DataFrame:
    """Wilcoxon's signed-rank test for all pairs of methods, or for `control` against each other.

    `p_holm` is corrected for the number of pairs by Holm's method.
    """
    pairs = [(control, other) for other in errors if other != control]
    rows = []
    for method, other in combinations(errors, 2) if control is None else pairs:
        differences = (errors[method] - errors[other]).round(_DECIMALS)
        p = stats.wilcoxon(differences[differences != 0]).pvalue if differences.any() else 1.0
        counts = (differences < 0).sum(), (differences == 0).sum(), (differences > 0).sum()
        rows.append((method, other, *counts, p))
    tests = pd.DataFrame(rows, columns=["method", "other", "wins", "ties", "losses", "p"])
    in_order = tests["p"].sort_values()
    tests["p_holm"] = (in_order * np.arange(len(tests), 0, -1)).cummax().clip(upper=1)
    return tests.assign(differs=tests["p_holm"] < LEVEL)


def critical_difference(n_methods: int, n_sets: int, all_pairs: bool = False) -> float:
    """Equation 8 at the 5% level.

    Its q is Bonferroni and Dunn's, for one method against the others as in the paper. For all
    pairs it is Nemenyi's.

    >>> round(critical_difference(5, 10), 2), round(critical_difference(5, 12), 2)
    (1.77, 1.61)
    >>> round(critical_difference(4, 14, all_pairs=True), 2)
    1.25
    """
    if all_pairs:
        q = stats.studentized_range.isf(LEVEL, n_methods, np.inf) / np.sqrt(2)
    else:
        q = stats.norm.isf(LEVEL / (2 * (n_methods - 1)))
    return float(q * np.sqrt(n_methods * (n_methods + 1) / (6 * n_sets)))


def rank_bars(
    name: str, ranks: pd.DataFrame, look: dict[str, object], all_pairs: bool, offset: float = 0.0
) -> Trace:
    """Each method's mean rank with a bar of one critical difference, to draw on `method_axis`."""
    critical = critical_difference(ranks.shape[1], len(ranks), all_pairs)
    bar = {"type": "constant", "value": critical / 2, "thickness": 1.5, "width": 3}
    hover = f"rank %{{x:.2f}}, CD {critical:.2f}, Friedman p {friedman(ranks)[1]:.2g}"
    places = np.arange(ranks.shape[1]) + offset
    return dots(name, ranks.mean(), places, look, error_x=bar, hovertemplate=hover)


def method_axis(names: Sequence[str]) -> Axis:
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(names)}
    plain = {"title": {"text": ""}, "zeroline": False, "showgrid": False, "automargin": True}
    return Axis("method", (len(names) - 0.5, -0.5), options=ticks | plain)
