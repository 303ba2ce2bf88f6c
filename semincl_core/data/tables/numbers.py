"""Numbers as people write them: 1,234.5 or 1.234,5 or (12) or 30 kg."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from semincl_core.numerics import Floats

MARKS = {".": "point", ",": "comma"}
MISSING = (
    *("", "?", "na", "n/a", "n.a", "nan", "null", "<na>", "\\n"),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
)
"""What marks a missing value, in lower case."""
MISSING_NUMBER = (*MISSING, "-", "--", ".", "none", "missing")
"""Among words, these last few may be values."""
MOSTLY = 0.9
"""The share of its cells that makes a column one of numbers."""
_SAMPLE = 2000
_PLAIN = r"[+-]?(?:[0-9]+{0}?[0-9]*|{0}[0-9]+)(?:[eE][+-]?[0-9]+)?"
_GROUPED = r"[1-9][0-9]{{0,2}}(?:[{1} '’][0-9]{{2,3}})*[{1} '’][0-9]{{3}}(?:{0}[0-9]*)?"
_WRITTEN = {
    mark: re.compile(f"{_PLAIN}|{_GROUPED}".format(re.escape(mark), other))
    for mark, other in (".,", ",.")
}
_DRESSED = re.compile(
    r"(?P<sign>[-+(]?)(?P<currency>[$€£¥₹]?) ?(?P<late_sign>-?)"
    r"(?P<digits>[0-9.,][0-9.,'’ ]*(?<! )(?:[eE][+-]?[0-9]+)?)"
    r"(?P<last_sign>-?) ?(?P<unit>[%$€£¥₹]|years|months|weeks|hours"
    r"|°?[^\W\d_]{1,4}(?:/[^\W\d_]{1,3})?[23]?|)(?P<close>\)?)"
)
_LONGEST = 60
# 30 is 30 kg beside 31 kg, but 104k is not 104, 49% is not 49, and 12A is not 12.
_MAY_BE_LEFT_OFF = re.compile(
    r"[$€£¥₹]?|usd|eur|gbp|chf|°[cf]|[ckm]?m[23]|[ckm]m|[km]?g|lbs?|oz|ft|sqft|m?l"
    r"|m?s|secs?|mins?|h|hrs?|hours|days?|weeks|months|years|yrs?"
    r"|mph|km/h|k?wh?|hp|kcal|[kmgt]b"
)


class Written(NamedTuple):
    by_mark: dict[str, float]  # its value under each decimal mark that can read it
    unit: str = ""

    def value(self, mark: str) -> float:
        return self.by_mark.get(mark, next(iter(self.by_mark.values()), np.nan))

    def is_in(self, units: set[str]) -> bool:
        is_bare_zero = not self.unit and self.value(".") == 0
        return bool(self.by_mark) and (self.unit in units or is_bare_zero)


def read_number(text: str) -> Written:
    plain = unicodedata.normalize("NFKC", text[:_LONGEST]).replace("−", "-").replace("–", "-")
    parts = _DRESSED.fullmatch(plain)
    if not parts or len(text) > _LONGEST or (parts["sign"] == "(") != bool(parts["close"]):
        return Written({})
    is_negative = parts["sign"] in ("-", "(") or parts["late_sign"] or parts["last_sign"]
    by_mark = {}
    for mark, pattern in _WRITTEN.items():
        if pattern.fullmatch(parts["digits"]):
            bare = re.sub(f"[^0-9eE+{mark}-]", "", parts["digits"]).replace(",", ".")
            by_mark[mark] = -float(bare) if is_negative else float(bare)
    return Written(by_mark, parts["currency"] + parts["unit"].casefold())


def is_number(text: str) -> bool:
    """A bare number, as opposed to a word or a number with a unit."""
    written = read_number(text)
    return bool(written.by_mark) and not written.unit.isalpha()


def filled(cells: pd.Series) -> pd.Series:
    return cells[~cells.str.lower().isin(MISSING_NUMBER)]


def sample_numbers(cells: pd.Series) -> list[Written]:
    """Some of the cells, from all over the column."""
    return [read_number(text) for text in cells.iloc[:: 1 + len(cells) // _SAMPLE].tolist()]


def usual_units(sample: Sequence[Written]) -> set[str]:
    """The column's one unit, and "" if a bare number can be taken to be in it."""
    counts = Counter(number.unit for number in sample if number.by_mark)
    unit = max(filter(None, counts), key=counts.__getitem__, default="")
    if _MAY_BE_LEFT_OFF.fullmatch(unit):
        return {unit, ""}
    return {max("", unit, key=counts.__getitem__)}


def share_of_numbers(sample: Sequence[Written]) -> float:
    units = usual_units(sample)
    return sum(number.is_in(units) for number in sample) / max(len(sample), 1)


def sample_if_numbers(cells: pd.Series) -> list[Written]:
    """A sample of a column's filled cells, or none unless they are mostly numbers."""
    sample = sample_numbers(filled(cells))
    return sample if share_of_numbers(sample) >= MOSTLY else []


def evident_mark(numbers: Iterable[Written]) -> str | None:
    """The decimal mark, if there are numbers that only one mark can read."""
    votes = [next(iter(number.by_mark)) for number in numbers if len(number.by_mark) == 1]
    return max(MARKS, key=votes.count) if votes else None


def is_ambiguous(number: Written) -> bool:
    return len(set(number.by_mark.values())) > 1


def read_numbers(cells: pd.Series, mark: str, units: set[str]) -> Floats:
    """NaN where a cell is not a finite number, or is in another unit."""
    is_plain = cells.str.fullmatch(_PLAIN.format(re.escape(mark))).to_numpy(bool) & ("" in units)
    plain = cells[is_plain] if mark == "." else cells[is_plain].str.replace(",", ".")
    values = np.empty(len(cells))
    values[is_plain] = plain.astype("float64[pyarrow]").to_numpy(float)
    codes, distinct = cells[~is_plain].factorize()
    others = map(read_number, distinct.tolist())
    read = [number.value(mark) if number.is_in(units) else np.nan for number in others]
    values[~is_plain] = np.array(read)[codes]
    return np.where(np.isfinite(values), values, np.nan)


def with_decimal_points(cells: pd.Series) -> pd.Series:
    """1.020,60 € as 1020.60 €: the same digits and unit, without separators."""
    return cells.str.replace(r"([0-9])[. '’]([0-9])", r"\1\2", regex=True).str.replace(",", ".")
