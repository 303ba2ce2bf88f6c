"""Rows of text from xlsx workbooks."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, BinaryIO
from warnings import catch_warnings
from zipfile import ZipFile

from semincl_core.data.tables import (
    MOST_ROWS_ABOVE_HEADER,
    Layout,
    Limits,
    Row,
    TableError,
    key,
    listed,
    quoted,
)

SIGNATURE = b"PK\x03\x04"
_LIKE_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")
_UNPACKED = "Unpacked, the workbook"


def open_workbook(
    file: BinaryIO, layout: Layout, limits: Limits
) -> tuple[Layout, int, Iterator[Row], tuple[str, ...]]:
    """The layout as it was found, about how many rows there are, the rows, and all sheets."""
    from openpyxl import load_workbook

    with _explained(), catch_warnings(action="ignore"):  # It warns of styles that it drops.
        _survey(ZipFile(file), limits)
        sheets = load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets
        names = tuple(sheet.title for sheet in sheets)
        wanted = [s for s in sheets if layout.sheet is None or key(s.title) == key(layout.sheet)]
        if not wanted:
            name = quoted(layout.sheet or "")
            raise TableError(f"No sheet is called {name}. The sheets are {listed(names)}.")
        sheet = max(wanted, key=_prominence)
    n_rows = min(sheet.max_row or 0, limits.rows)
    sheet.reset_dimensions()  # Some programs declare too few rows.
    found = replace(layout, sheet=sheet.title, encoding=None, delimiter=None)
    return found, n_rows, _rows(sheet, limits), names


def _survey(archive: ZipFile, limits: Limits) -> None:
    """Counting tags is a hundred times quicker than parsing them."""
    # zipfile never unpacks more than an entry declares, so the sum can be trusted.
    limits.check_bytes(sum(entry.file_size for entry in archive.infolist()), _UNPACKED)
    for name in archive.namelist():
        n_rows = n_cells = 0
        with archive.open(name) as part:
            while "worksheets/" in name and (block := part.read(10**6)):
                n_rows += block.count(b"<row ") + block.count(b"<row>")
                n_cells += sum(map(block.count, (b"<c ", b"<c>", b"<c/")))
                limits.check_shape(n_rows - MOST_ROWS_ABOVE_HEADER, n_cells // (n_rows + 1))


def _prominence(sheet: Any) -> tuple[bool, int]:
    """The data is on the visible sheet with the fullest corner, not on a cover or in notes."""
    corner = sheet.iter_rows(max_row=200, max_col=50, values_only=True)
    return sheet.sheet_state == "visible", sum(v is not None for row in corner for v in row)


def _text(value: object) -> str:
    text = "" if value is None else str(value)
    # The text 1.234 may mean a thousand and more. A fourth decimal says that this number does not.
    return text + "0" if isinstance(value, float) and _LIKE_THOUSANDS.fullmatch(text) else text


def _rows(sheet: Any, limits: Limits) -> Iterator[Row]:
    n_cells = n_characters = 0
    with _explained():
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            # A far cell costs a few bytes in the file, but all the empty ones before it here.
            n_cells += len(values)
            if n_cells > 2 * limits.cells or number > limits.rows + MOST_ROWS_ABOVE_HEADER:
                limits.check_shape(number, n_cells // number)
            cells = list(map(_text, values))
            # Any number of cells can refer to one long text.
            limits.check_bytes(n_characters := n_characters + sum(map(len, cells)), _UNPACKED)
            yield number, cells


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except TableError:
        raise
    except Exception as error:  # A damaged workbook can raise nearly anything in openpyxl.
        raise TableError(
            f"The file cannot be read as an xlsx workbook: {quoted(str(error))}. "
            "Save it again as xlsx or CSV."
        ) from None
