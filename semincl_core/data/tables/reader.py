"""From a file to a Table of text, within limits."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from io import SEEK_END
from itertools import chain, islice
from typing import BinaryIO

import numpy as np
import pandas as pd

from semincl_core.data.tables import (
    MOST_ROWS_ABOVE_HEADER,
    TEXT,
    Layout,
    Limits,
    Row,
    Table,
    TableError,
    quoted,
)
from semincl_core.data.tables import layout as parts
from semincl_core.data.tables.lengths import Lengths
from semincl_core.data.tables.summaries import summary_rows
from semincl_core.data.tables.text_files import open_text
from semincl_core.data.tables.workbooks import SIGNATURE, open_workbook

_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_BLOCK_CELLS = 100_000
_SPACES = " \t\r\n\0\xa0\u2009\u200b\u202f\u3000\ufeff"
_MOST_FOOTERS = 5


def read_table(
    file: BinaryIO,
    layout: Layout,
    limits: Limits,
    on_progress: Callable[[float], object] = lambda share: None,
) -> Table:
    """Read CSV, TSV or xlsx, whatever the file is called. It must be seekable."""
    limits.check_bytes(file.seek(0, SEEK_END))
    file.seek(0)
    sheets: tuple[str, ...] = ()
    if (signature := file.read(4)) == _OLD_WORKBOOK:
        raise TableError("This workbook is an old .xls or has a password. Save it as xlsx or CSV.")
    if signature == SIGNATURE:
        layout, n_rows, rows, sheets = open_workbook(file, layout, limits)
    else:
        layout, n_rows, rows = open_text(file, layout, limits)

    notes: list[str] = []
    lengths = Lengths()
    rows = lengths.noting(rows)
    header, start = _split_start(rows, lengths, layout.header_row, limits, notes)
    width = len(header[1])
    limits.check_shape(0 if sheets else n_rows - MOST_ROWS_ABOVE_HEADER, width)
    names = parts.column_names(header[1])
    blocks, n_read = [], 0
    for block in _blocks(chain(start, rows), width):
        blocks.append(_frame(block, names, header[1]))
        limits.check_shape(n_read := n_read + len(blocks[-1]), width)
        on_progress(min(block[-1][0] / max(n_rows, 1), 1.0))
    cells = pd.concat(blocks)
    for without in (_without_footers, _without_summaries, _without_footers):
        cells = without(cells, notes)  # Prose may stand below the totals, or above them.
    unnamed = [name for name, cell in zip(names, header[1], strict=True) if not cell]
    cells = cells.drop(columns=[name for name in unnamed if (cells[name] == "").all()])
    if cells.empty:
        raise TableError("The file has a header but no rows.")
    if cells.shape[1] < 2:
        raise TableError(
            "The file has only one column, but a target and an input are needed. "
            "If it has more, set the delimiter (--delimiter)."
        )
    if not sheets:
        lengths.check_for_shifts(cells, header)
        notes += _line_breaks(cells)
    found = replace(layout, header_row=header[0])
    return Table(cells.reset_index(drop=True), cells.index.to_numpy(), found, sheets, tuple(notes))


def _split_start(
    rows: Iterator[Row], lengths: Lengths, header_row: int | None, limits: Limits, notes: list[str]
) -> tuple[Row, list[Row]]:
    """The header, and those of the first rows that are data."""
    trimmed = ((number, _trimmed(cells)) for number, cells in rows if number >= (header_row or 0))
    start = []
    for row in islice((row for row in trimmed if row[1]), 2 * MOST_ROWS_ABOVE_HEADER):
        limits.check_shape(0, len(row[1]))
        start.append(row)
    if header_row and (not start or start[0][0] != header_row):
        raise TableError(f"Row {header_row} is empty, so it cannot be the header.")
    if not start:
        raise TableError("The file is empty.")
    if header_row is None and (at := parts.first_table_row(start)):
        notes.append(f"Skipped what stands above row {start[at][0]}: {quoted(_gist(start[0]))}.")
        start = start[at:]
    if header_row == 0 or (header_row is None and not parts.is_header(start[0][1], start[1:])):
        return (0, [""] * max(len(cells) for _, cells in start)), start
    header, *data = start
    if not data:
        raise TableError("The file has a header but no rows.")
    if lengths.is_one_name_short(header, data) and parts.has_row_names(header[1], data):
        notes.append("The header is one name short, so the first column is read as row names.")
        header = (header[0], ["", *header[1]])
    if parts.is_second_header(data[0][1], data[1:]):
        notes.append(f"Skipped row {data[0][0]} as units or names: {quoted(_gist(data[0]))}.")
        data = data[1:]
    # Only a column that most rows fill may lack a name. A lone long row has a stray delimiter.
    usual = int(np.median([len(cells) for _, cells in data]))
    if usual > len(header[1]):
        notes.append(
            f"Rows have {usual} cells, but the header names only the first {len(header[1])}."
        )
    return (header[0], header[1] + [""] * (usual - len(header[1]))), data


def _trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip(_SPACES) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _gist(row: Row) -> str:
    return " ".join(filter(None, row[1]))


def _blocks(rows: Iterable[Row], width: int) -> Iterator[list[Row]]:
    """Rows of one width, some at a time, so that few cells are Python objects at once."""
    block: list[Row] = []
    for number, cells in rows:
        if len(cells) != width:
            if not (cells := _trimmed(cells)) or (len(cells) == 1 and cells[0].startswith("#")):
                continue
            if len(cells) > width:
                raise TableError(
                    f"Row {number} has {len(cells)} cells, but the header has {width}. Put quotes "
                    "around text that holds the delimiter, or set the header row (--header-row)."
                )
            cells += [""] * (width - len(cells))
        block.append((number, cells))
        if len(block) * width >= _BLOCK_CELLS:
            yield block
            block = []
    if block:
        yield block


def _frame(block: list[Row], names: list[str], header: list[str]) -> pd.DataFrame:
    """Without empty rows, ruled lines, and the headers that joining files leaves behind."""
    numbers, rows = zip(*block, strict=True)
    flat = pd.Series(list(chain.from_iterable(rows)), dtype=TEXT).str.strip(_SPACES)
    is_blank = flat.str.fullmatch("(?:[-=_`]{3,})?").to_numpy(bool).reshape(len(rows), -1)
    kept = np.flatnonzero(~is_blank.all(axis=1) & [row != header for row in rows])
    columns = {name: flat.array.take(kept * len(names) + at) for at, name in enumerate(names)}
    return pd.DataFrame(columns, index=np.array(numbers)[kept])


def _without_footers(cells: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    tail = cells.tail(MOST_ROWS_ABOVE_HEADER)
    rows = list(zip(tail.index, tail.to_numpy().tolist(), strict=True))
    for _ in range(min(_MOST_FOOTERS, len(rows) - 1)):
        if not parts.is_footer(rows[-1][1], rows[:-1]):
            break
        row = rows.pop()
        notes.append(f"Skipped row {row[0]} as a note: {quoted(_gist(row))}.")
    return cells.iloc[: len(cells) - len(tail) + len(rows)]


def _without_summaries(cells: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    if cells.empty or not (is_summary := summary_rows(cells)).any():
        return cells
    first, n_more = int(np.argmax(is_summary)), is_summary.sum() - 1
    row = (cells.index[first], cells.iloc[first].tolist())
    more = f" The same for {n_more:,} more." if n_more else ""
    notes.append(f"Skipped row {row[0]} as a total or a summary: {quoted(_gist(row))}.{more}")
    return cells[~is_summary]


def _line_breaks(cells: pd.DataFrame) -> list[str]:
    """Two stray quotes join all the rows between them, which must not pass unseen."""
    for name in cells:
        if (is_broken := cells[name].str.contains("\n", regex=False)).any():
            return [f"Quotes carry a cell of row {is_broken.idxmax()} over more than one line."]
    return []
