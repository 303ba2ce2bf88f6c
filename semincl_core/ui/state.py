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


def change(store: str, base: Declared, texts: Mapping[str, str], forget: Iterable[str]) -> None:
    """For callbacks: set some settings, and return others to their defaults."""
    dropped = set(forget)
    memory = {name: text for name, text in _memory(store).items() if name not in dropped} | {
        **texts
    }
    try:
        base.updated({name: memory[name] for name in base.declarations() if name in memory})
    except SettingsError as error:
        st.session_state["refused"] = error.problems
    else:
        st.session_state[f"settings:{store}"] = memory
    st.session_state["edited"] = True


def read(page: str, store: str, base: S, fixed: Mapping[str, str], keep: Iterable[str]) -> S:
    """The page's settings, which are also written to the link.

    `fixed` holds what the page does not let vary, and `keep` names other parts of the link.
    """
    memory, known = _memory(store), base.declarations()
    others = {name: st.query_params[name] for name in (*keep, HIDE) if name in st.query_params}
    link = {name: text for name, text in st.query_params.items() if name not in others}
    last_page, last_link = st.session_state.get("written", (None, None))
    # Streamlit empties the link on a page switch. Any other change is a new link, or Back.
    is_new = bool(link) if page != last_page else link != last_link
    if is_new and not st.session_state.get("edited"):
        memory.clear()
        memory.update(_checked(link, base))
    if problems := st.session_state.pop("refused", None):
        _warn("That change cannot be used.", problems)
    if unknown := set(hidden()) - {*known, *HIDEABLE_GROUPS}:
        _warn("This link hides controls that the page does not have.", sorted(unknown))

    memory.update(fixed)
    own = {name: text for name, text in memory.items() if name in known}
    link = {name: text for name, text in own.items() if name not in fixed}
    if st.query_params.to_dict() != others | link:
        st.query_params.from_dict(others | link)
    st.session_state.update(written=(page, link), edited=False)
    return base.updated(own)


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
