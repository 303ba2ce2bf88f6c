"""Fitting the automatic learner to a study, and scoring it beside a supervised baseline."""

from collections.abc import Iterator
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from semincl_core.data.tables import TEXT
from semincl_core.data.tables.layout import column_names
from semincl_core.data.tables.numbers import with_decimal_points
from semincl_core.experiments.own_data.study import Study, added_names
from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.scaling import Scaling

AUTOMATIC, LABELED_ONLY, FOREST = "automatic learner", "without unlabeled rows", "random forest"
MOST_LABELED = MOST_UNLABELED = 20_000  # that a fit sees; every row gets a prediction
N_FOLDS = 5
_ONE_FOLD_FROM = 2500  # labels, when a fifth of them is enough to score on
_MOST_SCORED = 20_000
_BLOCK_ROWS = 20_000
_ROWS_WORTH_A_FIT = 50_000  # to predict, for the progress bar
_DIGITS = 7  # of a predicted number, counted from the size of the targets' range
_MOST_TRIED_COLUMNS = 64  # at a split of a regression tree, or a wide table would take hours


class Score(NamedTuple):
    """The percentage misclassified or the root mean squared error, and its standard error."""

    error: float
    spread: float


class Analysis:
    """Work in steps, so that it can be watched. Results are there once it `is_finished`."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.training = study.labeled[:MOST_LABELED]
        self.folds = [] if len(study.hidden) else _folds(study, self.training)
        self.scored = np.concatenate([study.hidden[:_MOST_SCORED], *self.folds])
        self.held_out: dict[str, Floats] = {}  # each method's predictions on the scored rows
        self.predictions, self.probabilities = np.full((2, len(study.y)), np.nan)
        self.summary = ""
        self.share_done, self.doing, self.is_finished = 0.0, "Fitting", False
        self._steps, self._lock = self._work(), Lock()

    def finish(self) -> None:
        while not self.is_finished:
            self.step()

    def step(self) -> None:
        with self._lock:
            try:
                self.share_done, self.doing = next(self._steps)
            except StopIteration:
                self.is_finished = True
            except BaseException:
                self._steps = self._work()  # A failed generator would pass for a finished one.
                raise

    def scores(self) -> dict[str, Score]:
        """Empty if there are too few labels to hold any out."""
        self.finish()
        scores = {}
        for method in self.held_out:
            mean, spread = _mean_and_spread(self._losses(method))
            root = float(np.sqrt(mean))
            rmse = Score(root, spread / (2 * root) if root else 0.0)  # by the delta method
            scores[method] = Score(100 * mean, 100 * spread) if self.study.has_classes else rmse
        return scores

    def lead_over(self, method: str) -> int:
        """1 or -1 if the learner is two standard errors better or worse on the same rows, or 0."""
        mean, spread = _mean_and_spread(self._losses(method) - self._losses(AUTOMATIC))
        return int(np.sign(mean)) if abs(mean) > 2 * spread else 0

    def output(self, n_rows: int | None = None) -> pd.DataFrame:
        """The rows of the table, in order and as text, each with its prediction."""
        self.finish()
        study, cells = self.study, self.study.table.cells[:n_rows].copy()
        for column in (study.target, *study.columns):
            if column.mark == ",":  # One file should have one decimal mark.
                is_number = ~np.isnan(column.values[:n_rows])
                cells.loc[is_number, column.name] = with_decimal_points(cells[column.name])
        status = np.zeros(len(study.y), dtype=int)
        status[study.labeled], status[study.hidden] = 1, 2
        predicted, probability, role = added_names(study.target.name)
        added = {}
        if study.has_classes:
            added[predicted] = _named(self.predictions, study.target.labels)
            added[probability] = _text(self.probabilities.round(4))
        else:
            decimals = _DIGITS - int(np.log10(np.ptp(study.target.known)))
            added[predicted] = _text(self.predictions.round(min(decimals, 300)))
        added[role] = _named(status, ("unlabeled", "labeled", "hidden"))
        stale = [c.name for c in study.columns if c.left_out == "an earlier prediction"]
        table = pd.concat([cells.drop(columns=stale), pd.DataFrame(added)[:n_rows]], axis=1)
        return table.set_axis(column_names(list(table)), axis=1)

    def _work(self) -> Iterator[tuple[float, str]]:
        study, unlabeled = self.study, self.study.unlabeled[:MOST_UNLABELED]
        starts = range(0, len(study.y), _BLOCK_ROWS)
        predicting = len(study.y) / _ROWS_WORTH_A_FIT
        total = 1 + predicting + max(len(self.folds), 1)
        yield 0.0, "Fitting"  # so that progress shows before the first long step
        model = self._fit(AUTOMATIC, self.training, unlabeled)
        self.summary = model.summary()
        for done, start in enumerate(starts):
            yield (1 + predicting * done / len(starts)) / total, "Predicting"
            self._predict(model, np.arange(start, min(start + _BLOCK_ROWS, len(study.y))))

        parts: dict[str, list[Floats]] = {}
        if len(study.hidden):
            yield 1 - 1 / total, "Fitting the baselines"
            parts[AUTOMATIC] = [self.predictions[self.scored]]
            for method in (LABELED_ONLY, FOREST):
                model = self._fit(method, self.training, unlabeled[:0])
                parts[method] = [model.predict(study.inputs.of(self.scored))]
        for done, fold in enumerate(self.folds):
            doing = f"Validating, fold {done + 1} of {len(self.folds)}"
            yield (1 + predicting + done) / total, doing
            rest = self.training[~np.isin(self.training, fold)]
            for method in (AUTOMATIC, FOREST):
                # The rows to be predicted are among the unlabeled ones, as in real use.
                model = self._fit(method, rest, np.append(fold, unlabeled))
                parts.setdefault(method, []).append(model.predict(study.inputs.of(fold)))
        self.held_out = {method: np.concatenate(each) for method, each in parts.items()}

    def _fit(self, method: str, labeled: Ints, unlabeled: Ints) -> Any:
        # Imported late, so that a bad file is refused and a first chart drawn without them.
        from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import FunctionTransformer

        from semincl_core.estimators.auto import AutoSSLClassifier, AutoSSLRegressor

        study, seed = self.study, self.study.choices.seed
        X, y = study.inputs.of(labeled), study.y[labeled]
        if method == FOREST:
            forest = RandomForestClassifier if study.has_classes else RandomForestRegressor
            # Trees work in 32 bits, which a far value or a large offset would not survive.
            scaling = Scaling.of(X)
            scaler = FunctionTransformer(lambda rows: np.clip(scaling.apply(rows), -1e30, 1e30))
            tried = "sqrt" if study.has_classes else min(X.shape[1], _MOST_TRIED_COLUMNS)
            return make_pipeline(scaler, forest(max_features=tried, random_state=seed)).fit(X, y)
        learner = AutoSSLClassifier if study.has_classes else AutoSSLRegressor
        return learner(random_state=seed).fit(X, y, study.inputs.of(unlabeled))

    def _predict(self, model: Any, rows: Ints) -> None:
        X = self.study.inputs.of(rows)
        if self.study.has_classes:
            probabilities = model.predict_proba(X)
            self.predictions[rows] = model.classes_[probabilities.argmax(axis=1)]
            self.probabilities[rows] = probabilities.max(axis=1)
        else:
            self.predictions[rows] = model.predict(X)

    def _losses(self, method: str) -> Floats:
        misses = self.held_out[method] - self.study.y[self.scored]
        return (misses != 0).astype(float) if self.study.has_classes else misses**2


def analysis_of(study: Study) -> Analysis:
    """The study's one analysis, as far as it has come. The study holds it, so both go together."""
    return vars(study).get("analysis") or vars(study).setdefault("analysis", Analysis(study))


def _folds(study: Study, rows: Ints) -> list[Ints]:
    """The held-out rows of each fold. A class's only row always stays in training."""
    strata = study.y[rows].astype(int) if study.has_classes else np.zeros(len(rows), dtype=int)
    order = np.argsort(strata, kind="stable")
    dealt = rows[order][np.bincount(strata)[strata[order]] > 1]
    if len(dealt) < N_FOLDS:
        return []
    return [dealt[fold::N_FOLDS] for fold in range(1 if len(rows) >= _ONE_FOLD_FROM else N_FOLDS)]


def _mean_and_spread(values: Floats) -> tuple[float, float]:
    deviation = Scaling.of(values[:, None]).deviation[0]
    return float(values.mean()), float(deviation / np.sqrt(max(len(values) - 1, 1)))


def _text(values: Floats) -> pd.Series:
    return pd.Series(values, dtype="float64[pyarrow]").astype(TEXT)


def _named(codes: np.ndarray, names: tuple[str, ...]) -> pd.Series:
    return pd.Series(pd.array(names, dtype=TEXT).take(codes.astype(int)))
