"""The paper's classification example (section IV-B, Fig. 3): four Gaussians for each class.

One Gaussian of each class has no labels. The paper gives no means, so the layouts are ours.
"""

from collections.abc import Sequence

import numpy as np

from semincl_core.data import Dataset
from semincl_core.numerics import Floats, Ints

N_TEST = 2528
# The means of class +1. Those of class −1 are the same, turned half a circle about the origin.
LAYOUTS = {
    "rows": [(-2.4, 0.8), (-0.8, 0.8), (0.8, 0.8), (2.4, 0.8)],
    "hooks": [(-1.6, 1.0), (0.0, 1.0), (1.6, 1.0), (3.2, 0.1)],
    "crossed": [(-1.6, 1.0), (0.0, 1.0), (1.6, 1.0), (3.2, -1.0)],
}
_CLASSES = np.repeat([1.0, -1.0], 4)
_LABELED, _UNLABELED = np.array([0, 4, 1, 5, 2, 6]), np.array([3, 7])


Layout = str | Sequence[tuple[float, float]]
"""A name from LAYOUTS, or the four means of class +1."""


def means(layout: Layout) -> Floats:
    if isinstance(layout, str) and layout not in LAYOUTS:
        raise ValueError(f"Unknown layout {layout!r}; choose from {', '.join(LAYOUTS)}.")
    half = np.array(LAYOUTS[layout] if isinstance(layout, str) else layout)
    return np.vstack([half, -half])


def bayes_score(X: Floats, layout: Layout, noise: float) -> Floats:
    """The true log-odds of class +1, times 2 · noise² so that it stays finite without noise."""
    temperature = max(2 * noise**2, 1e-9)
    logits = [-np.sum((X - mean) ** 2, axis=1) / temperature for mean in means(layout)]
    return temperature * (np.logaddexp.reduce(logits[:4]) - np.logaddexp.reduce(logits[4:]))


def make_eight_gaussians(
    n_labeled: int = 1104,
    n_unlabeled: int = 368,
    noise: float = 0.4,
    seed: int = 0,
    layout: Layout = "rows",
) -> Dataset:
    """`noise` is each Gaussian's standard deviation. Test points come from all eight."""
    streams = iter(np.random.default_rng(seed).spawn(3))

    def draw(components: Ints, n: int) -> tuple[Floats, Floats]:
        source = np.resize(components, n)
        return means(layout)[source] + noise * next(streams).normal(size=(n, 2)), _CLASSES[source]

    X, y = draw(_LABELED, n_labeled)
    X_unlabeled, _ = draw(_UNLABELED, n_unlabeled)
    return Dataset(X, y, X_unlabeled, *draw(np.arange(8), N_TEST), has_classes=True)
