"""Users' own tables.

text_files, workbooks → rows of text → reader: a Table → columns: what each means
The reader asks layout, lengths and summaries which rows are data.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from semincl_core.numerics import Ints

Row = tuple[int, list[str]]
"""A row's number in its file, from 1, and its cells."""

TEXT = "string[pyarrow]"  # A million cells take megabytes, and are searched without a Python loop.
MOST_ROWS_ABOVE_HEADER = 50


class TableError(ValueError):
    """A file cannot be used. The message names the cause, and a flag in brackets the way out."""


class Limits(NamedTuple):
    megabytes: int  # of the file, and of a workbook once it is unpacked
    rows: int
    columns: int
    cells: int

    def check_bytes(self, size: int, what: str = "The file") -> None:
        if size > self.megabytes * 10**6:
            raise TableError(f"{what} is larger than the limit of {self.megabytes:,} MB.")

    def check_shape(self, rows: int, columns: int = 0) -> None:
        for name, count in {"rows": rows, "columns": columns, "cells": rows * columns}.items():
            if count > (limit := getattr(self, name)):
                raise TableError(f"The file has more than the limit of {limit:,} {name}.")

    def __str__(self) -> str:
        return "{:,} MB, {:,} rows, {:,} columns and {:,} cells".format(*self)


COMMAND_LIMITS = Limits(megabytes=1000, rows=2_000_000, columns=2000, cells=50_000_000)
PAGE_LIMITS = Limits(megabytes=50, rows=200_000, columns=1000, cells=4_000_000)


@dataclass(frozen=True)
class Layout:
    """What the user says about a file. None leaves it to the reader."""

    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    header_row: int | None = None  # from 1; 0 if there is no header


@dataclass(frozen=True, eq=False)
class Table:
    cells: pd.DataFrame  # text without outer spaces, "" where empty
    row_numbers: Ints  # where each row stands in the file
    layout: Layout  # as it was read
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def place(self, name: str, marked: np.ndarray) -> str:
        """The first of the marked cells of a column, for a message."""
        row = int(np.argmax(marked))
        return f"{quoted(self.cells[name].iloc[row])} in row {self.row_numbers[row]}"

    def find(self, name: str) -> str:
        """The column that a user means, in whatever letter case."""
        names = list(self.cells)
        matches = [name] if name in names else [n for n in names if key(n) == key(name)]
        if len(matches) > 1:
            raise TableError(f"{quoted(name)} could mean the columns {listed(matches)}.")
        if not matches:
            raise TableError(
                f"No column is called {quoted(name)}. The columns are {listed(names, 20)}. "
                "If those are not the names, set the header row (--header-row)."
            )
        return matches[0]


def key(text: str) -> str:
    """The same for all the ways in which people type one word."""
    words = unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split()
    plain = " ".join(words).translate(_PLAIN_PUNCTUATION)
    # The apostrophe is what keeps a spreadsheet from running a cell like +ve.
    return plain.removeprefix("'").removesuffix(".") or text


_PLAIN_PUNCTUATION = str.maketrans("‘’“”–—−", "''\"\"---")


def quoted(text: str) -> str:
    """Short, and without the control characters that a terminal would obey."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


def listed(texts: Sequence[str], at_most: int = 8) -> str:
    more = f" and {len(texts) - at_most:,} more" if len(texts) > at_most else ""
    return ", ".join(map(quoted, texts[:at_most])) + more
