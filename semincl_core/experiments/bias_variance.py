"""Bias, variance and diversity over resampled training sets (Wood et al., JMLR 2023).

    expected ensemble error = average bias + average variance − diversity

Each seed draws a training set and networks, and all are scored on the same test points. All
members are drawn in the same way, so they have the same expected prediction. It is estimated by the
mean over all members and seeds.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from semincl_core.experiments.caching import cached
from semincl_core.experiments.sweep import SweepRun
from semincl_core.experiments.sweep_fits import batches
from semincl_core.experiments.sweep_settings import SweepPlan, Variation
from semincl_core.numerics import Floats
from semincl_core.numerics.bases import member_outputs

N_POINTS = 1000


class BiasVariance(NamedTuple):
    """One number for each value. With noisy test targets, the bias includes that noise."""

    bias: Floats
    variance: Floats
    diversity: Floats
    error: Floats


class BiasVarianceRun(SweepRun):
    INPUTS = (*SweepRun.INPUTS, "X", "y")
    PER_SEED = (*SweepRun.PER_SEED, "degrees_of_freedom", "_terms")

    def __init__(self, settings: SweepPlan, variations: Sequence[Variation], n_seeds: int) -> None:
        super().__init__(settings, variations, n_seeds)
        data = settings.source.load(0)
        self.X, self.y = data.X_test[:N_POINTS], data.y_test[:N_POINTS]
        n_values = len(variations[0].values)
        self.degrees_of_freedom = np.full((n_seeds, n_values), np.nan)
        self._terms = np.full((n_seeds, 4, n_values), np.nan)  # over the seeds up to each one
        # Sums over seeds at each point: the members' mean, mean square and variance, and the error.
        self._sums = np.zeros((4, n_values, len(self.y)))

    def terms(self) -> BiasVariance:
        return BiasVariance(*self._terms[max(self.seeds_done, 1) - 1])

    def _fit_batches(self, seed: int, start: int) -> Iterator[None]:
        for batch in batches(self.settings, self.variations, seed, start=start):
            prepared, objective, cells = batch.prepared, batch.objective, batch.cells[0]
            sizes = prepared.networks.sizes[: objective.n_members]
            hidden = prepared.networks.first(objective.n_members).hidden(self.X)
            outputs = member_outputs(hidden, batch.path.weights[:, :, 0].T, sizes)
            members = prepared.target_scaling.undo(outputs).T  # (values, M, points)
            ensemble = members.mean(axis=1)
            square, error = np.mean(members**2, axis=1), (ensemble - self.y) ** 2
            freedom = [objective.degrees_of_freedom(each) for each in batch.penalties]
            batch.store(self.degrees_of_freedom[seed], freedom)
            batch.store(self.is_saddle[seed], ~batch.path.is_minimum)
            self._sums[:, cells] += [ensemble, square, members.var(axis=1), error]
            self._terms[seed, :, cells] = self._decomposed(self._sums[:, cells] / (seed + 1))
            yield

    def _decomposed(self, means: Floats) -> Floats:
        expected, square, diversity, error = means
        return np.mean([(expected - self.y) ** 2, square - expected**2, diversity, error], axis=2)


def bias_variance_run(settings: SweepPlan) -> BiasVarianceRun:
    """The run along the first varied parameter, as far as it has come."""
    first = settings.variations()[0]
    return _run(settings.cache_key(first), (first,), settings.n_seeds)


_run = cached(16)(BiasVarianceRun)
