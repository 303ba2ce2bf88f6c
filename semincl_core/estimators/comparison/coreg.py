"""Co-training of two nearest-neighbour regressors (Zhou and Li, 2007)."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from sklearn.utils import check_scalar

from semincl_core.estimators.base import SemiSupervisedRegressor, Training
from semincl_core.estimators.comparison.base import Comparison
from semincl_core.estimators.parameters import Searchable
from semincl_core.numerics import Floats, Ints

ORDERS = (2, 5)
NEIGHBOURS = tuple(range(1, 30, 2))
_ROUNDING = 1e-12  # A smaller gain is only a rounding error.


def nearest(rows: Floats, X: Floats, k: int, order: int) -> tuple[Floats, Ints]:
    """For each row of X, the Minkowski distances and indices of its k nearest `rows`, in order."""
    return KDTree(rows).query(X, list(range(1, k + 1)), p=order)


class Learner:
    """A k-nearest-neighbour regressor that keeps the neighbours of all rows up to date."""

    def __init__(self, rows: Floats, y: Floats, k: int, order: int) -> None:
        """The first len(y) rows are labeled."""
        self.rows, self.k, self.order = rows, k, order
        self.targets = np.pad(y, (0, len(rows) - len(y)), constant_values=np.nan)
        self.distances, self.neighbours = nearest(rows[: len(y)], rows, k, order)

    def gains(self, pool: Ints) -> tuple[Floats, Floats]:
        """The guess at each row of `pool`, and how much it would lower its neighbours' error."""
        neighbours = self.neighbours[pool]
        guesses = self.targets[neighbours].mean(axis=1)
        second_targets = self.targets[self.neighbours[neighbours]]
        residuals = self.targets[neighbours] - second_targets.mean(axis=2)
        # A new row can only displace each neighbour's farthest neighbour, so no refit is needed.
        enters = self.distances[pool] < self.distances[neighbours, -1]
        shifts = enters * (guesses[:, None] - second_targets[..., -1]) / self.k
        return guesses, np.sum(residuals**2 - (residuals - shifts) ** 2, axis=1)

    def add(self, row: int, target: float) -> None:
        self.targets[row] = target
        distances = cdist(self.rows, self.rows[[row]], "minkowski", p=self.order)[:, 0]
        closer = np.flatnonzero(distances < self.distances[:, -1])
        self.distances[closer, -1], self.neighbours[closer, -1] = distances[closer], row
        order = np.argsort(self.distances[closer], axis=1, kind="stable")
        for table in (self.distances, self.neighbours):
            table[closer] = np.take_along_axis(table[closer], order, axis=1)


@dataclass(eq=False, repr=False, kw_only=True)
class COREGRegressor(Comparison, SemiSupervisedRegressor):
    """Regressors of Minkowski orders 2 and 5, each of which labels rows for the other.

    k is chosen by validating the two regressors before co-training, which is far quicker.
    """

    n_neighbors: Searchable = "auto"
    n_rounds: int = 100
    pool_size: int = 100

    def _learn(self, training: Training, seed: int) -> None:
        check_scalar(self.n_rounds, "n_rounds", Integral, min_val=0)
        check_scalar(self.pool_size, "pool_size", Integral, min_val=1)
        counts = self._whole_grid("n_neighbors", NEIGHBOURS)
        X, y = training.X, training.y[:, 0]
        self.n_neighbors_ = _best_count(X, y, counts, training.folds(seed))
        rows = np.vstack([X, training.X_unlabeled])
        learners = [Learner(rows, y, self.n_neighbors_, order) for order in ORDERS]

        rng, waiting = np.random.default_rng([seed, 7]), np.arange(len(X), len(rows))
        for _ in range(self.n_rounds):
            pool = rng.choice(waiting, min(self.pool_size, len(waiting)), replace=False)
            pseudo_labels = []
            for teacher, student in zip(learners, learners[::-1], strict=True):
                guesses, gains = teacher.gains(pool)
                if gains.max(initial=0) > _ROUNDING:
                    best = gains.argmax()
                    pseudo_labels.append((student, pool[best], guesses[best]))
                    pool = np.delete(pool, best)
            if not pseudo_labels:
                break
            for student, row, guess in pseudo_labels:
                student.add(row, guess)
                waiting = waiting[waiting != row]
        known = [~np.isnan(learner.targets) for learner in learners]
        self.training_sets_ = [
            (rows[has], learner.targets[has]) for learner, has in zip(learners, known, strict=True)
        ]

    def _evaluate(self, X: Floats) -> Floats:
        outputs = [
            y[nearest(rows, X, self.n_neighbors_, order)[1]].mean(axis=1)
            for (rows, y), order in zip(self.training_sets_, ORDERS, strict=True)
        ]
        return np.mean(outputs, axis=0)[:, None]


def _best_count(X: Floats, y: Floats, counts: Sequence[int], folds: Sequence[Ints]) -> int:
    if len(counts) == 1:
        return min(counts[0], len(X))
    max_k = min(max(counts), len(X) - max(map(len, folds)))
    outputs = np.zeros((len(X), max_k))  # a column for each k
    for held_out in folds:
        X_kept, y_kept = np.delete(X, held_out, axis=0), np.delete(y, held_out)
        for order in ORDERS:
            neighbours = y_kept[nearest(X_kept, X[held_out], max_k, order)[1]]
            outputs[held_out] += neighbours.cumsum(axis=1) / np.arange(1, max_k + 1) / len(ORDERS)
    errors = np.mean((outputs - y[:, None]) ** 2, axis=0)
    return min((min(k, max_k) for k in counts), key=lambda k: errors[k - 1])
