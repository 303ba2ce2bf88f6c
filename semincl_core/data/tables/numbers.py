"""Numbers as people write them: 1,234.5 or 1.234,5 or (12) or 30 kg."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
import pandas as pd

MARKS = {".": "point", ",": "comma"}
MISSING = (
    *("", "?", "na", "n/a", "n.a", "nan", "null", "<na>", "\\n"),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
)
"""What marks a missing value, in lower case."""
MISSING_NUMBER = (*MISSING, "-", "--", ".", "none", "missing")
"""Among words, these last few may be values."""
BOUND = r"(?:[<>]=?|[≤≥]) ?"
"""What stands before a detection limit, as in <0.15."""
TOO_SMALL = r"(?i)< ?(?:l?lo[dq]|m?dl)|b[dq]l|blq"
"""A value below a detection limit that is not given."""
_PLAIN = r"[+-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?"
_AMBIGUOUS = r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}"
_GROUPED = r"[1-9][0-9]{{0,2}}(?:[{1} '’][0-9]{{2,3}})*[{1} '’][0-9]{{3}}(?:[{0}][0-9]*)?"
_WITH_SYMBOLS = re.compile(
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


class Number(NamedTuple):
    value: float = np.nan
    mark: str = ""  # the decimal mark that the text shows
    is_ambiguous: bool = False  # The mark of 1.234 may also separate thousands.
    unit: str = ""


def read_number(text: str) -> Number:
    plain = unicodedata.normalize("NFKC", text[:_LONGEST]).replace("−", "-").replace("–", "-")
    parts = _WITH_SYMBOLS.fullmatch(plain)
    if not parts or len(text) > _LONGEST or (parts["sign"] == "(") != bool(parts["close"]):
        return Number()
    sign = -1 if parts["sign"] in ("-", "(") or parts["late_sign"] or parts["last_sign"] else 1
    digits, unit = parts["digits"], parts["currency"] + parts["unit"].casefold()
    if re.fullmatch(_PLAIN, digits):
        mark, is_ambiguous = re.sub("[^.,]", "", digits), bool(re.fullmatch(_AMBIGUOUS, digits))
        return Number(sign * float(digits.replace(",", ".")), mark, is_ambiguous, unit)
    for mark, other in (".,", ",."):
        if re.fullmatch(_GROUPED.format(mark, other), digits):
            value = float(re.sub(f"[^0-9{mark}]", "", digits).replace(",", "."))
            return Number(sign * value, mark if re.search("[.,]", digits) else "", False, unit)
    return Number()


def is_number(text: str) -> bool:
    """A number or a limit, as opposed to a word or a number with a unit."""
    number = read_number(re.sub(f"^{BOUND}", "", text))
    return not np.isnan(number.value) and not number.unit.isalpha()


def read_numbers(cells: pd.Series) -> pd.DataFrame:
    """The fields of Number for each cell. A value that is infinite or in an odd unit is NaN."""
    is_plain = cells.str.fullmatch(_PLAIN).to_numpy(bool)
    codes, distinct = cells.mask(is_plain, "").factorize()
    found = pd.DataFrame(map(read_number, distinct.tolist()), columns=Number._fields).take(codes)
    # Plain numbers are most of a large file, so they are read without a Python loop.
    plain = cells.where(is_plain, "0")
    values = plain.str.replace(",", ".").astype("float64[pyarrow]").to_numpy(float)
    values = np.where(is_plain, values, found["value"])
    for mark in MARKS:
        found.loc[plain.str.contains(mark, regex=False).to_numpy(bool), "mark"] = mark
    found["is_ambiguous"] |= plain.str.fullmatch(_AMBIGUOUS).to_numpy(bool)
    is_in_unit = found["unit"].isin(_usual_units(found["unit"][np.isfinite(values)]))
    is_bare_zero = (found["unit"] == "") & (values == 0)
    found["value"] = np.where(np.isfinite(values) & (is_in_unit | is_bare_zero), values, np.nan)
    return found.set_axis(cells.index)


def shown_mark(found: pd.DataFrame) -> str:
    """The commonest decimal mark of the numbers that leave no doubt about it, or ""."""
    is_evidence = found["value"].notna() & ~found["is_ambiguous"] & (found["mark"] != "")
    return next(iter(found["mark"][is_evidence].value_counts().index), "")


def values_under(found: pd.DataFrame, mark: str) -> np.ndarray:
    """The values of these numbers if `mark` is the decimal mark of their column."""
    # Pasted cells can bring the other decimal mark, which then does not separate thousands.
    doubt = found["is_ambiguous"].groupby(found["mark"]).mean().reindex(list(MARKS))
    is_mixed = doubt.drop(mark).item() <= 0.5 or (doubt == 1).all()
    is_grouped = found["is_ambiguous"] & (found["mark"] != mark) & (not is_mixed)
    return found["value"].mask(is_grouped, (1000 * found["value"]).round()).to_numpy(copy=True)


def _usual_units(units: pd.Series) -> set[str]:
    """The one unit of a column, and "" if a bare number can be taken to be in that unit."""
    commonest = units.value_counts().index.tolist() or [""]
    unit = next(filter(None, commonest), "")
    return {unit, ""} if _MAY_BE_LEFT_OFF.fullmatch(unit) else {commonest[0]}
