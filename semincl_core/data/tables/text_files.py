"""The cells of a CSV or TSV file."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from io import BytesIO, TextIOWrapper
from itertools import chain

import chardet
import pandas as pd
from clevercsv import Detector  # type: ignore[import-untyped, unused-ignore]

from semincl_core.data.tables import MOST_ROWS_ABOVE_HEADER, TEXT, Layout, Limits, TableError

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
# A table has too few words to tell code pages apart. Given more of them, chardet reads "thé" as
# Cyrillic, "Málaga" as Japanese and "Hélène" as Czech.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_OTHER_FORMATS = {
    "ARFF": r"(?im)^@relation\s",
    "JSON": r'\A[\s\[]*\{\s*"|\A\s*\[\s*\[',
    "XML or HTML": r"(?i)\A\s*<(\?xml|!doctype|html|table)",
    "LIBSVM": r"\A\S+( \d+:\S+)+ *\r?\n",
}
_LINE_BYTES, _BLOCK_CELLS, _SAMPLE_BYTES = 10**6, 100_000, 30_000


def read_text(
    content: bytes, layout: Layout, limits: Limits, on_progress: Callable[[float], object]
) -> tuple[pd.DataFrame, Layout]:
    """The cells by row number, with NA past the end of a row, and the layout that was found."""
    n_lines = max(content.count(b"\n"), content.count(b"\r"), 1)
    limits.check_shape(n_lines - MOST_ROWS_ABOVE_HEADER)
    for end in range(_LINE_BYTES, len(content), _LINE_BYTES):
        if not re.search(b"[\r\n]", content[end - _LINE_BYTES : end]):
            raise TableError("The file has a line that is longer than the limit of 1 MB.")
    encoding = layout.encoding or _encoding(content)
    try:
        sample = content[:_SAMPLE_BYTES].decode(encoding, "replace").replace("\0", "")
    except (LookupError, UnicodeError):
        raise TableError(f"{encoding[:40]!r} is not a known text encoding.") from None
    for name, pattern in _OTHER_FORMATS.items():
        if re.search(pattern, sample):
            raise TableError(f"The file is in the {name} format. Save it as CSV or xlsx.")
    found = Detector().detect(sample, delimiters=list(layout.delimiter or DELIMITERS))
    delimiter = layout.delimiter or (found and found.delimiter) or ","
    quote = "'" if found and found.quotechar == "'" else '"'
    escape = "\\" if found and found.escapechar == "\\" else None
    is_spaced = delimiter == " " or f"{delimiter} {quote}" in sample

    text, blocks = TextIOWrapper(BytesIO(content), encoding, newline=""), []
    try:
        for rows in _blocks(text, delimiter, quote, escape, is_spaced):
            width = max(map(len, rows.values()))
            limits.check_shape(n_lines - MOST_ROWS_ABOVE_HEADER, width)
            padded = [cells + [None] * (width - len(cells)) for cells in rows.values()]
            blocks.append(pd.DataFrame(padded, list(rows), dtype=TEXT))
            on_progress(min(max(rows) / n_lines, 1.0))
    except UnicodeError:
        cause = f"The file is not all {encoding} text."
        raise TableError(f"{cause} Set its encoding.", "encoding") from None
    return pd.concat(blocks), replace(layout, encoding=encoding, delimiter=delimiter, sheet=None)


def _encoding(content: bytes) -> str:
    found = chardet.detect(content, max_bytes=len(content) or 1, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        kind = found["mime_type"]
        raise TableError(f"The file is not text or a workbook, but {kind}. Save it as CSV or xlsx.")
    return found["encoding"].lower()


def _blocks(
    lines: Iterable[str], delimiter: str, quote: str, escape: str | None, is_spaced: bool
) -> Iterator[dict[int, list[str]]]:
    """Some rows at a time, by number, so that few cells are Python objects at once."""
    if escape:  # The csv module would also drop a backslash that escapes nothing, as in C:\data.
        backslash = re.compile(rf"(\\[\\{re.escape(delimiter + quote)}\r\n])|\\")
        lines = (backslash.sub(lambda match: match[1] or r"\\", line) for line in lines)
    # The added line comes back as an empty row, unless an open quote has swallowed it.
    reader = csv.reader(
        chain(lines, ["\n"]),
        delimiter=delimiter,
        quotechar=quote,
        escapechar=escape,
        skipinitialspace=is_spaced,
    )
    rows: dict[int, list[str]] = {}
    number, n_cells = 1, 0
    try:
        for cells in reader:
            if n_cells > _BLOCK_CELLS:
                yield rows
                rows, n_cells = {}, 0
            rows[number], number, n_cells = cells, reader.line_num + 1, n_cells + len(cells)
    except csv.Error as error:
        raise TableError(f"Row {number} cannot be read ({error}). Is a quote left open?") from None
    if cells:
        raise TableError(f"A quote opens in row {max(rows)} and never closes.")
    yield rows
