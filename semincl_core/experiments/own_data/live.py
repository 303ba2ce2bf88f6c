"""A study behind the live sliders, the stability map and sweeps."""

from dataclasses import dataclass, field, replace

import numpy as np

from semincl_core.data import Dataset
from semincl_core.experiments.caching import cached
from semincl_core.experiments.demo import MAX_UNLABELED
from semincl_core.experiments.fields import SettingsError
from semincl_core.experiments.own_data.study import Study
from semincl_core.experiments.settings import MapSettings
from semincl_core.experiments.sweep_settings import SweepPlan, Variation
from semincl_core.numerics import Floats, Ints

FEWEST_LABELS = 6
_MOST_LABELED, _MOST_TESTED, _TEST_SHARE = 2000, 1000, 0.3
_MOST_NUMBERS = 1_000_000  # in the unlabeled rows, so that a wide table stays live too


def n_tested(study: Study) -> int:
    return min(round(_TEST_SHARE * len(study.known)), _MOST_TESTED)


def most_labeled(study: Study) -> int:
    return min(len(study.known) - n_tested(study), _MOST_LABELED)


@dataclass(frozen=True)
class Split:
    """A bounded sample of a study. Labeled rows beyond the first `n_labeled` lose their labels."""

    study: Study
    n_labeled: int
    seed: int

    def load(self, n_unlabeled: int) -> Dataset:
        whole = _dataset(self)
        return replace(whole, X_unlabeled=whole.X_unlabeled[:n_unlabeled])

    def rows(self) -> tuple[Ints, Ints, Ints]:
        """The labeled, unlabeled and test rows. One seed keeps its test rows for every N."""
        return _rows(self)


@cached(8)
def _rows(split: Split) -> tuple[Ints, Ints, Ints]:
    study, rng = split.study, np.random.default_rng([split.seed, 9])
    groups = study.groups[study.known]
    known = study.known[np.argsort(rng.permutation(groups[-1] + 1)[groups], kind="stable")]
    test, rest = np.split(known, [n_tested(study)])
    # No copy of a test row keeps its label, unless no other labels are left.
    is_copy = np.isin(study.groups[rest], study.groups[test])
    labeled = (rest if np.sum(~is_copy) < 2 else rest[~is_copy])[: split.n_labeled]
    size = min(MAX_UNLABELED, _MOST_NUMBERS // study.encode(study.inputs[:1]).size)
    return labeled, rng.permutation(study.rows_other_than(np.append(labeled, test)))[:size], test


@cached(8)
def _dataset(split: Split) -> Dataset:
    study, (labeled, unlabeled, test) = split.study, split.rows()
    encoded = study.encode(study.inputs.iloc[np.concatenate([labeled, unlabeled, test])])
    X, X_unlabeled, X_test = np.split(encoded, np.cumsum([len(labeled), len(unlabeled)]))
    y, y_test = _targets(study, labeled), _targets(study, test)
    return Dataset(X, y, X_unlabeled, X_test, y_test, study.has_classes)


def _targets(study: Study, rows: Ints) -> Floats:
    if not study.has_classes:
        return study.y[rows]
    signs = np.where(study.y[rows, None] == np.arange(len(study.target.labels)), 1.0, -1.0)
    return signs[:, 1] if signs.shape[1] == 2 else signs


@dataclass(frozen=True)
class OwnDataSettings(SweepPlan, MapSettings):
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

    def variations(self) -> tuple[Variation, ...]:
        """N and V end at the number of rows, or a curve would level off for no reason."""
        return tuple(map(self._within_data, super().variations()))

    def _within_data(self, variation: Variation) -> Variation:
        name, values = variation
        if self.data is None or name not in ("n_labeled", "n_unlabeled"):
            return variation
        if name == "n_labeled":
            least, most = 2, most_labeled(self.data)
        else:
            least, most = 0, max(len(self.source.rows()[1]), 1)
        within = sorted({min(value, most) for value in values})
        return Variation(name, tuple(within) if len(within) > 1 else (least, most))
