"""The path from rows to an objective, which the estimators, the app and the reproduction share.

draw_networks → PreparedNetworks → objective → solve
"""

from typing import Any, Generic, TypeVar

from semincl_core.numerics import Floats
from semincl_core.numerics.bases import HiddenLayers, is_gaussian
from semincl_core.numerics.objective import Moments, Objective
from semincl_core.numerics.tuning import tune_networks

Layers = TypeVar("Layers", bound=HiddenLayers)


def depends_on_labels(drawn: HiddenLayers, tune: bool) -> bool:
    """Whether `trained` changes these layers. Only a Gaussian basis can be tuned."""
    return tune if is_gaussian(drawn) else drawn.reads_labels


def trained(drawn: Layers, X: Floats, y: Floats, tune: bool) -> Layers:
    if not depends_on_labels(drawn, tune):
        return drawn
    learn: Any = tune_networks if is_gaussian(drawn) else type(drawn).fitted_to_labels
    return learn(drawn, X, y)


class PreparedNetworks(Generic[Layers]):
    """Networks, tuned if asked, with their sums over labeled rows X and standardized targets y."""

    def __init__(self, drawn: Layers, X: Floats, y: Floats, tune: bool) -> None:
        self.y, self.networks = y, trained(drawn, X, y, tune)
        self.labeled = Moments.of(self.networks.hidden(X), y)

    def objective(self, B: Floats, n_members: int | None = None) -> Objective:
        """E for the first `n_members`, or for all. B is `networks.mean_gram(X_unlabeled)`."""
        return Objective(self.networks.sizes[:n_members], self.labeled, B)
