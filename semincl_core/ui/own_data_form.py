"""From an upload and a visitor's choices to a Study. An upload lives only in its own session."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from html import escape
from io import BytesIO
from typing import Any, TypeVar

import streamlit as st

from semincl_core.data.tables import PAGE_LIMITS, Layout, Table, key
from semincl_core.data.tables.numbers import MARKS, MISSING
from semincl_core.data.tables.reader import read_table
from semincl_core.data.tables.text_files import DELIMITERS
from semincl_core.experiments.own_data.examples import EXAMPLES, example_file
from semincl_core.experiments.own_data.study import Choices, Study
from semincl_core.experiments.own_data.target import TASKS

T = TypeVar("T")
_OWN, _READING = "own", "How to read it"
_HIDDEN_PERCENTS = (*range(0, 100, 10), 95, 98, 99)
_TARGET_NAMES = ("target", "label", "class", "y", "outcome")
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "mac_roman": "Mac Roman",
}
_example_study = lru_cache(maxsize=8)(Study.of_example)  # Public, so visitors can share the work.


def study_form() -> Study:
    """Draws the controls. After a TableError, those that can mend it are still there."""
    source = _choose_file()
    upload: Any = st.session_state.get("own:upload")
    is_own = source == _OWN
    # Each file has its own widgets, so that no choice carries over to another.
    form = _Form(upload.file_id if is_own else source)
    main, reading = st.container(key="own-main"), st.expander(_READING, key="own-reading")
    with reading:
        layout = (
            form.layout(is_workbook=upload.name.lower().endswith("xlsx")) if is_own else Layout()
        )
    with main:
        content = upload.getvalue() if is_own else example_file(source)
        table = _remembered("table", (form.file, layout), partial(_read, content, layout))
        target = _likely_target(table) if is_own else EXAMPLES[source].target
        options = form.task(table, target, hidden_percent=0 if is_own else 90)
    with reading:
        options |= form.columns(table, options["target"])
    if not is_own:
        return _example_study(source, **options)
    choices = Choices(**options)
    with st.spinner("Looking at the columns"):
        return _remembered("study", (table, choices), partial(Study, table, choices, upload.name))


def for_page(message: str) -> str:
    """HTML. Where a message names a flag, this points to its control."""
    message = re.sub(r" \(--(task|target)\)", "", message)
    return escape(re.sub(r" \(--[^)]*\)", f" under “{_READING}”", message))


def _choose_file() -> str:
    state = st.session_state

    def take_upload() -> None:
        for name in ("own:upload", "own:table", "own:study"):
            state.pop(name, None)
        # The widget forgets its file on another page, and this copy does not.
        if state["own-file"] is not None:
            state["own:upload"] = state["own-file"]
        state["own-source"] = _OWN if "own:upload" in state else next(iter(EXAMPLES))

    st.file_uploader(
        "Your file",
        ["csv", "tsv", "txt", "xlsx"],
        key="own-file",
        help=f"An empty target means unlabeled. At most {PAGE_LIMITS}; `semincl fit` takes more.",
        on_change=take_upload,
        max_upload_size=PAGE_LIMITS.megabytes,
    )
    titles = {name: f"Example: {example.title}" for name, example in EXAMPLES.items()}
    if "own:upload" in state:
        titles = {_OWN: state["own:upload"].name} | titles
    return st.selectbox(
        "Data", titles, format_func=titles.__getitem__, key="own-source", persist_state="session"
    )


class _Form:
    def __init__(self, file: str) -> None:
        self.file = file

    def layout(self, is_workbook: bool) -> Layout:
        header_row = st.number_input(
            "Header row",
            0,
            PAGE_LIMITS.rows,
            None,
            placeholder="automatic",
            help="Counted from 1. Type 0 if the columns have no names.",
            **self._kept("header"),
        )
        if is_workbook:
            sheet = st.text_input("Sheet", placeholder="the fullest", **self._kept("sheet"))
            return Layout(sheet=sheet or None, header_row=header_row)
        encoding, delimiter = self._one("Encoding", _ENCODINGS), self._one("Delimiter", DELIMITERS)
        return Layout(encoding, delimiter, header_row=header_row)

    def task(self, table: Table, likely_target: str, hidden_percent: int) -> dict[str, Any]:
        names = list(table.cells)
        kept = self._kept(f"target-{hash(tuple(names))}")
        left, right = st.container(key="pair-target").columns(2, gap="small")
        target = left.selectbox("Target", names, names.index(likely_target), **kept)
        with right:
            task = self._one("Task", dict(zip(TASKS, TASKS, strict=True)), suffix=target)
        percent = st.select_slider(
            "Hide labels",
            _HIDDEN_PERCENTS,
            hidden_percent,
            "{}%".format,
            help="The learner sees these rows without their labels, and is scored on them.",
            **self._kept("hide"),
        )
        return {"target": target, "task": task, "hide": percent / 100}

    def columns(self, table: Table, target: str) -> dict[str, Any]:
        options: dict[str, Any] = {"decimal": self._one("Decimal mark", MARKS)}
        for name, (label, example) in {
            "unlabeled": ("Unlabeled is also written as", "-1, unknown"),
            "missing": ("Missing is also written as", "-1, unknown"),
            "not_missing": ("Not missing, but a category", "NA"),
        }.items():
            text = st.text_input(label, placeholder=example, **self._kept(name))
            options[name] = tuple(filter(None, map(str.strip, text.split(","))))
        names = [name for name in table.cells if name != target]
        labels = {"drop": "Leave out", "keep": "Use anyway", "categorical": "Numbers are codes in"}
        for name, label in labels.items():
            chosen = st.multiselect(label, names, placeholder="no column", **self._kept(name))
            options[name] = tuple(chosen)
        return options

    def _one(self, label: str, words: dict[str, str], suffix: str = "") -> str | None:
        words = {"": "automatic"} | words
        kept = self._kept(label + suffix)
        return st.selectbox(label, words, format_func=words.__getitem__, **kept) or None

    def _kept(self, name: str) -> dict[str, Any]:
        return {"key": f"own-{self.file}-{name}", "persist_state": "session"}


def _remembered(name: str, given: object, make: Callable[[], T]) -> T:
    last_given, made = st.session_state.get(f"own:{name}", (None, None))
    if given != last_given:
        st.session_state[f"own:{name}"] = given, (made := make())
    return made


def _read(content: bytes, layout: Layout) -> Table:
    bar = st.empty()
    try:
        return read_table(
            BytesIO(content), layout, PAGE_LIMITS, partial(bar.progress, text="Reading")
        )
    finally:
        bar.empty()


def _likely_target(table: Table) -> str:
    """A column named like one, else the last with many gaps, else the last."""
    start = table.cells.head(1000)
    gaps = {name: start[name].str.lower().isin(MISSING).mean() for name in start}
    return max(reversed(gaps), key=lambda n: (key(n) in _TARGET_NAMES, 0.3 < gaps[n] < 1))
