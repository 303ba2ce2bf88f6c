import numpy as np

from semincl_core.data import Dataset
from semincl_core.experiments.demo import COMMON_SCENES, MAX_UNLABELED, Demo, Sample

_SIDE = (-2.0, 2.0)


def _generate(sample: Sample) -> Dataset:
    """A fit needs one point of each class. There are no test points, since there is no truth."""
    X, y = np.array([[-0.7, -0.4], [0.7, 0.4]]), np.array([-1.0, 1.0])
    unlabeled = np.random.default_rng(sample.seed).uniform(*_SIDE, (MAX_UNLABELED, 2))
    return Dataset(X, y, unlabeled, X[:0], y[:0], has_classes=True)


DEMO = Demo(
    title="Blank sheet",
    description="Choose a class under the plot, and draw your own points.",
    position=8,
    has_classes=True,
    x_range=_SIDE,
    y_range=_SIDE,
    generate=_generate,
    unused=("n_labeled", "noise"),
    defaults={"n_unlabeled": 0},
    scenes=COMMON_SCENES[:2],
)
