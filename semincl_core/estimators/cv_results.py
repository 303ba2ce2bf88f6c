"""What a search tried, in the form of scikit-learn's `cv_results_`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd


def cv_results(candidates: Sequence[dict[str, float]], errors: Sequence[float]) -> dict[str, Any]:
    """A score is minus the mean squared error, so higher is better. NaN means no minimum."""
    scores = -np.array(errors, dtype=float)
    ranks = pd.Series(scores).rank(method="min", ascending=False, na_option="bottom")
    return {
        "params": list(candidates),
        **{
            f"param_{name}": np.array([each[name] for each in candidates]) for name in candidates[0]
        },
        "mean_test_score": scores,
        "rank_test_score": ranks.to_numpy(dtype=int),
    }
