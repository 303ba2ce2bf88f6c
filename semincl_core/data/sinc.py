"""The paper's regression example (section IV-B, Fig. 2): sin(x) / x with a gap in its labels."""

import numpy as np

from semincl_core.data import Dataset
from semincl_core.numerics import Floats

DOMAIN = (-4 * np.pi, 4 * np.pi)
GAP_WIDTH = 2.5 * np.pi
N_TEST = 4000


def sinc(x: Floats) -> Floats:
    return np.sinc(x / np.pi)


def make_sinc(
    n_labeled: int = 400,
    n_unlabeled: int = 2000,
    noise: float = 0.2,
    seed: int = 0,
    gap_start: float = np.pi,
) -> Dataset:
    """Labeled points avoid the gap and unlabeled ones fill it. Test targets carry no noise."""
    places, errors, unlabeled, test = np.random.default_rng(seed).spawn(4)
    x = places.uniform(DOMAIN[0], DOMAIN[1] - GAP_WIDTH, n_labeled)
    x[x > gap_start] += GAP_WIDTH
    x_test = test.uniform(*DOMAIN, N_TEST)
    return Dataset(
        X=x[:, None],
        y=sinc(x) + noise * errors.normal(size=n_labeled),
        X_unlabeled=unlabeled.uniform(gap_start, gap_start + GAP_WIDTH, (n_unlabeled, 1)),
        X_test=x_test[:, None],
        y_test=sinc(x_test),
    )
