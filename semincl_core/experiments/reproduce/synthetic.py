"""One seed of Fig. 2 or Fig. 3, with the checks of stability that use the same networks."""

from itertools import product
from typing import Any

import numpy as np

from semincl_core.data import Dataset
from semincl_core.estimators.semincl import SemiNCLRegressor
from semincl_core.experiments.reproduce import examples
from semincl_core.experiments.reproduce.plan import LAMBDA1, READINGS, Task
from semincl_core.numerics import Floats, stability
from semincl_core.numerics.bases import draw_networks
from semincl_core.numerics.iterative import RowProblem, iterate
from semincl_core.numerics.objective import Moments, Objective, Penalties
from semincl_core.numerics.scaling import Scaling
from semincl_core.numerics.selection import PAPER_GRID
from semincl_core.numerics.tuning import tune_networks

N_MEMBERS, N_CENTRES = 25, (4, 10)


class _Example:
    """Networks that are drawn and tuned once, so that V and λ2 change nothing else."""

    def __init__(self, task: Task) -> None:
        self.data = data = examples.generate(task.dataset, task.seed)
        self.reading = READINGS[task.method]
        self.y = Scaling.of(data.y[:, None]).apply(data.y[:, None])
        drawn = draw_networks(data.X, data.X_unlabeled, N_MEMBERS, N_CENTRES, task.seed)
        self.networks = tune_networks(drawn, data.X, self.y) if self.reading.tunes_bases else drawn
        self.settings: dict[str, Any] = {
            "lambda1": LAMBDA1,
            "alpha": self.reading.alpha,
            "allow_saddle": True,
            "random_state": task.seed,
        }

    def ncl(self) -> SemiNCLRegressor:
        """On labeled rows alone, centres included."""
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
        """How many settings have a minimum, past the paper's bound and inside its working rule."""
        labeled = Moments.of(self.networks.hidden(self.data.X), self.y)
        B = self.networks.mean_gram(self.data.X_unlabeled)
        objective = Objective(self.networks.sizes, labeled, B)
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
        L, U, test = map(self.networks.hidden, _inputs(self.data))
        penalties = Penalties(model.lambda1_, model.lambda2_, model.alpha_)
        problem = RowProblem(L, U, self.y, self.networks.sizes, penalties)
        history = iterate("block_descent", problem, examples.MAX_SWEEPS, tol=1e-9)
        miss = np.linalg.norm(test @ (history.weights - model.weights_))
        gap = miss / np.linalg.norm(test @ model.weights_)
        return {"descent_gap": gap, "descent_status": history.status}


def run_example(task: Task) -> dict[str, Any]:
    example = _Example(task)
    data, ncl = example.data, example.ncl()
    models = [example.semincl(count) for count in examples.unlabeled_counts(task.dataset)]
    plain, final = models[0], models[-1]
    outcome = {
        "errors": [_error(model, data) for model in models],
        "ncl_error": _error(ncl, data),
        "is_saddle": not final.is_minimum_,
        "lambda2_limit": final.lambda2_limit_,
    }
    if data.has_classes:
        for name, model in {"ncl": ncl, "semincl": final}.items():
            outcome[f"{name}_map"] = examples.pack(model.predict(examples.PLANE) > 0)
    elif task.method == "printed":
        x = examples.LINE
        outcome["ncl_curve"] = ncl.predict(x)
        for name, model in {"plain": plain, "semincl": final}.items():
            member_error, diversity, _ = model.decompose(x, examples.LINE_TRUTH)
            outcome[f"{name}_curve"] = model.predict(x)
            # The paper's footnote 4: sums over members, not means.
            outcome[f"{name}_member_error"] = N_MEMBERS * member_error
            outcome[f"{name}_diversity"] = N_MEMBERS * diversity
    if task.method == "printed":
        outcome |= example.stability()
    if not data.has_classes:
        outcome |= example.descent(final)
    return outcome


def _inputs(data: Dataset) -> tuple[Floats, Floats, Floats]:
    return data.X, data.X_unlabeled, data.X_test


def _error(model: SemiNCLRegressor, data: Dataset) -> float:
    outputs = model.predict(data.X_test)
    wrong = (outputs > 0) != (data.y_test > 0) if data.has_classes else (outputs - data.y_test) ** 2
    return float(np.mean(wrong))
