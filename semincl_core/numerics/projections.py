"""The paper's two other kinds of member (section III): a hidden layer, and a polynomial network.

Each unit projects its input onto the line between two centres that an RBF member would have drawn.
The first unit of each member is a constant. These units are never tuned.
"""

from dataclasses import dataclass

import numpy as np

from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.bases import HiddenLayers, Networks, member_slices
from semincl_core.numerics.scaling import Scaling

_HIGHEST_POWER = 3
_STEEPNESS = 2.0  # so that tanh goes from −0.76 at one centre to 0.76 at the other


@dataclass(frozen=True)
class Projections(HiddenLayers):
    """Units of t = weights · x + offset. They are tanh(t), or t to a power if there are powers."""

    scaling: Scaling
    weights: Floats  # (W, d)
    offsets: Floats  # (W,)
    powers: Ints | None  # (W,)
    sizes: Ints

    def hidden(self, X: Floats) -> Floats:
        t = self.standardized(X) @ self.weights.T + self.offsets
        outputs = np.tanh(t) if self.powers is None else t**self.powers
        outputs[:, np.cumsum(self.sizes) - self.sizes] = 1.0
        return outputs


def tanh_layers(drawn: Networks) -> Projections:
    """Each unit rises between two centres, so it always varies in a region that has data."""
    middles, steps = _pairs(drawn)
    squares = np.sum(steps**2, axis=1, keepdims=True)
    return _projections(drawn, _STEEPNESS * steps / np.where(squares, squares, 1), middles, None)


def polynomial_layers(drawn: Networks) -> Projections:
    """The units of a member take the powers 1, 2 and 3 in turn."""
    middles, steps = _pairs(drawn)
    spreads = np.std(drawn.centres @ steps.T, axis=0)[:, None]  # It keeps t near 1 in size.
    powers = np.concatenate([(np.arange(size) - 1) % _HIGHEST_POWER + 1 for size in drawn.sizes])
    return _projections(drawn, steps / np.where(spreads, spreads, 1), middles, powers)


def _pairs(drawn: Networks) -> tuple[Floats, Floats]:
    """The point halfway from each centre to its member's previous one, and the step between."""
    centres = drawn.centres
    previous = np.vstack([np.roll(centres[own], 1, axis=0) for own in member_slices(drawn.sizes)])
    return (centres + previous) / 2, centres - previous


def _projections(
    drawn: Networks, weights: Floats, zeros: Floats, powers: Ints | None
) -> Projections:
    offsets = -np.sum(weights * zeros, axis=1)
    return Projections(drawn.scaling, weights, offsets, powers, drawn.sizes)
