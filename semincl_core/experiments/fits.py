"""Live fits. Each stage is cached, so a slider redoes only what it changes.

    data and seeds → Bench (networks, labeled sums) → M and V → Objective → λ1, λ2, α → Fit

The stages are the estimators' own functions, in the same order.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from semincl_core.experiments.caching import kept
from semincl_core.experiments.demos import GaussiansDemo, Source
from semincl_core.experiments.settings import FitSettings
from semincl_core.numerics import Floats, stability
from semincl_core.numerics.bases import draw_networks, member_outputs
from semincl_core.numerics.objective import Moments, Objective, Penalties
from semincl_core.numerics.scaling import Scaling
from semincl_core.numerics.tuning import tune_networks

# Networks are prepared for the next of these sizes, so that most moves of M only slice.
_CAPACITIES = (25, 50, 100)
_MOST_GRID_ROWS = GaussiansDemo.grid.shape[0]


@dataclass(frozen=True)
class Recipe:
    source: Source
    capacity: int
    n_centres: tuple[int, int]
    tune_bases: bool
    seed: int
    labeled_only: bool

    @classmethod
    def of(cls, settings: FitSettings, labeled_only: bool = False) -> "Recipe":
        capacity = next(size for size in _CAPACITIES if size >= settings.n_members)
        bases = (settings.n_centres, settings.tune_bases, settings.network_seed)
        return cls(settings.source, capacity, *bases, labeled_only)


class Bench:
    """Networks on one data set. Centres come from the whole pool, so V changes only B."""

    def __init__(self, recipe: Recipe) -> None:
        self.source, self.labeled_only = recipe.source, recipe.labeled_only
        self.data = data = recipe.source.load(0)
        self.target_scaling = Scaling.of(_columns(data.y))
        self.y = self.target_scaling.apply(_columns(data.y))
        pool = recipe.source.pool()
        rows = (data.X, data.X[:0]) if recipe.labeled_only else (pool.X, pool.X_unlabeled)
        drawn = draw_networks(*rows, recipe.capacity, recipe.n_centres, recipe.seed)
        self.networks = tune_networks(drawn, data.X, self.y) if recipe.tune_bases else drawn
        self.labeled = Moments.of(self.networks.hidden(data.X), self.y)
        self._hidden: dict[int, tuple[Floats, Floats]] = {}

    @property
    def nbytes(self) -> int:
        """Once its charts have been drawn."""
        W = len(self.networks.widths)
        return 8 * W * (2 * W + len(self.data.X_test) + _MOST_GRID_ROWS)

    def hidden(self, X: Floats) -> Floats:
        """Hidden outputs, kept for each array: pass only lasting ones, like a grid."""
        if id(X) not in self._hidden:
            self._hidden[id(X)] = X, self.networks.hidden(X)
        return self._hidden[id(X)][1]

    def unlabeled_gram(self, n_unlabeled: int) -> Floats:
        """B. NCL sees no unlabeled rows, not even drawn ones."""
        rows = self.source.load(n_unlabeled).X_unlabeled
        return self.networks.mean_gram(rows[:0] if self.labeled_only else rows)

    def objective(self, n_members: int, B: Floats) -> Objective:
        return Objective(self.networks.sizes[:n_members], self.labeled, B)

    def predict(self, X: Floats, weights: Floats, n_members: int) -> Floats:
        """The ensemble's outputs (n, K, C) for a stack of K weights, each (W, C)."""
        hidden = self.hidden(X)[:, : weights.shape[1]]
        flat = weights.swapaxes(0, 1).reshape(weights.shape[1], -1) / n_members
        return self.target_scaling.undo((hidden @ flat).reshape(len(X), len(weights), -1))

    def test_errors(self, weights: Floats, n_members: int) -> Floats:
        """Mean squared error, or the percentage misclassified, for each of a stack of weights."""
        outputs = self.predict(self.data.X_test, weights, n_members)
        truth = _columns(self.data.y_test)[:, None]
        if not self.data.has_classes:
            return np.mean((outputs - truth) ** 2, axis=(0, 2))
        return 100 * np.mean(_classes(outputs) != _classes(truth), axis=0)

    def rough_squared_errors(self, weights: Floats, n_members: int) -> Floats:
        """The same for one real target, from sums: far quicker, and exact enough for a colour."""
        w, sums = weights[:, :, 0] / n_members, self.test_moments
        W = w.shape[1]
        squares = np.sum(w * (w @ sums.gram[:W, :W] - 2 * sums.cross[:W, 0]), axis=1) + sums.squares
        return np.maximum(squares, 0) / sums.n_rows * self.target_scaling.deviation**2

    @cached_property
    def test_moments(self) -> Moments:
        targets = self.target_scaling.apply(_columns(self.data.y_test))
        return Moments.of(self.hidden(self.data.X_test), targets)


class Fit:
    def __init__(self, bench: Bench, objective: Objective, penalties: Penalties) -> None:
        self.bench, self.objective, self.penalties = bench, objective, penalties
        self.n_members = objective.n_members
        self.networks = bench.networks.first(self.n_members)
        self.weights, self.is_minimum = _solve(objective, penalties)

    def predict(self, X: Floats) -> Floats:
        """(n, C)."""
        return self.bench.predict(X, self.weights[None], self.n_members)[:, 0]

    def members(self, X: Floats, weights: Floats | None = None) -> Floats:
        """(n, M, C), at the solution or at other weights."""
        weights = self.weights if weights is None else weights
        outputs = member_outputs(self.bench.hidden(X), weights, self.networks.sizes)
        return self.bench.target_scaling.undo(outputs)

    @cached_property
    def test_error(self) -> float:
        return float(self.bench.test_errors(self.weights[None], self.n_members)[0])

    @property
    def lambda1_limit(self) -> float:
        return _lambda1_limit(self.objective, self.penalties._replace(lambda1=0.0))

    @property
    def lambda2_limit(self) -> float:
        return _lambda2_limit(self.objective, self.penalties._replace(lambda2=0.0))


def semincl(settings: FitSettings) -> Fit:
    return fit(Recipe.of(settings), settings.n_members, settings.n_unlabeled, settings.penalties)


def without_lambda2(settings: FitSettings) -> Fit:
    """The same networks, with λ2 = 0."""
    return semincl(replace(settings, lambda2=0.0))


def ncl(settings: FitSettings) -> Fit:
    """NCL on labeled rows alone, centres included, with the same λ1, α and M."""
    recipe = Recipe.of(settings, labeled_only=True)
    return fit(recipe, settings.n_members, 0, settings.penalties._replace(lambda2=0.0))


def fit(recipe: Recipe, n_members: int, n_unlabeled: int, penalties: Penalties) -> Fit:
    bench = prepare(recipe)
    return Fit(bench, _objective(bench, n_members, n_unlabeled), penalties)


prepare = kept(48, 400, lambda bench: bench.nbytes)(Bench)
unlabeled_gram = kept(128, 100, lambda B: B.nbytes)(Bench.unlabeled_gram)
_solve = kept(256)(Objective.solve)
_lambda1_limit = kept(256)(stability.lambda1_limit)
_lambda2_limit = kept(256)(stability.lambda2_limit)


@kept(128, 200, lambda objective: 4 * objective.A.nbytes)
def _objective(bench: Bench, n_members: int, n_unlabeled: int) -> Objective:
    return bench.objective(n_members, unlabeled_gram(bench, n_unlabeled))


def _columns(y: Floats) -> Floats:
    return y.reshape(len(y), -1)


def _classes(scores: Floats) -> np.ndarray:
    return scores[..., 0] > 0 if scores.shape[-1] == 1 else scores.argmax(axis=-1)
