"""The library against the literal solver and the bare arithmetic, side by side on one thread.

python benchmarks/core.py
"""

import resource
import time
import tracemalloc
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import product
from multiprocessing import get_context

import numpy as np
from threadpoolctl import threadpool_limits
from yardsticks import literal_semincl as literal

from semincl_core import SemiNCLRegressor, SSLELMRegressor
from semincl_core.data.sinc import make_sinc
from semincl_core.experiments import fits
from semincl_core.experiments.settings import Settings
from semincl_core.experiments.sweep import ErrorRun
from semincl_core.experiments.sweep_settings import SweepSettings
from semincl_core.numerics.bases import member_slices
from semincl_core.numerics.objective import Moments, Objective, Penalties
from semincl_core.numerics.selection import PAPER_GRID, Validation, subtracted_folds

Job = Callable[[], object]
FIXED = {"lambda1": 0.5, "lambda2": -0.01, "alpha": 1e-3, "random_state": 0}


def race(*jobs: Job, rounds: int = 5) -> np.ndarray:
    """Median processor seconds of each job. They take turns, so that load falls on all alike."""
    seconds = np.empty((rounds, len(jobs)))
    for round_, (column, job) in product(range(rounds), enumerate(jobs)):
        start = time.process_time()
        job()
        seconds[round_, column] = time.process_time() - start
    return np.median(seconds, axis=0)


def report(what: str, ours: float, theirs: float) -> None:
    print(f"{what:<58}{1e3 * ours:>10.2f}{1e3 * theirs:>11.1f}{theirs / ours:>8.2f}", flush=True)


def in_papers_form(settings: Settings) -> tuple[list, list, np.ndarray]:
    fit, data = fits.semincl(settings), settings.source.load(settings.n_unlabeled)
    units = member_slices(fit.networks.sizes)
    L, U = (fit.networks.hidden(X).T.copy() for X in (data.X, data.X_unlabeled))
    return [L[i] for i in units], [U[i] for i in units], fit.prepared.y[:, 0]


def refit(name: str, settings: Settings, penalties: Penalties) -> None:
    objective, paper = fits.semincl(settings).objective, in_papers_form(settings)
    jobs = (lambda: objective.solve(penalties), lambda: literal.solve(*paper, *penalties))
    report(f"λ refit, {name}", *race(*jobs, rounds=31))


def searches() -> None:
    settings, data = Settings(), make_sinc()
    L, U, y = in_papers_form(settings)

    def same_grid() -> None:
        rows, unlabeled, sizes = np.vstack(L).T, np.vstack(U), np.array([len(Li) for Li in L])
        labeled, B = Moments.of(rows, y[:, None]), unlabeled @ unlabeled.T / 2000
        held_out = [np.arange(k, len(y), 5) for k in range(5)]
        folds = subtracted_folds(sizes, rows, y[:, None], labeled, B, held_out)
        validation = Validation(Objective(sizes, labeled, B), folds, y[:, None])
        validation.select(PAPER_GRID, PAPER_GRID, [1e-8], saddles=True)

    def whole_fit(tune_bases: bool) -> Job:
        model = SemiNCLRegressor(tune_bases=tune_bases, random_state=0)
        return lambda: model.fit(data.X, data.y, data.X_unlabeled)

    jobs = {
        '"auto" fit, untuned bases': whole_fit(False),
        '"auto" fit, tuned bases': whole_fit(True),
        "the paper's grid on the same networks": same_grid,
    }
    theirs, *ours = race(lambda: literal.grid_search(L, U, y, 1e-8), *jobs.values())
    for name, seconds in zip(jobs, ours, strict=True):
        report(f"{name} / grid_search", seconds, theirs)


def sweep() -> None:
    settings = SweepSettings.of(vary="lambda1", vary2="lambda2")
    grids = [values for _, values in settings.variations()]
    paper = in_papers_form(replace(settings, data_seed=1, network_seed=1))
    ours, one_seed = race(
        lambda: ErrorRun(settings, settings.variations(), 20).advance(),
        lambda: [literal.solve(*paper, *pair, settings.alpha) for pair in product(*grids)],
        rounds=1,
    )
    report("25 × 25 sweep, 20 seeds / 20 × one seed's literal solves", ours, 20 * one_seed)


def million_rows() -> None:
    X = np.random.default_rng(0).normal(size=(1_000_400, 8))
    y, model = np.sin(X[:400].sum(axis=1)), SemiNCLRegressor(**FIXED)

    def fit() -> None:
        model.fit(X[:400], y, X[400:])

    tracemalloc.start()
    fit()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    centres = np.random.default_rng(1).normal(size=(8, len(model.weights_))) / 8

    def bare() -> None:
        gram = np.zeros((centres.shape[1],) * 2)
        for start in range(0, len(X), 2048):
            block = X[start : start + 2048] @ centres
            np.exp(block, out=block)
            gram += block.T @ block

    report("a million unlabeled rows / product, exp and Gram", *race(fit, bare, rounds=3))
    print(f"  memory beyond the input: {peak / 1e6:.0f} MB")


def growth() -> None:
    X = np.random.default_rng(0).normal(size=(200_000, 8))
    y = np.where(np.arange(len(X)) % 20, np.nan, np.sin(X.sum(axis=1)))
    for model in (SemiNCLRegressor(random_state=0), SSLELMRegressor(random_state=0)):
        for name, call in (("fit", model.fit), ("predict", lambda X, _, m=model: m.predict(X))):
            jobs = [lambda n=n, call=call: call(X[:n], y[:n]) for n in (20_000, 200_000)]
            report(f"{type(model).__name__}.{name}, 20,000 rows / 200,000", *race(*jobs, rounds=3))


def default_fit(n_members: int, n_features: int) -> tuple[float, float]:
    """Processor seconds, and the peak megabytes of the whole process on Linux."""
    data = make_sinc()
    X, y, X_unlabeled = data.X, data.y, data.X_unlabeled
    if n_features > 1:
        X, X_unlabeled = np.split(np.random.default_rng(0).normal(size=(2400, n_features)), [400])
        y = np.sin(X[:, :3].sum(axis=1))
    start = time.process_time()
    SemiNCLRegressor(n_members, random_state=0).fit(X, y, X_unlabeled)
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3


def large_ensembles() -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for n_features, n_members in product((1, 8), (100, 400)):
            seconds, megabytes = fresh.submit(default_fit, n_members, n_features).result()
            case = f"default fit, M = {n_members}, {n_features} columns"
            print(f"{case}: {seconds:.1f} s, {megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    large_ensembles()
    print(f"{'':<58}{'first, ms':>10}{'second, ms':>11}{'ratio':>8}")
    with threadpool_limits(1):
        refit("minimum / literal solve", Settings(), Penalties(0.5, -0.1, 1e-6))
        refit("saddle point / literal solve", Settings(), Penalties(0.5, 0.3, 1e-8))
        searches()
        sweep()
        million_rows()
        growth()
