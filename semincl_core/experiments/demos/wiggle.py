import numpy as np

from semincl_core.experiments.demo import Demo
from semincl_core.experiments.generators import from_truth

DEMO = Demo(
    title="Wiggly curve",
    description="The curve turns more often than one member can follow.",
    position=7,
    has_classes=False,
    x_range=(0.0, 10.0),
    y_range=(-2.0, 2.0),
    generate=from_truth,
    truth=lambda _, X: np.sin(X[:, 0] + X[:, 0] ** 2 / 6),
)
