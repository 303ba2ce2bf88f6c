"""The (λ1, λ2) plane: the exact edge of the stable region, test errors and least eigenvalues."""

import numpy as np

from semincl_core.experiments.caching import cached
from semincl_core.experiments.fits import ScoredNetworks
from semincl_core.numerics import Floats, stability
from semincl_core.numerics.objective import Objective, Penalties

Values = tuple[float, ...]
_ROUGH_POINTS = 4


def resolution(objective: Objective, fine: int, coarse: int, rough: bool = False) -> int:
    """How many points an axis gets. Each costs W³, so a large ensemble gets fewer."""
    if rough:
        return _ROUGH_POINTS
    return int(np.clip(fine * (200 / objective.n_units) ** 1.3, coarse, fine))


@cached(64)
def finished_maps(objective: Objective) -> set[object]:
    """Callers note here what they have drawn in full, and so have no need to draw roughly."""
    return set()


@cached(64)
def exact_edge(
    objective: Objective, alpha: float, lowest: float, rough: bool = False
) -> tuple[Floats, Floats]:
    """Points (λ1, λ2) along the edge, from λ1 = 0 down to λ2 = `lowest`. Some may be infinite."""
    n = resolution(objective, 10, 4, rough)
    lambda2s = np.append(0.0, -np.geomspace(1e-4, -lowest, n // 2))
    ends = [stability.lambda1_limit(objective, Penalties(0.0, v, alpha)) for v in lambda2s]
    if np.isinf(ends[0]):
        return np.array([0.0, np.inf, np.inf]), np.array([np.inf, np.inf, lowest])
    # The edge turns down sharply as λ1 nears its own limit, so the points crowd there.
    lambda1s = ends[0] * (1 - np.linspace(1, 0.1, n) ** 3)
    tops = [stability.lambda2_limit(objective, Penalties(v, 0.0, alpha)) for v in lambda1s]
    if np.isinf(tops[0]):
        lambda1s[-1] = ends[0]
    return np.append(lambda1s, ends), np.append(tops, lambda2s)


@cached(64)
def errors(
    prepared: ScoredNetworks, objective: Objective, alpha: float, lambda1s: Values, lambda2s: Values
) -> Floats:
    """(len(lambda2s), len(lambda1s)), saddle points included."""
    paths = (objective.path(Penalties(v, 0.0, alpha), "lambda2", lambda2s) for v in lambda1s)
    measure = prepared.test_errors if prepared.data.has_classes else prepared.rough_squared_errors
    return np.column_stack([measure(path.weights, objective.n_members) for path in paths])


@cached(64)
def least_eigenvalues(
    objective: Objective, alpha: float, lambda1s: Values, lambda2s: Values
) -> Floats:
    """(len(lambda2s), len(lambda1s))."""
    cells = [[Penalties(lambda1, lambda2, alpha) for lambda1 in lambda1s] for lambda2 in lambda2s]
    return np.array([[stability.spectrum(objective, cell)[0] for cell in row] for row in cells])
