"""Fitting the automatic learner to a study, and scoring it beside supervised baselines."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from semincl_core.experiments.caching import cached
from semincl_core.experiments.jobs import Job
from semincl_core.experiments.own_data import validation
from semincl_core.experiments.own_data.output import output_table
from semincl_core.experiments.own_data.projection import input_grid
from semincl_core.experiments.own_data.study import Study
from semincl_core.experiments.own_data.validation import MOST_LABELED, MOST_UNLABELED, Draw
from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.scaling import Scaling

AUTOMATIC, LABELED_ONLY, FOREST = "automatic learner", "without unlabeled rows", "random forest"
_BLOCK_ROWS = 20_000
_MOST_TRIED_COLUMNS = 64  # at a split of a regression tree, or a wide table would take hours


class Score(NamedTuple):
    """The percentage misclassified or the root mean squared error, and its standard error."""

    error: float
    spread: float


class Analysis(Job):
    """First every row is predicted. Then the methods are scored, one draw of labels at a time."""

    INPUTS = ("study",)

    def __init__(self, study: Study) -> None:
        super().__init__()
        self.study = study
        self.draws = validation.draw_labels(study)
        methods = [AUTOMATIC, *[LABELED_ONLY] * bool(len(study.unlabeled)), FOREST]
        # For each method and draw, the predictions on the scored rows.
        self.held_out: dict[str, list[Floats]] = {method: [] for method in methods if self.draws}
        self.predictions, self.probabilities = np.full((2, len(study.y)), np.nan)
        self.on_grid = np.empty((0, 1))  # class probabilities or numbers, on `input_grid`
        self.weights = pd.Series()  # of the candidates that the learner uses
        self.merged_categories: dict[str, list[str]] = {}
        self.has_predictions = False
        self.share_done, self.doing = 0.0, "Fitting"
        self._model: Any = None
        self._n_predicted = 0

    def steps(self) -> Iterator[None]:
        if not self.has_predictions:
            yield from self._predict_every_row()
            self.share_done, self.doing = 0.0, "Measuring the error"
            yield
        fits = [(k, method) for k in range(len(self.draws)) for method in self.held_out]
        for done, (k, method) in enumerate(fits):
            if len(self.held_out[method]) == k:
                self.held_out[method].append(self._held_out(method, self.draws[k]))
                self.share_done = (done + 1) / len(fits)
                yield

    def scores(self) -> dict[str, Score]:
        """Each method's error. It is empty if there are too few labels to hold any out."""
        self.advance()
        scores = {}
        for method in self.held_out:
            mean, spread = validation.mean_and_standard_error(self._losses(method), self._groups())
            root = float(np.sqrt(mean))
            rmse = Score(root, spread / (2 * root) if root else 0.0)  # by the delta method
            scores[method] = Score(100 * mean, 100 * spread) if self.study.has_classes else rmse
        return scores

    def lead_over(self, method: str) -> int:
        """1 if the learner is clearly better than this method, -1 if clearly worse, and else 0."""
        return validation.compare(self._losses(AUTOMATIC), self._losses(method), self._groups())

    def output(self, n_rows: int | None = None, typed: bool = False) -> pd.DataFrame:
        """The file's rows with their predictions: as text, or with types for a workbook."""
        while not self.has_predictions:
            self.advance(0)
        return output_table(self.study, self.predictions, self.probabilities, n_rows, typed)

    def _predict_every_row(self) -> Iterator[None]:
        study, n_rows = self.study, len(self.study.y)
        if self._model is None:
            self._model = model = self._learner(study.labeled[:MOST_LABELED], study.unlabeled)
            self.weights = model.candidates_.query("weight >= 0.005")["weight"]
            self.merged_categories = model.encoder_.merged_categories_
        predict = self._model.predict_proba if study.has_classes else self._model.predict
        for start in range(self._n_predicted, n_rows, _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            found = predict(study.inputs[rows])
            if study.has_classes:
                self.probabilities[rows] = found.max(axis=1)
                found = self._model.classes_[found.argmax(axis=1)]
            self.predictions[rows], self._n_predicted = found, rows.stop
            if rows.stop < n_rows:
                self.share_done, self.doing = rows.stop / n_rows, "Predicting"
                yield
        if grid := input_grid(study):
            self.on_grid = predict(grid.rows).reshape(len(grid.rows), -1)
        self._model, self.has_predictions = None, True

    def _held_out(self, method: str, draw: Draw) -> Floats:
        study = self.study
        if method == AUTOMATIC and np.array_equal(draw.labeled, study.labeled[:MOST_LABELED]):
            return self.predictions[draw.scored]
        if method == FOREST:
            return _forest(study, draw.labeled)(study.inputs.iloc[draw.scored])
        # The rows to be scored are among the unlabeled ones, as they are in real use.
        unlabeled = study.rows_other_than(draw.labeled)[: None if method == AUTOMATIC else 0]
        return self._learner(draw.labeled, unlabeled).predict(study.inputs.iloc[draw.scored])

    def _learner(self, labeled: Ints, unlabeled: Ints) -> Any:
        # Imported late, so that a bad file is refused without waiting for scikit-learn.
        from semincl_core.estimators.auto import AutoSSLClassifier, AutoSSLRegressor

        study, rows = self.study, self.study.inputs.iloc
        learner = AutoSSLClassifier if study.has_classes else AutoSSLRegressor
        X_unlabeled = rows[unlabeled[:MOST_UNLABELED]] if len(unlabeled) else None
        return learner(random_state=study.choices.seed).fit(
            rows[labeled], study.y[labeled], X_unlabeled
        )

    def _losses(self, method: str) -> list[Floats]:
        pairs = zip(self.held_out[method], self.draws, strict=True)
        misses = [predicted - self.study.y[draw.scored] for predicted, draw in pairs]
        return [(each != 0).astype(float) if self.study.has_classes else each**2 for each in misses]

    def _groups(self) -> list[Ints]:
        return [self.study.groups[draw.scored] for draw in self.draws]


analysis_of = cached(4)(Analysis)


def _forest(study: Study, labeled: Ints) -> Callable[[pd.DataFrame], Floats]:
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    X = study.encode(study.inputs.iloc[labeled])
    # Trees work in 32 bits, which a far value or a large offset would not survive.
    scaling = Scaling.plain(X)
    kind = RandomForestClassifier if study.has_classes else RandomForestRegressor
    tried = "sqrt" if study.has_classes else min(X.shape[1], _MOST_TRIED_COLUMNS)
    forest = kind(max_features=tried, random_state=study.choices.seed)
    forest.fit(scaling.apply(X), study.y[labeled])
    return lambda rows: forest.predict(np.clip(scaling.apply(study.encode(rows)), -1e30, 1e30))
