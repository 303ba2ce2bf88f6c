"""Small random problems, in both our form and the paper's."""

import numpy as np

from semincl_core.numerics.bases import draw_networks, member_slices
from semincl_core.numerics.iterative import RowProblem
from semincl_core.numerics.objective import Moments, Objective, Penalties
from semincl_core.numerics.stability import lambda2_limit


class Problem:
    def __init__(self, rng, n_members=None, n_unlabeled=60):
        d = rng.integers(1, 4)
        X, X_unlabeled = rng.normal(size=(40, d)), 1 + rng.normal(size=(n_unlabeled, d))
        self.y = np.sin(X.sum(axis=1, keepdims=True)) + 0.1 * rng.normal(size=(40, 1))
        networks = draw_networks(X, X_unlabeled, n_members or rng.integers(2, 7), (2, 5), 0)
        self.sizes, self.L, self.U = networks.sizes, *map(networks.hidden, (X, X_unlabeled))
        labeled = Moments.of(self.L, self.y)
        self.objective = Objective(self.sizes, labeled, networks.mean_gram(X_unlabeled))
        self.paper = (self.split(self.L.T), self.split(self.U.T), self.y[:, 0])

    def split(self, by_unit):
        return [by_unit[units] for units in member_slices(self.sizes)]

    def rows(self, penalties):
        return RowProblem(self.L, self.U, self.y, self.sizes, penalties)

    def at_share_of_limit(self, share, lambda1=0.5, alpha=1e-3):
        limit = lambda2_limit(self.objective, Penalties(lambda1, 0.0, alpha))
        return Penalties(lambda1, share * limit, alpha)


def least_eigenvalue(matrix):
    return np.linalg.eigvalsh(matrix)[0]
