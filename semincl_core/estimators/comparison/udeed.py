"""Logistic models made diverse on unlabeled rows, after Zhang and Zhou (2013).

With scores s = wᵀx + b and outputs f = 2 · sigmoid(s) − 1 = tanh(s / 2), the objective is

    V = the members' mean log loss + γ · D        D = the mean of f_p · f_q over pairs and rows
"""

from dataclasses import KW_ONLY, dataclass
from numbers import Integral

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.utils import check_scalar

from semincl_core.estimators.base import Training
from semincl_core.estimators.comparison.base import TwoClassComparison, best_by_validation
from semincl_core.estimators.parameters import Searchable
from semincl_core.numerics import Floats, Ints

DIVERSITY_WEIGHTS = (1e-2, 0.1, 1.0, 10.0, 100.0)
STEP = 0.25
MAX_STEPS = 50
_BIAS_RIDGE = 0.01


def log_loss(weights: Floats, signed: Floats, shares: Floats | float) -> tuple[float, Floats]:
    """The loss and its gradient (d, M). `signed` is rows times signs, weighted by `shares`."""
    margins = signed @ weights
    loss = np.sum(shares * np.logaddexp(0, -margins))
    return float(loss), -signed.T @ (shares * expit(-margins))


def agreement(weights: Floats, rows: Floats) -> tuple[float, Floats]:
    """D and its gradient, in time linear in the members."""
    outputs, M = np.tanh(rows @ weights / 2), weights.shape[1]
    others = (outputs.sum(axis=1, keepdims=True) - outputs) / (M * (M - 1) * len(rows))
    return float(np.vdot(outputs, others)), rows.T @ (others * (1 - outputs**2))


def descend(weights: Floats, signed: Floats, rows: Floats, gamma: float) -> Floats:
    """Gradient descent on V with D measured on `rows`, for as long as both of them fall."""
    trial, last = weights, np.full(2, np.inf)
    for _ in range(MAX_STEPS + 1 if len(rows) else 0):
        loss, loss_gradient = log_loss(trial, signed, 1 / (len(signed) * weights.shape[1]))
        D, D_gradient = agreement(trial, rows)
        if np.any((values := np.array([loss + gamma * D, D])) >= last):
            break
        weights, last = trial, values
        trial = weights - STEP * (loss_gradient + gamma * D_gradient)
    return weights


@dataclass(eq=False, repr=False)
class UDEEDClassifier(TwoClassComparison):
    """Bagged logistic regressions, made diverse on labeled and then on unlabeled rows."""

    n_members: int = 25
    _: KW_ONLY
    diversity_weight: Searchable = "auto"

    def _learn(self, training: Training, seed: int) -> None:
        check_scalar(self.n_members, "n_members", Integral, min_val=2)
        gammas, signs = self._grid("diversity_weight", DIVERSITY_WEIGHTS), self._signs(training)
        X, U = _with_bias(training.X), _with_bias(training.X_unlabeled)
        signed = X * signs[:, None]

        def train(kept: Ints, start: Floats, gamma: float) -> Floats:
            return descend(descend(start, signed[kept], X[kept], gamma), signed[kept], U, gamma)

        def margins(kept: Ints, held_out: Ints) -> list[Floats]:
            start = self._bag(signed[kept], seed)
            return [_vote(X[held_out], train(kept, start, gamma)) for gamma in gammas]

        self.diversity_weight_ = best_by_validation(gammas, margins, signs, training.folds(seed))
        self.weights_ = train(np.arange(len(X)), self._bag(signed, seed), self.diversity_weight_)

    def _bag(self, signed: Floats, seed: int) -> Floats:
        """A ridge logistic regression on each member's bootstrap sample, all in one solve."""
        N, shape = len(signed), (signed.shape[1], self.n_members)
        counts = np.random.default_rng([seed, 8]).multinomial(N, np.full(N, 1 / N), shape[1]).T

        # The bias has almost no penalty, but stays finite on a sample that holds only one class.
        ridge = np.repeat([*np.ones(shape[0] - 1), _BIAS_RIDGE], shape[1])

        def cost(flat: Floats) -> tuple[float, Floats]:
            loss, gradient = log_loss(flat.reshape(shape), signed, counts.astype(float))
            return loss + float(ridge @ flat**2) / 2, gradient.ravel() + ridge * flat

        return minimize(cost, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B").x.reshape(shape)

    def _margins(self, X: Floats) -> Floats:
        return _vote(_with_bias(X), self.weights_)


def _vote(rows: Floats, weights: Floats) -> Floats:
    return np.tanh(rows @ weights / 2).mean(axis=1)


def _with_bias(X: Floats) -> Floats:
    return np.column_stack([X, np.ones(len(X))])
