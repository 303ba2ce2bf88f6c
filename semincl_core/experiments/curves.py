"""One fit followed along one parameter, and the solvers' paths to it."""

from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from semincl_core.experiments import fits
from semincl_core.experiments.fits import Bench, Recipe
from semincl_core.experiments.settings import FitSettings
from semincl_core.numerics import Floats, stability
from semincl_core.numerics.iterative import SOLVERS, History, RowProblem, iterate, member_updates
from semincl_core.numerics.objective import Objective, Penalties
from semincl_core.numerics.quadratic import Path

UNLABELED_COUNTS = (0, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
MEMBER_COUNTS = (2, 3, 5, 8, 12, 18, 25, 35, 50, 70, 100)
MAX_ITERATIONS = 150


class Totals(NamedTuple):
    """Means over the test points, and the diversity that λ2 rewards, in the targets' units."""

    member_error: Floats
    diversity: Floats
    ensemble_error: Floats
    unlabeled_diversity: Floats


def totals_along(settings: FitSettings, name: str, values: tuple[float, ...]) -> Totals:
    """The decomposition at each of these values of "lambda1" or "lambda2"."""
    fit = fits.semincl(settings)
    return _totals(fit.bench, fit.objective, fit.penalties._replace(**{name: 0.0}), name, values)


@lru_cache(maxsize=4)
def _totals(
    bench: Bench, objective: Objective, penalties: Penalties, name: str, values: tuple[float, ...]
) -> Totals:
    weights = objective.path(penalties, name, values).weights
    # The objective on test rows has the same terms, so no prediction needs to be formed.
    sizes = bench.networks.sizes[: objective.n_members]
    on_test = Objective(sizes, bench.test_moments, np.zeros_like(objective.A))
    rows = [(on_test.terms(w), objective.terms(w)) for w in weights]
    parts = [(*test[:2], test.ensemble_error, own.unlabeled_diversity) for test, own in rows]
    return Totals(*np.transpose(parts) * np.mean(bench.target_scaling.deviation**2))


def errors_against_unlabeled(settings: FitSettings) -> tuple[Floats, np.ndarray]:
    """The test error at each of UNLABELED_COUNTS, and whether each fit is a minimum."""
    return _errors_against_unlabeled(Recipe.of(settings), settings.n_members, settings.penalties)


@lru_cache(maxsize=16)
def _errors_against_unlabeled(
    recipe: Recipe, n_members: int, penalties: Penalties
) -> tuple[Floats, np.ndarray]:
    bench = fits.prepare(recipe)
    weights, is_minimum = Path.of(
        bench.objective(n_members, B).solve(penalties) for B in _growing_grams(recipe)
    )
    return bench.test_errors(weights, n_members), is_minimum


@lru_cache(maxsize=2)
def _growing_grams(recipe: Recipe) -> list[Floats]:
    return [fits.prepare(recipe).unlabeled_gram(V) for V in UNLABELED_COUNTS]


def limits_against_members(settings: FitSettings) -> Floats:
    """The exact limit of λ2 at each of MEMBER_COUNTS."""
    recipe = Recipe.of(replace(settings, n_members=MEMBER_COUNTS[-1]))
    return _limits_against_members(
        recipe, settings.n_unlabeled, settings.penalties._replace(lambda2=0.0)
    )


@lru_cache(maxsize=16)
def _limits_against_members(recipe: Recipe, n_unlabeled: int, penalties: Penalties) -> Floats:
    bench, B = fits.prepare(recipe), fits.unlabeled_gram(recipe, n_unlabeled)
    limits = [stability.lambda2_limit(bench.objective(M, B), penalties) for M in MEMBER_COUNTS]
    return np.array(limits)


def solver_histories(settings: FitSettings) -> dict[str, History]:
    return _histories(fits.semincl(settings), settings.n_unlabeled)


@lru_cache(maxsize=2)
def _histories(fit: fits.Fit, n_unlabeled: int) -> dict[str, History]:
    problem = _row_problem(fit, n_unlabeled)
    return {solver: iterate(solver, problem, MAX_ITERATIONS, tol=1e-6) for solver in SOLVERS}


def descent_weights(settings: FitSettings, n_updates: int) -> Floats:
    """Weights after this many of block descent's member updates, or as they explode."""
    fit = fits.semincl(settings)
    weights = np.zeros_like(fit.weights)
    for weights in islice(member_updates(_row_problem(fit, settings.n_unlabeled)), n_updates):
        if np.abs(weights).max() > 1e15:
            break
    return weights


@lru_cache(maxsize=2)
def _row_problem(fit: fits.Fit, n_unlabeled: int) -> RowProblem:
    data = fit.bench.source.load(n_unlabeled)
    L, U = fit.networks.hidden(data.X), fit.networks.hidden(data.X_unlabeled)
    return RowProblem(L, U, fit.bench.y, fit.networks.sizes, fit.penalties)
