"""Co-regularized least squares, after Brefeld, Gärtner, Scheffer and Wrobel (2006)."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag

from semincl_core.estimators.base import SemiSupervisedRegressor, Training
from semincl_core.estimators.comparison.base import Comparison
from semincl_core.estimators.comparison.regularized import ALPHAS, GAMMAS, KernelMap, tuned_minimum
from semincl_core.estimators.parameters import Searchable
from semincl_core.numerics import Floats


@dataclass(eq=False, repr=False, kw_only=True)
class CoRLSRRegressor(Comparison, SemiSupervisedRegressor):
    """Two kernel regressors, each on a random half of the columns, that should agree.

        E = Σ over views of [mean (f_view − y)² + α‖f_view‖²] + agreement · mean (f₁ − f₂)²

    The last mean is over unlabeled rows. Every row is a centre, as in the article's exact form.
    """

    alpha: Searchable = "auto"
    agreement: Searchable = "auto"

    _holds_all_pairs = True

    def _learn(self, training: Training, seed: int) -> None:
        grids = self._grid("alpha", ALPHAS, 1e-12), self._grid("agreement", GAMMAS)
        rows, N = np.vstack([training.X, training.X_unlabeled]), len(training.X)
        columns = np.random.default_rng([seed, 6]).permutation(rows.shape[1])
        self.views_ = np.array_split(columns, 2) if len(columns) > 1 else [columns, columns]
        maps = [KernelMap.of(rows[:, view]) for view in self.views_]
        self.kernels_, (first, second) = zip(*maps, strict=True)

        Z = block_diag(first[:N], second[:N]).reshape(2, N, -1)
        gaps = np.hstack([first[N:], -second[N:]])
        disagreement = gaps.T @ gaps / max(len(gaps), 1)
        best = tuned_minimum(Z, training.y, disagreement, *grids, training.folds(seed))
        self.validation_error_, self.alpha_, self.agreement_, weights = best
        self.weights_ = np.split(weights, [first.shape[1]])

    def _evaluate(self, X: Floats) -> Floats:
        views = zip(self.kernels_, self.views_, self.weights_, strict=True)
        return np.mean([kernel.outputs(X[:, view], w) for kernel, view, w in views], axis=0)
