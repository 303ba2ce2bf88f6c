"""Which labels are held out for scoring, and when a difference between two methods is clear."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from semincl_core.experiments.own_data.study import Study
from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.scaling import Scaling

N_DRAWS = 5
MOST_LABELED = MOST_UNLABELED = 20_000  # that a fit sees; every row gets a prediction
ONE_DRAW_FROM = 2500  # labels, because more fits of that size would take minutes
_MOST_SCORED = 5000  # in each draw
_SMALLEST_GAIN = 0.01  # as a share of the loss


class Draw(NamedTuple):
    """The rows whose labels a fit sees, and the rows that it is scored on."""

    labeled: Ints
    scored: Ints


def draw_labels(study: Study) -> list[Draw]:
    """Several ways to hide labels, or else folds. There are none if the labels are too few."""
    from semincl_core.estimators.splitter import LabeledKFold

    n_draws = 1 if len(study.labeled) >= ONE_DRAW_FROM else N_DRAWS
    if len(study.hidden):
        hidings = (study.hide_labels(start=k / N_DRAWS) for k in range(n_draws))
        draws = [Draw(rows[:MOST_LABELED], hidden[:_MOST_SCORED]) for rows, hidden in hidings]
        return [draw for draw in draws if len(draw.scored)]
    rows, task = (
        study.labeled[:MOST_LABELED],
        "classification" if study.has_classes else "regression",
    )
    folds = LabeledKFold(N_DRAWS, task=task, minus_one="class", random_state=study.choices.seed)
    try:
        draws = [
            Draw(rows[a], rows[b]) for a, b in folds.split(study.inputs.iloc[rows], study.y[rows])
        ]
    except ValueError:  # No label can be held out.
        return []
    return draws[:n_draws] if len(draws) == N_DRAWS else []


def mean_and_standard_error(
    values: Sequence[Floats], groups: Sequence[Ints]
) -> tuple[float, float]:
    """The mean of a value that each draw gives to each of its scored rows.

    The mean depends on which labels were drawn and on which rows were scored, so its variance is
    the sum of a term for each. Copies of a row share a group, and count as one row.
    """
    pooled = np.concatenate(values)
    by_draw = np.array([each.mean() for each in values])
    by_group = pd.Series(pooled).groupby(np.concatenate(groups)).mean().to_numpy()
    errors = (
        Scaling.plain(m[:, None]).deviation[0] / np.sqrt(max(len(m) - 1, 1))
        for m in (by_draw, by_group)
    )
    return float(pooled.mean()), float(np.hypot(*errors))


def compare(losses: Sequence[Floats], rivals: Sequence[Floats], groups: Sequence[Ints]) -> int:
    """1 if the losses are clearly below the rival's, -1 if they are clearly above, and else 0.

    This is a paired, two-sided t-test at the 5% level over two or more draws.
    """
    gains = [rival - loss for loss, rival in zip(losses, rivals, strict=True)]
    gain, error = mean_and_standard_error(gains, groups)
    margin = stdtrit(len(gains) - 1, 0.975) * error
    is_clear = abs(gain) > max(margin, _SMALLEST_GAIN * np.concatenate(rivals).mean())
    return int(np.sign(gain)) if is_clear else 0
