"""Many fits over many seeds. A run advances in short steps, so it can be watched and stopped."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import zip_longest
from typing import ClassVar, Self

import numpy as np

from semincl_core.experiments.caching import cached
from semincl_core.experiments.jobs import Job
from semincl_core.experiments.sweep_fits import batches
from semincl_core.experiments.sweep_settings import SweepPlan, Variation


class SweepRun(Job):
    """A job over seeds, in which a step is one batch of fits. NaN marks the work that remains."""

    INPUTS: ClassVar[tuple[str, ...]] = ("settings", "variations", "n_seeds")
    PER_SEED: ClassVar[tuple[str, ...]] = ("is_saddle",)  # the arrays whose first axis is the seed
    WORKER = "sweeps"

    def __init__(self, settings: SweepPlan, variations: Sequence[Variation], n_seeds: int) -> None:
        super().__init__()
        self.settings, self.variations, self.n_seeds = settings, variations, n_seeds
        self.seeds_done = 0
        self.batches_done = 0  # of the next seed
        self.is_saddle = np.full((n_seeds, *(len(values) for _, values in variations)), np.nan)

    def steps(self) -> Iterator[None]:
        for seed in range(self.seeds_done, self.n_seeds):
            for _ in self._fit_batches(seed, self.batches_done):
                self.batches_done += 1
                if not np.isnan(self.is_saddle[seed]).any():
                    self.seeds_done, self.batches_done = seed + 1, 0
                    self.is_finished = self.seeds_done == self.n_seeds
                yield

    def finish_seed(self) -> None:
        """Work until one more seed is done."""
        goal = min(self.seeds_done + 1, self.n_seeds)
        while self.seeds_done < goal:
            self.advance(0)

    def first_seeds(self, n_seeds: int) -> Self:
        """A copy with the finished seeds. If there are none yet, it has a part of the first."""
        with self.lock:
            part = copy(self)
            part.seeds_done = min(self.seeds_done, n_seeds)
            part.is_finished = part.seeds_done == n_seeds
            for name in self.PER_SEED:
                setattr(part, name, getattr(self, name)[: max(part.seeds_done, 1)].copy())
        return part

    def _fit_batches(self, seed: int, start: int) -> Iterator[None]:
        """Store the results of each batch from this one on, and yield after each."""
        raise NotImplementedError


class ErrorRun(SweepRun):
    """Arrays have an axis for seeds and one for each variation."""

    PER_SEED = (*SweepRun.PER_SEED, "error", "ncl_error")

    def __init__(self, settings: SweepPlan, variations: Sequence[Variation], n_seeds: int) -> None:
        super().__init__(settings, variations, n_seeds)
        self.error, self.ncl_error = np.full((2, *self.is_saddle.shape), np.nan)

    def _fit_batches(self, seed: int, start: int) -> Iterator[None]:
        both = (
            batches(self.settings, self.variations, seed, labeled_only, start)
            for labeled_only in (False, True)
        )
        for batch, baseline in zip_longest(*both):  # NCL never has more batches.
            batch.store(self.error[seed], batch.test_errors())
            if baseline:
                baseline.store(self.ncl_error[seed], baseline.test_errors())
            batch.store(self.is_saddle[seed], ~batch.path.is_minimum)
            yield


def error_run(settings: SweepPlan) -> ErrorRun:
    """The run for these settings, as far as it has come."""
    variations = settings.variations()
    return _error_run(settings.cache_key(*variations), variations, settings.n_seeds)


_error_run = cached(16)(ErrorRun)
