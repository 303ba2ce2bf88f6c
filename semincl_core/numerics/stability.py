"""Where the objective has a minimum: the exact limits, and the paper's bound (section III-D)."""

import numpy as np

from semincl_core.numerics import Floats
from semincl_core.numerics.objective import Objective, Penalties
from semincl_core.numerics.quadratic import NotConvexError, penalty_limit, principal_directions

WORKING_RULE = 1.0
"""Section IV-A keeps λ1 + λ2 below this."""


def paper_bound(n_members: int) -> float:
    """Equation 7's bound on λ1 + λ2, which the paper offers as necessary only."""
    return (n_members / (n_members - 1)) ** 2 if n_members > 1 else np.inf


def lambda1_limit(objective: Objective, penalties: Penalties) -> float:
    """The λ1 below which there is a minimum, at this λ2 and α."""
    base = objective.hessian(penalties._replace(lambda1=0.0))
    return penalty_limit(base, objective.labeled_diversity)


def lambda2_limit(objective: Objective, penalties: Penalties) -> float:
    """The λ2 below which there is a minimum, at this λ1 and α."""
    return objective.lambda2_limit(penalties)


def spectrum(objective: Objective, penalties: Penalties) -> Floats:
    """The eigenvalues of G, least first."""
    return np.asarray(np.linalg.eigvalsh(objective.hessian(penalties)), dtype=float)


def weakest_direction(objective: Objective, penalties: Penalties) -> Floats:
    """The direction of the weights in which E becomes flat first, as λ2 rises to its limit.

    It does not depend on λ2. If λ2 has no limit, we raise λ1 instead.
    """
    lambda1, _, alpha = penalties
    for start, reward in (
        (Penalties(lambda1, 0.0, alpha), objective.unlabeled_diversity),
        (Penalties(0.0, 0.0, alpha), objective.labeled_diversity),
    ):
        if (directions := principal_directions(objective.hessian(start), reward)) is not None:
            return directions[:, -1]
    return np.linalg.eigh(objective.hessian(penalties))[1][:, 0]  # one member, and no rewards


def not_convex_error(objective: Objective, penalties: Penalties) -> NotConvexError:
    """The error for penalties without a minimum. It names the limit that was passed."""
    lambda1, lambda2, alpha = penalties
    limit1 = lambda1_limit(objective, penalties._replace(lambda2=min(lambda2, 0.0)))
    limit2 = lambda2_limit(objective, penalties)
    if lambda1 < limit1:
        cause = f"lambda2={lambda2:g} is past its exact limit {limit2:.6g} at lambda1={lambda1:g}"
    elif limit1 > 0:
        cause = f"lambda1={lambda1:g} is past its exact limit {limit1:.6g}"
        if np.isfinite(limit2):
            cause += f" (at this lambda1 the limit of lambda2 is {limit2:.6g})"
    else:
        cause = "a member has linearly dependent hidden units"
    return NotConvexError(
        f"The objective has no minimum with alpha={alpha:g}: {cause}. Stay below the limit, "
        "raise alpha, or pass allow_saddle=True for the paper's stationary point."
    )
