"""Bias, variance and diversity over resampled training sets (Wood et al., JMLR 2023).

    expected ensemble error = average bias + average variance − diversity

Each seed draws a training set and networks, and all are scored on the same test points. Members
are drawn alike, so they share one expected prediction, which all of them estimate together.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from semincl_core.experiments.caching import resumable
from semincl_core.experiments.sweep import Run
from semincl_core.experiments.sweep_fits import strips
from semincl_core.experiments.sweep_settings import SweepSettings, Variation
from semincl_core.numerics import Floats
from semincl_core.numerics.bases import member_outputs

N_POINTS = 1000


class BiasVariance(NamedTuple):
    """One number for each value. With noisy test targets, the bias includes that noise."""

    bias: Floats
    variance: Floats
    diversity: Floats
    error: Floats


class BiasVarianceRun(Run):
    def __init__(
        self, settings: SweepSettings, variations: Sequence[Variation], n_seeds: int
    ) -> None:
        super().__init__(settings, variations, n_seeds)
        data = settings.source.load(0)
        self.X, self.y = data.X_test[:N_POINTS], data.y_test[:N_POINTS]
        n_values = len(variations[0].values)
        self.degrees_of_freedom = np.full((n_seeds, n_values), np.nan)
        self._counts = np.zeros(n_values)
        # Sums over seeds at each point: the members' mean, mean square and variance, and the error.
        self._sums = np.zeros((4, n_values, len(self.y)))

    def terms(self) -> BiasVariance:
        with self._lock:
            means = self._sums / np.where(self._counts, self._counts, np.nan)[:, None]
        expected, square, diversity, error = means
        parts = [(expected - self.y) ** 2, square - expected**2, diversity, error]
        return BiasVariance(*np.mean(parts, axis=2))

    def _seed(self, seed: int) -> Iterator[None]:
        for strip in strips(self.settings, self.variations, seed):
            if self._counts[strip.cells].min() > seed:
                continue  # Counted before an interruption.
            bench, objective = strip.bench, strip.objective
            sizes = bench.networks.sizes[: objective.n_members]
            hidden = bench.networks.first(objective.n_members).hidden(self.X)
            outputs = member_outputs(hidden, strip.path.weights[:, :, 0].T, sizes)
            members = bench.target_scaling.undo(outputs).T  # (values, M, points)
            ensemble = members.mean(axis=1)
            square, error = np.mean(members**2, axis=1), (ensemble - self.y) ** 2
            freedom = [objective.degrees_of_freedom(each) for each in strip.penalties]
            strip.store(self.degrees_of_freedom[seed], freedom)
            strip.store(self.is_saddle[seed], ~strip.path.is_minimum)
            self._sums[:, strip.cells[0]] += [ensemble, square, members.var(axis=1), error]
            self._counts[strip.cells] += 1
            yield


def bias_variance_run(settings: SweepSettings) -> BiasVarianceRun:
    """The run along the first varied parameter, as far as it has come."""
    first = settings.variations()[0]
    return _run(settings.without_extras(first), (first,), settings.n_seeds)


_run = resumable(BiasVarianceRun)
