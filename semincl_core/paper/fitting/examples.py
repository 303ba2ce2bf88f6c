"""One seed of Fig. 2 or Fig. 3 under one reading."""

from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from semincl_core.experiments.caching import cached
from semincl_core.numerics import Floats, Ints, stability
from semincl_core.numerics.bases import draw_networks, member_outputs
from semincl_core.numerics.decomposition import decompose
from semincl_core.numerics.ensemble import PreparedNetworks
from semincl_core.numerics.objective import Penalties
from semincl_core.numerics.quadratic import minimum
from semincl_core.numerics.scaling import Scaling
from semincl_core.numerics.selection import PAPER_GRID
from semincl_core.paper import example_data, plan
from semincl_core.paper.plan import Task
from semincl_core.paper.readings import Reading

N_MEMBERS, N_CENTRES = 25, (4, 10)


def run_example(task: Task) -> dict[str, Any]:
    reading = Reading.from_key(task.reading)
    example = _Example(
        task.dataset, task.seed, reading, example_data.UNLABELED_COUNTS[task.dataset]
    )
    return {
        plan.PICTURE: example.picture,
        plan.CURVE: example.curve,
        plan.FINAL_FIT: example.final_fit,
        plan.STABILITY: example.stability,
        plan.DESCENT: example.descent,
    }[task.method]()


def after_sweeps(G: Floats, b: Floats, sizes: Ints, sweeps: int) -> Floats:
    """The weights after this many sweeps of Fig. 1, which is block Gauss–Seidel on Gw = b.

    For thousands of small fits, this is far quicker than working on the rows.
    """
    owner = np.repeat(np.arange(len(sizes)), sizes)
    is_updated = owner[:, None] >= owner
    inverse, later = np.linalg.inv(G * is_updated), G * ~is_updated
    weights = np.zeros_like(b)
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(sweeps):
            if not np.abs(latest := inverse @ (b - later @ weights)).max() < 1e100:
                break
            weights = latest
    return weights


class _Ensemble:
    """Networks with centres from the labeled points and the first `n_candidates` others."""

    def __init__(self, name: str, seed: int, layout: str, n_candidates: int, tune: bool) -> None:
        self.data = data = _data(name, seed, layout)
        self.targets = Scaling.plain(data.y[:, None])
        candidates = data.X_unlabeled[:n_candidates]
        drawn = draw_networks(data.X, candidates, N_MEMBERS, N_CENTRES, seed)
        self.prepared = PreparedNetworks(drawn, data.X, self.targets.apply(data.y[:, None]), tune)
        self.networks = self.prepared.networks
        self._grams: dict[int, Floats] = {}

    @cached_property
    def on_test_rows(self) -> Floats:
        return self.networks.hidden(self.data.X_test)

    def gram(self, n_unlabeled: int) -> Floats:
        if n_unlabeled not in self._grams:
            self._grams[n_unlabeled] = self.networks.mean_gram(self.data.X_unlabeled[:n_unlabeled])
        return self._grams[n_unlabeled]


class _Fit:
    """SemiNCL under a reading, with the first `n_unlabeled` unlabeled points."""

    def __init__(self, name: str, seed: int, reading: Reading, n_unlabeled: int) -> None:
        n_all = len(_data(name, seed, reading.layout).X_unlabeled)
        n_candidates = n_all if reading.networks == "fixed" else n_unlabeled
        n_candidates *= reading.centres == "all"
        self.ensemble = ensemble = _ensemble(
            name, seed, reading.layout, n_candidates, reading.tune_bases
        )
        self.objective = ensemble.prepared.objective(ensemble.gram(n_unlabeled))
        self.penalties = Penalties(reading.lambda1, reading.lambda2, reading.alpha)
        self.weights, self.is_minimum = self.objective.solve(self.penalties)
        if reading.solver == "block_descent":
            self.weights = self.after_sweeps(reading.sweeps)

    def after_sweeps(self, sweeps: int) -> Floats:
        G = self.objective.hessian(self.penalties)
        return after_sweeps(G, self.objective.b, self.ensemble.networks.sizes, sweeps)

    def members(self, X: Floats) -> Floats:
        networks = self.ensemble.networks
        outputs = member_outputs(networks.hidden(X), self.weights, networks.sizes)
        return self.ensemble.targets.undo(outputs)

    def predict(self, X: Floats) -> Floats:
        return self.members(X).mean(axis=1)[:, 0]

    def error(self) -> float:
        """The test MSE, or the error rate from 0 to 1."""
        data, outputs = self.ensemble.data, self.ensemble.on_test_rows @ self.weights / N_MEMBERS
        error = data.test_error(self.ensemble.targets.undo(outputs)[:, 0])
        return error / (100 if data.has_classes else 1)


class _Example:
    """Each public method makes one kind of run."""

    def __init__(self, name: str, seed: int, reading: Reading, counts: tuple[int, ...]) -> None:
        self.name, self.seed, self.reading, self.counts = name, seed, reading, counts
        self.final = self._fit(counts[-1])
        self.ncl = _Fit(name, seed, replace(reading, centres="labeled"), 0)

    def final_fit(self) -> dict[str, Any]:
        errors = {"error": self.final.error(), "ncl_error": self.ncl.error()}
        return errors | {"is_saddle": not self.final.is_minimum}

    def curve(self) -> dict[str, Any]:
        return self.final_fit() | {"errors": [self._fit(count).error() for count in self.counts]}

    def picture(self) -> dict[str, Any]:
        outcome, x = self.curve(), example_data.LINE
        if self.final.ensemble.data.has_classes:
            for name, fit in {"ncl": self.ncl, "semincl": self.final}.items():
                outcome[f"{name}_map"] = example_data.pack(fit.predict(example_data.PLANE) > 0)
            return outcome
        for name, fit in {"plain": self._fit(0), "semincl": self.final}.items():
            terms = decompose(fit.members(x), example_data.LINE_TRUTH[:, None])
            outcome[f"{name}_curve"] = fit.predict(x)
            # As in the paper's footnote 4, these are sums over members and not means.
            outcome[f"{name}_member_error"] = N_MEMBERS * terms.member_error
            outcome[f"{name}_diversity"] = N_MEMBERS * terms.diversity
        return outcome

    def stability(self) -> dict[str, Any]:
        """The share of settings that have a minimum, in three regions of (λ1, λ2)."""
        objective, alpha = self.final.objective, self.reading.alpha
        bound, rule = stability.paper_bound(N_MEMBERS), stability.WORKING_RULE
        shares = product((bound, 1.5 * bound), np.linspace(0, 1, 5))
        regions = {
            "past_bound": [(share * total, (1 - share) * total) for total, share in shares],
            "inside_rule": [pair for pair in product(PAPER_GRID, PAPER_GRID) if sum(pair) < rule],
            "without_lambda2": [(lambda1, 0.0) for lambda1 in PAPER_GRID],
        }

        def has_minimum(pair: tuple[float, float]) -> bool:
            return minimum(objective.hessian(Penalties(*pair, alpha)), objective.b) is not None

        return {
            f"minima_{name}": np.mean([*map(has_minimum, own)]) for name, own in regions.items()
        }

    def descent(self) -> dict[str, Any]:
        """How far Fig. 1's algorithm ends from the closed form, in test predictions."""
        fit, test = self.final, self.final.ensemble.on_test_rows
        miss = np.linalg.norm(test @ (fit.after_sweeps(example_data.MAX_SWEEPS) - fit.weights))
        gap = miss / np.linalg.norm(test @ fit.weights)
        return {"descent_gap": gap, "is_saddle": not fit.is_minimum}

    def _fit(self, n_unlabeled: int) -> _Fit:
        return _Fit(self.name, self.seed, self.reading, n_unlabeled)


# The runs of a seed follow each other, and most of them share their data and their networks.
_data = cached(4)(example_data.generate)
_ensemble = cached(16)(_Ensemble)
