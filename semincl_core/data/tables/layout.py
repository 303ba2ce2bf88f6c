"""Finding the table among the titles, units and totals that people put around it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from semincl_core.data.tables import MOST_ROWS_ABOVE_HEADER, Row, TableError, key
from semincl_core.data.tables.numbers import MISSING_NUMBER, is_number, read_number

_TIMES = {"year", "month", "week", "day", "date", "hour", "time", "age"}
_ID_NAME = re.compile(
    r"(.*[ .-])?(id|uuid|guid)|id[ .-].*|index|idx|key|row|no|nr|#|unnamed: 0|column 1"
    r"|(row|serial|case|record|sample|customer|patient|order)[ .]?(id|no|nr|number)"
)


def first_table_row(rows: Sequence[Row]) -> int:
    """The position of the first row that spans the table. Titles fill fewer cells."""
    filled = [{at for at, cell in enumerate(cells) if cell} for _, cells in rows]
    counts = Counter(at for row in filled for at in row)
    used = {at for at, count in counts.items() if count >= min(3, len(rows) / 2)}
    # A row index has no name, and in a wide table a few other columns may lack one too.
    named = used - {0} if len(used) > 2 or 0 not in filled[0] else used
    spanning = (
        at
        for at, row in enumerate(filled[:MOST_ROWS_ABOVE_HEADER])
        if len(row) > 1 and len(named & row) >= 0.7 * len(named)
    )
    first = next(spanning, 0)
    # If that row is already data, the one above it is a header with many names missing.
    is_late = first and len(filled[first - 1]) > max(1, len(used) / 2)
    return first - 1 if is_late and not is_header(rows[first][1], rows[first + 1 :]) else first


def is_header(cells: list[str], below: Sequence[Row]) -> bool:
    """Names, or a first row of data? Numbers are names only as a series, like years."""
    numbers = [read_number(cell).value(".") for cell in cells if is_number(cell)]
    if not numbers or any(_is_word(cells[at]) for at in _number_columns(cells, below)):
        return True
    steps = {round(b - a, 9) for a, b in pairwise(numbers)}
    return len(steps) == 1 and min(steps) > 0 and not _words_recur(cells, below)


def is_second_header(cells: list[str], below: Sequence[Row]) -> bool:
    """Units or further names: words above the columns of numbers, and never a number."""
    above = [cells[at] for at in _number_columns(cells, below)]
    is_like_data = any(map(is_number, cells)) or _words_recur(cells, below)
    return any(cell == "-" or _is_word(cell) for cell in above) and not is_like_data


def is_footer(cells: list[str], above: Sequence[Row]) -> bool:
    """A line of prose under the table."""
    filled = [(at, cell) for at, cell in enumerate(cells) if cell]
    at, first = filled[0]
    column = [row[at] for _, row in above if at < len(row) and row[at]]
    if key(first) in map(key, column):
        return False
    # With two columns, a lone word is an unlabeled row unless that column holds numbers.
    is_alone = len(filled) == 1 and (len(cells) > 2 or all(map(is_number, column)))
    most_words = max((len(cell.split()) for cell in column), default=0)
    return is_alone and _is_word(first) and len(first.split()) > most_words


def has_row_names(header: list[str], below: Sequence[Row]) -> bool:
    """Whether a header that is one name short lacks the first, as in R, and not the last."""

    def names_rows(at: int) -> bool:
        column = [cells[at] for _, cells in below if at < len(cells)]
        are_names = all(map(str.isdecimal, column)) or not any(map(is_number, column))
        return are_names and len(set(column)) == len(column)

    if not names_rows(0):
        return False
    if is_named_like_an_identifier(header[0]):
        return names_rows(1)
    if below[0][1][0] in ("0", "1"):
        return True
    if is_named_like_a_time(header[0]) or key(header[0]) == "name":
        return False
    raise TableError(
        f"The header has {len(header)} names, but rows have {len(header) + 1} cells. Add a name "
        "for the first column or for the last, whichever lacks one."
    )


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


def _is_word(cell: str) -> bool:
    return bool(cell) and not is_number(cell) and key(cell) not in MISSING_NUMBER


def _words_recur(cells: list[str], below: Sequence[Row]) -> bool:
    seen = {(at, cell) for _, row in below if row != cells for at, cell in enumerate(row)}
    return any((at, cell) in seen for at, cell in enumerate(cells) if _is_word(cell))


def _number_columns(cells: list[str], rows: Sequence[Row]) -> list[int]:
    columns = zip_longest(*(row for _, row in rows[:20]), fillvalue="")
    return [
        at
        for at, column in zip(range(len(cells)), columns, strict=False)
        if sum(map(is_number, column)) > 4 * sum(map(_is_word, column))
    ]
