"""Keeping settings in the link and in the session.

Only what a visitor has set is kept, as text. It follows them from page to page, while everything
untouched takes each page's own default. What belongs to one data set waits there for their return.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

import streamlit as st

from semincl_core.experiments.fields import Declared, SettingsError

S = TypeVar("S", bound=Declared)
HIDE, PRESENT = "hide", "present"
HIDEABLE_GROUPS = {
    "nav": "Navigation",
    "presets": "Scenes",
    "more": "More settings",
    "tools": "Tools",
}


@dataclass
class _Memory:
    """What a visitor has set, on the pages that share one store."""

    texts: dict[str, str] = field(default_factory=dict)
    data: str = ""  # the data set that these texts apply to
    # Texts that came from a scene, or that a link only spelled out. They do not follow either.
    local: dict[str, str] = field(default_factory=dict)
    set_aside: dict[str, dict[str, str]] = field(default_factory=dict)  # by data set

    def follow_data(self, base: Declared, given: Collection[str]) -> None:
        """If the data set has changed, exchange its texts, except for those just `given`."""
        data = self.texts.get(base.DATA_SETTING) or base.texts().get(base.DATA_SETTING, "")
        if self.data not in ("", data):
            staying = {
                name
                for name, text in self.texts.items()
                if name not in given
                and (name in base.KEPT_PER_DATA or self.local.get(name) == text)
            }
            self.set_aside[self.data] = {name: self.texts.pop(name) for name in staying}
            self.local = self.set_aside.pop(data, {})
            self.texts |= {name: text for name, text in self.local.items() if name not in given}
        self.data = data


def hidden() -> list[str]:
    """The controls that the link hides."""
    return [name.strip() for name in st.query_params.get(HIDE, "").split(",") if name.strip()]


def presenting() -> bool:
    """Whether to use large type and thick lines, for a projector."""
    if PRESENT in st.query_params:
        st.session_state[PRESENT] = st.query_params[PRESENT].lower() in ("true", "1")
    return st.session_state.get(PRESENT, False)


def set_presenting(value: bool) -> None:
    st.session_state[PRESENT] = value
    st.query_params.pop(PRESENT, None)


def current(store: str, base: S, texts: Mapping[str, str] | None = None) -> S:
    """The settings as they stand, which in a callback may be newer than the last run's."""
    texts = _memory(store).texts if texts is None else texts
    return base.updated({name: texts[name] for name in base.declarations() if name in texts})


def change(store: str, base: Declared, texts: Mapping[str, str], forget: Iterable[str]) -> None:
    """For callbacks: set some settings, and return others to their defaults."""
    memory, forget = _memory(store), set(forget)
    effects = current(store, base).side_effects({*texts, *forget})
    changed = {name: text for name, text in memory.texts.items() if name not in forget}
    changed |= effects | dict(texts)
    trial = replace(memory, texts=changed, set_aside=dict(memory.set_aside))
    trial.follow_data(base, texts)
    try:
        current(store, base, trial.texts)
    except SettingsError as error:
        st.session_state["refused"] = error.problems
    else:
        st.session_state[f"settings:{store}"] = trial


def keep_with_data(store: str, names: Iterable[str]) -> None:
    """These settings, as they are now, will not follow the visitor to another data set."""
    memory = _memory(store)
    memory.local |= {name: memory.texts[name] for name in names if name in memory.texts}


def return_to(store: str, base: Declared, options: Collection[str]) -> None:
    """Unless the data set is one of these, go to the latest of them, or else to that of `base`."""
    memory = _memory(store)
    if memory.data not in ("", *options) and not st.query_params.get(base.DATA_SETTING):
        visited = [data for data in memory.set_aside if data in options]
        latest = visited[-1] if visited else base.texts()[base.DATA_SETTING]
        change(store, base, {base.DATA_SETTING: latest}, ())


def read(page: str, store: str, base: S, fixed: Mapping[str, str], keep: Iterable[str]) -> S:
    """The page's settings, which are also written to the link.

    `fixed` holds what the page does not let vary, and `keep` names other parts of the link.
    """
    memory, known = _memory(store), base.declarations()
    parts = dict(st.query_params)
    others = {name: parts[name] for name in (*keep, HIDE, PRESENT) if name in parts}
    link = {name: text for name, text in parts.items() if name not in others}
    others |= {PRESENT: "true"} if presenting() else {}
    last_page, written = st.session_state.get("written", (None, []))
    written = written if page == last_page else []
    # Streamlit empties the link on a page switch. And a rerun may carry a link that we have already
    # replaced, which counts only if the browser says that it went back to it.
    went_back = st.session_state.pop("went back", False)
    is_new = (went_back or link not in written) if written else bool(link)
    if is_new:
        memory.texts, memory.data = _checked(link, base, fixed) | dict(fixed), ""
        memory.local = _spelled_out_defaults(store, base)
    if problems := st.session_state.pop("refused", None):
        _warn("That change cannot be used.", problems)
    if unknown := set(hidden()) - {*known, *HIDEABLE_GROUPS}:
        _warn("This link hides controls that the page does not have.", sorted(unknown))

    if page != last_page and not is_new and memory.data:
        memory.texts.setdefault(base.DATA_SETTING, memory.data)  # The data set follows too.
    memory.texts |= fixed
    memory.follow_data(base, fixed)
    own = {name: text for name, text in memory.texts.items() if name in known and name not in fixed}
    shown = link if is_new or not written else written[-1]
    if own != shown or not others.keys() <= parts.keys():
        st.query_params.from_dict(others | own)
    st.session_state["written"] = page, [*(old for old in written[-20:] if old != own), own]
    return current(store, base)


def _spelled_out_defaults(store: str, base: Declared) -> dict[str, str]:
    """A shared link names every setting, even those that nobody chose."""
    texts, settings = _memory(store).texts, current(store, base)
    defaults = base.updated({name: texts[name] for name in texts if name == base.DATA_SETTING})
    return {
        name: text
        for name, text in texts.items()
        if name != base.DATA_SETTING and getattr(settings, name) == getattr(defaults, name)
    }


def _memory(store: str) -> _Memory:
    return st.session_state.setdefault(f"settings:{store}", _Memory())


def _checked(link: dict[str, str], base: Declared, fixed: Mapping[str, str]) -> dict[str, str]:
    known = {
        name: text for name, text in base.migrated(link).items() if name in base.declarations()
    }
    try:
        base.updated(known | dict(fixed))
    except SettingsError as error:
        _warn("This link is malformed, so the page opens with its defaults.", error.problems)
        return {}
    # Sites add tracking parameters to links, which should not cost the visitor the settings.
    if unknown := [name for name in link if name not in known]:
        _warn("This link has parts that are not settings of this page. They are ignored.", unknown)
    return known


def _warn(sentence: str, details: list[str]) -> None:
    # Code spans keep a stranger's text from becoming Markdown.
    spans = [f"`{' '.join(detail.replace('`', ' ').split())[:150]}`" for detail in details[:5]]
    st.warning(f"{sentence} {' '.join(spans)}")
