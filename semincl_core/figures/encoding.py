"""JSON for plotly.js, with arrays in the binary format that it reads fastest."""

import base64
import json

import numpy as np

LARGEST = 1e30  # Near a pole, values may not fit the 32 bits that we send.


def dumps(value: object) -> str:
    return json.dumps(value, default=_typed_array, separators=(",", ":"))


def _typed_array(array: np.ndarray) -> object:
    if array.dtype.kind not in "fiu" or array.ndim == 0:
        return array.tolist()
    numbers = np.clip(array.astype(float), -LARGEST, LARGEST).astype("<f4", order="C")
    shape = ",".join(map(str, array.shape))
    return {"dtype": "f4", "shape": shape, "bdata": base64.b64encode(numbers.tobytes()).decode()}
