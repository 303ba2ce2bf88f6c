"""A study behind the live sliders, the stability map and sweeps."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from semincl_core.data import Dataset
from semincl_core.experiments.demos import POOL_SIZE
from semincl_core.experiments.fields import SettingsError
from semincl_core.experiments.own_data.study import Study
from semincl_core.experiments.sweep_settings import SweepSettings, Variation
from semincl_core.numerics import Floats, Ints

FEWEST_LABELS = 6
_MOST_LABELED, _MOST_TESTED, _TEST_SHARE = 2000, 1000, 0.3
_MOST_NUMBERS = 1_000_000  # in the unlabeled pool, so that a wide table stays live too


def n_known(study: Study) -> int:
    """Hidden labels count: the slider for N does the hiding here."""
    return len(study.labeled) + len(study.hidden)


def n_tested(study: Study) -> int:
    return min(round(_TEST_SHARE * n_known(study)), _MOST_TESTED)


def most_labeled(study: Study) -> int:
    return min(n_known(study) - n_tested(study), _MOST_LABELED)


@dataclass(frozen=True)
class Split:
    """A bounded sample of a study. Labeled rows beyond the first `n_labeled` lose their labels."""

    study: Study
    n_labeled: int
    seed: int

    def pool(self) -> Dataset:
        return _pool(self)

    def load(self, n_unlabeled: int) -> Dataset:
        pool = self.pool()
        return replace(pool, X_unlabeled=pool.X_unlabeled[:n_unlabeled])

    def rows(self) -> tuple[Ints, Ints, Ints]:
        """The labeled, unlabeled and test rows. One seed keeps its test rows for every N."""
        study, rng = self.study, np.random.default_rng([self.seed, 9])
        is_known = ~np.isnan(study.y)
        ends = np.cumsum([n_tested(study), self.n_labeled])
        test, labeled, spare = np.split(rng.permutation(np.flatnonzero(is_known)), ends)
        size = min(POOL_SIZE, _MOST_NUMBERS // study.inputs.of(test[:1]).size)
        unlabeled = rng.permutation(np.append(np.flatnonzero(~is_known), spare))[:size]
        return labeled, unlabeled, test


@lru_cache(maxsize=8)
def _pool(split: Split) -> Dataset:
    study, (labeled, unlabeled, test) = split.study, split.rows()
    X, X_unlabeled, X_test = map(study.inputs.of, (labeled, unlabeled, test))
    y, y_test = _targets(study, labeled), _targets(study, test)
    return Dataset(X, y, X_unlabeled, X_test, y_test, study.has_classes)


def _targets(study: Study, rows: Ints) -> Floats:
    if not study.has_classes:
        return study.y[rows]
    signs = np.where(study.y[rows, None] == np.arange(len(study.target.labels)), 1.0, -1.0)
    return signs[:, 1] if signs.shape[1] == 2 else signs


@dataclass(frozen=True)
class OwnDataSettings(SweepSettings):
    """The data is not a declared setting, so it never enters a link."""

    data: Study | None = field(default=None, kw_only=True)

    @classmethod
    def starting_on(cls, study: Study) -> "OwnDataSettings":
        """Real data is noisier than sinc, so the ridge is larger, and tuning would be too slow."""
        n_labeled = max(min(len(study.labeled), most_labeled(study)), 2)
        n_unlabeled = min(len(Split(study, n_labeled, 0).rows()[1]), cls.n_unlabeled)
        return cls(
            data=study, n_labeled=n_labeled, n_unlabeled=n_unlabeled, alpha=1e-3, tune_bases=False
        )

    @property
    def study(self) -> Study:
        if self.data is None:
            raise SettingsError(["No table has been read."])
        return self.data

    @property
    def source(self) -> Split:
        return Split(self.study, min(self.n_labeled, most_labeled(self.study)), self.data_seed)

    @property
    def pinned(self) -> None:
        return None  # A pin in a link is a fit to one of the demos.

    def variations(self) -> tuple[Variation, ...]:
        """Counts stop at the rows there are, or a curve would level off for no reason."""
        return tuple(map(self._within_data, super().variations()))

    def _within_data(self, variation: Variation) -> Variation:
        name, values = variation
        if self.data is None or name not in ("n_labeled", "n_unlabeled"):
            return variation
        if name == "n_labeled":
            least, most = 2, most_labeled(self.data)
        else:
            least, most = 0, max(len(self.source.pool().X_unlabeled), 1)
        within = sorted({min(value, most) for value in values})
        return Variation(name, tuple(within) if len(within) > 1 else (least, most))
