"""Synthetic data sets. Each part has its own random stream, so more points extend fewer."""

from dataclasses import dataclass

from semincl_core.numerics import Floats


@dataclass(frozen=True)
class Dataset:
    """Inputs are (n, d) and targets (n,). Two classes are −1 and +1; more take a column each."""

    X: Floats
    y: Floats
    X_unlabeled: Floats
    X_test: Floats
    y_test: Floats
    has_classes: bool = False
