"""Tables as files in which every cell keeps its value, and text stays text."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from typing import Any, BinaryIO

import pandas as pd

from semincl_core.data.tables import TEXT, TableError, numbers

FORMATS = ("csv", "tsv", "xlsx")
_SHEET_ROWS, _CELL_CHARACTERS = 1_048_575, 32_767
# A spreadsheet runs a cell that starts like a formula. Signed numbers and lone signs are harmless.
_FORMULA = r"(?s)[ \t\r\n]*[=+\-@].+"
_SIGNED = r" *(?:[+-][$€£]?[0-9.,' ]+(?:[eE][+-]?[0-9]+)?(?: ?[%€])?|[+-]+) *"
_WHOLE, _DAY = "-?(?:0|[1-9][0-9]{0,14})", "(?:19|20)[0-9]{2}-[0-9]{2}-[0-9]{2}"
_TYPES: dict[str, Callable[[str], object]] = {
    _WHOLE: int,
    _DAY + " [0-9]{2}:[0-9]{2}:[0-9]{2}": datetime.fromisoformat,
    _DAY: date.fromisoformat,
    "(?:True|False)": "True".__eq__,
}


def check_format(kind: str, n_rows: int) -> None:
    if kind == "xlsx" and n_rows > _SHEET_ROWS:
        raise TableError(f"A workbook holds at most {_SHEET_ROWS:,} rows. Write CSV instead.")


def with_types(cells: pd.Series, mark: str | None = None) -> pd.Series:
    """A column of text for a workbook. `mark` is its decimal mark, if it holds numbers."""
    types = _TYPES
    if mark:
        decimal = f"{_WHOLE}(?:[{mark}][0-9]+)?(?:[eE][+-]?[0-9]{{1,2}})?"
        types = {decimal: lambda text: float(text.replace(",", "."))}
    bare = cells.str.strip()
    for pattern, convert in types.items():
        matches = bare.str.fullmatch(pattern)
        if mark or (matches | bare.str.lower().isin(numbers.MISSING)).all():
            typed = {}
            for text in cells[matches].unique().tolist():
                with suppress(ValueError):  # There is no 31st of February.
                    typed[text] = convert(text.strip())
            values = [typed.get(text, text) for text in cells.tolist()]
            return pd.Series(values, cells.index, object)
    return cells


def write_table(cells: pd.DataFrame, file: BinaryIO, kind: str) -> None:
    """Write a table in one of FORMATS. Only for a workbook may its cells be other than text."""
    check_format(kind, len(cells))
    if kind == "xlsx":
        _write_workbook(cells, file)
        return
    names = pd.Series(cells.columns, dtype=TEXT)
    # Without a byte order mark, Excel reads UTF-8 as a local code page and spoils the accents.
    is_ascii = all(texts.str.isascii().all() for texts in (names, *map(cells.get, cells)))
    cells.apply(_without_formulas).to_csv(
        file,
        sep="\t" if kind == "tsv" else ",",
        index=False,
        header=_without_formulas(names).tolist(),
        lineterminator="\r\n",
        encoding="utf-8" if is_ascii else "utf-8-sig",
    )


def _without_formulas(cells: pd.Series) -> pd.Series:
    is_formula = cells.str.fullmatch(_FORMULA) & ~cells.str.fullmatch(_SIGNED)
    return cells.mask(is_formula, "'" + cells) if is_formula.any() else cells


def _write_workbook(cells: pd.DataFrame, file: BinaryIO) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    def as_cell(value: Any) -> Any:
        if isinstance(value, float) and float(f"{value:.16g}") != value:
            text, data_type = repr(value), "n"  # openpyxl would drop the 17th digit.
        elif isinstance(value, str) and value:
            text = re.sub(ILLEGAL_CHARACTERS_RE, lambda match: f"_x{ord(match[0]):04X}_", value)
            data_type = "s"  # never a formula
        else:
            return None if value == "" else value
        if len(text) > _CELL_CHARACTERS:
            raise TableError("A cell is too long for a workbook. Write CSV instead.")
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = data_type
        return cell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("predictions")
    sheet.append(list(map(as_cell, cells)))
    for row in cells.itertuples(index=False, name=None):
        sheet.append(list(map(as_cell, row)))
    book.save(file)
