"""The path from rows to an objective, which the estimators, the app and the reproduction share.

draw_networks → PreparedNetworks → objective → solve
"""

from semincl_core.numerics import Floats
from semincl_core.numerics.bases import Networks
from semincl_core.numerics.objective import Moments, Objective
from semincl_core.numerics.tuning import tune_networks


class PreparedNetworks:
    """Networks, tuned if asked, with their sums over labeled rows X and standardized targets y."""

    def __init__(self, drawn: Networks, X: Floats, y: Floats, tune: bool) -> None:
        self.y = y
        self.networks = tune_networks(drawn, X, y) if tune else drawn
        self.labeled = Moments.of(self.networks.hidden(X), y)

    def objective(self, B: Floats, n_members: int | None = None) -> Objective:
        """E for the first `n_members`, or for all. B is `networks.mean_gram(X_unlabeled)`."""
        return Objective(self.networks.sizes[:n_members], self.labeled, B)
