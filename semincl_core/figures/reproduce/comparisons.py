"""Figs. 4 to 7, and the charts that go with the tables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from semincl_core.experiments.reproduce import growth, plan, tables
from semincl_core.experiments.reproduce.results import Results
from semincl_core.figures import style
from semincl_core.figures.chart import Axis, Chart, dots, line
from semincl_core.figures.reproduce import looks

_SOURCES = {
    tables.PUBLISHED: ("published", looks.PUBLISHED, -0.24),
    tables.DOCUMENTED: ("ours", looks.OURS, 0.0),
    tables.LAST: ("ours, last columns", looks.OURS_AGAIN, 0.24),
}
_MEASURES = {"fit_seconds": "CPU seconds", "peak_megabytes": "peak memory (MB)"}


def against_ncl(results: Results, names: Sequence[str]) -> Chart:
    """The paper's main result, set by set."""
    pair, traces = (plan.SEMINCL, plan.NCL), []
    for source in (tables.PUBLISHED, tables.DOCUMENTED):
        errors = pd.concat([tables.errors(results, table, pair, source) for table in names])
        means = errors.groupby(level="dataset").mean()
        ratios = means[plan.SEMINCL] / means[plan.NCL]
        name, marker, _ = _SOURCES[source]
        traces.append(dots(name, ratios.index.tolist(), ratios, marker))
    order = [name for table in names for name in plan.SETS[table] if name in traces[0]["x"]]
    sets = {"type": "category", "categoryarray": order, "tickangle": -45}
    traces.insert(0, line("NCL", order, np.ones(len(order)), style.NCL))
    doublings = {"tickvals": [2.0**power for power in range(-3, 7)], "tickformat": "~g"}
    return Chart(
        "SemiNCL's error over NCL's: lower is better",
        Axis("data set", options=sets | {"title": {"text": ""}, "automargin": True}),
        Axis("ratio of mean errors", log=True, options=doublings),
        traces,
    )


def rank_panels(ranks: pd.DataFrame, table: str) -> list[Chart]:
    """Bars are one critical difference long, so methods differ where theirs do not overlap."""
    methods, panels = tables.RANKED[table], []
    labels = [f"{method} †" if method in plan.PUBLISHED_ONLY else method for method in methods]
    ticks = {"tickvals": list(range(len(methods))), "ticktext": labels, "automargin": True}
    plain = {"title": {"text": ""}, "zeroline": False, "showgrid": False}
    for letter, (rate, at_rate) in zip("abcd", ranks.groupby("label_rate"), strict=False):
        traces = []
        for source, own in at_rate.groupby("source", sort=False):
            name, marker, offset = _SOURCES[source]
            critical, p = own[["critical_difference", "friedman_p"]].iloc[0]
            bar = {"type": "constant", "value": critical / 2, "thickness": 1.5, "width": 3}
            hover = f"rank %{{x:.2f}}, CD {critical:.2f}, Friedman p {p:.2g}"
            y = np.arange(len(methods)) + offset
            traces.append(dots(name, own["mean_rank"], y, marker, error_x=bar, hovertemplate=hover))
        x = Axis("mean rank (1 is best)", (0.0, 6.0))
        y_axis = Axis("method", (len(methods) - 0.5, -0.5), options=ticks | plain)
        panels.append(Chart(f"({letter}) {rate:.0%} labeled", x, y_axis, traces))
    return panels


def growth_panels(runs: pd.DataFrame, item: str) -> list[Chart]:
    columns = list(_MEASURES) if item == "table6" else ["error", "fit_seconds"]
    names = [name for name in plan.SETS[item] if name in set(runs["dataset"])]
    return [_growth(runs, item, name, column) for name in names for column in columns]


def _growth(runs: pd.DataFrame, item: str, name: str, column: str) -> Chart:
    in_percent, traces = (item, column) == ("fig7", "error"), []
    for method in plan.METHODS[item]:
        if not (curves := growth.by_seed(runs, name, method, column)).empty:
            values = curves * (100 if in_percent else 1)
            band, middle = looks.banded(method, curves.columns, values, *looks.METHODS[method])
            # Errors lie so close together that more bands would hide each other.
            traces += [middle] if column == "error" and method != plan.SEMINCL else [band, middle]
    words = _MEASURES.get(column, style.error_name(in_percent))
    decades = {"dtick": 1, "exponentformat": "none"}
    counts = {"tickvals": [250 * 4**step for step in range(5)], "exponentformat": "none"}
    y = Axis(words, log=True, options=decades) if column in _MEASURES else Axis(words)
    title = f"{'Random rows' if item == 'table6' else name}: {words}"
    return Chart(title, Axis("unlabeled rows", log=True, options=counts), y, traces)
