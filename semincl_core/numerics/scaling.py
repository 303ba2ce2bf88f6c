"""Standardization that ignores constant columns instead of amplifying their rounding noise."""

from dataclasses import dataclass

import numpy as np

from semincl_core.numerics import Floats


@dataclass(frozen=True)
class Scaling:
    mean: Floats
    deviation: Floats  # 0 for a constant column

    @classmethod
    def of(cls, rows: Floats) -> "Scaling":
        # Working in units of the largest value keeps squares from overflowing or vanishing.
        size = np.maximum(np.abs(rows).max(axis=0), np.finfo(float).tiny)
        unit_rows = rows / size
        varies = np.ptp(unit_rows, axis=0) > 8 * np.finfo(float).eps
        return cls(unit_rows.mean(axis=0) * size, unit_rows.std(axis=0) * size * varies)

    def apply(self, rows: Floats) -> Floats:
        return (rows - self.mean) / np.where(self.deviation > 0, self.deviation, np.inf)

    def undo(self, standardized: Floats) -> Floats:
        return standardized * self.deviation + self.mean
