"""What each column holds: numbers, dates or categories."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from semincl_core.data.tables import Note, Table, TableError, key, numbers, quoted, spelling
from semincl_core.data.tables.dates import read_dates
from semincl_core.numerics import Floats, Ints

NUMBERS, DATES, CATEGORIES = "numbers", "dates", "categories"
CASES = ("keep", "ignore")
_PLUS = re.compile(r"[0-9]?[+/-]*\+[+/-]*")
_ANSWERS, _POINTED = "[1-9][0-9]?(?:, ?[1-9][0-9]?)*", r"-?[0-9]+\.[0-9]{1,2}"
_SYMBOL = re.compile(r"..?|(?:(\w)\W?\1\W?)+")  # such as Co, A/a or RrYy
_SHORT_WORDS = ({"y", "n"}, {"m", "f"}, {"t", "f"}, {"no"}, {"ok"}, {"up"})
_SAMPLE, _FEW = 2000, 12


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: str
    values: Floats  # NaN where missing; for categories, positions in `labels`
    labels: tuple[str, ...] = ()
    mark: str = "."  # the decimal mark of numbers
    strays: str = ""  # where words stand among numbers; they count as missing
    notes: tuple[Note, ...] = ()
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


@dataclass
class ColumnReader:
    table: Table
    decimal: str | None = None
    not_missing: Iterable[str] = ()
    case: str | None = None

    def read(self, name: str, missing: tuple[str, ...] = ()) -> Column:
        """As numbers if nearly all cells are numbers, else as dates, else as categories."""
        if not self.holds_codes(name, missing) and (column := self.as_numbers(name, missing)):
            return column
        days = read_dates(self.texts(name, missing))
        if isinstance(days, np.ndarray):
            return Column(name, DATES, days)
        return replace(self.as_categories(name, missing), left_out=days or "")

    def holds_codes(self, name: str, missing: tuple[str, ...] = ()) -> bool:
        """Whether the digits are codes such as 0042, or lists of answers such as 2,3."""
        cells = self.texts(name, missing)
        if not cells.str.contains("[.,]").any():
            return cells.str.fullmatch("0[0-9]+").any()
        padded = cells[cells.str.fullmatch(r"0[0-9]+(?:\.[0-9]+)?")]
        # An instrument pads all its numbers to one width, but codes such as 042.1 vary.
        if padded.nunique() > 2 and padded.str.len().nunique() > 1:
            return True
        cells = cells[cells.str.contains("[0-9]")]  # An answer may also be "other".
        if self.decimal == "," or not cells.str.fullmatch(_ANSWERS).all():
            return False
        lists = [re.split(", ?", cell) for cell in cells.unique()]
        is_set = all(len(set(answers)) == len(answers) for answers in lists)
        # Between semicolons, 2,3 is a number unless the file writes its numbers with points.
        start = self.table.cells.head(50).stack()
        may_list = self.table.layout.delimiter != ";" or start.str.fullmatch(_POINTED).any()
        is_long = any(len(answers) > 2 for answers in lists)
        return is_set and (is_long or (0 < len(set().union(*lists)) <= _FEW and may_list))

    def as_numbers(self, name: str, missing: tuple[str, ...], share: float = 0.9) -> Column | None:
        """None unless this share of the cells, or 90% of the distinct ones, are numbers."""
        cells, stored = self.texts(name, missing), self.table.numbers.get(name, np.nan)
        is_filled = (cells != "").to_numpy(bool)
        # Beside many measurements <5 is a detection limit, but beside >5 it is a category.
        is_small = cells.str.fullmatch(numbers.TOO_SMALL).to_numpy(bool)
        is_bound = cells.str.match(numbers.BOUND).to_numpy(bool) | is_small
        if is_bound.any() and cells[~is_bound].nunique() > _FEW / 2:
            cells = cells.mask(is_small, "0").str.replace(f"^{numbers.BOUND}", "", regex=True)
        if not _are_numbers(cells[is_filled], share):
            return None
        found = numbers.read_numbers(cells)
        mark = self.decimal or self._mark(name, found, np.isnan(stored))
        values = numbers.values_under(found, mark)
        values = np.where(is_filled & ~np.isnan(stored), stored, values)
        notes = []
        if (is_bound := is_bound & ~np.isnan(values)).any():
            is_below = self.table.cells[name].str.match("[<≤]").to_numpy(bool)
            values[is_below & (values > 0)] /= 2
            rule = "A value below a limit counts as half of it, and one above it as the limit."
            rule += " With no number, it counts as 0." * bool(is_small.any())
            place = self.table.place(name, is_bound)
            notes.append(Note(f"{quoted(name)} has limits, such as {place}. {rule}"))
        is_stray = is_filled & np.isnan(values)
        strays = self.table.place(name, is_stray) if is_stray.any() else ""
        strays += f" and {is_stray.sum() - 1:,} more" if is_stray.sum() > 1 else ""
        markers = [numbers.read_number(text).value for text in missing]
        values[np.isin(values, markers)] = np.nan  # -1 also marks -1.0
        return Column(name, NUMBERS, values, mark=mark, strays=strays, notes=tuple(notes))

    def as_categories(self, name: str, missing: tuple[str, ...]) -> Column:
        codes, distinct = self.table.cells[name].factorize()
        words = pd.DataFrame({"spelling": list(map(spelling, distinct.tolist()))}, dtype=object)
        words["key"] = words["spelling"].str.casefold()
        # A dash stands for an empty cell, unless it is the opposite of a plus.
        dashes = () if any(map(_PLUS.fullmatch, words["key"])) else ("-", "--")
        markers = {*numbers.MISSING, *dashes, *map(key, missing)} - set(map(key, self.not_missing))
        words = words[~words["key"].isin(markers)]
        # Case tells AA from Aa, and A from a. It does not tell Yes from yes, or Y from y.
        twins = words.drop_duplicates().sort_values(["key", "spelling"])
        twins, keys = twins[twins.duplicated("key", keep=False)], set(words["key"])
        are_words = {each for each in keys if len(each) <= 2} in _SHORT_WORDS
        are_symbols = len(keys) == 1 or (all(map(_SYMBOL.fullmatch, twins.key)) and not are_words)
        keeps_case = self.case == "keep" if self.case else are_symbols
        groups = np.full(len(distinct), -1)
        groups[words.index] = words.groupby(["key", "spelling"][: 1 + keeps_case]).ngroup()
        column = self.grouped(name, groups[codes])
        if twins.empty or self.case:
            return column
        pair, other = " and ".join(map(quoted, twins["spelling"][:2])), CASES[keeps_case]
        text = f"In {quoted(name)}, {pair} are {'kept apart' if keeps_case else 'one category'}."
        return replace(column, notes=(Note(f"{text} You can {other} letter case.", "case", other),))

    def grouped(self, name: str, groups: Ints) -> Column:
        """Categories from each row's group, or -1. Each is named by its commonest spelling."""
        rows = pd.DataFrame({"group": groups, "text": self.table.cells[name].array})
        counts = rows[groups >= 0].groupby(["group", "text"]).size()
        commonest = counts.sort_values(ascending=False, kind="stable").reset_index(name="count")
        labels = commonest.drop_duplicates("group").sort_values("group")["text"].tolist()
        return Column(name, CATEGORIES, np.where(groups < 0, np.nan, groups), tuple(labels))

    def texts(self, name: str, missing: tuple[str, ...] = ()) -> pd.Series:
        """The cells, with "" for those that are missing."""
        cells = self.table.cells[name]
        markers = {*numbers.MISSING_NUMBER, *map(str.lower, missing)}
        return cells.mask(cells.str.lower().isin(markers), "")

    def _mark(self, name: str, found: pd.DataFrame, is_text: np.ndarray) -> str:
        is_text = is_text & found["value"].notna().to_numpy()
        if shown := numbers.shown_mark(found[is_text]):
            return shown
        if not (is_ambiguous := is_text & found["is_ambiguous"].to_numpy()).any():
            return "."
        # 1.234 is a thousand times more in Berlin than in London, so other columns must decide.
        if len(self._table_marks) == 1:
            return next(iter(self._table_marks))
        if self.table.layout.delimiter != ";" and (found["mark"][is_ambiguous] == ".").all():
            return "."
        raise TableError(
            f"In {quoted(name)}, {self.table.place(name, is_ambiguous)} may have a decimal mark or "
            "a thousands separator. Set the decimal mark.",
            "decimal",
        )

    @cached_property
    def _table_marks(self) -> set[str]:
        """The decimal marks that the columns of numbers show in their first rows."""
        marks: set[str] = set()
        for name in self.table.cells:
            cells = self.texts(name)
            cells = cells[(cells != "") & np.isnan(self.table.numbers.get(name, np.nan))][:_SAMPLE]
            if _are_numbers(cells, 0.9) and not self.holds_codes(name):
                marks.add(numbers.shown_mark(numbers.read_numbers(cells)))
        return marks - {""}


def _are_numbers(cells: pd.Series, share: float) -> bool:
    if cells.empty:
        return False
    sample = cells.iloc[:: 1 + len(cells) // _SAMPLE]
    is_number = numbers.read_numbers(sample)["value"].notna().to_numpy()
    # One stray word should not turn a short column into text, nor should a frequent one like <LOD.
    has_one_stray = len(sample) > 3 and np.sum(~is_number) == 1
    distinct_share = is_number[~sample.duplicated()].mean()
    return has_one_stray or is_number.mean() >= share or distinct_share >= 0.9
