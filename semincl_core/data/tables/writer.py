"""Tables as files in which text stays text."""

import re
from collections.abc import Iterator
from typing import BinaryIO

import pandas as pd

from semincl_core.data.tables import TEXT, TableError

FORMATS = ("csv", "tsv", "xlsx")
_SHEET_ROWS = 1_048_575
_BLOCK_CELLS = 500_000
# A spreadsheet runs a cell that starts like a formula. Signed numbers and lone signs are harmless.
_FORMULA = r"(?s)[=+\-@].+"
_SIGNED = r"[+-][$€£]?[0-9.,' ]+(?:[eE][+-]?[0-9]+)?(?: ?[%€])?|[+-]+"
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE][+-]?[0-9]{1,2})?")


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

    def typed(text: str) -> object:
        if not text or _NUMBER.fullmatch(text):
            return float(text) if text else None
        words = cell.WriteOnlyCell(sheet, cell.ILLEGAL_CHARACTERS_RE.sub("\ufffd", text))
        words.data_type = "s"  # never a formula
        return words

    book = Workbook(write_only=True)
    sheet = book.create_sheet("predictions")
    sheet.append([typed(name) for name in cells])
    for block in _blocks(cells):
        for row in block.to_numpy().tolist():
            sheet.append([typed(text) for text in row])
    book.save(file)
