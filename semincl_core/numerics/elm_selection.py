"""Choosing SSL-ELM's width and weights by leave-one-out error on labeled rows.

Each grid starts with the value that trusts the graph. A few labels cannot overrule that: hiding
the only label of a class makes every model wrong, and the one that predicts nothing looks best.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.elm import Problem, Strengths

WIDTHS = (1.0, 3.0, 10.0)
ALPHAS = (1e-8, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1)
GRAPH_WEIGHTS = (10.0, 1.0, 0.1, 0.0)
MUST_LINK_WEIGHTS = (1.0, 0.03, 0.001)
# At half the limit a link doubles a difference, which takes an undecided 0 beside −1 to +1.
SHARES_OF_LIMIT = (0.5, 0.9, 0.1)
_LABELS_PER_CLASS = 3


class Choice(NamedTuple):
    width: float
    strengths: Strengths
    predictions: Floats | None  # at the problem's validated rows, each with its label hidden


def can_validate(classes: Ints) -> bool:
    """Whether most labels have two others of their class. Regression has a single class."""
    _, counts = np.unique(classes, return_counts=True)
    return bool(2 * counts[counts >= _LABELS_PER_CLASS].sum() > len(classes))


def select(
    problems: Mapping[float, Problem], grids: Sequence[Sequence[float]], validate: bool
) -> Choice:
    """Search the widths that key `problems`, and one grid for each of the `Strengths`.

    An empty last grid asks for shares of the cannot-link limit, which are searched afterwards.
    Unless `validate`, the first value of each grid is taken.
    """
    settings = [Strengths(*values) for values in product(*grids[:3], grids[3] or [0.0])]
    best = _best(problems, list(product(problems, settings)), validate)
    if (
        grids[3]
        or not 0 < (limit := problems[best.width].cannot_link_limit(best.strengths)) < np.inf
    ):
        return best
    shares = [best.strengths._replace(cannot_link_weight=s * limit) for s in SHARES_OF_LIMIT]
    return _best(problems, list(product([best.width], shares)), validate)


def _best(
    problems: Mapping[float, Problem], options: list[tuple[float, Strengths]], validate: bool
) -> Choice:
    best, least = Choice(*options[0], None), np.inf
    for width, strengths in options if validate else ():
        problem = problems[width]
        if (predictions := problem.leave_one_out(strengths)) is None:
            continue
        if (error := float(np.mean((predictions - problem.y) ** 2))) < least:
            best, least = Choice(width, strengths, predictions), error
    return best
