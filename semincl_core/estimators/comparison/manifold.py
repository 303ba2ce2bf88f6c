"""LapRLS ("Manifold") and SS-ELM: one objective on two kinds of features.

    E = mean (f − y)² + α‖w‖² + γ Σ weight · (fᵢ − fⱼ)²

The sum is over the edges of a neighbour graph on all rows, whose weights add up to one. The grids
are wider than the paper's, in which the graph term is always negligible.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from semincl_core.estimators.base import SemiSupervisedClassifier, SemiSupervisedRegressor, Training
from semincl_core.estimators.comparison.base import Comparison
from semincl_core.estimators.comparison.regularized import ALPHAS, GAMMAS, KernelMap, tuned_minimum
from semincl_core.estimators.parameters import Searchable
from semincl_core.numerics import Floats
from semincl_core.numerics.graph import neighbour_graph

NEIGHBOURS = (2, 5, 10)
N_HIDDEN = 100


@dataclass(eq=False, repr=False, kw_only=True)
class _Manifold(Comparison):
    alpha: Searchable = "auto"
    graph_weight: Searchable = "auto"
    n_neighbors: Searchable = "auto"

    def _learn(self, training: Training, seed: int) -> None:
        grids = self._grid("alpha", ALPHAS, 1e-12), self._grid("graph_weight", GAMMAS)
        counts = self._whole_grid("n_neighbors", NEIGHBOURS)
        rows = np.vstack([training.X, training.X_unlabeled])
        H = self._features(rows, seed)
        Z, folds = H[None, : len(training.X)], training.folds(seed)
        found = {
            k: tuned_minimum(Z, training.y, neighbour_graph(rows, k).form(H), *grids, folds)
            for k in counts
        }
        self.n_neighbors_ = min(found, key=lambda k: found[k].error)
        best = found[self.n_neighbors_]
        self.validation_error_, self.alpha_, self.graph_weight_, self.weights_ = best

    def _features(self, rows: Floats, seed: int) -> Floats:
        raise NotImplementedError


class _LapRLS(_Manifold):
    _holds_all_pairs = True

    def _features(self, rows: Floats, seed: int) -> Floats:
        self.kernel_, features = KernelMap.of(rows)
        return features

    def _evaluate(self, X: Floats) -> Floats:
        return self.kernel_.outputs(X, self.weights_)


class LapRLSRegressor(_LapRLS, SemiSupervisedRegressor):
    """Laplacian regularized least squares (Belkin, Niyogi and Sindhwani, 2006)."""


class LapRLSClassifier(_LapRLS, SemiSupervisedClassifier):
    """Laplacian regularized least squares on targets of ±1."""


class SSELMClassifier(_Manifold, SemiSupervisedClassifier):
    """The semi-supervised extreme learning machine (Huang, Song, Gupta and Wu, 2014).

    It has the paper's 100 random sigmoids. The article's class weights are left out: they raise
    the error rate on unbalanced classes, and that rate is what the paper compares.
    """

    def _features(self, rows: Floats, seed: int) -> Floats:
        shape = (rows.shape[1] + 1, N_HIDDEN)
        self.input_weights_ = np.random.default_rng([seed, 5]).uniform(-1, 1, shape)
        return self._hidden(rows)

    def _hidden(self, X: Floats) -> Floats:
        return expit(X @ self.input_weights_[1:] + self.input_weights_[0])

    def _evaluate(self, X: Floats) -> Floats:
        return self._hidden(X) @ self.weights_
