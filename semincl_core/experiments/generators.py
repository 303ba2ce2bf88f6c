"""Ways to generate a demo's points that several demos share."""

from collections.abc import Callable

import numpy as np

from semincl_core.data import Dataset
from semincl_core.data.shapes import make_shape
from semincl_core.experiments.demo import MAX_UNLABELED, Sample
from semincl_core.numerics import Floats

_N_TEST = 2000


def from_truth(sample: Sample) -> Dataset:
    """Points spread evenly over the plot, with the targets that the demo's `truth` gives them.

    Noise is added to the training targets of a curve, or to the position of every point in a plane.
    """
    demo, streams = sample.demo, iter(np.random.default_rng(sample.seed).spawn(6))
    ranges = [demo.x_range, demo.y_range] if demo.has_classes else [demo.x_range]
    low, high = np.transpose(ranges)

    def draw(n: int, target_noise: float) -> tuple[Floats, Floats]:
        assert demo.truth
        X = next(streams).uniform(low, high, (n, len(ranges)))
        truth, noise = demo.truth(sample, X), next(streams).normal(size=X.shape)
        if demo.has_classes:
            return X + sample.noise * noise, np.where(truth > 0, 1.0, -1.0)
        return X, truth + target_noise * noise[:, 0]

    X, y = draw(sample.n_labeled, sample.noise)
    X_unlabeled, _ = draw(MAX_UNLABELED, 0.0)
    return Dataset(X, y, X_unlabeled, *draw(_N_TEST, 0.0), demo.has_classes)


def from_shape(shape: str) -> Callable[[Sample], Dataset]:
    return lambda s: make_shape(shape, s.n_labeled, MAX_UNLABELED, s.noise, s.seed)
