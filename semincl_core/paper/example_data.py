"""The data of Figs. 2 and 3, and the grids on which their fits are recorded."""

from base64 import b64decode, b64encode

import numpy as np
from numpy.typing import NDArray

from semincl_core.data import Dataset, gaussians, grid_points, sinc

MAX_SWEEPS = 1000
UNLABELED_COUNTS = {
    "sinc": (0, 10, 50, 200, 500, 1000, 2000),
    "gaussians": (0, 10, 25, 50, 100, 200, 368),
}
LINE = np.linspace(*sinc.DOMAIN, 81)[:, None]
LINE_TRUTH = sinc.sinc(LINE[:, 0])
PLANE_AXES = np.linspace(-4.5, 4.5, 73), np.linspace(-2.5, 2.5, 41)
PLANE = grid_points(PLANE_AXES)


# At the paper's sizes
_GENERATORS = {
    "sinc": lambda seed, layout: sinc.make_sinc(400, 2000, 0.2, seed),
    "gaussians": lambda seed, layout: gaussians.make_eight_gaussians(1104, 368, 0.4, seed, layout),
}


def generate(dataset: str, seed: int, layout: str = "rows") -> Dataset:
    return _GENERATORS[dataset](seed, layout)


def pack(is_positive: NDArray[np.bool_]) -> str:
    """Encodes the class at each point of PLANE as short text."""
    return b64encode(np.packbits(is_positive).tobytes()).decode()


def unpack(text: str) -> NDArray[np.uint8]:
    bits = np.unpackbits(np.frombuffer(b64decode(text), np.uint8), count=len(PLANE))
    return bits.reshape(len(PLANE_AXES[1]), -1)
