"""Array mathematics, with NumPy and SciPy only.

The notation follows Chen, Jiang and Yao, "Semisupervised Negative Correlation Learning" (2018),
except that our matrices have one row per data point:

    M      members                      W      hidden units of all members together
    N, V   labeled and unlabeled rows   C      target columns
    L, U   hidden outputs, (N, W) and (V, W)
    w      output weights, (W, C)       sizes  hidden units of each member, (M,)
"""

import sys

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

IN_BROWSER = sys.platform == "emscripten"
"""The static site runs part of this package in WebAssembly, for which there is no SciPy."""
