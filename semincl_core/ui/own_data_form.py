"""From an upload and a visitor's choices to a Study. An upload lives only in its own session."""

import secrets
from collections.abc import Callable
from functools import partial
from html import escape
from io import BytesIO
from typing import Any, TypeVar

import streamlit as st

from semincl_core.data.tables import PAGE_LIMITS, Layout, Note, Table, TableError, quoted
from semincl_core.data.tables.columns import CASES
from semincl_core.data.tables.numbers import MARKS
from semincl_core.data.tables.reader import read_table
from semincl_core.data.tables.text_files import DELIMITERS
from semincl_core.data.tables.workbooks import SIGNATURES
from semincl_core.experiments.caching import cached
from semincl_core.experiments.own_data.examples import EXAMPLES, example_file
from semincl_core.experiments.own_data.selection import likely_target
from semincl_core.experiments.own_data.study import Choices, Study
from semincl_core.experiments.own_data.target import TASKS
from semincl_core.ui.uploads import ServerFull, within_budget

T = TypeVar("T")
UPLOAD_MARK = "upload"
"""In a link, this says only that the page showed an upload, so that a reload can explain itself."""
_OWN, _READING = "own", "How to read it"
_HIDDEN_PERCENTS = (*range(0, 100, 10), 95, 98, 99)
_LABELS = {
    "header_row": "Header row",
    "sheet": "Sheet",
    "encoding": "Encoding",
    "delimiter": "Delimiter",
    "keep_row": "Rows to use as data",
    "decimal": "Decimal mark",
    "case": "Letter case",
    "unlabeled": "Unlabeled is also written as",
    "missing": "Missing is also written as",
    "not_missing": "Texts that look missing but are categories",
    "drop": "Columns to leave out",
    "keep": "Columns to use anyway",
    "categorical": "Columns whose numbers are codes",
}
"""The controls in the folded section, by the option that each one sets."""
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
_example_study = cached(8)(Study.of_example)  # Public, so visitors share the work.


def study_form(on_new_data: Callable[[], None]) -> Study:
    """Draws the controls. After a TableError, those that can mend it are still there."""
    source = _choose_file(on_new_data)
    upload: Any = st.session_state.get("own:upload")
    is_own = source == _OWN
    content = upload.getvalue() if is_own else example_file(source)
    # Each file has its own widgets, so that no choice carries over to another.
    form = _Form(upload.file_id if is_own else source)
    main, reading = st.container(key="own-main"), st.expander(_READING, key="own-reading")
    with reading:
        layout = form.layout(is_workbook=content.startswith(SIGNATURES)) if is_own else Layout()
    with main:
        table = _remembered(
            "table", (form.file, layout), partial(_read, content, layout), _table_bytes
        )
        target = likely_target(table) if is_own else EXAMPLES[source].target
        options = form.task(table, target, hidden_percent=0 if is_own else 90)
    with reading:
        options |= form.columns(table, options["target"])
    if not is_own:
        return _example_study(source, **options)
    choices = Choices(**options)
    with st.spinner("Looking at the columns"):
        return _remembered(
            "study", (table, choices), partial(Study, table, choices, upload.name), _study_bytes
        )


def for_page(note: Note) -> str:
    """The note as HTML. If it advises an option, this says where the control is."""
    if note.option not in _LABELS:
        return escape(note.text)
    return escape(f"{note.text} See “{_LABELS[note.option]}” under “{_READING}”.")


def _choose_file(on_new_data: Callable[[], None]) -> str:
    state, first_example = st.session_state, next(iter(EXAMPLES))
    # After a restart the browser sends back its widgets' values. New keys make it forget them.
    visit = state.setdefault("own:visit", secrets.token_hex(4))
    file_key, source_key = f"own-file-{visit}", f"own-source-{visit}"

    def take_upload() -> None:
        _forget_upload()
        # The widget forgets its file on another page, and this copy does not.
        if state[file_key] is not None:
            state["own:upload"] = state[file_key]
        state[source_key] = _OWN if "own:upload" in state else first_example
        on_new_data()

    st.container(key="own-upload").file_uploader(
        "Your file: CSV, TSV, xlsx, xls or ods",
        key=file_key,
        help=f"A row whose target is empty is unlabeled. The limits are {PAGE_LIMITS}. "
        "The command `semincl fit` takes larger files.",
        on_change=take_upload,
        max_upload_size=PAGE_LIMITS.megabytes,
    )
    titles = {name: f"Example: {example.title}" for name, example in EXAMPLES.items()}
    if "own:upload" in state:
        titles = {_OWN: state["own:upload"].name} | titles
    if source_key not in state or state[source_key] not in titles:
        state[source_key] = None if UPLOAD_MARK in st.query_params else first_example
    source = st.selectbox(
        "Data",
        titles,
        0 if state[source_key] else None,
        titles.__getitem__,
        source_key,
        on_change=on_new_data,
        placeholder="Choose an example",
        persist_state="session",
    )
    if source in EXAMPLES:
        st.query_params.pop(UPLOAD_MARK, None)
    elif UPLOAD_MARK not in st.query_params and source:
        st.query_params[UPLOAD_MARK] = "true"
    if source is None:
        raise TableError(
            "The uploaded file is gone, because the server forgets it after a reload or a restart. "
            "Upload it again, or choose an example."
        )
    return source


class _Form:
    def __init__(self, file: str) -> None:
        self.file = file

    def layout(self, is_workbook: bool) -> Layout:
        header_row = st.number_input(
            _LABELS["header_row"],
            0,
            PAGE_LIMITS.rows,
            None,
            placeholder="automatic",
            help="Rows are counted from 1. Type 0 if the columns have no names.",
            **self._widget("header_row"),
        )
        rows = self._list("keep_row", "12, 40 or all")
        if wrong := [row for row in rows if not (row.isdecimal() or row == "all")]:
            raise TableError(f"{quoted(wrong[0])} is not a row number or “all”.", "keep_row")
        keep_row = tuple(row if row == "all" else int(row) for row in rows)
        if is_workbook:
            sheet = st.text_input(
                _LABELS["sheet"], placeholder="the fullest", **self._widget("sheet")
            )
            return Layout(sheet=sheet or None, header_row=header_row, keep_row=keep_row)
        encoding, delimiter = self._one("encoding", _ENCODINGS), self._one("delimiter", DELIMITERS)
        return Layout(encoding, delimiter, header_row=header_row, keep_row=keep_row)

    def task(self, table: Table, likely: str, hidden_percent: int) -> dict[str, Any]:
        names = list(table.cells)
        widget = self._widget(f"target-{hash(tuple(names))}")
        left, right = st.container(key="pair-target").columns(2, gap="small")
        target = left.selectbox("Target", names, names.index(likely), **widget)
        task = right.selectbox("Task", ("automatic", *TASKS), **self._widget(f"task-{target}"))
        percent = st.select_slider(
            "Hide labels",
            _HIDDEN_PERCENTS,
            hidden_percent,
            "{}%".format,
            help="The learner sees these rows without their labels, and is scored on them.",
            **self._widget("hide"),
        )
        return {"target": target, "task": task if task in TASKS else None, "hide": percent / 100}

    def columns(self, table: Table, target: str) -> dict[str, Any]:
        options: dict[str, Any] = {
            "decimal": self._one("decimal", MARKS),
            "case": self._one("case", dict(zip(CASES, CASES, strict=True))),
            "unlabeled": self._list("unlabeled", "-1, unknown"),
            "missing": self._list("missing", "-1, unknown"),
            "not_missing": self._list("not_missing", "NA"),
        }
        names = [name for name in table.cells if name != target]
        for option in ("drop", "keep", "categorical"):
            chosen = st.multiselect(
                _LABELS[option], names, placeholder="none", **self._widget(option)
            )
            options[option] = tuple(chosen)
        return options

    def _one(self, option: str, words: dict[str, str]) -> str | None:
        words = {"": "automatic"} | words
        widget = self._widget(option)
        return st.selectbox(_LABELS[option], words, format_func=words.__getitem__, **widget) or None

    def _list(self, option: str, example: str) -> tuple[str, ...]:
        text = st.text_input(_LABELS[option], placeholder=example, **self._widget(option))
        return tuple(filter(None, map(str.strip, text.split(","))))

    def _widget(self, name: str) -> dict[str, Any]:
        return {"key": f"own-{self.file}-{name}", "persist_state": "session"}


def _remembered(name: str, given: object, make: Callable[[], T], nbytes: Callable[[T], int]) -> T:
    last_given, made = st.session_state.get(f"own:{name}", (None, None))
    if given != last_given:
        try:
            st.session_state[f"own:{name}"] = given, (made := within_budget(make, nbytes))
        except ServerFull:
            _forget_upload()
            raise
    return made


def _forget_upload() -> None:
    for name in ("own:upload", "own:table", "own:study"):
        st.session_state.pop(name, None)


def _table_bytes(table: Table) -> int:
    return int(sum(frame.memory_usage(deep=True).sum() for frame in (table.original, table.cells)))


def _study_bytes(study: Study) -> int:
    return 2 * study.y.nbytes * (len(study.columns) + 4)


def _read(content: bytes, layout: Layout) -> Table:
    bar = st.empty()
    try:
        return read_table(
            BytesIO(content), layout, PAGE_LIMITS, partial(bar.progress, text="Reading")
        )
    finally:
        bar.empty()
