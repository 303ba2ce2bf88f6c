"""The accuracy/diversity decomposition: mean member error − diversity = ensemble error."""

from typing import NamedTuple

import numpy as np

from semincl_core.numerics import Floats


class Decomposition(NamedTuple):
    """Squared errors at each row, summed over target columns. NaN where the target is."""

    member_error: Floats
    diversity: Floats
    ensemble_error: Floats


def diversity(members: Floats) -> Floats:
    """The variance among `members` (n, M, C) at each row. It needs no labels."""
    return members.var(axis=1).sum(axis=1)


def decompose(members: Floats, y: Floats) -> Decomposition:
    """Split the error of `members` (n, M, C) against `y` (n, C)."""
    residuals = members - y[:, None, :]
    return Decomposition(
        member_error=np.mean(residuals**2, axis=1).sum(axis=1),
        diversity=diversity(members),
        ensemble_error=np.sum(residuals.mean(axis=1) ** 2, axis=1),
    )
