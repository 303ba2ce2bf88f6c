"""Charts of a user's table. Plotly reads text as HTML, so we escape it with `_escaped`."""

from dataclasses import replace
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from semincl_core.data import best_class
from semincl_core.estimators.base import one_column_per_class
from semincl_core.experiments import fits
from semincl_core.experiments.own_data.analysis import AUTOMATIC, analysis_of
from semincl_core.experiments.own_data.live import OwnDataSettings
from semincl_core.experiments.own_data.projection import (
    MOST_LABELED,
    MOST_UNLABELED,
    Grid,
    around,
    axis_titles,
    input_grid,
    project,
)
from semincl_core.experiments.own_data.study import Study
from semincl_core.figures import style
from semincl_core.figures.captions import captioned
from semincl_core.figures.chart import Axis, Chart, Trace, dots, line
from semincl_core.figures.classes import class_leads, class_marker, class_regions
from semincl_core.figures.scatter import boundary
from semincl_core.figures.script import fit_code
from semincl_core.numerics import Floats, Ints

_LOW_TO_HIGH = [[0, "#5b5bd6"], [0.35, "#17afc3"], [0.65, "#d9b310"], [1, "#e4572e"]]
_MOST_IN_LEGEND = _MOST_COUNTS_WRITTEN = 12
_MOST_DOTS = 1000


def projection(settings: OwnDataSettings, seconds: float = np.inf) -> Chart:
    """The automatic learner's predictions. With finite `seconds`, this does not wait for them."""
    study, analysis = settings.study, analysis_of(settings.study)
    while np.isinf(seconds) and not analysis.has_predictions:
        analysis.advance(0)
    labeled, unlabeled, points = project(study)
    title = "Labels (large) and predictions (small)"
    if not analysis.has_predictions:
        return _rows_chart(title, study, points, labeled, unlabeled)
    chart = _rows_chart(title, study, points, labeled, unlabeled, analysis.predictions[unlabeled])
    if grid := input_grid(study):
        return replace(chart, traces=[*_fitted(study, grid, analysis.on_grid), *chart.traces])
    return chart


@captioned()
def live_fit(settings: OwnDataSettings) -> Chart:
    """SemiNCL at the sliders' values, for a table with one or two numeric inputs."""
    study, (labeled, unlabeled, _) = settings.study, settings.source.rows()
    grid = input_grid(study)
    assert grid
    outputs = fits.semincl(settings).predict(study.encode(grid.rows))
    if study.has_classes:
        outputs = one_column_per_class(outputs)
    labeled = labeled[:MOST_LABELED]
    unlabeled = unlabeled[: min(settings.n_unlabeled, MOST_UNLABELED)]
    points = study.inputs.iloc[np.append(labeled, unlabeled)].set_axis(axis_titles(study), axis=1)
    chart = _rows_chart("The fit of SemiNCL", study, points, labeled, unlabeled)
    return replace(chart, traces=[*_fitted(study, grid, outputs), *chart.traces])


def predicted_against_actual(settings: OwnDataSettings, seconds: float = np.inf) -> Chart:
    """The automatic learner on labels that it did not see: the hidden ones, or each fold's."""
    study, analysis = settings.study, analysis_of(settings.study)
    if np.isinf(seconds):  # On the page, the progress bar does the work.
        analysis.advance()
    parts = analysis.held_out.get(AUTOMATIC, [])[: 1 if len(study.hidden) else None]
    actual = [study.y[draw.scored] for draw in analysis.draws[: len(parts)]]
    values = (np.concatenate([np.empty(0), *each]) for each in (actual, parts))
    return _against_actual("Predicted against actual", study, *values)


def live_predictions(settings: OwnDataSettings) -> Chart:
    """SemiNCL at the sliders' values, on the test rows."""
    fit = fits.semincl(settings)
    outputs = fit.data.y_test.reshape(len(fit.data.y_test), -1), fit.predict(fit.data.X_test)
    values = (
        best_class(each).astype(int) if fit.data.has_classes else each[:, 0] for each in outputs
    )
    return _against_actual("SemiNCL on the test rows", settings.study, *values)


@fit_code.register
def _(settings: OwnDataSettings) -> tuple[list[str], list[str]]:
    """The script names the file through the study's repr, and reads it again."""
    return [f"from {Study.__module__} import {Study.__name__}"], []


def _escaped(text: str, length: int = 24) -> str:
    short = " ".join(text.split())
    short = short if len(short) <= length else short[: length - 1] + "…"
    return escape(short, quote=False).replace("$", "&#36;")  # Two dollars would start TeX.


def _rows_chart(
    title: str,
    study: Study,
    points: pd.DataFrame,
    labeled: Ints,
    unlabeled: Ints,
    predicted: Floats | None = None,
) -> Chart:
    """With one input, the height of a row is its label or its prediction."""
    grid = input_grid(study)
    ranges = [(a[0], a[-1]) for a in grid.axes] if grid else map(around, points.to_numpy().T)
    axes = [Axis(_escaped(name, 40), ends) for name, ends in zip(points, ranges, strict=True)]
    labels, others = points.loc[labeled].to_numpy(), points.loc[unlabeled].to_numpy()
    grey = style.UNLABELED
    if len(axes) == 1:
        axes.append(_target_axis(study))
        heights = np.full(len(others), around(study.y)[0]) if predicted is None else predicted
        labels, others = (
            np.column_stack([labels, study.y[labeled]]),
            np.column_stack([others, heights]),
        )
        grey = {"symbol": "line-ns-open", "size": 14, "color": style.GREY}
    if predicted is None:
        traces = [dots("unlabeled", others[:, 0], others[:, 1], grey)]
    else:
        traces = _coloured(study, others, predicted, {"size": 5, "opacity": 0.6}, is_label=False)
    look = {"size": 9, "line": {"color": style.INK, "width": 1}}
    traces += _coloured(study, labels, study.y[labeled], look, is_label=True)
    return Chart(title, axes[0], axes[1], traces)


def _target_axis(study: Study) -> Axis:
    names = [_escaped(label, 14) for label in study.target.labels]
    ticks = {"tickvals": list(range(len(names))), "ticktext": names, "automargin": True}
    return Axis(_escaped(study.target.name), around(study.y), options=ticks if names else {})


def _fitted(study: Study, grid: Grid, outputs: Floats) -> list[Trace]:
    """A curve, a map of predicted numbers, or decision regions, from the outputs on the grid."""
    best = outputs.argmax(axis=1) if study.has_classes else outputs[:, 0]
    if len(grid.axes) == 1:
        return [line("prediction", grid.axes[0], best, style.SEMINCL)]
    x, y = grid.axes
    if not study.has_classes:
        low, high = _colour_range(study)
        image = {
            "type": "heatmap",
            "name": "prediction",
            "x": x,
            "y": y,
            "z": best.reshape(len(y), -1),
        }
        scale = {"colorscale": _LOW_TO_HIGH, "zmin": low, "zmax": high, "showscale": False}
        return [image | scale | {"opacity": 0.35, "zsmooth": "best", "hoverinfo": "skip"}]
    leads, look = class_leads(outputs), {"color": style.INK, "width": 2}
    edges = boundary("decision boundary", (x, y), leads[:, 1:], look)
    return [*class_regions((x, y), leads), edges]


def _colour_range(study: Study) -> list[float]:
    return np.quantile(study.y[study.labeled], [0.02, 0.98]).tolist()


def _coloured(
    study: Study, points: Floats, values: Floats, look: dict[str, Any], is_label: bool
) -> list[Trace]:
    """Each name begins with a word of ours, so a spreadsheet cannot read it as a formula."""
    x, y = points.T
    if not study.has_classes:
        low, high = _colour_range(study)
        title = {"text": _escaped(study.target.name), "side": "right"}
        bar = {"title": title, "thickness": 12, "outlinewidth": 0}
        scale = {"colorscale": _LOW_TO_HIGH, "cmin": low, "cmax": high, "colorbar": bar}
        marker = look | scale | {"color": values, "showscale": is_label}
        role = "labeled" if is_label else "predicted"
        return [dots(role, x, y, marker, hovertemplate="%{marker.color:.4~g}")]
    labels = study.target.labels
    return [
        dots(
            f"{'class' if is_label else 'predicted'} {_escaped(label)}",
            x[values == k],
            y[values == k],
            look | class_marker(k),
            legendgroup=str(k),
            showlegend=is_label and len(labels) <= _MOST_IN_LEGEND,
            hoverinfo="name",
            hoverlabel={"namelength": -1},
        )
        for k, label in enumerate(labels)
    ]


def _against_actual(title: str, study: Study, actual: np.ndarray, predicted: np.ndarray) -> Chart:
    name = _escaped(study.target.name)
    x, y = Axis(f"predicted {name}"), Axis(f"actual {name}")
    if study.has_classes:
        return _confusion(Chart(title, x, y, []), study.target.labels, actual, predicted)
    ends = around(study.y)
    look = {"color": style.SEMINCL["color"], "size": 6, "opacity": 0.6}
    traces = [
        line("perfect", ends, ends, style.TRUTH),
        dots("held-out rows", predicted[:_MOST_DOTS], actual[:_MOST_DOTS], look),
    ]
    return Chart(title, replace(x, range=ends), replace(y, range=ends), traces)


def _confusion(frame: Chart, labels: tuple[str, ...], actual: Floats, predicted: Floats) -> Chart:
    n = len(labels)
    counts = np.bincount((actual * n + predicted).astype(int), minlength=n * n).reshape(n, n)
    names, places = [_escaped(label, 14) for label in labels], np.arange(n)
    is_written = n <= _MOST_COUNTS_WRITTEN and len(actual) > 0
    cells = {
        "type": "heatmap",
        "name": "rows",
        "x": places,
        "y": places,
        "z": counts / np.maximum(counts.sum(axis=1, keepdims=True), 1),
        "zmin": 0,
        "zmax": 1,
        "customdata": counts,
        "hovertemplate": "%{customdata:,} predicted as %{x}, actually %{y}<extra></extra>",
        "colorscale": [[0, "rgba(23,175,195,0.04)"], [1, "rgba(23,175,195,0.7)"]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    traces: list[Trace] = [cells]
    if is_written:
        words = {"mode": "text", "text": [f"{c:,}" if c else "" for c in counts.ravel()]}
        traces.append(dots("", *np.meshgrid(places, places), {}, hoverinfo="skip") | words)
    ticks: dict[str, Any] = {"tickvals": places.tolist(), "ticktext": names, "automargin": True}
    ticks |= {"showgrid": False, "zeroline": False}
    x = replace(frame.x, range=(-0.5, n - 0.5), options=ticks)
    y = replace(frame.y, options=ticks | {"range": [n - 0.5, -0.5]})
    return replace(frame, x=x, y=y, traces=traces)
