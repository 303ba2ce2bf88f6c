import numpy as np

from semincl_core.experiments.demo import Demo
from semincl_core.experiments.generators import from_truth

DEMO = Demo(
    title="Chessboard",
    description="Two classes take turns on nine squares.",
    position=3,
    has_classes=True,
    x_range=(-1.49, 1.49),
    y_range=(-1.49, 1.49),
    generate=from_truth,
    truth=lambda _, X: np.prod(np.cos(np.pi * X), axis=1),
    defaults={"noise": 0.0},
)
