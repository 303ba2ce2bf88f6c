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
from semincl_core.numerics import Floats
from semincl_core.paper import example_data
from semincl_core.paper.kinds import looks
from semincl_core.paper.kinds.item import Exhibit, Item
from semincl_core.paper.plan import NCL, PICTURE, SEMINCL, Protocol
from semincl_core.paper.readings import Reading
from semincl_core.paper.results import Results

_X = Axis("x", sinc.DOMAIN)
_TERMS = {
    "member_error": (style.MEMBER_ERROR, "star"),
    "diversity": (style.DIVERSITY, "triangle-up"),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class ExampleFigure(Item):
    measured: tuple[str, ...]  # what is measured under every reading

    @property
    def methods(self) -> tuple[str, ...]:
        return (PICTURE, *self.measured)

    @property
    def shown_methods(self) -> tuple[str, ...]:
        return (PICTURE,)

    def repeats(self, dataset: str, method: str, protocol: Protocol, n_rows: int) -> int:
        return protocol.example_seeds

    def grid_runs(
        self, dataset: str, method: str, protocol: Protocol, n_rows: int
    ) -> Iterable[tuple[float, int]]:
        return product([0], range(protocol.example_seeds)) if method in self.measured else ()

    @property
    def open_points(self) -> tuple[str, ...]:
        own = (
            point for point in super().open_points if point != "layout" or "sinc" not in self.sets
        )
        return (*own, "fewest_unlabeled")

    def exhibit(self, results: Results) -> Exhibit:
        runs = pd.DataFrame(results.under(results.reading, self.name, PICTURE))
        counts = example_data.UNLABELED_COUNTS[self.sets[0]]
        numbers = runs[["seed", "errors", "ncl_error"]].assign(n_unlabeled=[counts] * len(runs))
        numbers = numbers.explode(["n_unlabeled", "errors"]).rename(columns={"errors": "error"})
        numbers = numbers[numbers["n_unlabeled"] >= results.reading.fewest_unlabeled]
        saddles = f"In {runs['is_saddle'].sum()} of {len(runs)} seeds, SemiNCL has no true minimum."
        notes = [self.reading_note(results), saddles, looks.BANDS_NOTE]
        panels = self.panels(runs, numbers, results.reading)
        return Exhibit(self, notes, panels, numbers, most_panel_rows=1)

    def panels(self, runs: pd.DataFrame, errors: pd.DataFrame, reading: Reading) -> list[Chart]:
        raise NotImplementedError


class SincFigure(ExampleFigure):
    def panels(self, runs: pd.DataFrame, errors: pd.DataFrame, reading: Reading) -> list[Chart]:
        # At a saddle point, the two sums are hundreds of times as large as the fit.
        highest = max(_term(runs, model, "member_error").max() for model in ("plain", "semincl"))
        y = Axis("y", (-1.0, 1.2 * max(highest, 1.5)), linear_within=1.0)
        ends = errors[["error", "ncl_error"]].astype(float).quantile([0.1, 0.9]).to_numpy()
        mse = Axis("test MSE", (ends.min() / 1.2, ends.max() * 1.2), log=True)
        return [
            _sinc_fit("(a) No unlabeled points", runs, "plain", y),
            _sinc_fit("(b) 2000 unlabeled points", runs, "semincl", y),
            _against_unlabeled("(c) Test error", errors, mse, unit=1),
        ]


class GaussiansFigure(ExampleFigure):
    def panels(self, runs: pd.DataFrame, errors: pd.DataFrame, reading: Reading) -> list[Chart]:
        return [
            _boundaries("(a) SemiNCL versus NCL", runs, reading.layout),
            _against_unlabeled("(b) Test error", errors, Axis("test error (%)"), unit=100),
        ]


def _term(runs: pd.DataFrame, model: str, name: str) -> Floats:
    return np.median(runs[f"{model}_{name}"].tolist(), axis=0)


def _sinc_fit(title: str, runs: pd.DataFrame, model: str, y: Axis) -> Chart:
    data, x = example_data.generate("sinc", int(runs["seed"].min())), example_data.LINE
    traces = [
        dots("", data.X, data.y, {"color": style.GREY, "size": 2.5, "opacity": 0.5}),
        line("sinc", x, example_data.LINE_TRUTH, style.TRUTH),
    ]
    for term, (look, symbol) in _TERMS.items():
        middle = _term(runs, model, term)
        marks = {
            "mode": "lines+markers",
            "marker": {"symbol": symbol, "size": 6, "maxdisplayed": 27},
        }
        traces.append(
            line(term.replace("_", " "), x, middle, {"color": look["color"], "width": 1}, **marks)
        )
    traces += looks.banded(SEMINCL, x, runs[f"{model}_curve"].tolist(), style.SEMINCL)
    return Chart(title, _X, y, traces)


def _against_unlabeled(title: str, errors: pd.DataFrame, y: Axis, unit: int) -> Chart:
    traces = []
    for name, column, look in (NCL, "ncl_error", style.NCL), (SEMINCL, "error", style.SEMINCL):
        curves = errors.pivot(index="seed", columns="n_unlabeled", values=column)
        traces += looks.banded(name, curves.columns.astype(int), unit * curves, look)
    return Chart(title, Axis("unlabeled points"), y, traces)


def _boundaries(title: str, runs: pd.DataFrame, layout: str) -> Chart:
    data = example_data.generate("gaussians", int(runs["seed"].min()), layout)
    traces = [
        *scatter.class_dots(data.X[:360], data.y[:360], size=4),
        scatter.cloud(data.X_unlabeled[:120]),
        *_vote(NCL, runs["ncl_map"], style.NCL),
        *_vote(SEMINCL, runs["semincl_map"], style.SEMINCL),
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
