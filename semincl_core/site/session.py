"""One visitor's use of the site. This takes the server's place, and static/worker.js calls it."""

import json
import pickle
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode

from semincl_core.data import drawing
from semincl_core.experiments.fields import Declared, SettingsError, as_texts
from semincl_core.experiments.settings import Settings
from semincl_core.live import links, tools
from semincl_core.live.board import Board
from semincl_core.live.explorers import SCENE_RESETS
from semincl_core.live.lessons import Lesson
from semincl_core.live.lessons.places import SCREEN, STEP, linked_place, no_such_place, screens_of
from semincl_core.live.links import HIDE, PRESENT, Notice
from semincl_core.live.memory import Memory
from semincl_core.live.queries import Query, QueryError, answer
from semincl_core.site.controls import tag
from semincl_core.site.pages import LESSONS, NAVIGATION, Page, pages_of

State = dict[str, Any]
"""All that static/page.js needs to show a page with its current settings."""


class Session:
    def __init__(self, lessons: Sequence[Lesson]) -> None:
        self.lessons = lessons
        self.pages = {page.name: page for page in pages_of(lessons)}
        self._page = next(iter(self.pages.values()))
        self._memories: dict[str, Memory] = defaultdict(Memory)
        self._look: dict[str, str] = {}  # the link's parts that hide and enlarge
        self._heard = 0  # the serial number of the browser's latest edit

    @classmethod
    def load(cls, path: str) -> "Session":
        """With the lessons that the build has read. Their reader cannot run in a browser."""
        return cls(pickle.loads(Path(path).read_bytes()))

    def call(self, method: str, arguments: str) -> str:
        """A method's result as JSON, for its arguments as JSON."""
        result = getattr(self, method)(**json.loads(arguments))
        return result if isinstance(result, str) else json.dumps(result)

    def visit(self, file: str, query: str, follows: bool = False) -> State:
        """Open a link. With `follows`, and no settings in it, the visitor's own come along."""
        parts = dict(parse_qsl(query, keep_blank_values=True))
        self._page, notices = self._find(file, parts)
        page, memory = self._page, self._memory
        self._look = {HIDE: ",".join(links.hidden_by(parts))} if links.hidden_by(parts) else {}
        self._look |= {PRESENT: "true"} if links.presents(parts) else {}
        others = (HIDE, PRESENT, *((STEP, SCREEN) if page.place else ()))
        link = {name: text for name, text in parts.items() if name not in others}
        if is_new := bool(link) or not follows:
            notices += memory.open_link(link, page.base, page.fixed)
        elif page.gallery:
            memory.return_to(page.base, page.gallery)
        memory.show_on(page.base, page.fixed, is_other_page=not is_new)
        if not page.place:  # A lesson's link keeps `hide` on screens that lack those controls.
            notices += links.check_hidden(parts, page.base)
        return self._state(notices)

    def edit(self, serial: int, texts: Mapping[str, str]) -> State:
        """What sliders and other controls have changed."""
        self._heard = max(serial, self._heard)
        try:
            self._memory.edit(self._page.base, texts)
        except SettingsError as error:
            return self._state([links.refusal(error)])
        return self._state()

    def press(self, action: str, value: str) -> State:
        """A button of an explorer."""
        base, memory = self._page.base, self._memory
        settings = memory.settings(base)
        assert isinstance(settings, Settings)
        drawn = settings.demo.drawing_setting
        if action == "scene":
            # If Python started late, the data set may have changed since the button was shown.
            for scene in settings.demo.scenes[int(value) :][:1]:
                memory.change(base, as_texts(scene.values), SCENE_RESETS)
                memory.keep_with_data(scene.values)
        else:
            changes = {
                "dataset": {"dataset": value},
                "undo": {drawn: drawing.undo(getattr(settings, drawn))},
                "clear": {drawn: ""},
                "pin": {"pin": settings.as_pin()},
                "unpin": {"pin": ""},
            }
            memory.edit(base, changes[action])
        return self._state()

    def ask(self, page: str, view: str, want: str, body: str, presents: bool, tool: str) -> str:
        """What the server would answer. It needs no earlier call, so any worker can do it."""
        query, shown = Query.parse(body.encode()), self.pages[page]
        settings = shown.base.updated(query.texts)
        if (found := shown.layout_for(settings).views.get(view)) is None:
            raise QueryError("This chart does not suit these data.")
        if tool and isinstance(settings, Settings):
            found = replace(found, on_pointer=tools.pen(tool, settings.demo.drawing_setting))
        try:
            return answer(Board(shown.base, is_presenting=presents), found, settings, want, query)
        except ModuleNotFoundError:  # A link can hold marks for SSL-ELM, whose check needs SciPy.
            raise QueryError("Only the app can show these settings.") from None

    @property
    def _memory(self) -> Memory:
        return self._memories[self._page.store]

    def _find(self, file: str, parts: Mapping[str, str]) -> tuple[Page, list[Notice]]:
        if file != LESSONS:
            return next(page for page in self.pages.values() if page.file == file), []
        places = list(screens_of(self.lessons))
        if place := linked_place(parts, places):
            return self.pages[place.name], []
        return self.pages[places[0].name], [Notice(no_such_place(self.lessons), [])]

    def _state(self, notices: Sequence[Notice] = ()) -> State:
        page = self._page
        settings = self._memory.settings(page.base)
        own = self._memory.link(page.base, page.fixed)
        return {
            "page": page.name,
            "file": page.file,
            "title": f"{NAVIGATION[page.file]} · SemiNCL",
            "query": urlencode({**page.place, **self._look, **own}),
            "place": page.place,
            "omit": list(page.fixed),
            "html": page.layout_for(settings).html,
            "notices": "".join(map(_warning, notices)),
            "facts": _facts(settings),
            "store": page.store,
            "settings": settings.texts(),
            "heard": self._heard,
            "isPresenting": PRESENT in self._look,
        }


def _facts(settings: Declared) -> list[str]:
    """What decides whether a tool is shown or can be pressed."""
    if not isinstance(settings, Settings):
        return []
    text, is_pinned = settings.source.drawing, bool(settings.pinned)
    facts = {
        "drawn": text,
        "full": drawing.is_full(text),
        "pinned": is_pinned,
        "unpinned": not is_pinned,
    }
    return [name for name, holds in facts.items() if holds]


def _warning(notice: Notice) -> str:
    details = [" " + tag("code", escape(detail)) for detail in notice.short_details]
    return tag("p", escape(notice.sentence), *details, class_="warning", role="alert")
