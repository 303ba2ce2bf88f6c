"""Totals and means that people put among their rows, which must not be learned from.

A name is not enough, since Max is a person and an eclipse can be total.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import Any
from warnings import catch_warnings

import numpy as np
import pandas as pd

from semincl_core.data.tables import numbers
from semincl_core.numerics import Floats, Ints, Mask

_TOTAL = r"((grand |sub-?)?totals?|sum|summe|gesamt):?( ?\(.*\))?"
_LIKE_A_TOTAL = rf"{_TOTAL}|.* (sub-?)?total:?|(sub-?)?total[ :].*"
_STATISTICS: dict[str, Callable[..., Any]] = {
    r"(average|avg|mean|mittelwert)[.:]?": np.nanmean,
    r"median:?": np.nanmedian,
    r"(sd|std|st(d|andard)?[. ]*dev(iation)?)[.:]?": partial(np.nanstd, ddof=1),
    r"min(imum)?[.:]?": np.nanmin,
    r"max(imum)?[.:]?": np.nanmax,
    r"count:?": lambda values, axis: np.sum(~np.isnan(values), axis),
}
_NAMING_COLUMNS, _CHECKED_COLUMNS = 3, 20
_ROUNDING = 0.05  # in standard deviations of a column


def summary_rows(cells: pd.DataFrame) -> Mask:
    found = np.zeros(len(cells), dtype=bool)
    for name in cells.columns[:_NAMING_COLUMNS]:
        is_total = _matches(cells[name], _LIKE_A_TOTAL)
        is_named = is_total | _matches(cells[name], "|".join(_STATISTICS))
        is_below = np.logical_and.accumulate(is_named[::-1])[::-1]
        if is_named.all() or not (is_total | is_below).any():
            continue
        is_data = ~(is_total | is_below)
        columns = _number_columns(cells, is_data)
        if name in columns:  # A word among numbers names no category.
            found |= ~is_data
            continue
        values = np.reshape(list(columns.values()), (len(columns), len(cells))).T
        with catch_warnings(action="ignore"):  # Too few numbers have no spread.
            found[_subtotals(cells[name], values, is_total, is_data)] = True
            found[_closing_rows(cells[name], values, is_below, is_data)] = True
    return found


def _subtotals(names: pd.Series, values: Floats, is_total: Mask, is_data: Mask) -> Ints:
    """Rows that add up those just above, or all. So must nearly every row of the same name."""
    rows, data = np.flatnonzero(is_total), np.where(is_data[:, None], values, np.nan)
    parts = np.nan_to_num(data), ~np.isnan(data), np.abs(data) > 0
    above = np.stack([part.cumsum(axis=0)[rows] for part in parts])
    slack, own = _ROUNDING * np.nanstd(data, axis=0), values[rows]
    adds_up = np.zeros(len(rows), dtype=bool)
    for sums, counts, n_terms in (above, np.diff(above, axis=1, prepend=0)):
        is_sum = (np.abs(own - sums) <= slack) & (n_terms > 1)
        is_mean = np.abs(own - sums / counts) <= slack  # A total may average a rate.
        adds_up |= is_sum.any(axis=1) & _mostly(is_sum | is_mean, own)
    share = pd.Series(adds_up).groupby(names.iloc[rows].str.lower().to_numpy()).transform("mean")
    return rows[adds_up & (share.to_numpy() >= 0.9)]


def _closing_rows(names: pd.Series, values: Floats, is_below: Mask, is_data: Mask) -> list[int]:
    """Rows under the table, whose names are no values of their column."""
    lower = names.str.lower()
    rows = np.flatnonzero(is_below & ~lower.isin(lower[~is_below]).to_numpy(bool))
    if len(rows) == 0 or len(rows) > len(_STATISTICS) + 2:
        return []
    gaps = np.diff(names.index[: rows[0] + 1][-3:])
    if lower.iloc[rows].nunique() > 1 or gaps[-1] > gaps[0]:
        return rows.tolist()
    word, own, data = lower.iloc[rows[0]], values[rows[:1]], values[is_data]
    for pattern, statistic in _STATISTICS.items():
        if re.fullmatch(pattern, word):
            is_close = np.abs(own - statistic(data, axis=0)) < _ROUNDING * np.nanstd(data, axis=0)
            return rows.tolist() if _mostly(is_close, own)[0] else []
    return rows.tolist() if re.fullmatch(_TOTAL, word) else []


def _mostly(agrees: Mask, values: Floats) -> Mask:
    return 2 * agrees.sum(axis=1) > np.sum(~np.isnan(values), axis=1)


def _matches(cells: pd.Series, pattern: str) -> Mask:
    return cells.str.fullmatch(f"(?:{pattern})", case=False).to_numpy(bool)


def _number_columns(cells: pd.DataFrame, is_data: Mask) -> dict[str, Floats]:
    columns = {}
    for name in cells.columns[:_CHECKED_COLUMNS]:
        if sample := numbers.sample_if_numbers(cells[name][is_data]):
            mark = numbers.evident_mark(sample) or "."
            columns[name] = numbers.read_numbers(cells[name], mark, numbers.usual_units(sample))
    return columns
