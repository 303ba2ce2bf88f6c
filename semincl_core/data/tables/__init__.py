"""Users' own tables.

text_files or workbooks → reader: a Table → columns: what each column means → writer
The reader asks layout and summaries which rows are data.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

TEXT = "string[pyarrow]"  # A million cells take megabytes, and are searched without a Python loop.
MOST_ROWS_ABOVE_HEADER = 50


class Note(NamedTuple):
    """Sentences for the user, and the option that they advise to use, if there is one."""

    text: str
    option: str = ""  # a field of Layout or of Choices
    value: str = ""

    def __str__(self) -> str:
        flag = f"--{self.option.replace('_', '-')} {self.value}".strip()
        return f"{self.text.removesuffix('.')} ({flag})." if self.option else self.text


class TableError(ValueError):
    """A file cannot be used. The note names the cause and the way out."""

    def __init__(self, text: str, option: str = "") -> None:
        self.note = Note(text, option)
        super().__init__(str(self.note))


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
    """What the user says about a file. None leaves the choice to the reader."""

    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    header_row: int | None = None  # counted from 1; 0 if there is no header
    keep_row: tuple[int | str, ...] = ()  # rows that are data whatever they look like, or "all"


@dataclass(frozen=True, eq=False)
class Table:
    """The index of each frame and series is the number of the row in the file."""

    original: pd.DataFrame  # every row below the header; the cells of a workbook keep their types
    set_aside: pd.Series  # "total", "note" or "header", for each of those rows that is not data
    cells: pd.DataFrame  # the rows of data, as text without outer spaces
    layout: Layout  # as it was read
    notes: tuple[Note, ...] = ()
    sheets: tuple[str, ...] = ()
    # By column: the value of each cell that is stored as a number, and NaN for the other cells.
    numbers: dict[str, np.ndarray] = field(default_factory=dict)

    def place(self, name: str, marked: np.ndarray) -> str:
        """The first of the marked cells of a column, for a message."""
        at = int(np.argmax(marked))
        return f"{quoted(self.cells[name].iloc[at])} in row {self.cells.index[at]}"

    def find(self, name: str) -> str:
        """The column that a user means, in any letter case."""
        names = list(self.cells)
        matches = [name] if name in names else [n for n in names if key(n) == key(name)]
        if len(matches) > 1:
            raise TableError(f"{quoted(name)} could mean the columns {listed(matches)}.")
        if not matches:
            raise TableError(
                f"No column is called {quoted(name)}. The columns are {listed(names, 20)}. "
                "If those are not the names, set the header row.",
                "header_row",
            )
        return matches[0]


def spelling(text: str) -> str:
    """The text with regular spacing and punctuation."""
    words = unicodedata.normalize("NFKC", text).replace("_", " ").split()
    return " ".join(words).translate(_PLAIN_PUNCTUATION).removesuffix(".") or text


def key(text: str) -> str:
    """Equal for all the ways in which people type one word."""
    return spelling(text).casefold()


_PLAIN_PUNCTUATION = str.maketrans("‘’“”–—−", "''\"\"---")


def quoted(text: str) -> str:
    """Short, and without the control characters that a terminal would obey."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


def listed(texts: Sequence[str], at_most: int = 8) -> str:
    more = f" and {len(texts) - at_most:,} more" if len(texts) > at_most else ""
    return ", ".join(map(quoted, texts[:at_most])) + more
