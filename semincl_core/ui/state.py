"""Keeping a visitor's `Memory` in Streamlit's session and in the link."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager

import streamlit as st

from semincl_core.experiments.fields import Declared, SettingsError
from semincl_core.live import links
from semincl_core.live.links import HIDE, PRESENT, Notice
from semincl_core.live.memory import Memory, S


def hidden() -> list[str]:
    return links.hidden_by(st.query_params)


def presenting() -> bool:
    if PRESENT in st.query_params:
        st.session_state[PRESENT] = links.presents(st.query_params)
    return st.session_state.get(PRESENT, False)


def set_presenting(value: bool) -> None:
    st.session_state[PRESENT] = value
    st.query_params.pop(PRESENT, None)


def memory_of(store: str) -> Memory:
    return st.session_state.setdefault(f"settings:{store}", Memory())


def current(store: str, base: S) -> S:
    """The latest settings. In a callback, they may be newer than those of the last run."""
    return memory_of(store).settings(base)


def change(store: str, base: Declared, texts: Mapping[str, str], forget: Iterable[str]) -> None:
    """For callbacks: set some settings, and return others to their defaults."""
    with _explaining_refusal():
        memory_of(store).change(base, texts, forget)


def edit(store: str, base: Declared, texts: Mapping[str, str]) -> None:
    with _explaining_refusal():
        memory_of(store).edit(base, texts)


@contextmanager
def _explaining_refusal() -> Iterator[None]:
    try:
        yield
    except SettingsError as error:
        st.session_state["refused"] = links.refusal(error)


def return_to(store: str, base: Declared, options: Collection[str]) -> None:
    if not st.query_params.get(base.DATA_SETTING):
        memory_of(store).return_to(base, options)


def read(page: str, store: str, base: S, fixed: Mapping[str, str], keep: Iterable[str]) -> S:
    """The page's settings, which are also written to the link.

    `fixed` holds what the page does not let vary, and `keep` names other parts of the link.
    """
    memory, parts = memory_of(store), dict(st.query_params)
    others = {name: parts[name] for name in (*keep, HIDE, PRESENT) if name in parts}
    link = {name: text for name, text in parts.items() if name not in others}
    others |= {PRESENT: "true"} if presenting() else {}
    last_page, written = st.session_state.get("written", (None, []))
    written = written if page == last_page else []
    # Streamlit empties the link on a page switch. A rerun may also carry a link that we have
    # already replaced. We open that link only if the visitor has pressed the browser's Back button.
    went_back = st.session_state.pop("went back", False)
    is_new = (went_back or link not in written) if written else bool(link)
    notices = memory.open_link(link, base, fixed) if is_new else []
    if refused := st.session_state.pop("refused", None):
        notices.append(refused)
    for notice in notices + links.check_hidden(parts, base):
        _warn(notice)

    memory.show_on(base, fixed, is_other_page=page != last_page and not is_new)
    own = memory.link(base, fixed)
    shown = link if is_new or not written else written[-1]
    if own != shown or not others.keys() <= parts.keys():
        st.query_params.from_dict(others | own)
    st.session_state["written"] = page, [*(old for old in written[-20:] if old != own), own]
    return memory.settings(base)


def _warn(notice: Notice) -> None:
    # Code spans keep a stranger's text from becoming Markdown.
    spans = [f"`{detail.replace('`', ' ')}`" for detail in notice.short_details]
    st.warning(f"{notice.sentence} {' '.join(spans)}")
