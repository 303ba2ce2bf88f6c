"""One fit followed along one parameter, and the solvers' paths to it."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from semincl_core.experiments import fits
from semincl_core.experiments.caching import kept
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


@kept(128)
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
    bench = fits.prepare(Recipe.of(settings))
    return _errors_against_unlabeled(bench, settings.n_members, settings.penalties)


@kept(64)
def _errors_against_unlabeled(
    bench: Bench, n_members: int, penalties: Penalties
) -> tuple[Floats, np.ndarray]:
    weights, is_minimum = Path.of(
        bench.objective(n_members, B).solve(penalties) for B in _growing_grams(bench)
    )
    return bench.test_errors(weights, n_members), is_minimum


@kept(8, 150, lambda grams: len(grams) * grams[0].nbytes)
def _growing_grams(bench: Bench) -> list[Floats]:
    return [bench.unlabeled_gram(V) for V in UNLABELED_COUNTS]


def limits_against_members(settings: FitSettings) -> Floats:
    """The exact limit of λ2 at each of MEMBER_COUNTS."""
    bench = fits.prepare(Recipe.of(replace(settings, n_members=MEMBER_COUNTS[-1])))
    return _limits_against_members(
        bench, settings.n_unlabeled, settings.penalties._replace(lambda2=0.0)
    )


@kept(64)
def _limits_against_members(bench: Bench, n_unlabeled: int, penalties: Penalties) -> Floats:
    B = fits.unlabeled_gram(bench, n_unlabeled)
    limits = [stability.lambda2_limit(bench.objective(M, B), penalties) for M in MEMBER_COUNTS]
    return np.array(limits)


def solver_histories(settings: FitSettings) -> dict[str, History]:
    return _histories(*_rows_of(settings))


@kept(64)
def _histories(
    bench: Bench, n_members: int, n_unlabeled: int, penalties: Penalties
) -> dict[str, History]:
    problem = _row_problem(bench, n_members, n_unlabeled, penalties)
    return {solver: iterate(solver, problem, MAX_ITERATIONS, tol=1e-6) for solver in SOLVERS}


def descent_weights(settings: FitSettings, n_updates: int) -> Floats:
    """Weights after this many of block descent's member updates, or as they explode."""
    problem = _row_problem(*_rows_of(settings))
    weights = np.zeros_like(problem.b)
    for weights in islice(member_updates(problem), n_updates):
        if np.abs(weights).max() > 1e15:
            break
    return weights


def _rows_of(settings: FitSettings) -> tuple[Bench, int, int, Penalties]:
    bench = fits.prepare(Recipe.of(settings))
    return bench, settings.n_members, settings.n_unlabeled, settings.penalties


@kept(8, 70, lambda problem: problem.units.nbytes)
def _row_problem(
    bench: Bench, n_members: int, n_unlabeled: int, penalties: Penalties
) -> RowProblem:
    data, networks = bench.source.load(n_unlabeled), bench.networks.first(n_members)
    L, U = networks.hidden(data.X), networks.hidden(data.X_unlabeled)
    return RowProblem(L, U, bench.y, networks.sizes, penalties)
