"""Two classes along curves in the plane, on which a neighbour graph helps a few labels."""

from collections.abc import Callable

import numpy as np

from semincl_core.data import Dataset
from semincl_core.numerics import Floats

N_TEST = 2000


def _moons(position: Floats, classes: Floats) -> Floats:
    return classes * (np.exp(1j * np.pi * position) - 0.5 - 0.25j)


def _circles(position: Floats, classes: Floats) -> Floats:
    return np.where(classes > 0, 0.6, 1.3) * np.exp(2j * np.pi * position)


def _spirals(position: Floats, classes: Floats) -> Floats:
    turns = np.sqrt(0.04 + 1.4 * position)  # The root spreads points evenly along an arm.
    return classes * 1.3 * turns * np.exp(2j * np.pi * turns)


# Each maps a position in [0, 1] along a class's curve to a point, as a complex number.
SHAPES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "moons": _moons,
    "circles": _circles,
    "spirals": _spirals,
}


def true_classes(n_points: int) -> Floats:
    """The classes alternate within the labeled, the unlabeled and the test points."""
    return np.resize([1.0, -1.0], n_points)


def make_shape(
    shape: str = "moons",
    n_labeled: int = 2,
    n_unlabeled: int = 400,
    noise: float = 0.06,
    seed: int = 0,
) -> Dataset:
    """`noise` is the standard deviation around the curves, which lie 0.5 to 0.7 apart."""
    if shape not in SHAPES:
        raise ValueError(f"Unknown shape {shape!r}; choose from {', '.join(SHAPES)}.")
    streams = iter(np.random.default_rng(seed).spawn(3))

    def draw(n: int) -> tuple[Floats, Floats]:
        rng, classes = next(streams), true_classes(n)
        # Steps of the golden ratio cover a curve evenly at every n, so chance leaves no gaps.
        position = (rng.random() + np.arange(n) // 2 * (np.sqrt(5) - 1) / 2) % 1
        points = SHAPES[shape](position, classes)
        scatter = noise * rng.normal(size=(n, 2))
        return np.column_stack([points.real, points.imag]) + scatter, classes

    X, y = draw(n_labeled)
    X_unlabeled, _ = draw(n_unlabeled)
    return Dataset(X, y, X_unlabeled, *draw(N_TEST), has_classes=True)
