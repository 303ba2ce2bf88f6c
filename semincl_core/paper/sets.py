"""The paper's real data sets (Tables I, III and V), from a folder of CSV files or from OpenML."""

import socket
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.error import URLError

import numpy as np
import pandas as pd

from semincl_core.bench.splits import CLASSIFICATION_TRAINING_SHARE, REGRESSION_TRAINING_SHARE
from semincl_core.numerics import Floats

LAST_COLUMN = "_lastcol"
"""A set whose name ends like this uses the last column of its file as the target."""


class DataUnavailableError(OSError):
    """A set cannot be loaded. The message says why, and what to do."""


class OfflineError(DataUnavailableError):
    """OpenML cannot be reached at all, so other downloads would fail too."""


@dataclass(frozen=True)
class Entry:
    n_rows: int  # in the paper
    has_classes: bool
    openml_id: int | None = None
    openml_target: str = "default-target"
    openml_note: str = ""  # how OpenML's edition differs from the paper's


REGRESSION_SETS = {
    "autompg": Entry(398, False, 196, "class"),
    "no2": Entry(500, False, 547, "no2_concentration"),
    "no2_lastcol": Entry(500, False, 547, "day"),
    "stock": Entry(950, False, 223, "company10"),
    "quake": Entry(2178, False, 550, "col_4"),
    "strike": Entry(625, False, 549, "strike_volume"),
    "socmob": Entry(1156, False, 541, "counts_for_sons_current_occupation"),
    "delta": Entry(9517, False, 198, "Se"),
    "housing": Entry(506, False, 531, "MEDV"),
    "pollen": Entry(3848, False, 529, "DENSITY"),
    "pollen_lastcol": Entry(3848, False, 529, "DENSITY"),
    "concrete": Entry(1030, False, 44959, "strength"),
    "census": Entry(20459, False),
    "sarcos": Entry(
        48933, False, 44976, "V22", "21 inputs, the first torque, repeated rows removed"
    ),
    "kin40k": Entry(40000, False),
    "adult": Entry(45222, True, 1590, "class"),  # The paper fits it as a regression on ±1.
}
CLASSIFICATION_SETS = {
    "australian": Entry(690, True, 40981, "A15", "five inputs are ranks of the values"),
    "bupa": Entry(345, True, 8, "selector"),
    "german": Entry(1000, True, 31, "class", "the edition with 20 inputs, not 24"),
    "haberman": Entry(306, True, 43, "Survival_status"),
    "horse": Entry(368, True, 25, "surgical_lesion", "no hospital number"),
    "horse_lastcol": Entry(368, True, 25, "pathology_cp_data", "no hospital number"),
    "house": Entry(435, True, 56, "Class"),
    "ionosphere": Entry(351, True, 59, "class"),
    "mass": Entry(961, True, 45557, "Severity", "no BI-RADS input"),
    "pima": Entry(768, True, 37, "class"),
    "spect": Entry(267, True, 336),
    "transfusion": Entry(748, True, 1464, "Class"),
    "wdbc": Entry(569, True),
}
_LARGE_CLASSIFICATION_SETS = {"secstr": Entry(83679, True), "acoustic": Entry(98528, True)}
CATALOGUE = REGRESSION_SETS | CLASSIFICATION_SETS | _LARGE_CLASSIFICATION_SETS
BUNDLED_SET = "wdbc"  # It ships with scikit-learn, so it needs no download.
DATA_DIR_VARIABLE = "SEMINCL_DATA_DIR"
STALL_SECONDS = 20
"""A download fails if no data arrives for this long."""
_FEWEST_ROWS = 100
_MOST_CATEGORIES = 200


@dataclass(frozen=True)
class PaperSet:
    """Inputs (n, d) with NaN where a value is missing, and targets (n,). Classes are −1 and +1."""

    name: str
    X: Floats
    y: Floats
    source: str = ""

    @property
    def has_classes(self) -> bool:
        return CATALOGUE[self.name].has_classes

    @property
    def training_share(self) -> float:
        return training_share(self.name)


def training_share(name: str) -> float:
    return REGRESSION_TRAINING_SHARE if name in REGRESSION_SETS else CLASSIFICATION_TRAINING_SHARE


def load_set(name: str, data_dir: Path | str | None = None) -> PaperSet:
    """Read `name`.csv from `data_dir`. Only if there is no `data_dir`, download from OpenML.

    The file's target column is named `target`. A text input becomes one column for each value.
    """
    if name not in CATALOGUE:
        raise ValueError(f"Unknown data set {name!r}; choose from {', '.join(CATALOGUE)}.")
    if data_dir is not None and (path := _find(name, Path(data_dir))):
        inputs, target, source = *_read(path), path.name
    elif name == BUNDLED_SET:
        from sklearn.datasets import load_breast_cancer

        inputs, benign = load_breast_cancer(return_X_y=True, as_frame=True)
        target, source = 1 - benign, "scikit-learn"
    elif data_dir is not None:
        raise DataUnavailableError(f"There is no {name}.csv or {name}.csv.gz in the data folder.")
    else:
        inputs, target, source = _fetch(name)
    return PaperSet(name, _encode_inputs(name, inputs), _encode_target(name, target), source)


def load_sets(
    names: Iterable[str], data_dir: Path | str | None = None
) -> Iterator[tuple[str, PaperSet | DataUnavailableError]]:
    """Each set, or the reason why it is missing. Once offline, no more downloads are tried."""
    offline = None
    for name in names:
        try:
            yield name, offline if offline and _needs_download(name) else load_set(name, data_dir)
        except DataUnavailableError as error:
            offline = error if isinstance(error, OfflineError) else offline
            yield name, error


def _needs_download(name: str) -> bool:
    from sklearn.datasets import get_data_home

    number = CATALOGUE[name].openml_id
    return number is not None and not any(Path(get_data_home()).rglob(f"json/data/{number}.gz"))


def _find(name: str, folder: Path) -> Path | None:
    paths = (folder / f"{name}{part}.csv{end}" for part in ("", "_part") for end in ("", ".gz"))
    return next((path for path in paths if path.is_file()), None)


def _read(path: Path) -> tuple[pd.DataFrame, pd.Series]:
    try:
        table = pd.read_csv(path)
    except (ValueError, OSError, EOFError) as error:
        raise DataUnavailableError(f"{path.name} is not a readable CSV file: {error}") from None
    if "target" not in table or table.shape[1] < 2 or len(table) < _FEWEST_ROWS:
        raise DataUnavailableError(
            f"{path.name} needs inputs, a column named 'target' and at least {_FEWEST_ROWS} rows."
        )
    return table.drop(columns="target"), table["target"]


def _fetch(name: str) -> tuple[pd.DataFrame, pd.Series, str]:
    from sklearn import datasets

    entry = CATALOGUE[name]
    advice = f"put {name}.csv, with a column named 'target', in a folder and pass --data-dir."
    if entry.openml_id is None:
        raise DataUnavailableError(f"OpenML has no known copy. If you have one, {advice}")
    usual_timeout = socket.getdefaulttimeout()
    socket.setdefaulttimeout(STALL_SECONDS)  # scikit-learn sets no time limit of its own.
    try:
        with warnings.catch_warnings():
            # It warns of retries, of a damaged cache, and of a target that OpenML flags as ignored.
            warnings.simplefilter("ignore", UserWarning)
            warnings.simplefilter("ignore", RuntimeWarning)
            inputs, target = datasets.fetch_openml(
                data_id=entry.openml_id,
                target_column=entry.openml_target,
                return_X_y=True,
                as_frame=True,
                parser="liac-arff",  # With pandas 3.1 the default fails on categories like {1, 2}.
                n_retries=1,
            )
    except Exception as error:  # A damaged download can fail anywhere in the library's parsers.
        if type(error) is URLError:
            raise OfflineError(
                f"OpenML cannot be reached ({error.reason}). Connect and run again, or put CSV "
                "files of the sets in a folder and pass --data-dir."
            ) from None
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
        raise DataUnavailableError(
            f"The download from OpenML failed ({cause}). Run again, or {advice}"
        ) from None
    finally:
        socket.setdefaulttimeout(usual_timeout)
    if np.ndim(target) != 1 or 0 in inputs.shape:
        raise DataUnavailableError(f"OpenML sent no usable rows. Run again, or {advice}")
    if name == "adult":
        inputs = inputs.dropna()
    elif name == "sarcos":  # Its test part repeats training rows, which would leak across a split.
        inputs = inputs.drop_duplicates()
    elif name == "pollen_lastcol":  # OpenML withholds the last column, which is the row number.
        inputs = inputs.assign(density=target)
        target = pd.Series(np.arange(1, len(inputs) + 1), inputs.index)
    note = f" ({entry.openml_note})" if entry.openml_note else ""
    return inputs, target.loc[inputs.index], f"OpenML {entry.openml_id}{note}"


def _encode_inputs(name: str, inputs: pd.DataFrame) -> Floats:
    columns = []
    for title, column in inputs.items():
        numbers = pd.to_numeric(column.astype(object), errors="coerce")
        # SecStr's numbers are names of amino acids.
        if name != "secstr" and numbers.count() == column.count():
            columns.append(numbers.to_numpy(dtype=float)[:, None])
            continue
        if column.nunique() > _MOST_CATEGORIES:
            raise DataUnavailableError(
                f"Column {title!r} of {name} holds text with over {_MOST_CATEGORIES} values."
            )
        flags = pd.get_dummies(column.astype(object)).to_numpy(dtype=float, copy=True)
        flags[column.isna().to_numpy()] = np.nan
        columns.append(flags[:, 1:] if flags.shape[1] == 2 else flags)
    if np.isinf(X := np.hstack(columns)).any():
        raise DataUnavailableError(f"The inputs of {name} hold an infinite value.")
    return X


def _encode_target(name: str, target: pd.Series) -> Floats:
    if CATALOGUE[name].has_classes:
        codes, classes = pd.factorize(target.astype(object), sort=True)
        if len(classes) != 2 or codes.min() < 0:
            raise DataUnavailableError(f"Every row of {name} needs one of exactly two classes.")
        return 2.0 * codes - 1
    y = pd.to_numeric(target.astype(object), errors="coerce").to_numpy(dtype=float)
    if not np.isfinite(y).all() or np.ptp(y) == 0:
        raise DataUnavailableError(f"The target of {name} must be a number that varies by row.")
    return y
