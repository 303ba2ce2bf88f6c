"""Finding the table among the titles, units and notes that people put around it."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from semincl_core.data.tables import MOST_ROWS_ABOVE_HEADER, Note, TableError, key, quoted
from semincl_core.data.tables.numbers import MISSING_NUMBER, TOO_SMALL, is_number, read_number

_TIMES = {"year", "month", "week", "day", "date", "hour", "time", "age"}
_ID_NAME = re.compile(
    r"(.*[ .-])?(id|uuid|guid)|id[ .-].*|index|idx|key|row|no|nr|#|unnamed: 0|column 1"
    r"|(row|serial|case|record|sample|customer|patient|order)[ .]?(id|no|nr|number)"
)
_MOST_HEADERS, _ROWS_TO_COMPARE = 4, 50


def find_header(
    cells: pd.DataFrame, lengths: pd.Series, row: int | None, notes: list[Note]
) -> tuple[int, list[str]]:
    """The number of the row above the data, and the name of each column, or ""."""
    if cells.empty:
        raise TableError("The file is empty.")
    start = cells[cells.index >= (row or 0)].head(2 * MOST_ROWS_ABOVE_HEADER)
    if row and row not in start.index:
        raise TableError(f"Row {row} is empty, so it cannot be the header.", "header_row")
    if row is None and (at := _first_table_row(start)):
        title, start = quoted(" ".join(filter(None, start.iloc[0]))), start[at:]
        notes.append(Note(f"The lines above row {start.index[0]} are skipped as a title: {title}."))
    ends = row_ends(start).to_numpy()
    if row == 0 or (row is None and not _is_header(start)):
        return start.index[0] - 1, [""] * ends.max()
    if len(start) == 1:
        raise TableError("The file has a header but no rows of data.")
    header, own = start.iloc[0, : ends[0]].tolist(), lengths[start.index].to_numpy()
    is_one_short = own[0] == ends[0] < ends.max() and np.all(own[1:] == own[0] + 1)
    if is_one_short and _has_row_names(header, start[1:]):
        notes.append(Note("The header is one name short, so the first column holds row names."))
        header = ["", *header]
    # Only a column that most rows fill may lack a name. A lone long row has a stray delimiter.
    if (usual := int(np.median(ends[1:]))) > len(header):
        notes.append(Note(f"Rows have {usual} cells, but only the first {len(header)} have names."))
    return start.index[0], header + [""] * (usual - len(header))


def row_ends(cells: pd.DataFrame) -> pd.Series:
    """How many cells each row has, without the empty ones at its end."""
    from_right = (cells != "").to_numpy(bool)[:, ::-1]
    return pd.Series(cells.shape[1] - from_right.argmax(axis=1), cells.index)


def further_headers(cells: pd.DataFrame, header: list[str]) -> pd.Index:
    """Rows of units or longer names under the header, and copies of it in joined files."""
    is_header = (cells == header).all(axis=1).to_numpy(bool, copy=True)
    for at in range(min(_MOST_HEADERS - 1, len(cells) - 1) if any(header) else 0):
        row, below = cells.iloc[at], cells[at + 1 :].head(_ROWS_TO_COMPARE)
        has_names = any(cell == "-" or _is_word(cell) for cell in row[_number_columns(below)])
        # Among text, a name is no category of its column. Later headers may leave cells empty.
        is_new = (5 * below.nunique() <= len(below)) & (below != row).all() & row.map(_is_word)
        has_names = has_names or is_new.sum() > 1 or (at > 0 and any(is_new))
        if not has_names or any(map(is_number, row)) or _is_like_data(row, below):
            break
        is_header[at] = True
    return cells.index[is_header]


def note_rows(cells: pd.DataFrame) -> pd.Index:
    """Comments that start with #, and prose. Each fills only one cell of its row."""
    is_alone = (cells != "").sum(axis=1) == 1
    lone, full = cells[is_alone], cells[~is_alone].tail(_ROWS_TO_COMPARE)
    is_note = lone[0].str.startswith("#") & ~full[0].str.startswith("#").any()
    numeric, is_wide = _number_columns(full), cells.shape[1] > 2
    # With two columns, a lone text is an unlabeled row, unless it is prose among numbers.
    for at in cells if is_wide else numeric:
        most_spaces = max([0 if at in numeric else 1, *full[at].str.count(" ")])
        is_prose = (lone[at].str.count(" ") > most_spaces) | lone[at].str.contains(": ")
        is_note |= is_prose & lone[at].str.match(r"[^0-9]*\pL")
    return lone.index[is_note]


def is_named_like_a_time(name: str) -> bool:
    return bool(_TIMES.intersection(key(name).split()))


def is_named_like_an_identifier(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(key(re.sub("(?<=[a-z])(?=I[Dd]$)", " ", name))))


def column_names(header: list[str]) -> list[str]:
    """Distinct names, on one line each."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"column {number}"
        while name in names:
            name += f" ({number})"
        names[name] = None
    return list(names)


def _first_table_row(start: pd.DataFrame) -> int:
    """The position of the first row that spans the table. Titles fill fewer cells."""
    filled = (start != "").to_numpy(bool)
    used, counts = filled.sum(axis=0) >= min(3, len(start) / 2), filled.sum(axis=1)
    # A row index has no name, and in a wide table a few other columns may lack one too.
    named = np.append(used[0] and used.sum() <= 2 and filled[0, 0], used[1:])
    spans = (counts > 1) & (filled[:, named].sum(axis=1) >= 0.7 * named.sum())
    first = int(spans[:MOST_ROWS_ABOVE_HEADER].argmax())
    # If that row is already data, the one above it is a header with many names missing.
    is_late = first and counts[first - 1] > max(1, used.sum() / 2)
    return first - 1 if is_late and not _is_header(start[first:]) else first


def _is_header(start: pd.DataFrame) -> bool:
    """Whether the first row holds names. Numbers are names only in a series, such as years."""
    row, below = start.iloc[0], start[1:]
    numbers = [read_number(cell).value for cell in row if is_number(cell)]
    if not numbers or any(map(_is_word, row[_number_columns(below)])):
        return True
    steps = {round(b - a, 9) for a, b in pairwise(numbers)}
    return len(steps) == 1 and min(steps) > 0 and not _is_like_data(row, below)


def _has_row_names(header: list[str], below: pd.DataFrame) -> bool:
    """Whether a header that is one name short lacks the first, as in R, and not the last."""

    def names_rows(column: pd.Series) -> bool:
        return column.is_unique and (
            column.str.isdecimal().all() or not any(map(is_number, column))
        )

    if not names_rows(below[0]) or is_named_like_an_identifier(header[0]):
        return names_rows(below[0]) and names_rows(below[1])
    if below.iloc[0, 0] in ("0", "1"):
        return True
    if is_named_like_a_time(header[0]) or key(header[0]) == "name":
        return False
    raise TableError(
        f"The header has {len(header)} names, but rows have {len(header) + 1} cells. Add a name "
        "for the first column or for the last, whichever lacks one."
    )


def _is_word(cell: str) -> bool:
    is_mark = key(cell) in (*MISSING_NUMBER, "nd", "n.d") or re.fullmatch(TOO_SMALL, cell)
    return not is_mark and not is_number(cell)


def _is_like_data(row: pd.Series, rows: pd.DataFrame) -> bool:
    """Whether a word of the row is in its column again, or fits a series such as S1, S2, S3."""
    others = rows[(rows != row).any(axis=1)]
    for at, cell in row[[_is_word(cell) for cell in row]].items():
        forms = others[at].str.replace("[0-9]+", "0", regex=True)
        if cell in set(others[at]) or (forms == re.sub("[0-9]+", "0", cell)).sum() > len(forms) / 2:
            return True
    return False


def _number_columns(cells: pd.DataFrame) -> list[int]:
    columns = cells.head(20).to_dict("list").items()
    return [at for at, c in columns if sum(map(is_number, c)) > 4 * sum(map(_is_word, c))]
