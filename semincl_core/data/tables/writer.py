"""Tables as files in which text stays text."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime
from typing import BinaryIO

import pandas as pd

from semincl_core.data.tables import TEXT, TableError, numbers

FORMATS = ("csv", "tsv", "xlsx")
_SHEET_ROWS = 1_048_575
_BLOCK_CELLS = 500_000
# A spreadsheet runs a cell that starts like a formula. Signed numbers and lone signs are harmless.
_FORMULA = r"(?s)[=+\-@].+"
_SIGNED = r"[+-][$€£]?[0-9.,' ]+(?:[eE][+-]?[0-9]+)?(?: ?[%€])?|[+-]+"
_TYPES: dict[str, Callable[[str], object]] = {
    r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE][+-]?[0-9]{1,2})?": float,
    r"(19|20)[0-9]{2}-[0-9]{2}-[0-9]{2} [0-9]{2}:[0-9]{2}:[0-9]{2}": datetime.fromisoformat,
    r"(19|20)[0-9]{2}-[0-9]{2}-[0-9]{2}": date.fromisoformat,
    r"True|False": "True".__eq__,
}
"""What a workbook's cells look like as text, and how they get their type back."""
_MOST_CODES = 100


def check_format(kind: str, n_rows: int) -> None:
    if kind == "xlsx" and n_rows > _SHEET_ROWS:
        raise TableError(f"A workbook holds at most {_SHEET_ROWS:,} rows. Write CSV instead.")


def write_table(cells: pd.DataFrame, file: BinaryIO, kind: str) -> None:
    """Write columns of text in one of FORMATS."""
    check_format(kind, len(cells))
    if kind == "xlsx":
        return _write_workbook(cells, file)
    header: list[str] | bool = _defused(pd.Series(cells.columns, dtype=TEXT)).tolist()
    for block in _blocks(cells):
        text = block.apply(_defused).to_csv(
            sep="\t" if kind == "tsv" else ",", index=False, header=header, lineterminator="\r\n"
        )
        file.write(text.encode())
        header = False
    return None


def _blocks(cells: pd.DataFrame) -> Iterator[pd.DataFrame]:
    size = _BLOCK_CELLS // cells.shape[1]
    return (cells.iloc[at : at + size] for at in range(0, len(cells), size))


def _defused(cells: pd.Series) -> pd.Series:
    is_formula = cells.str.fullmatch(_FORMULA) & ~cells.str.fullmatch(f"(?:{_SIGNED})")
    return cells.mask(is_formula, "'" + cells) if is_formula.any() else cells


def _write_workbook(cells: pd.DataFrame, file: BinaryIO) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import cell

    def typed(text: str, pattern: str | None = None) -> object:
        if not text:
            return None
        if pattern and re.fullmatch(pattern, text):
            with suppress(ValueError):  # There is no 31st of February.
                return _TYPES[pattern](text)
        words = cell.WriteOnlyCell(sheet, cell.ILLEGAL_CHARACTERS_RE.sub("\ufffd", text))
        words.data_type = "s"  # never a formula
        return words

    book = Workbook(write_only=True)
    sheet = book.create_sheet("predictions")
    sheet.append([typed(name) for name in cells])
    patterns = [_type_of(cells[name]) for name in cells]
    for block in _blocks(cells):
        for row in block.to_numpy().tolist():
            sheet.append(list(map(typed, row, patterns)))
    book.save(file)


def _type_of(column: pd.Series) -> str | None:
    """The pattern of most cells. Among words 1E5 is a word, and so is 1.10 beside 1.1."""
    cells = numbers.filled(column)
    for pattern, convert in _TYPES.items():
        matches = cells[cells.str.fullmatch(f"(?:{pattern})")].drop_duplicates()
        if 2 * cells.isin(matches).sum() > len(cells):
            codes = matches.tolist() if convert is float and len(matches) <= _MOST_CODES else []
            decimals = [code for code in codes if not float(code).is_integer()]
            return pattern if len(set(map(float, decimals))) == len(decimals) else None
    return None
