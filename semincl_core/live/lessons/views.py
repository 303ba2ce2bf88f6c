"""What a lesson's figure shows: its charts, and the text that follows its sliders."""

import operator
from dataclasses import replace
from html import escape

from semincl_core.experiments import fits
from semincl_core.experiments.elm_settings import ElmSettings
from semincl_core.experiments.fields import Declared
from semincl_core.experiments.settings import Settings
from semincl_core.figures.ssl_elm import ssl_elm_chart
from semincl_core.live.board import Panel
from semincl_core.live.charts import CHARTS, Figure
from semincl_core.live.lessons import LiveFigure
from semincl_core.live.lessons.numbers import PLACEHOLDER, text_of, value_of
from semincl_core.live.panels import badge
from semincl_core.live.verdict import slider_limits

CHART_HEIGHT = 370
CHARTS_FOR: dict[type[Declared], dict[str, Figure]] = {
    Settings: CHARTS,
    ElmSettings: {
        "ssl_elm": Figure(ssl_elm_chart, "Large marks are labels, and thin lines join neighbours.")
    },
}
COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}


def charts_of(figure: LiveFigure) -> list[Figure]:
    charts = [CHARTS_FOR[type(figure.settings)][name] for name in figure.charts]
    captions = figure.captions or [chart.notice for chart in charts]
    return [replace(chart, notice=caption) for chart, caption in zip(charts, captions, strict=True)]


def chart_widths(figure: LiveFigure) -> list[float]:
    return [shown.width for shown in charts_of(figure)]


def is_solved(figure: LiveFigure, settings: Declared) -> bool:
    return all(
        COMPARISONS[comparison](value_of(left, settings), value_of(right, settings))
        for left, comparison, right in figure.goal
    )


def figure_text(figure: LiveFigure, settings: Declared, links_to_page: bool = True) -> Panel:
    def filled(html: str) -> str:
        return PLACEHOLDER.sub(lambda found: f"<b>{text_of(found[1], settings)}</b>", html)

    parts, limits, page = [filled(figure.text)], {}, "ssl-elm"
    if isinstance(settings, Settings):
        fit, page = fits.semincl(settings), settings.demo.page
        limits = slider_limits(fit)
        if not fit.is_minimum:
            parts.insert(0, badge(is_minimum=False))
    if links_to_page:
        parts.append(f'<a href="./{page}?{escape(settings.link())}">Open the full page.</a>')
    html = f"<p>{' '.join(parts)}</p>"
    if figure.goal and is_solved(figure, settings):
        html += f'<p class="goal solved" role="status"><b>✓ Solved.</b> {filled(figure.solved)}</p>'
    elif figure.goal:
        html += '<p class="goal" role="status">You have not reached the goal yet.</p>'
    return Panel(html, limits)
