"""Boosting that is smooth where rows are dense, after Chen and Wang (2011).

    cost = mean over labeled i of exp(−yᵢFᵢ)
         + mean over unlabeled i and its neighbours j of bᵢ wᵢⱼ exp(−tⱼFᵢ)

F is the score, b grows with the density, w is a Gaussian affinity, and t is a label or a guess.
"""

from dataclasses import KW_ONLY, dataclass
from functools import cache
from numbers import Integral
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import check_scalar

from semincl_core.estimators.base import Training
from semincl_core.estimators.comparison.base import TwoClassComparison
from semincl_core.estimators.comparison.stepwise import StepwiseComparison
from semincl_core.estimators.comparison.voting import BASES, Vote, log_odds
from semincl_core.estimators.parameters import Searchable
from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.bases import gaussians

NEIGHBOURS = (5, 3, 4, 6)
SAMPLED_SHARES = (0.25, 0.1, 0.5)
STEEPNESS = 2


def neighbourhoods(rows: Floats, n_neighbors: int) -> tuple[Ints, Floats, float]:
    """Each row's neighbours j and the products bᵢwᵢⱼ, both (n, K), and the Gaussian's width."""
    search = NearestNeighbors(n_neighbors=min(n_neighbors, len(rows) - 1)).fit(rows)
    distances, nearest = search.kneighbors()
    width = float(np.median(distances[distances > 0])) if distances.any() else 1.0
    density = gaussians(rows, rows, np.full(len(rows), width)).sum(axis=1)
    density = (density - density.min()) / (np.ptp(density) or 1.0)
    b = np.sin(np.pi / 2 * density**STEEPNESS)
    return nearest, b[:, None] * np.exp(-((distances / width) ** 2) / 2), width


def class_costs(F: Floats, signs: Floats, guesses: Floats, weights: Floats) -> Floats:
    """Each row's terms of the cost for the labels −1 and +1, (n, 2), with labeled rows first.

    `guesses` and `weights` hold t and bw for the neighbours of the unlabeled rows, (V, K).
    """
    labeled = np.column_stack([signs < 0, signs > 0]) / len(signs)
    unlabeled = np.column_stack([np.vecdot(weights, guesses == sign) for sign in (-1, 1)])
    return np.vstack([labeled, unlabeled / max(weights.size, 1)]) * np.exp(np.outer(F, [1, -1]))


@dataclass(eq=False, repr=False)
class RegBoostClassifier(StepwiseComparison, TwoClassComparison):
    """After RegBoost: each round fits a base classifier to the rows with the largest gradients.

    `base` is "linear", "stump" or "auto". `sampled_share` is the share of all rows that a round
    draws, with replacement.

    The cost is recalled from the article and was not checked against it. We chose the base
    classifiers, the 20 rounds, the steepness of 2, and the median distance to a neighbour as the
    Gaussian's width. A member that does not lower the cost is skipped, where the article stops.
    The paper's grids are searched one after the other, not in all combinations.
    """

    n_rounds: int = 20
    _: KW_ONLY
    base: str = "auto"
    n_neighbors: Searchable = "auto"
    sampled_share: Searchable = "auto"

    _holds_all_pairs = True

    def _learn(self, training: Training, seed: int) -> None:
        check_scalar(self.n_rounds, "n_rounds", Integral, min_val=1)
        grids: dict[str, Any] = {
            "base": self._options("base", BASES),
            "sampled_share": self._grid("sampled_share", SAMPLED_SHARES, 1e-3),
            "n_neighbors": self._whole_grid("n_neighbors", NEIGHBOURS),
        }
        if max(grids["sampled_share"]) > 1:
            raise ValueError(f"sampled_share must be at most 1; got {self.sampled_share!r}.")
        signs, N = self._signs(training), len(training.X)
        rows = np.vstack([training.X, training.X_unlabeled])
        graph = cache(lambda n_neighbors: neighbourhoods(rows, n_neighbors))

        def train(kept: Ints, base: str, sampled_share: float, n_neighbors: int) -> Vote:
            nearest, weights, width = graph(n_neighbors)
            used = np.append(kept, np.arange(N, len(rows)))
            affinity = softmax(-cdist(rows, rows[kept], "sqeuclidean") / (2 * width**2), axis=1)
            guesses, F = np.sign(affinity @ signs[kept]), np.zeros(len(rows))
            vote, rng = Vote(base, 2), np.random.default_rng([seed, 11])
            for _ in range(self.n_rounds):
                guesses[kept] = signs[kept]
                costs = class_costs(F[used], signs[kept], guesses[nearest[N:]], weights[N:])
                gradient = np.abs(costs[:, 1] - costs[:, 0])
                size = max(round(sampled_share * len(used)), 2)
                drawn = rng.choice(len(used), size, p=gradient / gradient.sum())
                member = vote.candidate(rows[used[drawn]], costs[drawn].argmax(axis=1))
                votes = member.predict(rows)
                agrees = votes[used, None] == [0, 1]
                if step := log_odds(costs[agrees].sum(), costs[~agrees].sum()) / 2:
                    vote.add(member, step)
                    F += step * (2 * votes - 1)
                    guesses = np.sign(F)
                if not costs[~agrees].any():  # The cost would fall without end.
                    break
            return vote.or_supervised(rows[kept], training.strata[kept])

        self._tune_and_train(train, training, seed, **grids)
