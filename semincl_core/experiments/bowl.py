"""The shape of the objective around its stationary point: a bowl, or a saddle."""

from typing import NamedTuple

import numpy as np

from semincl_core.experiments import fits
from semincl_core.experiments.caching import cached
from semincl_core.experiments.demo import Demo
from semincl_core.experiments.fits import ScoredNetworks
from semincl_core.experiments.settings import DemoSettings
from semincl_core.numerics import Floats, stability
from semincl_core.numerics.bases import member_outputs
from semincl_core.numerics.objective import Objective, Penalties

_STEP_SIZE = 2.5  # the most that a whole step changes a member, in standard deviations of y


class Bowl(NamedTuple):
    """A step t along `direction` raises E by `curvature` · t²."""

    direction: Floats  # (W, 1)
    curvature: float
    plain_curvature: float  # the same without the reward that flattens it


def bowl(settings: DemoSettings) -> Bowl:
    fit, plain = fits.semincl(settings), settings.penalties._replace(lambda2=0.0)
    direction = _direction(fit.prepared, fit.objective, plain, settings.demo)

    def curvature(penalties: Penalties) -> float:
        rise = np.vdot(direction, fit.objective.hessian(penalties) @ direction)
        return float(rise) / fit.n_members

    if not 0 < fit.lambda2_limit < np.inf:
        plain = plain._replace(lambda1=0.0)
    return Bowl(direction, curvature(fit.penalties), curvature(plain))


@cached(64)
def _direction(
    prepared: ScoredNetworks, objective: Objective, penalties: Penalties, demo: Demo
) -> Floats:
    direction = stability.weakest_direction(objective, penalties)[:, None]
    sizes = prepared.networks.sizes[: objective.n_members]
    changes = member_outputs(prepared.hidden(demo.grid), direction, sizes).ravel()
    return direction * _STEP_SIZE / (changes[np.argmax(np.abs(changes))] or 1.0)
