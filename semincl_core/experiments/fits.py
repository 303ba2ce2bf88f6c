"""Live fits. Each stage is cached, so a slider redoes only what it changes.

    data and seeds → ScoredNetworks → M and V → Objective → λ1, λ2, α → Fit

A fit equals the estimator's fit on `settings.load()`, with the network seed as `random_state`.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha1

import numpy as np

from semincl_core.data import as_columns
from semincl_core.experiments.caching import cached
from semincl_core.experiments.settings import FitSettings, Source
from semincl_core.experiments.wild_rows import without_wild_labels
from semincl_core.numerics import Floats, stability
from semincl_core.numerics.bases import draw_networks, member_outputs
from semincl_core.numerics.ensemble import PreparedNetworks
from semincl_core.numerics.objective import Moments, Objective, Penalties
from semincl_core.numerics.scaling import Scaling

# Networks are prepared for the next of these sizes, so that most moves of M only slice.
_CAPACITIES = (25, 50, 100)


@dataclass(frozen=True)
class Recipe:
    """All that the networks depend on."""

    source: Source
    capacity: int
    n_centres: tuple[int, int]
    tune_bases: bool
    seed: int
    n_unlabeled: int | None  # None if centres come from labeled rows, whatever V is

    @classmethod
    def of(cls, settings: FitSettings, source: Source | None = None) -> "Recipe":
        return cls(
            without_wild_labels(source or settings.source, settings.n_unlabeled),
            next(size for size in _CAPACITIES if size >= settings.n_members),
            settings.n_centres,
            settings.tune_bases,
            settings.network_seed,
            settings.n_unlabeled if settings.centres == "all" else None,
        )


class ScoredNetworks(PreparedNetworks):
    """The networks of a recipe, with the data that they are scored on."""

    def __init__(self, recipe: Recipe) -> None:
        self.source = recipe.source
        self.data = data = recipe.source.load(recipe.n_unlabeled or 0)
        self.target_scaling = Scaling.plain(as_columns(data.y))
        centres = "labeled" if recipe.n_unlabeled is None else "all"
        drawn = draw_networks(
            data.X, data.X_unlabeled, recipe.capacity, recipe.n_centres, recipe.seed, centres
        )
        y = self.target_scaling.apply(as_columns(data.y))
        super().__init__(drawn, data.X, y, recipe.tune_bases)

    @property
    def nbytes(self) -> int:
        return 2 * self.labeled.gram.nbytes + self.data.X.nbytes + self.data.X_test.nbytes

    def hidden(self, X: Floats) -> Floats:
        """Hidden outputs, which are cached by the values in X."""
        if X is self.data.X_test:
            return _hidden(self, _Rows(X, "test"))
        X = np.ascontiguousarray(X, dtype=float)
        return _hidden(self, _Rows(X, sha1(X.data, usedforsecurity=False).hexdigest()))

    def unlabeled_gram(self, n_unlabeled: int) -> Floats:
        return self.networks.mean_gram(self.source.load(n_unlabeled).X_unlabeled)

    def outputs(self, hidden: Floats, weights: Floats, n_members: int) -> Floats:
        """The ensemble's outputs (n, K, C) for a stack of K weights, each (W, C)."""
        n_fits, n_units, _ = weights.shape
        flat = weights.swapaxes(0, 1).reshape(n_units, -1) / n_members
        outputs = hidden[:, :n_units] @ flat
        return self.target_scaling.undo(outputs.reshape(len(hidden), n_fits, -1))

    def test_errors(self, weights: Floats, n_members: int) -> Floats:
        """The error of each of a stack of weights."""
        hidden = self.hidden(self.data.X_test)
        return self.data.test_errors(self.outputs(hidden, weights, n_members))

    def rough_squared_errors(self, weights: Floats, n_members: int) -> Floats:
        """The same for one real target, from sums. It is far quicker, and enough for a colour."""
        w, sums = weights[:, :, 0] / n_members, self.test_moments
        W = w.shape[1]
        squares = np.sum(w * (w @ sums.gram[:W, :W] - 2 * sums.cross[:W, 0]), axis=1) + sums.squares
        return np.maximum(squares, 0) / sums.n_rows * self.target_scaling.deviation**2

    @cached_property
    def test_moments(self) -> Moments:
        targets = self.target_scaling.apply(as_columns(self.data.y_test))
        return Moments.of(self.hidden(self.data.X_test), targets)


class Fit:
    def __init__(
        self, prepared: ScoredNetworks, objective: Objective, penalties: Penalties
    ) -> None:
        self.prepared, self.objective, self.penalties = prepared, objective, penalties
        self.data, self.n_members = prepared.data, objective.n_members
        self.networks = prepared.networks.first(self.n_members)
        self.weights, self.is_minimum = _solve(objective, penalties)

    def predict(self, X: Floats) -> Floats:
        """The ensemble's outputs, (n, C)."""
        return self.prepared.outputs(self.prepared.hidden(X), self.weights[None], self.n_members)[
            :, 0
        ]

    def members(self, X: Floats, weights: Floats | None = None) -> Floats:
        """Each member's outputs, (n, M, C), at the solution or at other weights."""
        weights = self.weights if weights is None else weights
        outputs = member_outputs(self.prepared.hidden(X), weights, self.networks.sizes)
        return self.prepared.target_scaling.undo(outputs)

    @cached_property
    def test_error(self) -> float:
        return float(self.prepared.test_errors(self.weights[None], self.n_members)[0])

    @property
    def lambda1_limit(self) -> float:
        return _lambda1_limit(self.objective, self.penalties._replace(lambda1=0.0))

    @property
    def lambda2_limit(self) -> float:
        return _lambda2_limit(self.objective, self.penalties._replace(lambda2=0.0))


def semincl(settings: FitSettings, source: Source | None = None) -> Fit:
    """The fit with these settings, on their own rows or on those of another source."""
    prepared = prepare(Recipe.of(settings, source))
    objective = _objective(prepared, settings.n_members, settings.n_unlabeled)
    return Fit(prepared, objective, settings.penalties)


def without_lambda2(settings: FitSettings) -> Fit:
    """The same networks with λ2 = 0. If centres come from labeled rows, that is NCL."""
    return semincl(replace(settings, lambda2=0.0))


def ncl(settings: FitSettings) -> Fit:
    """NCL on labeled rows alone, centres included, with the same λ1, α and M."""
    return semincl(replace(settings, centres="labeled", lambda2=0.0, n_unlabeled=0))


@dataclass(frozen=True)
class _Rows:
    X: Floats = field(compare=False)
    digest: str


@cached(96, 300, lambda hidden: hidden.nbytes)
def _hidden(prepared: ScoredNetworks, rows: _Rows) -> Floats:
    return prepared.networks.hidden(rows.X)


@cached(128, 200, lambda objective: 4 * objective.A.nbytes)
def _objective(prepared: ScoredNetworks, n_members: int, n_unlabeled: int) -> Objective:
    return prepared.objective(unlabeled_gram(prepared, n_unlabeled), n_members)


prepare = cached(256, 150, lambda prepared: prepared.nbytes)(ScoredNetworks)
unlabeled_gram = cached(256, 100, lambda B: B.nbytes)(ScoredNetworks.unlabeled_gram)
_solve = cached(256)(Objective.solve)
_lambda1_limit = cached(256)(stability.lambda1_limit)
_lambda2_limit = cached(256)(stability.lambda2_limit)
