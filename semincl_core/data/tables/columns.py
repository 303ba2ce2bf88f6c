"""What each column holds: numbers, dates, categories, or nothing to learn from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from semincl_core.data.tables import Table, TableError, key, numbers, quoted
from semincl_core.data.tables.dates import read_dates
from semincl_core.data.tables.layout import is_named_like_a_time, is_named_like_an_identifier
from semincl_core.numerics import Floats, Ints

NUMBERS, DATES, CATEGORIES = "numbers", "dates", "categories"
_PLUS = re.compile(r"[0-9]?[+/-]*\+[+/-]*")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: str
    values: Floats  # NaN where missing; for categories, positions in `labels`
    labels: tuple[str, ...] = ()
    mark: str = "."  # the decimal mark of numbers
    strays: str = ""  # where words stand among numbers; they count as missing
    left_out: str = ""  # the reason

    @cached_property
    def known(self) -> Floats:
        return self.values[~np.isnan(self.values)]

    @cached_property
    def n_distinct(self) -> int:
        return len(pd.unique(self.known))

    @property
    def is_whole(self) -> bool:
        return bool(np.all(self.known == np.round(self.known)))


class ColumnReader:
    def __init__(
        self, table: Table, decimal: str | None = None, not_missing: Iterable[str] = ()
    ) -> None:
        self.table, self.decimal = table, decimal
        self.not_missing = set(map(key, not_missing))

    def read(self, name: str, missing: Iterable[str] = ()) -> Column:
        """As numbers if nearly all cells are, else as dates if all are, else as categories."""
        missing = tuple(missing)
        if column := self.as_numbers(name, missing):
            return column
        days = self.as_dates(name, missing)
        if isinstance(days, np.ndarray):
            return Column(name, DATES, days)
        return replace(self.as_categories(name, missing), left_out=days or "")

    def as_numbers(
        self, name: str, missing: tuple[str, ...], share: float = numbers.MOSTLY
    ) -> Column | None:
        cells = self._without(name, missing)
        is_filled = (cells != "").to_numpy(bool)
        sample = numbers.sample_numbers(cells[is_filled])
        if not _are_numbers(cells[is_filled], sample, share):
            return None
        mark = self._mark(name, sample)
        values = numbers.read_numbers(cells, mark, numbers.usual_units(sample))
        is_stray = is_filled & np.isnan(values)
        strays = self.table.place(name, is_stray) if is_stray.any() else ""
        if is_stray.sum() > 1:
            strays += f" and {is_stray.sum() - 1:,} more"
        markers = [numbers.read_number(text).value(mark) for text in missing]
        values[np.isin(values, markers)] = np.nan  # -1 also marks -1.0
        return Column(name, NUMBERS, values, mark=mark, strays=strays)

    def as_dates(self, name: str, missing: tuple[str, ...]) -> Floats | str | None:
        return read_dates(self._without(name, missing))

    def as_categories(self, name: str, missing: tuple[str, ...]) -> Column:
        codes, distinct = self.table.cells[name].factorize()
        words = list(map(key, distinct.tolist()))
        # A dash stands in for an empty cell, unless it is the opposite of a plus.
        dashes = () if any(map(_PLUS.fullmatch, words)) else ("-", "--")
        markers = {*numbers.MISSING, *dashes, *map(key, missing)} - self.not_missing
        keys = [None if word in markers else word for word in words]
        return self.grouped(name, pd.factorize(np.array(keys, dtype=object), sort=True)[0][codes])

    def grouped(self, name: str, groups: Ints) -> Column:
        """Categories from each row's group, or -1. Each is named by its commonest spelling."""
        spellings = pd.DataFrame({"group": groups, "text": self.table.cells[name]})[groups >= 0]
        commonest = spellings.value_counts().reset_index().drop_duplicates("group")
        labels = tuple(commonest.sort_values("group")["text"].tolist())
        return Column(name, CATEGORIES, np.where(groups < 0, np.nan, groups), labels)

    def _without(self, name: str, missing: tuple[str, ...]) -> pd.Series:
        cells = self.table.cells[name]
        markers = {*numbers.MISSING_NUMBER, *map(str.lower, missing)}
        return cells.mask(cells.str.lower().isin(markers), "")

    def _mark(self, name: str, sample: list[numbers.Written]) -> str:
        if mark := self.decimal or numbers.evident_mark(sample):
            return mark
        cells = self.table.cells[name]
        marked = cells[cells.str.contains("[0-9][.,][0-9]")]
        sample = numbers.sample_numbers(marked)
        if mark := numbers.evident_mark(sample):
            return mark
        if not any(map(numbers.is_ambiguous, sample)):
            return "."
        # 1.234 is a thousand times more in Berlin than in London, so other columns must decide.
        has_commas = marked.str.contains(",", regex=False).any()
        marks = self._table_marks or {None if has_commas else self._usual_mark}
        if len(marks) == 1 and (mark := next(iter(marks))):
            return mark
        place = self.table.place(name, cells.index.isin(marked.index))
        raise TableError(
            f"In {quoted(name)}, {place} may have a decimal mark or a thousands separator. "
            "Set the decimal mark (--decimal)."
        )

    @property
    def _usual_mark(self) -> str | None:
        return None if self.table.layout.delimiter == ";" else "."

    @cached_property
    def _table_marks(self) -> set[str | None]:
        """The decimal marks that the columns of numbers show, or None if they only raise doubt."""
        marks: set[str | None] = set()
        for _, cells in self.table.cells.head(200).items():
            sample = numbers.sample_if_numbers(cells)
            if mark := numbers.evident_mark(sample):
                # A few cells like 2,3 may be lists of answers.
                is_rare = 2 * sum(len(number.by_mark) == 1 for number in sample) < len(sample)
                marks.add(None if mark == "," and is_rare and self._usual_mark else mark)
        # Between commas, a few quoted cells are no reason to doubt a plain decimal point.
        return marks - {None} or (set() if self.table.layout.delimiter == "," else marks)


def _are_numbers(cells: pd.Series, sample: list[numbers.Written], share: float) -> bool:
    found = numbers.share_of_numbers(sample)
    # One stray word should not turn a short column into text, nor should a frequent one like <LOD.
    if len(sample) > 3 and round((1 - found) * len(sample)) == 1:
        return True
    if 0 < found < share:
        return bool(numbers.sample_if_numbers(cells.drop_duplicates()))
    return found >= share


def reason_to_leave_out(column: Column) -> str:
    """Why nothing can be learned from an input column, or ""."""
    n_known, n_distinct = len(column.known), column.n_distinct
    if column.left_out or n_known == 0:
        return column.left_out or "empty"
    if n_distinct == 1 and n_known == len(column.values):
        return "constant"
    is_text = column.kind == CATEGORIES
    is_named = is_named_like_an_identifier(column.name)
    if is_named and (is_text or column.is_whole) and n_distinct > 0.5 * n_known:
        return "identifier"
    if is_text and n_distinct > max(0.5 * n_known, 10):
        return "identifier or free text"
    counts_up = column.kind == NUMBERS and n_known > 10 and np.all(np.diff(column.known) == 1)
    if counts_up and not is_named_like_a_time(column.name):
        return "row counter"
    return ""
