"""From a file to a Table, within limits."""

from collections.abc import Callable
from dataclasses import replace
from io import SEEK_END
from typing import BinaryIO

import numpy as np
import pandas as pd

from semincl_core.data.tables import TEXT, Layout, Limits, Note, Table, TableError, quoted
from semincl_core.data.tables import layout as parts
from semincl_core.data.tables.summaries import summary_rows
from semincl_core.data.tables.text_files import read_text
from semincl_core.data.tables.workbooks import SIGNATURES, read_workbook

_SPACES = " \t\r\n\0\xa0\u2009\u200b\u202f\u3000\ufeff"
_NO_WESTERN_WORD = r"[^\x00-\xa0€£…–—•·]{4}"


def read_table(
    file: BinaryIO,
    layout: Layout,
    limits: Limits,
    on_progress: Callable[[float], object] = lambda share: None,
) -> Table:
    """Read a text file or a workbook, whatever the file is called. It must be seekable."""
    limits.check_bytes(file.seek(0, SEEK_END))
    file.seek(0)
    content = file.read()
    if is_workbook := content.startswith(SIGNATURES):
        original, found, sheets = read_workbook(content, layout, limits)
    else:
        (original, found), sheets = read_text(content, layout, limits, on_progress), ()
    del content
    cells = original.apply(_tidied)
    is_blank = cells.apply(lambda column: column.str.fullmatch("(?:[-=_`]{3,})?")).all(axis=1)
    cells = cells[~is_blank]
    notes = [] if is_workbook else _doubts_about_text(cells, found, layout)

    lengths = original.notna().sum(axis=1)
    header_row, header = parts.find_header(cells, lengths, layout.header_row, notes)
    cells = cells[cells.index > header_row]
    _check_lengths(cells, lengths, header_row, len(header))
    cells = cells.reindex(columns=range(len(header)), fill_value="").astype(TEXT)
    names = {
        at: name
        for at, name in enumerate(parts.column_names(header))
        if header[at] or (cells[at] != "").any()
    }
    set_aside = _rows_to_set_aside(cells, header, layout.keep_row, notes)
    original = original.reindex(cells.index, columns=list(names)).fillna("").rename(columns=names)
    cells = cells[list(names)].rename(columns=names).drop(set_aside.index)
    if cells.empty:
        raise TableError("The file has a header but no rows of data.")
    limits.check_shape(*cells.shape)
    numbers = {name: _numbers(original[name][cells.index]) for name in cells if is_workbook}
    layout = replace(found, header_row=int(header_row) if any(header) else 0)
    return Table(original, set_aside, cells, layout, tuple(notes), sheets, numbers)


def as_text(column: pd.Series) -> pd.Series:
    """The cells of a workbook as text. A column that is text already stays as it is."""
    if column.dtype != object:
        return column.fillna("")
    texts = [str(c).removesuffix(".0") if isinstance(c, float) else str(c) for c in column]
    return pd.Series(texts, column.index, TEXT)


def _tidied(column: pd.Series) -> pd.Series:
    # The writer puts an apostrophe before text that looks like a formula.
    texts = as_text(column).str.replace("^'([ \t\r\n]*[-=+@])", r"\1", regex=True)
    return texts.str.strip(_SPACES)


def _numbers(column: pd.Series) -> np.ndarray:
    return np.array([cell if type(cell) in (int, float) else np.nan for cell in column], float)


def _doubts_about_text(cells: pd.DataFrame, found: Layout, asked: Layout) -> list[Note]:
    notes = []
    if found.encoding == "windows-1252" and not asked.encoding:
        advice = "set the encoding, such as cp1251 (Cyrillic) or cp932 (Japanese)."
        if place := _first_match(cells, _NO_WESTERN_WORD):
            raise TableError(
                f"Read as Windows-1252, {place} is not a word. Please {advice}", "encoding"
            )
        if place := _first_match(cells, r"[^\x00-\x7f]"):
            text = f"Read as Windows-1252, the file has {place}. If that looks wrong, {advice}"
            notes.append(Note(text, "encoding"))
    # Two stray quotes join all the rows between them, which must not pass unseen.
    if place := _first_match(cells, "\n"):
        notes.append(Note(f"The quoted cell {place} runs over more than one line."))
    return notes


def _first_match(cells: pd.DataFrame, pattern: str) -> str:
    for _, column in cells.items():
        if len(matches := column[column.str.contains(pattern)]):
            return f"{quoted(matches.iloc[0])} in row {matches.index[0]}"
    return ""


def _check_lengths(cells: pd.DataFrame, lengths: pd.Series, header_row: int, width: int) -> None:
    """A stray delimiter pushes cells to the right, even if only an empty one falls off the end."""
    ends, own = parts.row_ends(cells), lengths[cells.index]
    usual = max(width, lengths.get(header_row, 0), int(own.median()))
    is_long = (ends > width) | ((ends == width) & (own > usual) & (ends < width).any())
    if is_long.any():
        row = is_long.idxmax()
        raise TableError(
            f"Row {row} has {own[row]} cells, but the table has {width} columns. Put quotes around "
            "text that holds the delimiter, delete the extra cells, or set the header row.",
            "header_row",
        )


def _rows_to_set_aside(
    cells: pd.DataFrame, header: list[str], keep: tuple[int | str, ...], notes: list[Note]
) -> pd.Series:
    finders: dict[str, Callable[[pd.DataFrame], pd.Index]] = {
        "header": lambda rest: parts.further_headers(rest, header),
        "note": parts.note_rows,
        "total": summary_rows,
    }
    set_aside: dict[int, str] = {}
    # An earlier output says which of its rows are not data.
    earlier = cells[header.index("label_status")] if "label_status" in header else pd.Series()
    for kind, find in {} if "all" in keep else finders.items():
        rows = find(cells.drop(list(set_aside))).union(earlier.index[earlier == kind])
        if len(rows := rows.difference([*keep, *set_aside])):
            gist = quoted(" ".join(filter(None, cells.loc[rows[0]])))
            more = f" There are {len(rows):,} such rows." if len(rows) > 1 else ""
            text = f"Row {rows[0]} looks like a {kind}, and is kept out of the fit: {gist}.{more}"
            notes.append(Note(f"{text} If it is data, you can keep it.", "keep_row", str(rows[0])))
            set_aside |= dict.fromkeys(rows, kind)
    return pd.Series(set_aside, dtype=TEXT)
