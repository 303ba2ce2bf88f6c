"""One fit followed along one parameter, and the solvers' paths to it."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from semincl_core.experiments import fits
from semincl_core.experiments.caching import cached
from semincl_core.experiments.fits import Recipe, ScoredNetworks
from semincl_core.experiments.settings import FitSettings
from semincl_core.numerics import Floats, Ints, Mask, stability
from semincl_core.numerics.iterative import SOLVERS, History, RowProblem, iterate, member_updates
from semincl_core.numerics.objective import Objective, Penalties

UNLABELED_COUNTS = (0, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
MEMBER_COUNTS = (2, 3, 5, 8, 12, 18, 25, 35, 50, 70, 100)
MAX_ITERATIONS = 150


class Totals(NamedTuple):
    """Means over the test points, in the targets' units."""

    member_error: Floats
    diversity: Floats
    ensemble_error: Floats
    test_error: Floats  # for classes, the percentage misclassified


def totals_along(settings: FitSettings, name: str, values: tuple[float, ...]) -> Totals:
    """The decomposition at each of these values of "lambda1" or "lambda2"."""
    fit = fits.semincl(settings)
    penalties = fit.penalties._replace(**{name: 0.0})
    return _totals_along(fit.prepared, fit.objective, penalties, name, values)


def totals(settings: FitSettings) -> Totals:
    """The decomposition of this one fit, as arrays of one number."""
    fit = fits.semincl(settings)
    return _totals_at(fit.prepared, fit.objective, fit.penalties)


@cached(256)
def _totals_at(prepared: ScoredNetworks, objective: Objective, penalties: Penalties) -> Totals:
    return _totals(prepared, objective, objective.solve(penalties).weights[None])


@cached(128)
def _totals_along(
    prepared: ScoredNetworks,
    objective: Objective,
    penalties: Penalties,
    name: str,
    values: tuple[float, ...],
) -> Totals:
    return _totals(prepared, objective, objective.path(penalties, name, values).weights)


def _totals(prepared: ScoredNetworks, objective: Objective, weights: Floats) -> Totals:
    # The objective on test rows has the same terms, so no prediction needs to be formed.
    sizes = prepared.networks.sizes[: objective.n_members]
    on_test = Objective(sizes, prepared.test_moments, np.zeros_like(objective.A))
    terms = [(*each[:2], each.ensemble_error) for each in map(on_test.terms, weights)]
    squared = np.transpose(terms) * np.mean(prepared.target_scaling.deviation**2)
    member_error, diversity, ensemble_error = squared
    errors = prepared.test_errors(weights, objective.n_members)
    return Totals(member_error, diversity, ensemble_error, errors)


def errors_against_unlabeled(settings: FitSettings) -> tuple[Ints, Floats, Mask]:
    """Values of V, the current one among them, their errors, and which fits are minima."""
    counts = np.union1d(UNLABELED_COUNTS, [settings.n_unlabeled])
    outcomes = []
    for V in counts.tolist():
        prepared = fits.prepare(Recipe.of(replace(settings, n_unlabeled=V)))
        outcomes.append(_outcome(prepared, settings.n_members, V, settings.penalties))
    errors, is_minimum = zip(*outcomes, strict=True)
    return counts, np.array(errors), np.array(is_minimum)


@cached(2048)
def _outcome(
    prepared: ScoredNetworks, n_members: int, n_unlabeled: int, penalties: Penalties
) -> tuple[float, bool]:
    # These objectives are not cached, or they would push out those that the sliders need.
    objective = prepared.objective(fits.unlabeled_gram(prepared, n_unlabeled), n_members)
    weights, is_minimum = objective.solve(penalties)
    return float(prepared.test_errors(weights[None], n_members)[0]), is_minimum


def limits_against_members(settings: FitSettings) -> tuple[Ints, Floats]:
    """Values of M, the current one among them, and the exact limit of λ2 at each."""
    counts = np.union1d(MEMBER_COUNTS, [settings.n_members])
    prepared = fits.prepare(Recipe.of(replace(settings, n_members=MEMBER_COUNTS[-1])))
    penalties = settings.penalties._replace(lambda2=0.0)
    limits = [_limit(prepared, M, settings.n_unlabeled, penalties) for M in counts.tolist()]
    return counts, np.array(limits)


@cached(1024)
def _limit(
    prepared: ScoredNetworks, n_members: int, n_unlabeled: int, penalties: Penalties
) -> float:
    objective = prepared.objective(fits.unlabeled_gram(prepared, n_unlabeled), n_members)
    return stability.lambda2_limit(objective, penalties)


def solver_histories(settings: FitSettings) -> dict[str, History]:
    return _histories(*_rows_of(settings))


@cached(64)
def _histories(
    prepared: ScoredNetworks, n_members: int, n_unlabeled: int, penalties: Penalties
) -> dict[str, History]:
    problem = _row_problem(prepared, n_members, n_unlabeled, penalties)
    return {solver: iterate(solver, problem, MAX_ITERATIONS, tol=1e-6) for solver in SOLVERS}


def descent_weights(settings: FitSettings, n_updates: int) -> Floats:
    """Weights after this many of block descent's member updates, or as they explode."""
    problem = _row_problem(*_rows_of(settings))
    weights = np.zeros_like(problem.b)
    for weights in islice(member_updates(problem), n_updates):
        if np.abs(weights).max() > 1e15:
            break
    return weights


def _rows_of(settings: FitSettings) -> tuple[ScoredNetworks, int, int, Penalties]:
    prepared = fits.prepare(Recipe.of(settings))
    return prepared, settings.n_members, settings.n_unlabeled, settings.penalties


@cached(8, 70, lambda problem: problem.units.nbytes)
def _row_problem(
    prepared: ScoredNetworks, n_members: int, n_unlabeled: int, penalties: Penalties
) -> RowProblem:
    data, networks = prepared.source.load(n_unlabeled), prepared.networks.first(n_members)
    L, U = networks.hidden(data.X), networks.hidden(data.X_unlabeled)
    return RowProblem(L, U, prepared.y, networks.sizes, penalties)
