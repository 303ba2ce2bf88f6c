"""Rows of text from CSV and TSV files."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from io import TextIOWrapper
from itertools import chain
from typing import BinaryIO

import chardet
from clevercsv import Detector  # type: ignore[import-untyped, unused-ignore]

from semincl_core.data.tables import MOST_ROWS_ABOVE_HEADER, Layout, Limits, Row, TableError

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
# A few accents cannot tell the one-byte code pages apart, so the others must be asked for.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_BLOCK_BYTES = 10**6
_DIALECT_CHARACTERS = 30_000


def open_text(file: BinaryIO, layout: Layout, limits: Limits) -> tuple[Layout, int, Iterator[Row]]:
    """The layout as it was found, about how many rows there are, and the rows."""
    n_lines, sample = _survey(file, limits)
    encoding = (
        layout.encoding
        or chardet.detect(sample, max_bytes=len(sample) or 1, include_encodings=_ENCODINGS)[
            "encoding"
        ]
    )
    if encoding is None:
        raise TableError("The file is not text or an xlsx workbook. Save it as CSV or xlsx.")
    file.seek(0)
    try:
        start = file.read(_DIALECT_CHARACTERS).decode(encoding, "replace")
    except (LookupError, UnicodeError):
        raise TableError(f"{encoding[:40]!r} is not a known text encoding.") from None
    delimiter = layout.delimiter or _delimiter(start)
    encoding = "utf-8" if sample.isascii() and encoding == "Windows-1252" else encoding.lower()
    found = replace(layout, encoding=encoding, delimiter=delimiter, sheet=None)
    return found, n_lines, _rows(file, encoding, delimiter)


def _survey(file: BinaryIO, limits: Limits) -> tuple[int, bytes]:
    """Count lines without keeping them, and find a stretch that shows the encoding."""
    feeds = returns = 0
    sample = b""
    file.seek(0)
    while block := file.read(_BLOCK_BYTES):
        new_feeds, new_returns = block.count(b"\n"), block.count(b"\r")
        if len(block) == _BLOCK_BYTES and new_feeds + new_returns == 0:
            raise TableError("The file has a line that is longer than the limit of 1 MB.")
        feeds, returns = feeds + new_feeds, returns + new_returns
        limits.check_shape(max(feeds, returns) - MOST_ROWS_ABOVE_HEADER)
        if not sample or (sample.isascii() and not block.isascii()):
            sample = block
    return max(feeds, returns), sample


def _delimiter(start: str) -> str:
    dialect = Detector().detect(start.replace("\0", ""), delimiters=list(DELIMITERS))
    return (dialect and dialect.delimiter) or ","


def _rows(file: BinaryIO, encoding: str, delimiter: str) -> Iterator[Row]:
    file.seek(0)
    text = TextIOWrapper(file, encoding, newline="")
    # The added line comes back as an empty row, unless an open quote has swallowed it.
    reader = csv.reader(chain(text, ["\n"]), delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            start, number = number, reader.line_num + 1
            yield start, cells
        if cells:
            raise TableError(f"A quote opens in row {start} and never closes.")
    except UnicodeError:
        raise TableError(
            f"The file is not all {encoding} text. Set its encoding (--encoding), "
            "or save it again as UTF-8."
        ) from None
    except csv.Error as error:
        raise TableError(f"Row {number} cannot be read ({error}). Is a quote left open?") from None
    finally:
        if not file.closed:
            text.detach()  # The file stays the caller's.
