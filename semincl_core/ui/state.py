"""Keeping settings in the link and in the session.

Only what a visitor has set is kept, as text. It follows them from page to page, while everything
untouched takes each page's own default.
"""

from collections.abc import Iterable, Mapping
from typing import TypeVar

import streamlit as st

from semincl_core.experiments.fields import Declared, SettingsError

S = TypeVar("S", bound=Declared)
HIDE = "hide"
HIDEABLE_GROUPS = {
    "nav": "Navigation",
    "presets": "Presets",
    "more": "More settings",
    "tools": "Tools",
}


def hidden() -> list[str]:
    """The controls that the link hides."""
    return [name.strip() for name in st.query_params.get(HIDE, "").split(",") if name.strip()]


def current(store: str, base: S, texts: Mapping[str, str] | None = None) -> S:
    """The settings as they stand, which in a callback may be newer than the last run's."""
    texts = _memory(store) if texts is None else texts
    return base.updated({name: texts[name] for name in base.declarations() if name in texts})


def change(store: str, base: Declared, texts: Mapping[str, str], forget: Iterable[str]) -> None:
    """For callbacks: set some settings, and return others to their defaults."""
    kept = _memory(store).keys() - set(forget)
    memory = {name: text for name, text in _memory(store).items() if name in kept} | {**texts}
    try:
        current(store, base, memory)
    except SettingsError as error:
        st.session_state["refused"] = error.problems
    else:
        st.session_state[f"settings:{store}"] = memory


def read(page: str, store: str, base: S, fixed: Mapping[str, str], keep: Iterable[str]) -> S:
    """The page's settings, which are also written to the link.

    `fixed` holds what the page does not let vary, and `keep` names other parts of the link.
    """
    memory, known = _memory(store), base.declarations()
    others = {name: st.query_params[name] for name in (*keep, HIDE) if name in st.query_params}
    link = {name: text for name, text in st.query_params.items() if name not in others}
    last_page, written = st.session_state.get("written", (None, []))
    if page != last_page:
        written = []
        _forget_spelled_out_defaults(store)
    # Streamlit empties the link on a page switch. And a rerun may carry a link that we have already
    # replaced, which counts only if the browser says that it went back to it.
    went_back = st.session_state.pop("went back", False)
    is_new = (went_back or link not in written) if written else bool(link)
    if is_new:
        memory.clear()
        memory.update(_checked(link, base) | {**fixed})
        _note_spelled_out_defaults(store, base)
    if problems := st.session_state.pop("refused", None):
        _warn("That change cannot be used.", problems)
    if unknown := set(hidden()) - {*known, *HIDEABLE_GROUPS}:
        _warn("This link hides controls that the page does not have.", sorted(unknown))

    memory.update(fixed)
    own = {name: text for name, text in memory.items() if name in known and name not in fixed}
    shown = link if is_new or not written else written[-1]
    if own != shown:
        st.query_params.from_dict(others | own)
    st.session_state["written"] = page, [*(old for old in written[-20:] if old != own), own]
    return current(store, base)


def _note_spelled_out_defaults(store: str, base: Declared) -> None:
    """A shared link names every setting. Those at their default must not follow to other pages."""
    memory, settings = _memory(store), current(store, base)
    defaults = base.updated({name: memory[name] for name in base.PRESET_BY if name in memory})
    st.session_state[f"defaults:{store}"] = {
        name: text
        for name, text in memory.items()
        if name not in base.PRESET_BY and getattr(settings, name) == getattr(defaults, name)
    }


def _forget_spelled_out_defaults(store: str) -> None:
    for name, text in st.session_state.pop(f"defaults:{store}", {}).items():
        if _memory(store).get(name) == text:
            del _memory(store)[name]


def _memory(store: str) -> dict[str, str]:
    return st.session_state.setdefault(f"settings:{store}", {})


def _checked(link: dict[str, str], base: Declared) -> dict[str, str]:
    known = {name: text for name, text in link.items() if name in base.declarations()}
    try:
        base.updated(known)
    except SettingsError as error:
        _warn("This link is malformed, so the page opens with its defaults.", error.problems)
        return {}
    # Sites add tracking parameters to links, which should not cost the visitor the settings.
    if unknown := [name for name in link if name not in known]:
        _warn("This link has parts that are not settings of this page; they are ignored.", unknown)
    return known


def _warn(sentence: str, details: list[str]) -> None:
    # Code spans keep a stranger's text from becoming Markdown.
    spans = [f"`{' '.join(detail.replace('`', ' ').split())[:150]}`" for detail in details[:5]]
    st.warning(f"{sentence} {' '.join(spans)}")
