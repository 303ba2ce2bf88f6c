"""The site's pages: each explorer and each screen of the lessons, laid out in plain HTML."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from html import escape
from urllib.parse import urlencode

from semincl_core.experiments.demo import Demo
from semincl_core.experiments.demos import DEMOS
from semincl_core.experiments.fields import Declared
from semincl_core.experiments.settings import Settings
from semincl_core.live import tools
from semincl_core.live.board import Panel
from semincl_core.live.charts import CHARTS
from semincl_core.live.explorers import EXPLORERS, MAIN_SLIDERS, SINC, Explorer, Row
from semincl_core.live.formula import objective
from semincl_core.live.lessons import Lesson, LiveFigure
from semincl_core.live.lessons.places import Place, screens_of, start_of
from semincl_core.live.lessons.views import CHART_HEIGHT, charts_of, figure_text
from semincl_core.live.thumbnails import thumbnail
from semincl_core.live.verdict import drawing_notice, scene_notice, verdict
from semincl_core.site.controls import Layout, box, button, tag

LESSONS = "lessons.html"
_FILES = {each.path: "index.html" if each is SINC else f"{each.path}.html" for each in EXPLORERS}
NAVIGATION = {_FILES[each.path]: each.short_title for each in EXPLORERS} | {LESSONS: "Lessons"}
_APP_LINK = re.compile(r'<a href="\./([\w-]*)([?#][^"]*)?"[^>]*>(.*?)</a>', re.DOTALL)


@dataclass(frozen=True)
class Page:
    name: str
    file: str
    base: Declared
    store: str  # Pages with the same store share what the visitor has set.
    layout: Callable[[str], Layout]  # for the name of a data set
    place: Mapping[str, str] = field(default_factory=dict)  # the link's part that names the page
    fixed: Mapping[str, str] = field(default_factory=dict)
    gallery: tuple[str, ...] = ()

    def layout_for(self, settings: Declared) -> Layout:
        return self.layout(getattr(settings, "dataset", ""))


def pages_of(lessons: Sequence[Lesson]) -> list[Page]:
    explorers = [
        Page(
            each.path,
            _FILES[each.path],
            each.start,
            "explorers",
            cache(partial(_explorer, each)),
            fixed=each.fixed,
            gallery=each.gallery,
        )
        for each in EXPLORERS
    ]
    return explorers + [
        Page(
            place.name,
            LESSONS,
            start_of(screen),
            place.name,
            cache(partial(_lesson, lessons, place)),
            place.link,
        )
        for place, screen in screens_of(lessons).items()
    ]


def _explorer(explorer: Explorer, dataset: str) -> Layout:
    page, demo = Layout(explorer.start), DEMOS[dataset]

    def charts(row: Row, is_main: bool = False) -> str:
        figures = [CHARTS[name] for name in row.charts_for(demo)]
        return page.charts(figures, row.height, is_main, is_main and explorer.shows_points)

    scenes = [button(escape(scene.label), "scene", at) for at, scene in enumerate(demo.scenes)]
    intro = tag("p", explorer.intro_for(demo), class_="intro")
    controls = [
        box("heading", tag("h1", escape(explorer.title)), intro),
        _gallery(explorer.gallery, dataset),
        box("sliders", box("st-key-sliders", page.controls(MAIN_SLIDERS))),
        box("st-key-presets", *scenes, data_control="presets"),
        page.panel(scene_notice),
        page.panel(drawing_notice),
        page.controls(explorer.controls_for(demo)),
        tag(
            "details",
            tag("summary", "More settings"),
            box("folded", page.controls(explorer.folded_for(demo))),
            id="more",
            data_control="more",
        ),
    ]
    pen = _pen_and_pin(demo) if explorer.shows_points else ""
    results = [
        page.panel(verdict),
        charts(explorer.main, is_main=True),
        box("st-key-tools", pen, page.share(), data_control="tools"),
        page.panel(objective),
        *(page.controls(row.sliders) + charts(row) for row in explorer.rows),
    ]
    columns = box("st-key-controls", *controls), box("st-key-results", *results)
    page.html = _relinked(box("st-key-page", *columns))
    return page


def _gallery(names: Sequence[str], chosen: str) -> str:
    buttons = [
        button(
            tag("img", src=thumbnail(name), alt="") + tag("p", escape(DEMOS[name].title)),
            "dataset",
            name,
            aria_pressed=str(name == chosen).lower(),
        )
        for name in names
    ]
    return box("gallery", box("st-key-gallery", *buttons), data_control="dataset") if names else ""


def _pen_and_pin(demo: Demo) -> str:
    pens = [
        tag("button", tools.TOOL_NAMES[tool], type="button", class_="button", data_tool=tool)
        for tool in demo.tools
    ]
    parts = [
        "Draw",
        *pens,
        button("Undo", "undo", data_needs="drawn"),
        button("Clear", "clear", data_needs="drawn"),
        box("stretch"),
        button("Pin fit", "pin", title=tools.PIN_HELP, data_when="unpinned"),
        button("Unpin", "unpin", title=tools.PIN_HELP, data_when="pinned"),
        tag("p", tools.DRAWING_IS_FULL, class_="warning", role="status", data_when="full"),
    ]
    return "".join(parts)


def _lesson(lessons: Sequence[Lesson], place: Place, _dataset: str) -> Layout:
    screens = screens_of(lessons)
    screen, page = screens[place], Layout(start_of(screens[place]))
    steps = [
        _go_to(
            Place(step, 1),
            f"{step} · {escape(lesson.title)}",
            aria_current="step" if step == place.step else None,
        )
        for step, lesson in enumerate(lessons, 1)
    ]
    prose, buttons = box("prose", screen.prose), _step_buttons(list(screens), place)
    if figure := screen.figure:
        beside = box(
            "figure",
            box("st-key-lesson-sliders", page.controls(figure.sliders)),
            page.panel(partial(_figure_text, figure), "lesson_text"),
            box("st-key-lesson-charts", page.charts(charts_of(figure), CHART_HEIGHT, is_main=True)),
            box("st-key-tools", buttons, box("stretch"), page.share()),
        )
        columns = [prose, beside]
    else:
        columns = [box("text", prose, box("st-key-tools", buttons))]
    navigation = tag("nav", *steps, class_="steps", aria_label="Lesson", data_control="nav")
    page.html = _relinked(navigation + box("st-key-lesson", *columns))
    return page


def _step_buttons(places: list[Place], place: Place) -> str:
    at = places.index(place)
    before = _go_to(places[at - 1] if at else None, "Previous")
    after = _go_to(next(iter(places[at + 1 :]), None), "Next", id="next")
    count = tag("span", f"{at + 1} of {len(places)}")
    return box("turn", before, after, count, data_control="nav")


def _go_to(place: Place | None, label: str, **attributes: object) -> str:
    href = f"{LESSONS}?{urlencode(place.link)}" if place else None
    return tag("a", label, href=href, class_="button", **attributes)


def _figure_text(figure: LiveFigure, settings: Declared) -> Panel:
    # The site has no full page for SSL-ELM.
    panel = figure_text(figure, settings, links_to_page=isinstance(settings, Settings))
    return panel._replace(html=_relinked(panel.html))


def _relinked(html: str) -> str:
    """Links to the app's pages lead to their files. If the site has none, only the words stay."""
    files = _FILES | {"": _FILES[SINC.path], "lessons": LESSONS}

    def relink(found: re.Match[str]) -> str:
        path, rest, words = found.groups("")
        return f'<a href="{files[path]}{rest}">{words}</a>' if path in files else words

    return _APP_LINK.sub(relink, html)
