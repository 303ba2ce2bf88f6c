"""One seed of Fig. 2 or Fig. 3, with the checks of stability that use the same networks."""

from itertools import product
from typing import Any

import numpy as np

from semincl_core.data import Dataset
from semincl_core.estimators.semincl import SemiNCLRegressor
from semincl_core.numerics import stability
from semincl_core.numerics.bases import draw_networks
from semincl_core.numerics.ensemble import PreparedNetworks
from semincl_core.numerics.iterative import RowProblem, iterate
from semincl_core.numerics.objective import Penalties
from semincl_core.numerics.scaling import Scaling
from semincl_core.numerics.selection import PAPER_GRID
from semincl_core.paper import example_data
from semincl_core.paper.plan import PRINTED, READINGS, Task

N_MEMBERS, N_CENTRES = 25, (4, 10)


class _Example:
    """Networks that are drawn and tuned once, so that V and λ2 change nothing else."""

    def __init__(self, task: Task) -> None:
        self.data = data = example_data.generate(task.dataset, task.seed)
        self.reading = READINGS[task.method]
        y = Scaling.plain(data.y[:, None]).apply(data.y[:, None])
        drawn = draw_networks(data.X, data.X_unlabeled, N_MEMBERS, N_CENTRES, task.seed)
        self.prepared = PreparedNetworks(drawn, data.X, y, self.reading.tunes_bases)
        self.networks = self.prepared.networks
        self.settings: dict[str, Any] = {
            "lambda1": self.reading.lambda1,
            "alpha": self.reading.alpha,
            "allow_saddle": True,
            "random_state": task.seed,
        }

    def ncl(self) -> SemiNCLRegressor:
        """NCL sees only the labeled rows, and draws its centres from them."""
        model = SemiNCLRegressor(lambda2=0.0, tune_bases=self.reading.tunes_bases, **self.settings)
        return model.fit(self.data.X, self.data.y)

    def semincl(self, n_unlabeled: int) -> SemiNCLRegressor:
        rows = self.data.X, self.data.y, self.data.X_unlabeled[:n_unlabeled]
        lambda2 = self.reading.lambda2 if n_unlabeled else 0.0
        model = SemiNCLRegressor(lambda2=0.0, tune_bases=False, **self.settings)
        if self.reading.is_share_of_limit and n_unlabeled:
            lambda2 *= model.fit(*rows, networks=self.networks).lambda2_limit_
        return model.set_params(lambda2=lambda2).fit(*rows, networks=self.networks)

    def stability(self) -> dict[str, Any]:
        """The share of settings that have a minimum, in three regions of (λ1, λ2)."""
        objective = self.prepared.objective(self.networks.mean_gram(self.data.X_unlabeled))
        bound, rule = stability.paper_bound(N_MEMBERS), stability.WORKING_RULE
        shares = product((bound, 1.5 * bound), np.linspace(0, 1, 5))
        regions = {
            "past_bound": [(share * total, (1 - share) * total) for total, share in shares],
            "inside_rule": [pair for pair in product(PAPER_GRID, PAPER_GRID) if sum(pair) < rule],
            "without_lambda2": [(lambda1, 0.0) for lambda1 in PAPER_GRID],
        }
        return {
            f"minima_{name}": np.mean(
                [objective.solve(Penalties(*pair, self.reading.alpha)).is_minimum for pair in pairs]
            )
            for name, pairs in regions.items()
        }

    def descent(self, model: SemiNCLRegressor) -> dict[str, Any]:
        """How far Fig. 1's algorithm ends from the closed form, in test predictions."""
        inputs = self.data.X, self.data.X_unlabeled, self.data.X_test
        L, U, test = map(self.networks.hidden, inputs)
        penalties = Penalties(model.lambda1_, model.lambda2_, model.alpha_)
        problem = RowProblem(L, U, self.prepared.y, self.networks.sizes, penalties)
        history = iterate("block_descent", problem, example_data.MAX_SWEEPS, tol=1e-9)
        miss = np.linalg.norm(test @ (history.weights - model.weights_))
        gap = miss / np.linalg.norm(test @ model.weights_)
        return {"descent_gap": gap, "descent_status": history.status}


def run_example(task: Task) -> dict[str, Any]:
    example = _Example(task)
    data, ncl = example.data, example.ncl()
    models = [example.semincl(count) for count in example_data.unlabeled_counts(task.dataset)]
    plain, final = models[0], models[-1]
    outcome = {
        "errors": [_error(model, data) for model in models],
        "ncl_error": _error(ncl, data),
        "is_saddle": not final.is_minimum_,
        "lambda2_limit": final.lambda2_limit_,
    }
    if data.has_classes:
        for name, model in {"ncl": ncl, "semincl": final}.items():
            outcome[f"{name}_map"] = example_data.pack(model.predict(example_data.PLANE) > 0)
    elif task.method == PRINTED:
        x = example_data.LINE
        outcome["ncl_curve"] = ncl.predict(x)
        for name, model in {"plain": plain, "semincl": final}.items():
            member_error, diversity, _ = model.decompose(x, example_data.LINE_TRUTH)
            outcome[f"{name}_curve"] = model.predict(x)
            # As in the paper's footnote 4, these are sums over members and not means.
            outcome[f"{name}_member_error"] = N_MEMBERS * member_error
            outcome[f"{name}_diversity"] = N_MEMBERS * diversity
    if task.method == PRINTED:
        outcome |= example.stability()
    if not data.has_classes:
        outcome |= example.descent(final)
    return outcome


def _error(model: SemiNCLRegressor, data: Dataset) -> float:
    """The test MSE, or the error rate from 0 to 1."""
    return data.test_error(model.predict(data.X_test)) / (100 if data.has_classes else 1)
