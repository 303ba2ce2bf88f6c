"""The base classifiers of RegBoost and MCSSB, and their weighted vote."""

from dataclasses import dataclass, field

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

from semincl_core.numerics import Floats, Ints

BASES = ("linear", "stump")
_RIDGE = 0.1  # per row, so that repeating the same few rows does not weaken the penalty
_LARGEST_ODDS = 1e12


def log_odds(right: float, wrong: float) -> float:
    """ln(right / wrong), kept finite. It is 0 unless the member is more often right than wrong."""
    return float(np.log(right / max(wrong, right / _LARGEST_ODDS))) if right > wrong else 0.0


class LinearClassifier:
    """Ridge regression. A search fits hundreds, and scikit-learn's input checks are too slow."""

    def __init__(self, X: Floats, targets: Floats) -> None:
        centre = X.mean(axis=0)
        X = X - centre
        penalty = _RIDGE * len(X) * np.eye(X.shape[1])
        self.weights = np.linalg.solve(X.T @ X + penalty, X.T @ targets)
        self.bias = targets.mean(axis=0) - centre @ self.weights

    def predict(self, X: Floats) -> Ints:
        return np.argmax(X @ self.weights + self.bias, axis=1)


class Stump:
    """One split. On one-hot targets, the least squared error is the least Gini impurity."""

    def __init__(self, X: Floats, targets: Floats) -> None:
        self.tree = DecisionTreeRegressor(max_depth=1, random_state=0)
        with config_context(skip_parameter_validation=True):
            self.tree.fit(X.astype(np.float32), targets, check_input=False)

    def predict(self, X: Floats) -> Ints:
        return self.tree.predict(X.astype(np.float32), check_input=False).argmax(axis=1)


@dataclass
class Vote:
    base: str
    n_classes: int
    members: list[LinearClassifier | Stump] = field(default_factory=list)
    steps: list[float] = field(default_factory=list)

    def candidate(self, X: Floats, classes: Ints) -> LinearClassifier | Stump:
        return (LinearClassifier if self.base == "linear" else Stump)(
            X, np.eye(self.n_classes)[classes]
        )

    def add(self, member: LinearClassifier | Stump, step: float) -> None:
        self.members.append(member)
        self.steps.append(step)

    def or_supervised(self, X: Floats, classes: Ints) -> "Vote":
        """If boosting added nothing, one member learns from the labeled rows alone."""
        if not self.members:
            self.add(self.candidate(X, classes), 1.0)
        return self

    def __call__(self, X: Floats) -> Floats:
        votes = [np.eye(self.n_classes)[member.predict(X)] for member in self.members]
        return np.average(votes, axis=0, weights=self.steps)
