"""Multi-class semi-supervised boosting, after Valizadegan, Jin and Jain (2008).

    cost = Σ over unlabeled i ≠ j of Sᵢⱼ / (bᵢ · bⱼ)
         + C Σ over unlabeled i, labeled j of Sᵢⱼ / bᵢ[yⱼ]

S is a Gaussian similarity, and bᵢ is the softmax of row i's scores.
"""

from dataclasses import KW_ONLY, dataclass
from numbers import Integral

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.utils import check_scalar, gen_batches

from semincl_core.estimators.base import Training
from semincl_core.estimators.comparison.base import sampled_distances
from semincl_core.estimators.comparison.stepwise import StepwiseComparison
from semincl_core.estimators.comparison.voting import BASES, Vote, log_odds
from semincl_core.estimators.parameters import Searchable
from semincl_core.numerics import Floats, Ints

WIDTHS = (0.15, 0.05, 0.5)
LABELED_WEIGHT = 1e4
SAMPLED_SHARE, FEWEST_SAMPLED = 0.2, 20
_LEAST_PROBABILITY = 1e-50
_LEAST_EXPONENT = -400.0  # Arithmetic on numbers that are about to underflow is very slow.
_CACHED_PAIRS = 2**15  # Batches that fit in the processor's cache are several times quicker.


def class_costs(b: Floats, to_classes: Floats, among: Floats) -> Floats:
    """T, (V, n_classes): the terms of the cost that contain a row, by the class that they favour.

    `to_classes` sums S over the labeled rows of each class, and `among` has a zero diagonal.
    The cost's gradient in row i's scores is bᵢ · sum(Tᵢ) − Tᵢ.
    """
    batches = gen_batches(len(b), _CACHED_PAIRS // len(b))
    pairs = np.vstack([among[rows] / (b[rows] @ b.T) ** 2 @ b for rows in batches])
    return 2 * b * pairs + LABELED_WEIGHT * to_classes / b


def safe_step(b: Floats, costs: Floats, votes: Ints) -> float:
    """The step a that minimizes wrong · exp(2a) + right · exp(−2a), which bounds the change."""
    voted = votes[:, None] == np.arange(b.shape[1])
    right = np.vdot(costs[voted], np.vecdot(b, ~voted))
    wrong = np.vdot(b[voted], np.vecdot(costs, ~voted))
    return log_odds(right, wrong) / 4


@dataclass(eq=False, repr=False)
class MCSSBClassifier(StepwiseComparison):
    """After MCSSB: each round fits a base classifier to the labeled rows and to confident guesses.

    `base` is "linear", "stump" or "auto". `width` is the similarity's σ, in units of the range of
    the distances between rows.

    The paper cites MarginBoost under this name, but describes this method. The cost is recalled
    from the article and was not checked against it. We derived the step, chose the base
    classifiers, and draw rows with replacement. The paper gives no settings, so we tune the base
    and then the width.
    """

    n_rounds: int = 50
    _: KW_ONLY
    base: str = "auto"
    width: Searchable = "auto"

    _holds_all_pairs = True

    def _learn(self, training: Training, seed: int) -> None:
        check_scalar(self.n_rounds, "n_rounds", Integral, min_val=1)
        bases, widths = self._options("base", BASES), self._grid("width", WIDTHS, 1e-3)
        X, U, classes = training.X, training.X_unlabeled, training.strata
        rows, one_hot = np.vstack([X, U]), np.eye(len(self.classes_))
        unit = np.ptp(sampled_distances(rows, seed)) or 1.0
        squares = cdist(U, rows, "sqeuclidean")
        np.fill_diagonal(squares[:, len(X) :], np.inf)
        # With many columns every similarity is tiny. A common factor changes no step.
        squares -= squares.min(initial=np.inf)

        def train(kept: Ints, base: str, width: float) -> Vote:
            S = squares / -((width * unit) ** 2)
            np.exp(np.maximum(S, _LEAST_EXPONENT, out=S), out=S)
            np.fill_diagonal(S[:, len(X) :], 0)
            among, to_classes = S[:, len(X) :], S[:, kept] @ one_hot[classes[kept]]
            vote, rng = Vote(base, len(one_hot)), np.random.default_rng([seed, 12])
            H, size = np.zeros_like(to_classes), max(FEWEST_SAMPLED, SAMPLED_SHARE * len(rows))
            for _ in range(self.n_rounds if len(U) else 0):
                b = np.maximum(softmax(H, axis=1), _LEAST_PROBABILITY)
                costs = class_costs(b, to_classes, among)
                descent = costs - b * costs.sum(axis=1, keepdims=True)
                if not (weights := np.maximum(descent.max(axis=1), 0)).any():
                    break
                drawn = rng.choice(len(U), min(round(size), len(U)), p=weights / weights.sum())
                guesses = np.append(classes[kept], descent[drawn].argmax(axis=1))
                member = vote.candidate(np.vstack([X[kept], U[drawn]]), guesses)
                votes = member.predict(U)
                if not (step := safe_step(b, costs, votes)):
                    break
                vote.add(member, step)
                H += step * one_hot[votes]
            return vote.or_supervised(X[kept], classes[kept])

        self._tune_and_train(train, training, seed, base=bases, width=widths)
