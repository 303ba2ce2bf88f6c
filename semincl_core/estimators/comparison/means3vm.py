"""A linear SVM that also separates two label means, after Li, Kwok and Zhou (2009).

    cost = ‖w‖² / 2 + C1 Σ over labeled i of max(0, 1 − yᵢ f(xᵢ)) − C2 min(f(m₊), −f(m₋))

Here f(x) = wᵀx + b, and m₊ and m₋ are the means of the unlabeled rows that are called positive
and negative. All pairs of C1 and C2 are solved at once, along the first axis of each array.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from semincl_core.estimators.base import Training
from semincl_core.estimators.comparison.base import TwoClassComparison, best_by_validation
from semincl_core.estimators.parameters import Searchable
from semincl_core.numerics import Floats, Ints

WEIGHTS = (1e-2, 0.1, 1.0, 10.0, 100.0)
MAX_ROUNDS = 50
_BIAS_RIDGE = 1e-6  # It keeps b finite in a fold that holds only one class.
_TOLERANCE, _MAX_STEPS = 1e-6, 60


def hinge_minimum(A: Floats, margins: Floats, C: Floats, linear_term: Floats) -> Floats:
    """The z = (w, b) that minimizes ‖w‖² / 2 − linear_termᵀz + Σ C max(0, margins − Az).

    This is a primal-dual interior-point method, because scikit-learn's SVMs have no linear term.
    The multipliers a and C − a belong to each row's surplus and shortfall of margin.
    """
    ridge = np.append(np.ones(A.shape[2] - 1), _BIAS_RIDGE)
    solution, unsolved = np.zeros_like(linear_term), np.arange(len(A))
    z, state = linear_term.copy(), np.stack([C / 2, C / 2, np.ones_like(C), np.ones_like(C)])
    state[2:] += np.abs(np.vecdot(A, z[:, None]))
    for _ in range(_MAX_STEPS):
        a, room, surplus, shortfall = state
        target = 0.1 * np.mean(a * surplus + room * shortfall, axis=1, keepdims=True) / 2
        scale = 1 / (surplus / a + shortfall / room)
        residual = margins - np.vecdot(A, z[:, None]) + target / a - target / room
        hessian = np.diag(ridge) + A.mT @ (scale[..., None] * A)
        descent = linear_term - ridge * z + np.vecdot(A.mT, (a + scale * residual)[:, None])
        dz = np.linalg.solve(hessian, descent[..., None])[..., 0]
        da = scale * (residual - np.vecdot(A, dz[:, None]))
        to_surplus, to_shortfall = (target - surplus * da) / a, (target + shortfall * da) / room
        change = np.stack([da, -da, to_surplus - surplus, to_shortfall - shortfall])
        step = 1 / np.maximum(1, np.max(-change / state, axis=(0, 2)) / 0.99)[:, None]
        z, state = z + step * dz, state + step * change
        solution[unsolved] = z
        if not (left := target[:, 0] > _TOLERANCE * np.minimum(C[:, 0], 1) / 100).any():
            break
        unsolved, A, C, linear_term, z = (each[left] for each in (unsolved, A, C, linear_term, z))
        state = state[:, left]
    return solution


def solve_for_means(signed: Floats, plus: Floats, minus: Floats, C1: Floats, C2: Floats) -> Floats:
    """The cost's minimum for given means. `signed` holds the labeled rows times their signs."""
    # min(f(m₊), −f(m₋)) = f(m₊ − m₋) / 2 − |f(middle)|, and the last term is two hinges at 0.
    middle, N = (plus + minus)[:, None] / 2, len(signed)
    A = np.hstack([np.tile(signed, (len(C1), 1, 1)), middle, -middle])
    C = np.repeat(np.column_stack([C1, C2]), [N, 2], axis=1)
    return hinge_minimum(A, np.append(np.ones(N), [0, 0]), C, C2[:, None] * (plus - minus) / 2)


def alternate(X: Floats, signs: Floats, U: Floats, C1: Floats, C2: Floats) -> Floats:
    """From a plain SVM, split U by its scores and solve again, until the split repeats."""
    signed, ones = X * signs[:, None], np.ones(len(X))
    distinct, which = np.unique(C1, return_inverse=True)
    A = np.tile(signed, (len(distinct), 1, 1))
    z = hinge_minimum(A, ones, np.outer(distinct, ones), np.zeros_like(A[:, 0]))[which]
    n_minus = np.clip(round(len(U) * np.mean(signs < 0)), 1, len(U) - 1)
    is_plus = np.zeros((len(z), len(U)), dtype=bool)
    for _ in range(MAX_ROUNDS if len(U) > 1 else 0):
        before, is_plus = is_plus, np.zeros_like(is_plus)
        np.put_along_axis(is_plus, np.argpartition(z @ U.T, n_minus)[:, n_minus:], True, axis=1)
        if not (moved := np.any(is_plus != before, axis=1)).any():
            break
        plus, minus = is_plus[moved] @ U / (len(U) - n_minus), ~is_plus[moved] @ U / n_minus
        z[moved] = solve_for_means(signed, plus, minus, C1[moved], C2[moved])
    return z


@dataclass(eq=False, repr=False, kw_only=True)
class MeanS3VMClassifier(TwoClassComparison):
    """After MeanS3VM: a linear SVM with a wide margin between the means of the guessed classes.

    `labeled_weight` is the paper's c1, and `means_weight` is its c2.

    The cost is recalled from the article and was not checked against it. The article has two
    versions, and the paper does not say which it ran. This is the alternating one, without a last
    SVM on the guessed labels.
    """

    labeled_weight: Searchable = "auto"
    means_weight: Searchable = "auto"

    def _learn(self, training: Training, seed: int) -> None:
        grids = [self._grid(name, WEIGHTS, 1e-6) for name in ("labeled_weight", "means_weight")]
        options, signs = list(product(*grids)), self._signs(training)
        X, U = (np.insert(M, M.shape[1], 1, axis=1) for M in (training.X, training.X_unlabeled))

        def margins(kept: Ints, held_out: Ints) -> list[Floats]:
            weights = alternate(X[kept], signs[kept], U, *np.transpose(options))
            return list(np.tanh(weights @ X[held_out].T))

        chosen = best_by_validation(options, margins, signs, training.folds(seed))
        self.labeled_weight_, self.means_weight_ = chosen
        [self.weights_] = alternate(X, signs, U, *np.transpose([chosen]))

    def _margins(self, X: Floats) -> Floats:
        return np.tanh(X @ self.weights_[:-1] + self.weights_[-1])
