"""Charts of a user's table. Plotly reads text as HTML, so theirs goes through `_plain`."""

from dataclasses import replace
from html import escape
from typing import Any

import numpy as np
from plotly.colors import qualitative

from semincl_core.experiments import fits
from semincl_core.experiments.own_data.analysis import AUTOMATIC, analysis_of
from semincl_core.experiments.own_data.live import OwnDataSettings
from semincl_core.experiments.own_data.projection import project
from semincl_core.experiments.own_data.study import Study
from semincl_core.figures import style
from semincl_core.figures.chart import Axis, Chart, Trace, dots, line
from semincl_core.figures.script import fit_code
from semincl_core.numerics import Floats

_COLOURS = (*style.CLASS_COLOURS, *qualitative.Vivid[1:10])
_LOW_TO_HIGH = [[0, "#5b5bd6"], [0.35, "#17afc3"], [0.65, "#d9b310"], [1, "#e4572e"]]
_SYMBOLS = (*style.CLASS_SYMBOLS, "diamond", "triangle-up", "cross", "triangle-down", "star")
_MOST_IN_LEGEND = _MOST_COUNTS_WRITTEN = 12
_MOST_DOTS = 1000


def projection(settings: OwnDataSettings) -> Chart:
    """Large marks are labels, and small ones predictions."""
    analysis_of(settings.study).finish()
    return projected_labels(settings).over(projected_predictions(settings))


def projected_labels(settings: OwnDataSettings) -> Chart:
    """The part of the projection that does not wait for a fit."""
    study = settings.study
    rows, points, is_labeled, shares = project(study)
    look = {"size": 9, "line": {"color": style.INK, "width": 1}}
    traces = _coloured(study, points[is_labeled], study.y[rows[is_labeled]], look, is_label=True)
    x, y = (
        Axis(f"principal axis {k + 1} ({share:.0%} of variance)", _around(points[:, k]))
        for k, share in enumerate(shares)
    )
    return Chart("Labels (large) and predictions (small)", x, y, traces)


def projected_predictions(settings: OwnDataSettings) -> Chart:
    """Grey until the analysis, which this never advances, is finished."""
    study, analysis = settings.study, analysis_of(settings.study)
    rows, points, is_labeled, _ = project(study)
    rows, points, is_finished = rows[~is_labeled], points[~is_labeled], analysis.is_finished
    traces = [dots("unlabeled", points[:, 0], points[:, 1], style.UNLABELED, showlegend=False)]
    if is_finished:
        look = {"size": 5, "opacity": 0.6}
        traces = _coloured(study, points, analysis.predictions[rows], look, is_label=False)
    return replace(projected_labels(settings), traces=traces, unfinished=not is_finished)


def predicted_against_actual(settings: OwnDataSettings, seconds: float = np.inf) -> Chart:
    """The automatic learner on labels that it did not see. With few `seconds`, it only looks."""
    study, analysis = settings.study, analysis_of(settings.study)
    if np.isinf(seconds):  # On the page, the progress bar does the work.
        analysis.finish()
    is_finished = analysis.is_finished
    predicted = analysis.held_out.get(AUTOMATIC, np.empty(0))
    actual = study.y[analysis.scored[: len(predicted)]]
    chart = _against_actual("Predicted against actual", study, actual, predicted)
    return replace(chart, unfinished=not is_finished)


def live_predictions(settings: OwnDataSettings) -> Chart:
    """SemiNCL at the sliders' values, on the test rows."""
    fit = fits.semincl(settings)
    data = fit.bench.data
    outputs = fit.predict(data.X_test), data.y_test.reshape(len(data.y_test), -1)
    predicted, actual = (
        (each[:, 0] > 0 if each.shape[1] == 1 else each.argmax(axis=1))
        if data.has_classes
        else each[:, 0]
        for each in outputs
    )
    return _against_actual("SemiNCL on the test rows", settings.study, actual, predicted)


@fit_code.register
def _(settings: OwnDataSettings) -> tuple[list[str], list[str]]:
    """The script names the file through the study's repr, and reads it again."""
    return [f"from {Study.__module__} import {Study.__name__}"], []


def _around(values: Floats) -> tuple[float, float]:
    margin = np.ptp(values) / 15 or 1.0
    return float(values.min() - margin), float(values.max() + margin)


def _plain(text: str, length: int = 24) -> str:
    short = " ".join(text.split())
    short = short if len(short) <= length else short[: length - 1] + "…"
    return escape(short, quote=False).replace("$", "&#36;")  # Two dollars would start TeX.


def _coloured(
    study: Study, points: Floats, values: Floats, look: dict[str, Any], is_label: bool
) -> list[Trace]:
    """Names begin with our own word, so that none is a formula in the chart's CSV."""
    x, y = points.T
    if not study.has_classes:
        low, high = np.quantile(study.y[study.labeled], [0.02, 0.98]).tolist()
        title = {"text": _plain(study.target.name), "side": "right"}
        bar = {"title": title, "thickness": 12, "outlinewidth": 0}
        scale = {"colorscale": _LOW_TO_HIGH, "cmin": low, "cmax": high, "colorbar": bar}
        marker = look | scale | {"color": values, "showscale": is_label}
        role = "labeled" if is_label else "predicted"
        return [dots(role, x, y, marker, hovertemplate="%{marker.color:.4~g}")]
    labels = study.target.labels
    return [
        dots(
            f"{'class' if is_label else 'predicted'} {_plain(label)}",
            x[values == k],
            y[values == k],
            look | {"color": _COLOURS[k % len(_COLOURS)], "symbol": _SYMBOLS[k % len(_SYMBOLS)]},
            legendgroup=str(k),
            showlegend=is_label and len(labels) <= _MOST_IN_LEGEND,
            hoverinfo="name",
            hoverlabel={"namelength": -1},
        )
        for k, label in enumerate(labels)
    ]


def _against_actual(title: str, study: Study, actual: np.ndarray, predicted: np.ndarray) -> Chart:
    name = _plain(study.target.name)
    x, y = Axis(f"predicted {name}"), Axis(f"actual {name}")
    if study.has_classes:
        return _confusion(Chart(title, x, y, []), study.target.labels, actual, predicted)
    ends = _around(study.target.known)
    look = {"color": style.SEMINCL["color"], "size": 6, "opacity": 0.6}
    traces = [
        line("perfect", ends, ends, style.TRUTH),
        dots("held-out rows", predicted[:_MOST_DOTS], actual[:_MOST_DOTS], look),
    ]
    return Chart(title, replace(x, range=ends), replace(y, range=ends), traces)


def _confusion(frame: Chart, labels: tuple[str, ...], actual: Floats, predicted: Floats) -> Chart:
    n = len(labels)
    counts = np.bincount((actual * n + predicted).astype(int), minlength=n * n).reshape(n, n)
    names, places = [_plain(label, 14) for label in labels], np.arange(n)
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
