"""Generated data sets, and tables that users bring."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from semincl_core.numerics import Floats, Ints


@dataclass(frozen=True)
class Dataset:
    """Inputs are (n, d) and targets (n,). Two classes are −1 and +1, and more get a column each."""

    X: Floats
    y: Floats
    X_unlabeled: Floats
    X_test: Floats
    y_test: Floats
    has_classes: bool = False

    @property
    def error_name(self) -> str:
        """A set with no test rows of its own is scored on its labeled rows, and says so."""
        rows = "training" if self.X_test is self.X else "test"
        return f"{rows} error (%)" if self.has_classes else f"{rows} MSE"

    def test_error(self, outputs: Floats) -> float:
        """The mean squared error, or the percentage misclassified, of outputs on `X_test`."""
        return float(self.test_errors(as_columns(outputs)[:, None])[0])

    def test_errors(self, outputs: Floats) -> Floats:
        """The same for K fits at once, from outputs (n, K, C)."""
        truth = as_columns(self.y_test)[:, None]
        if self.has_classes:
            return 100 * np.mean(best_class(outputs) != best_class(truth), axis=0)
        return np.mean((outputs - truth) ** 2, axis=(0, 2))


def as_columns(y: Floats) -> Floats:
    return y.reshape(len(y), -1)


def grid_points(axes: Iterable[Floats]) -> Floats:
    """Every point of the grid with these axes, (n_points, n_axes). The first axis runs fastest."""
    return np.column_stack([axis.ravel() for axis in np.meshgrid(*axes)])


def best_class(scores: Floats) -> Ints:
    """The number of the class with the highest score. One column decides between two classes."""
    return (scores[..., 0] > 0).view(np.int8) if scores.shape[-1] == 1 else scores.argmax(axis=-1)
