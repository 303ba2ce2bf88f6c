"""A logarithmic scale for skewed targets, such as prices and counts."""

from dataclasses import dataclass, replace

import numpy as np

from semincl_core.numerics import Floats
from semincl_core.numerics.scaling import Scaling

_MIN_SKEWNESS = 1.0


def is_skewed(y: Floats) -> bool:
    """Whether the targets (N, 1) have a long tail that points away from zero."""
    standardized = Scaling.plain(y).apply(y)
    return bool(np.mean(standardized**3) * np.sign(y.mean()) > _MIN_SKEWNESS)


@dataclass(frozen=True)
class LogScale:
    """z = asinh(y / unit), standardized. It is a logarithm that also takes zero and negatives."""

    unit: float
    scaling: Scaling
    bounds: tuple[float, float]  # of z, because undoing the logarithm magnifies extrapolation
    smearing: float = 1.0  # Duan's factor, which turns a typical value into a mean

    @classmethod
    def of(cls, y: Floats) -> "LogScale":
        sizes = np.abs(y[y != 0])
        has_one_sign = y.min() > 0 or y.max() < 0
        unit = float(sizes.min() / 100 if has_one_sign else np.quantile(sizes, 0.1))
        scaling = Scaling.plain(logs := np.arcsinh(y / unit))
        z = scaling.apply(logs)
        return cls(unit, scaling, (z.min() - 1, z.max() + 1))

    def apply(self, y: Floats) -> Floats:
        return self.scaling.apply(np.arcsinh(y / self.unit))

    def undo(self, z: Floats) -> Floats:
        return self.smearing * self.unit * np.sinh(self.scaling.undo(np.clip(z, *self.bounds)))

    def with_smearing(self, residuals: Floats) -> "LogScale":
        """From held-out residuals of z."""
        return replace(self, smearing=float(np.mean(np.cosh(residuals * self.scaling.deviation))))
