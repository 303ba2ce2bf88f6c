"""Many fits over many seeds. A run advances in short steps, so it can be watched and stopped."""

import time
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from threading import Lock

import numpy as np

from semincl_core.experiments.caching import resumable
from semincl_core.experiments.sweep_fits import strips
from semincl_core.experiments.sweep_settings import SweepSettings, Variation


class Run:
    """Work over seeds that can be paused. Subclasses fill their arrays in `_seed`."""

    def __init__(
        self, settings: SweepSettings, variations: Sequence[Variation], n_seeds: int
    ) -> None:
        self.settings, self.variations, self.n_seeds = settings, variations, n_seeds
        self.seeds_done = 0
        self.is_saddle = np.full((n_seeds, *(len(values) for _, values in variations)), np.nan)
        self._steps = self._all_seeds()
        self._has_started = False
        self._lock = Lock()

    @property
    def is_finished(self) -> bool:
        return self.seeds_done == self.n_seeds

    def advance(self, seconds: float = np.inf) -> None:
        """Work for about this long. There is always a first result afterwards."""
        deadline = time.monotonic() + seconds
        with self._lock:
            while not self.is_finished and (not self._has_started or time.monotonic() < deadline):
                try:
                    next(self._steps)
                except BaseException:
                    self._steps = self._all_seeds()  # After Ctrl-C, the seed can be taken up again.
                    raise
                self._has_started = True

    def _all_seeds(self) -> Iterator[None]:
        for seed in range(self.seeds_done, self.n_seeds):
            yield from self._seed(seed)
            self.seeds_done += 1
            yield

    def _seed(self, seed: int) -> Iterator[None]:
        raise NotImplementedError


class ErrorRun(Run):
    """Arrays have an axis for seeds and one for each variation, and NaN where work remains."""

    def __init__(
        self, settings: SweepSettings, variations: Sequence[Variation], n_seeds: int
    ) -> None:
        super().__init__(settings, variations, n_seeds)
        self.error, self.ncl_error = np.full((2, *self.is_saddle.shape), np.nan)

    def _seed(self, seed: int) -> Iterator[None]:
        both = (strips(self.settings, self.variations, seed, alone) for alone in (False, True))
        for strip, baseline in zip_longest(*both):  # NCL never has more strips.
            strip.store(self.error[seed], strip.test_errors())
            strip.store(self.is_saddle[seed], ~strip.path.is_minimum)
            if baseline:
                baseline.store(self.ncl_error[seed], baseline.test_errors())
            yield


def error_run(settings: SweepSettings) -> ErrorRun:
    """The run for these settings, as far as it has come."""
    variations = settings.variations()
    return _error_run(settings.without_extras(*variations), variations, settings.n_seeds)


_error_run = resumable(ErrorRun)
