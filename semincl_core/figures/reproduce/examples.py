"""Figs. 2 and 3."""

import numpy as np
import pandas as pd
from contourpy import contour_generator

from semincl_core.data import sinc
from semincl_core.experiments.reproduce import examples
from semincl_core.experiments.reproduce.plan import READINGS, SETS
from semincl_core.figures import scatter, style
from semincl_core.figures.chart import Axis, Chart, Trace, area, dots, joined, line
from semincl_core.figures.reproduce import looks

_X = Axis("x", sinc.DOMAIN)
_SHORT = {
    "printed": "λ2 = 0.3",
    "stable": "0.9 of the limit",
    "untuned": "the same, untuned",
    "agreeing": "λ2 = −0.1",
}
_NCL = "NCL, labeled rows"


def sinc_panels(runs: pd.DataFrame) -> list[Chart]:
    printed = runs[runs["method"] == "printed"]
    if printed.empty:
        return []
    others = [name for name in READINGS if name != "printed"]
    return [
        _sinc_fit("(a) Without unlabeled data", printed, "plain"),
        _sinc_terms("(a) Its two terms", printed, "plain"),
        _sinc_fit("(b) With 2000 unlabeled points", printed, "semincl"),
        _sinc_terms("(b) Its two terms", printed, "semincl"),
        _against_unlabeled("(c) Error against unlabeled points", runs, "sinc", ["printed"]),
        _against_unlabeled("(c) Settings that have a minimum", runs, "sinc", others),
    ]


def gaussians_panels(runs: pd.DataFrame) -> list[Chart]:
    panels = []
    for layout in SETS["fig3"]:
        own = runs[runs["dataset"] == layout]
        if not (printed := own[own["method"] == "printed"]).empty:
            panels += [
                _boundaries(f"(a) Boundaries, layout “{layout}”", printed, layout),
                _against_unlabeled(f"(b) Test error, “{layout}”", own, layout, list(READINGS)),
            ]
    return panels


def numbers(runs: pd.DataFrame) -> pd.DataFrame:
    """A row for each seed, reading and number of unlabeled points."""
    runs = runs.assign(n_unlabeled=runs["dataset"].map(examples.unlabeled_counts))
    names = ["dataset", "method", "seed", "n_unlabeled", "errors", "ncl_error"]
    table = runs[names].explode(["n_unlabeled", "errors"], ignore_index=True)
    return table.rename(columns={"method": "reading", "errors": "error"})


def _sinc_fit(title: str, runs: pd.DataFrame, model: str) -> Chart:
    data, x = examples.generate("sinc", int(runs["seed"].min())), examples.LINE
    curves = runs[f"{model}_curve"].tolist()
    traces = [dots("labeled", data.X, data.y, {"color": style.GREY, "size": 3, "opacity": 0.6})]
    if model == "plain":
        traces += looks.banded("λ2 = 0", x, curves, style.WITHOUT_LAMBDA2)
        traces += looks.banded(_NCL, x, runs["ncl_curve"].tolist(), style.NCL)
    else:
        traces += looks.banded(_SHORT["printed"], x, curves, style.SEMINCL)
        # The median of many fits is smoother than any of them.
        traces.append(line("its first seed", x, curves[0], style.SEMINCL | {"width": 1}))
    traces.append(line("sinc", x, examples.LINE_TRUTH, style.TRUTH))
    return Chart(title, _X, Axis("y", (-1.0, 1.5)), traces)


def _sinc_terms(title: str, runs: pd.DataFrame, model: str) -> Chart:
    terms = {"member_error": style.MEMBER_ERROR, "diversity": style.DIVERSITY}
    traces = [
        trace
        for term, look in terms.items()
        for trace in looks.banded(
            term.replace("_", " "), examples.LINE, runs[f"{model}_{term}"].tolist(), look
        )
    ]
    return Chart(title, _X, Axis("sum over members", (1e-3, 1e4), log=True), traces)


def _against_unlabeled(title: str, runs: pd.DataFrame, name: str, readings: list[str]) -> Chart:
    counts, unit = examples.unlabeled_counts(name), 1 if name == "sinc" else 100
    reading_looks = dict(zip(READINGS, [style.SEMINCL, *looks.VARIANTS], strict=True))
    ncl = runs.loc[runs["method"] == "printed", ["ncl_error"] * len(counts)]
    traces = looks.banded(_NCL, counts, unit * ncl, style.NCL)
    for reading in readings:
        if errors := runs.loc[runs["method"] == reading, "errors"].tolist():
            curves = unit * np.array(errors)
            band, middle = looks.banded(_SHORT[reading], counts, curves, reading_looks[reading])
            # Four bands of one colour would hide each other.
            traces += [band, middle] if reading == "printed" else [middle]
    error = Axis("test MSE", (1e-3, 10.0), log=True) if name == "sinc" else Axis("test error (%)")
    return Chart(title, Axis("unlabeled points"), error, traces)


def _boundaries(title: str, runs: pd.DataFrame, layout: str) -> Chart:
    data = examples.generate(layout, int(runs["seed"].min()))
    traces = [
        *scatter.class_dots(data.X[:360], data.y[:360], size=4),
        scatter.cloud(data.X_unlabeled[:120]),
        *_vote(_NCL, runs["ncl_map"], style.NCL),
        *_vote(_SHORT["printed"], runs["semincl_map"], style.SEMINCL),
    ]
    x, y = ((float(axis[0]), float(axis[-1])) for axis in examples.PLANE_AXES)
    return Chart(title, Axis("x₁", x), Axis("x₂", y), traces)


def _vote(name: str, maps: pd.Series, look: style.Line) -> list[Trace]:
    """The majority's boundary, in a band where a quarter to three quarters of the seeds say +1."""
    shares = np.mean([examples.unpack(text) for text in maps], axis=0)
    polygons, offsets, *_ = contour_generator(*examples.PLANE_AXES, shares).filled(0.25, 0.75)
    rings = [
        ring
        for points, ends in zip(polygons, offsets, strict=True)
        for ring in np.split(np.asarray(points), np.asarray(ends)[1:-1])
    ]
    margins = shares.reshape(-1, 1) - 0.499  # An even vote must fall on one side.
    return [
        area("", *joined(rings), looks.shade(look), legendgroup=name),
        scatter.boundary(name, examples.PLANE_AXES, margins, look, legendgroup=name),
    ]
