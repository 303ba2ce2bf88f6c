"""Exhibits as files (a figure, CSV and LaTeX), and the report that holds all exhibits."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from html import escape
from math import ceil

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from semincl_core.bench.sheet import STYLE, Sheet
from semincl_core.figures import style
from semincl_core.figures.subplots import PageSize, arrange, spec_of
from semincl_core.paper.contents import OVERVIEW
from semincl_core.paper.kinds.item import Exhibit
from semincl_core.paper.report import curves
from semincl_core.paper.report.findings import findings_html
from semincl_core.paper.results import Results
from semincl_core.paper.verdicts import Finding

_PAGE_STYLE = f"""
body {{ max-width: 1240px; margin: 1.5rem auto; padding: 0 1rem; color: {style.INK};
  font: 15px/1.45 Arial, Helvetica, sans-serif; }}
.figure {{ overflow-x: auto; }} pre {{ white-space: pre-wrap; }}
"""


def texts(exhibit: Exhibit) -> dict[str, Callable[[], str]]:
    """For each file name, a function that makes the file's text."""
    name, title = exhibit.item.name, exhibit.item.title
    files = {
        f"{name}.html": lambda: _page(title, _body(exhibit, exhibit.sheets)),
        f"{name}.csv": lambda: exhibit.numbers.to_csv(
            index=False, float_format="%.6g", lineterminator="\n"
        ),
    }
    if exhibit.sheets:
        head = f"% Needs the packages booktabs and graphicx.\n% {exhibit.caption}\n"
        tables = (sheet.latex() for sheet in exhibit.sheets)
        files[f"{name}.tex"] = partial("\n".join, [head, *tables])
    return files


def figure(exhibit: Exhibit) -> go.Figure:
    """The panels side by side as in the paper. In two rows, each pair of panels is a column."""
    panels = exhibit.panels
    n_rows = exhibit.most_panel_rows if len(panels) > 2 else 1
    by_row = [spec_of(panel) for row in range(n_rows) for panel in panels[row::n_rows]]
    return arrange(by_row, ceil(len(panels) / n_rows), PageSize(1200, 13, 330))


def report(results: Results, exhibits: Sequence[Exhibit], left_out: Mapping[str, str]) -> str:
    """One self-contained page. `left_out` gives the reason for each item or set that is absent."""
    settings = results.settings
    parts = [
        "<p>Chen, Jiang and Yao, “Semisupervised Negative Correlation Learning”, IEEE TNNLS, 2018. "
        "The paper leaves some details open, so we judge each claim under many readings. Click a "
        f"claim to see them all. This report has {len(results.runs):,} runs of the "
        f"{escape(settings['protocol']['name'])} protocol, with seed {settings['seed']}.</p>"
    ]
    for exhibit in exhibits:
        parts.append(f"<h2>{escape(exhibit.item.title)}</h2>")
        if exhibit.item is OVERVIEW:
            parts += [_body(exhibit, []), findings_html(OVERVIEW.findings(results), _curve_html)]
        else:
            parts.append(_body(exhibit, exhibit.sheets))
    if left_out:
        parts.append(Sheet("Left out", ["What", "Why"], list(left_out.items()), wraps=True).html())
    text = escape(results.settings_text())
    parts.append(
        f"<details><summary>Settings, seeds and versions</summary><pre>{text}</pre></details>"
    )
    return _page("Reproducing the SemiNCL paper", "\n".join(parts))


def curve_figure(found: Finding) -> go.Figure:
    size = {"width": 1000, "height": curves.curve_height(found) + 60}
    return curves.specification_curve(found).to_plotly().update_layout(size)


def _curve_html(found: Finding) -> str:
    return "" if found.is_weak else _figure_html(curve_figure(found), found.claim.name)


def _figure_html(figure: go.Figure, name: str) -> str:
    options = {"div_id": name, "config": {"displaylogo": False}}
    chart = figure.to_html(include_plotlyjs=False, full_html=False, **options)
    return f'<div class="figure">{chart}</div>'


def _body(exhibit: Exhibit, sheets: Sequence[Sheet]) -> str:
    chart = _figure_html(figure(exhibit), exhibit.item.name)
    return f"{chart}<p>{escape(exhibit.caption)}</p>{''.join(sheet.html() for sheet in sheets)}"


def _page(title: str, body: str) -> str:
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title>'
        f"<style>{_PAGE_STYLE}{STYLE}</style><script>{get_plotlyjs()}</script>"
        f"<h1>{escape(title)}</h1>{body}</html>"
    )
