"""The paper's two examples: sinc (Fig. 2) and the eight Gaussians (Fig. 3)."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
from contourpy import contour_generator

from semincl_core.data import sinc
from semincl_core.figures import scatter, style
from semincl_core.figures.chart import Axis, Chart, Trace, area, dots, joined, line
from semincl_core.paper import example_data
from semincl_core.paper.kinds import looks
from semincl_core.paper.kinds.item import Exhibit, Item
from semincl_core.paper.plan import PICTURE, Protocol
from semincl_core.paper.results import Results

_X = Axis("x", sinc.DOMAIN)
_NCL = "NCL (labeled points only)"


@dataclass(frozen=True, eq=False, kw_only=True)
class ExampleFigure(Item):
    measured: tuple[str, ...]  # what is measured under every reading

    @property
    def methods(self) -> tuple[str, ...]:
        return (PICTURE, *self.measured)

    def repeats(self, dataset: str, method: str, protocol: Protocol, n_rows: int) -> int:
        return protocol.example_seeds

    def grid_runs(
        self, dataset: str, method: str, protocol: Protocol, n_rows: int
    ) -> Iterable[tuple[float, int]]:
        return product([0], range(protocol.example_seeds)) if method in self.measured else ()

    def runs_with(self, results: Results, dataset: str, reading: str) -> pd.DataFrame:
        runs = self.runs(results)
        own = runs[(runs["dataset"] == dataset) & (runs["method"] == reading)]
        return own.reindex(columns=["errors", "ncl_error", "is_saddle", "descent_gap"])

    def exhibit(self, results: Results) -> Exhibit:
        runs, panels = self.runs(results), []
        for dataset, own in runs.groupby("dataset", sort=False):
            if not (printed := own[own["method"] == PRINTED]).empty:
                panels += self.panels(dataset, own, printed)
        runs = runs.assign(n_unlabeled=runs["dataset"].map(example_data.unlabeled_counts))
        names = ["dataset", "method", "seed", "n_unlabeled", "errors", "ncl_error"]
        numbers = runs[names].explode(["n_unlabeled", "errors"], ignore_index=True)
        numbers = numbers.rename(columns={"method": "reading", "errors": "error"})
        return Exhibit(self, [looks.BANDS_NOTE, self.seeds_note(results)], panels, numbers)

    def panels(self, dataset: str, runs: pd.DataFrame, printed: pd.DataFrame) -> list[Chart]:
        """`printed` holds those of the runs that use the paper's own reading."""
        raise NotImplementedError


class SincFigure(ExampleFigure):
    def panels(self, dataset: str, runs: pd.DataFrame, printed: pd.DataFrame) -> list[Chart]:
        others = [name for name in READINGS if name != PRINTED]
        return [
            _sinc_fit("(a) With λ2 = 0", printed, "plain"),
            _sinc_terms("(a) Member error and diversity", printed, "plain"),
            _sinc_fit("(b) With 2000 unlabeled points", printed, "semincl"),
            _sinc_terms("(b) Member error and diversity", printed, "semincl"),
            _against_unlabeled("(c) Error as unlabeled data grows", runs, dataset, [PRINTED]),
            _against_unlabeled("(c) Error with stable settings", runs, dataset, others),
        ]


class GaussiansFigure(ExampleFigure):
    def panels(self, dataset: str, runs: pd.DataFrame, printed: pd.DataFrame) -> list[Chart]:
        return [
            _boundaries(f"(a) Boundaries in layout “{dataset}”", printed, dataset),
            _against_unlabeled(f"(b) Error in layout “{dataset}”", runs, dataset, list(READINGS)),
        ]


def _sinc_fit(title: str, runs: pd.DataFrame, model: str) -> Chart:
    data, x = example_data.generate("sinc", int(runs["seed"].min())), example_data.LINE
    curves = runs[f"{model}_curve"].tolist()
    traces = [dots("labeled", data.X, data.y, {"color": style.GREY, "size": 3, "opacity": 0.6})]
    if model == "plain":
        traces += looks.banded("λ2 = 0", x, curves, style.WITHOUT_LAMBDA2)
        traces += looks.banded(_NCL, x, runs["ncl_curve"].tolist(), style.NCL)
    else:
        traces += looks.banded(READINGS[PRINTED].legend, x, curves, style.SEMINCL)
        # The median of many fits is smoother than any of them.
        traces.append(line("the first seed alone", x, curves[0], style.SEMINCL | {"width": 1}))
    traces.append(line("sinc", x, example_data.LINE_TRUTH, style.TRUTH))
    return Chart(title, _X, Axis("y", (-1.0, 1.5)), traces)


def _sinc_terms(title: str, runs: pd.DataFrame, model: str) -> Chart:
    terms = {"member_error": style.MEMBER_ERROR, "diversity": style.DIVERSITY}
    traces = [
        trace
        for term, look in terms.items()
        for trace in looks.banded(
            term.replace("_", " "), example_data.LINE, runs[f"{model}_{term}"].tolist(), look
        )
    ]
    return Chart(title, _X, Axis("sum over members", (1e-3, 1e4), log=True), traces)


def _against_unlabeled(title: str, runs: pd.DataFrame, name: str, readings: list[str]) -> Chart:
    counts, unit = example_data.unlabeled_counts(name), 1 if name == "sinc" else 100
    reading_looks = dict(zip(READINGS, [style.SEMINCL, *looks.VARIANTS], strict=True))
    ncl = runs.loc[runs["method"] == PRINTED, ["ncl_error"] * len(counts)]
    traces = looks.banded(_NCL, counts, unit * ncl, style.NCL)
    for reading in readings:
        if errors := runs.loc[runs["method"] == reading, "errors"].tolist():
            curves = unit * np.array(errors)
            legend, look = READINGS[reading].legend, reading_looks[reading]
            band, middle = looks.banded(legend, counts, curves, look)
            # Four bands of one colour would hide each other.
            traces += [band, middle] if reading == PRINTED else [middle]
    error = Axis("test MSE", (1e-3, 10.0), log=True) if name == "sinc" else Axis("test error (%)")
    return Chart(title, Axis("unlabeled points"), error, traces)


def _boundaries(title: str, runs: pd.DataFrame, layout: str) -> Chart:
    data = example_data.generate(layout, int(runs["seed"].min()))
    traces = [
        *scatter.class_dots(data.X[:360], data.y[:360], size=4),
        scatter.cloud(data.X_unlabeled[:120]),
        *_vote(_NCL, runs["ncl_map"], style.NCL),
        *_vote(READINGS[PRINTED].legend, runs["semincl_map"], style.SEMINCL),
    ]
    x, y = ((float(axis[0]), float(axis[-1])) for axis in example_data.PLANE_AXES)
    return Chart(title, Axis("x₁", x), Axis("x₂", y), traces)


def _vote(name: str, maps: pd.Series, look: style.Line) -> list[Trace]:
    """The boundary of the majority vote, and a band where 25% to 75% of the seeds predict +1."""
    shares = np.mean([example_data.unpack(text) for text in maps], axis=0)
    polygons, offsets, *_ = contour_generator(*example_data.PLANE_AXES, shares).filled(0.25, 0.75)
    rings = [
        ring
        for points, ends in zip(polygons, offsets, strict=True)
        for ring in np.split(np.asarray(points), np.asarray(ends)[1:-1])
    ]
    margins = shares.reshape(-1, 1) - 0.499  # An even vote must fall on one side.
    return [
        area("", *joined(rings), style.faint(look["color"]), legendgroup=name),
        scatter.boundary(name, example_data.PLANE_AXES, margins, look, legendgroup=name),
    ]
