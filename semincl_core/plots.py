"""The app's charts for a fitted model, as Plotly figures.

`boundary` and `curve` take any scikit-learn estimator. The others take a SemiNCL estimator, alone
or at the end of a Pipeline or a search. In `y`, unlabeled rows are marked as for `fit`.
"""

from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.pipeline import Pipeline
from sklearn.utils import check_array, check_consistent_length
from sklearn.utils.validation import check_is_fitted

from semincl_core.data import as_columns, grid_points
from semincl_core.estimators.base import one_column_per_class
from semincl_core.estimators.inputs import as_dense
from semincl_core.estimators.labels import is_minus_one, read_classes, read_numbers
from semincl_core.figures import fit, scatter, style
from semincl_core.figures.chart import Axis, Chart, Range, Trace, dots, numbered
from semincl_core.figures.classes import class_leads, class_marker, class_regions
from semincl_core.figures.diversity import subtraction_bars
from semincl_core.figures.stability import objective_map
from semincl_core.numerics import Floats, Mask
from semincl_core.numerics.objective import Penalties

_CURVE_POINTS, _PLANE_SIDE = 400, 200
_MARGIN = 0.06  # of the range of the data, on each side


def boundary(model: Any, X: ArrayLike, y: ArrayLike) -> go.Figure:
    """A classifier's regions and decision boundary, over rows X that have two columns."""
    return _boundary_chart(model, _Rows.of(model, X, y, has_classes=True), []).to_plotly()


def curve(model: Any, X: ArrayLike, y: ArrayLike) -> go.Figure:
    """A regressor's curve, over rows X that have one column."""
    return _curve_chart(model, _Rows.of(model, X, y, has_classes=False), []).to_plotly()


def members(model: Any, X: ArrayLike, y: ArrayLike) -> go.Figure:
    """Like `curve` or `boundary`, with a thin line for each member."""
    rows = _Rows.of(model, X, y, is_classifier(model))
    ensemble, grid = _unwrapped(model, rows.grid())
    outputs, title = ensemble.predict_members(grid), "The members and their mean"
    if not is_classifier(model):
        each = [
            fit.graphs("members", rows.axes[0], own[:, None], style.MEMBERS) for own in outputs.T
        ]
        return _curve_chart(model, rows, [numbered(each)], title).to_plotly()
    leads = (class_leads(_by_class(own))[:, 1:] for own in outputs.swapaxes(0, 1))
    each = [scatter.boundary("members", rows.axes, own, style.MEMBERS) for own in leads]
    return _boundary_chart(model, rows, [numbered(each)], title).to_plotly()


def decomposition(model: Any, X: ArrayLike, y: ArrayLike) -> go.Figure:
    """Member error − diversity = ensemble error, as means over the labeled rows of X."""
    ensemble, rows = _unwrapped(model, X)
    terms = np.array(ensemble.decompose(rows, y))
    if not (labeled := ~np.isnan(terms[0])).any():
        raise ValueError("y has no labels, so the errors cannot be measured.")
    return subtraction_bars(*terms[:, labeled].mean(axis=1)).to_plotly()


def stability(model: Any) -> go.Figure:
    """Which λ1 and λ2 give a minimum on the model's own networks and rows, at its α."""
    ensemble, _ = _unwrapped(model, None)
    penalties = Penalties(ensemble.lambda1_, ensemble.lambda2_, ensemble.alpha_)
    return objective_map(ensemble.objective_, penalties).to_plotly()


@dataclass(frozen=True)
class _Rows:
    X: Floats
    labeled: Mask
    labels: np.ndarray
    names: list[str]  # of the columns
    model_columns: Any  # the names that the model was fitted with, or None

    @classmethod
    def of(cls, model: Any, X: ArrayLike, y: ArrayLike, has_classes: bool) -> "_Rows":
        check_is_fitted(model)
        if is_classifier(model) != has_classes:
            raise ValueError(
                "Use plots.boundary for a classifier, and plots.curve for a regressor."
            )
        rows, usual = check_array(as_dense(X)), ["x1", "x2"] if has_classes else ["x"]
        if rows.shape[1] != len(usual):
            raise ValueError(
                f"This plot needs X with {'two columns' if has_classes else 'one column'}, but X "
                f"has {rows.shape[1]}. Fit the model on fewer columns, or on a projection of X."
            )
        if has_classes:
            is_class = any(map(is_minus_one, model.classes_))
            labeled, labels = read_classes(y, "class" if is_class else "unlabeled")
        else:
            labeled, labels = read_numbers(y)
        check_consistent_length(rows, labeled)
        fitted = getattr(model, "feature_names_in_", None)
        names = list(X.columns) if isinstance(X, pd.DataFrame) else usual
        if fitted is not None and isinstance(X, pd.DataFrame) and names != list(fitted):
            raise ValueError(f"The model was fitted on the columns {list(fitted)}, not on {names}.")
        return cls(rows, labeled, labels, [_text(name) for name in names], fitted)

    @property
    def axes(self) -> Any:
        """The lines of the grid, for each column."""
        n = _CURVE_POINTS if self.X.shape[1] == 1 else _PLANE_SIDE
        return tuple(np.linspace(*_with_margin(column), n) for column in self.X.T)

    def grid(self) -> Any:
        grid = grid_points(self.axes)
        return (
            grid if self.model_columns is None else pd.DataFrame(grid, columns=self.model_columns)
        )

    def axis(self, column: int) -> Axis:
        return Axis(self.names[column], _with_margin(self.X[:, column]))


def _curve_chart(model: Any, rows: _Rows, under: list[Trace], title: str = "The fit") -> Chart:
    outputs = np.reshape(model.predict(rows.grid()), (-1, 1))
    y = Axis("y", _with_margin(np.append(rows.labels, outputs)))
    assert y.range
    traces = [
        *fit.curve_points(rows.X[rows.labeled], rows.labels, rows.X[~rows.labeled], y.range[0]),
        *under,
        fit.graphs(_name(model), rows.axes[0], outputs, style.SEMINCL),
    ]
    return Chart(title, rows.axis(0), y, fit.last_drawn_first(traces))


def _boundary_chart(
    model: Any, rows: _Rows, under: list[Trace], title: str = "Decision boundary"
) -> Chart:
    leads, labeled = class_leads(_class_scores(model, rows.grid())), rows.X[rows.labeled]
    traces = class_regions(rows.axes, leads)
    if not rows.labeled.all():
        traces.append(scatter.cloud(rows.X[~rows.labeled]))
    for k, label in enumerate(dict.fromkeys([*model.classes_, *rows.labels])):
        x, y = labeled[rows.labels == label].T
        traces.append(dots(f"class {_text(label)}", x, y, class_marker(k) | {"size": 8}))
    line = scatter.boundary(_name(model), rows.axes, leads[:, 1:], style.SEMINCL)
    return Chart(title, rows.axis(0), rows.axis(1), [*traces, *under, line])


def _class_scores(model: Any, grid: Any) -> Floats:
    """A column for each class. Scores give smooth lines, so we use them if `predict` agrees."""
    is_predicted = np.asarray(model.predict(grid))[:, None] == model.classes_
    for method in ("decision_function", "predict_proba"):
        if hasattr(model, method):
            scores = _by_class(np.asarray(getattr(model, method)(grid)))
            if np.array_equal(class_leads(scores) > 0, is_predicted):
                return scores
    return is_predicted.astype(float)


def _by_class(scores: Floats) -> Floats:
    return one_column_per_class(as_columns(scores))


def _unwrapped(model: Any, X: Any) -> tuple[Any, Any]:
    """The SemiNCL estimator inside the model, and X as that estimator sees it."""
    check_is_fitted(model)
    if isinstance(model, Pipeline):
        return _unwrapped(model[-1], X if X is None or len(model) == 1 else model[:-1].transform(X))
    if hasattr(model, "best_estimator_"):
        return _unwrapped(model.best_estimator_, X)
    if not hasattr(model, "objective_"):
        raise ValueError(f"This plot needs a SemiNCL estimator, not {type(model).__name__}.")
    return model, X


def _name(model: Any) -> str:
    inner = model[-1] if isinstance(model, Pipeline) else getattr(model, "best_estimator_", None)
    if inner is not None:
        return _name(inner)
    name = type(model).__name__
    return name.removesuffix("Classifier").removesuffix("Regressor") or name


def _with_margin(values: Floats) -> Range:
    margin = _MARGIN * np.ptp(values) or 1.0
    return float(values.min() - margin), float(values.max() + margin)


def _text(value: object) -> str:
    return escape(str(value), quote=False)
