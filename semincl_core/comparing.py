"""`compare`: any methods on any sets, with the paper's splits and beside its recorded runs."""

import os
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from itertools import product
from numbers import Integral
from pathlib import Path
from secrets import token_hex
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd
from joblib import parallel_config
from sklearn.base import clone, is_classifier
from sklearn.utils import check_scalar

from semincl_core.bench.arguments import check_rates, ways_to_give_unlabeled_rows
from semincl_core.bench.fingerprint import Fingerprint, fingerprint
from semincl_core.bench.progress import progress_bar
from semincl_core.bench.result import ERROR_RATE, SCALED_MSE, ComparisonResult
from semincl_core.bench.runs import FAILURE, Run, RunRequest, compute_runs
from semincl_core.bench.sets import GivenSet, read_set
from semincl_core.bench.splits import check_n_labeled, n_labeled_rows, split_seeds
from semincl_core.bench.trials import Trial, Unlabeled, run_trial
from semincl_core.experiments.store import open_store, run_key
from semincl_core.paper.baselines import PaperMethods
from semincl_core.paper.sets import DATA_DIR_VARIABLE, PaperSet, load_set

_CELL = ["method", "dataset", "label_rate", "seed"]
_COLUMNS = [*_CELL, "error", "measure", "fit_seconds", "unlabeled", "source", FAILURE, "warning"]


def compare(
    methods: Mapping[str, Any],
    sets: Mapping[str, Any] | Sequence[str],
    *,
    label_rates: float | Sequence[float] = 0.1,
    n_splits: int = 10,
    seed: int = 0,
    recorded: Sequence[str] = (),
    unlabeled: Mapping[str, Unlabeled] | None = None,
    preprocess: bool = True,
    folder: Path | str | None = None,
    data_dir: Path | str | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> ComparisonResult:
    """Run every method on the same random splits of every set, as in section IV-C of the paper.

    Parameters
    ----------
    methods : dict of name to scikit-learn classifier or regressor
        Each run fits a copy, in which a `random_state` of None becomes the split's seed.
    sets : dict of name to (X, y), or list of names of the paper's sets
        Every row needs a target. In a dict, a value may also name one of the paper's sets.
    label_rates : float or list of float
        The share of the training rows that keep their labels.
    n_splits, seed : int
        With the same seed, these are the splits of `semincl reproduce`.
    recorded : list of str
        Columns of Tables II and IV to add, such as "SemiNCL". They need the paper's sets.
    unlabeled : dict of name to "ignore", "argument" or "mark"
        A method gets no unlabeled rows, gets them as `fit(X, y, X_unlabeled=...)`, or gets them
        in X with -1 (NaN for a regressor) in y. By default this follows from the method's class.
    preprocess : bool
        Encode text, fill missing inputs and standardize. If false, methods get X unchanged.
    folder : path, optional
        Each finished run is saved here, and is reused while its method and data are the same.
    data_dir : path, optional
        Read the paper's sets from here and not from OpenML. The default is $SEMINCL_DATA_DIR.
    n_jobs : int, optional
        The number of processes. By default, joblib's `parallel_config` decides.
    progress : bool
    """
    ways = ways_to_give_unlabeled_rows(methods, unlabeled or {})
    rates = check_rates(label_rates)
    check_scalar(n_splits, "n_splits", Integral, min_val=1, max_val=1000)
    check_scalar(seed, "seed", Integral, min_val=0, max_val=999_999)
    loaded = _load(sets, data_dir or os.environ.get(DATA_DIR_VARIABLE) or None)
    given = {name: _read(name, data, methods, preprocess) for name, data in loaded.items()}
    for data, rate in product(given.values(), rates):
        check_n_labeled(data, n_labeled_rows(data, rate))
    recorded = [recorded] if isinstance(recorded, str) else list(dict.fromkeys(recorded))
    if twice := [name for name in recorded if name in methods]:
        raise ValueError(f"{twice[0]!r} is both in methods and in recorded. Rename your own.")
    from_paper = PaperMethods(recorded, loaded)
    method_fingerprints = {
        name: _fingerprint(name, clone(model)) for name, model in methods.items()
    }
    set_digests = {name: _fingerprint(name, data).digest for name, data in given.items()}

    rows: list[Run] = []
    requests: dict[int, RunRequest] = {}  # by row
    cells = product(rates, given, split_seeds(int(seed), n_splits), [*methods, *recorded])
    for at, (rate, name, split_seed, method) in enumerate(cells):
        row = dict(zip(_CELL, (method, name, rate, split_seed), strict=True))
        row["measure"] = ERROR_RATE if given[name].has_classes else SCALED_MSE
        if method in methods:
            trial = Trial(methods[method], ways[method], rate, split_seed, preprocess)
            key = run_key(method_fingerprints[method].digest, set_digests[name], trial[1:])
            row["unlabeled"] = trial.unlabeled
            requests[at] = RunRequest(key, run_trial, (trial, given[name]))
        elif run := from_paper.recorded_run(method, name, rate, split_seed):
            row |= run | {"source": "recorded"}
        else:
            requests[at] = from_paper.request(method, name, rate, split_seed)
        rows.append(row)

    sources = dict(item for each in method_fingerprints.values() for item in each.sources.items())
    with _workers(n_jobs, sources):
        runs = _compute(list(requests.values()), folder, progress)
    for at, run in zip(requests, runs, strict=True):
        rows[at] |= run
    result = ComparisonResult(pd.DataFrame(rows, columns=_COLUMNS))
    _warn(result)
    return result


def _load(sets: Mapping[str, Any] | Sequence[str], data_dir: Path | str | None) -> dict[str, Any]:
    """Each set as a PaperSet, or as the user's pair."""
    sets = [sets] if isinstance(sets, str) else sets
    if not isinstance(sets, Mapping):
        sets = {name: name for name in sets} if all(isinstance(n, str) for n in sets) else {}
    others = [each for each in sets.values() if not isinstance(each, str)]
    if not sets or not all(isinstance(each, tuple | list) and len(each) == 2 for each in others):
        raise ValueError("sets must map names to pairs (X, y), or list names of the paper's sets.")
    return {
        name: load_set(each, data_dir) if isinstance(each, str) else each
        for name, each in sets.items()
    }


def _read(name: str, data: Any, methods: Mapping[str, Any], preprocess: bool) -> GivenSet:
    classifiers = [method for method, model in methods.items() if is_classifier(model)]
    regressors = [method for method in methods if method not in classifiers]
    if isinstance(data, PaperSet):
        if classifiers and not data.has_classes:
            raise ValueError(f"{name} is a regression set, but {classifiers[0]!r} is a classifier.")
        y = (data.y > 0).astype(int) if data.has_classes else data.y
        return GivenSet(name, data.X, y, data.has_classes, data.training_share)
    given = read_set(name, data[0], data[1], has_classes=bool(classifiers), preprocess=preprocess)
    if classifiers and regressors and len(np.unique(given.y)) > 2:
        raise ValueError(
            f"{regressors[0]!r} is a regressor and {classifiers[0]!r} is a classifier. They can be "
            f"compared only on two classes, and {name} has more."
        )
    return given


def _fingerprint(name: str, value: object) -> Fingerprint:
    try:
        return fingerprint(value)
    except Exception as error:  # An object's own code for pickling can raise anything.
        message = f"We cannot tell if {name!r} has changed ({error}), so its runs are never reused."
        warnings.warn(message, stacklevel=4)
        return Fingerprint(token_hex(), {})


@contextmanager
def _workers(n_jobs: int | None, sources: Mapping[str, str]) -> Iterator[None]:
    """Make sure that the workers run the user's latest code. They live on between calls."""
    with ExitStack() as stack:
        if n_jobs is not None:  # joblib starts new workers when their arguments change.
            start = {"initializer": len, "initargs": (dict(sources),)}
            stack.enter_context(parallel_config("loky", n_jobs=n_jobs, **start))
        # Workers that we did not start get the user's code itself, and not only its name.
        for name in sources.keys() - cloudpickle.list_registry_pickle_by_value():
            if name.partition(".")[0] != __package__:
                cloudpickle.register_pickle_by_value(sys.modules[name])
                stack.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        yield


def _compute(
    requests: list[RunRequest], folder: Path | str | None, shows_progress: bool
) -> list[Run]:
    with (
        nullcontext() if folder is None else open_store(Path(folder)) as store,
        progress_bar(is_shown=shows_progress) as show,
    ):
        sources = ["resumed" if store and store.load(each.key) else "computed" for each in requests]
        runs = compute_runs(
            requests, store, lambda done, n: show(f"{done:,} of {n:,} runs", done / (n or 1))
        )
    return [run | {"source": source} for run, source in zip(runs, sources, strict=True)]


def _warn(result: ComparisonResult) -> None:
    notes = result.failure_notes()
    for name, own in result.runs.dropna(subset="warning").groupby("method", sort=False):
        notes.append(f"{name} warned in {len(own)} runs, first with {own['warning'].iloc[0]}")
    for note in notes:
        warnings.warn(note, stacklevel=3)
