"""Choosing SSL-ELM's width and weights by leave-one-out error on labeled rows.

Each grid starts with the value that relies most on the graph, and that value is used when there are
too few labels to validate. Validation would then mislead: if the only label of a class is held out,
a model that predicts nothing looks best.
"""

from collections.abc import Mapping, Sequence
from itertools import product, starmap
from typing import NamedTuple

import numpy as np

from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.elm import Problem, Strengths

WIDTHS = (1.0, 3.0, 10.0)
ALPHAS = (1e-8, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1)
GRAPH_WEIGHTS = (10.0, 1.0, 0.1, 0.0)
MUST_LINK_WEIGHTS = (1.0, 0.03, 0.001)
# At half the limit, a link doubles a difference: an output of 0 that is linked to −1 becomes +1.
SHARES_OF_LIMIT = (0.5, 0.9, 0.1)
_LABELS_PER_CLASS = 3


class Grids(NamedTuple):
    """The values to try for each of the `Strengths`."""

    alpha: Sequence[float]
    graph_weight: Sequence[float]
    must_link_weight: Sequence[float]
    cannot_link_weight: Sequence[float] | None  # None tries shares of the limit, after the others


class Selection(NamedTuple):
    width: float
    strengths: Strengths
    predictions: Floats | None  # at the problem's validated rows, each with its label hidden
    errors: dict[tuple[float, Strengths], float]  # of every option; NaN means no minimum


def can_validate(classes: Ints) -> bool:
    """Whether most labels are in classes with at least three. Regression counts as one class."""
    _, counts = np.unique(classes, return_counts=True)
    return bool(2 * counts[counts >= _LABELS_PER_CLASS].sum() > len(classes))


def select(problems: Mapping[float, Problem], grids: Grids, validate: bool) -> Selection:
    """Search the grids, and the widths that are the keys of `problems`.

    If `validate` is false, the first value of each grid is taken.
    """
    values = product(
        grids.alpha, grids.graph_weight, grids.must_link_weight, grids.cannot_link_weight or [0.0]
    )
    best = _best(problems, list(product(problems, starmap(Strengths, values))), validate)
    if grids.cannot_link_weight is not None:
        return best
    limit = problems[best.width].cannot_link_limit(best.strengths)
    shares = [best.strengths.at_share_of(limit, share) for share in SHARES_OF_LIMIT]
    last = _best(problems, list(product([best.width], shares)), validate)
    return last._replace(errors=best.errors | last.errors)


def _best(
    problems: Mapping[float, Problem], options: list[tuple[float, Strengths]], validate: bool
) -> Selection:
    errors = dict.fromkeys(options if validate else (), np.nan)
    best, lowest_error = Selection(*options[0], None, errors), np.inf
    for width, strengths in errors:
        problem = problems[width]
        if (predictions := problem.leave_one_out(strengths)) is None:
            continue
        errors[width, strengths] = error = float(np.mean((predictions - problem.y) ** 2))
        if error < lowest_error:
            best, lowest_error = Selection(width, strengths, predictions, errors), error
    return best
