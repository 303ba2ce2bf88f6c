"""Totals and means that people put among their rows, which must not be learned from.

A name is not enough, since Max is a person and an eclipse can be total. The numbers must agree.
"""

import re

import pandas as pd

from semincl_core.data.tables import numbers

_TOTAL = r"(?:(?:grand |sub-?)?totals?|sum|summe|gesamt):?(?: ?\(.*\))?"
_LIKE_A_TOTAL = rf"(?:{_TOTAL}|.* (?:sub-?)?total:?|(?:sub-?)?total[ :].*)"
_STATISTICS = {
    "mean": "average|avg|mean|mittelwert",
    "median": "median",
    "std": r"sd|std|st(?:d|andard)?[. ]*dev(?:iation)?",
    "min": "min(?:imum)?",
    "max": "max(?:imum)?",
    "count": "count",
}
_LIKE_A_STATISTIC = f"(?:{'|'.join(_STATISTICS.values())})[.:]?"
_NAMING_COLUMNS, _CHECKED_COLUMNS = 3, 20
_ROUNDING = 0.05  # in standard deviations of a column


def summary_rows(cells: pd.DataFrame) -> pd.Index:
    found: list[int] = []
    for at in cells.columns[:_NAMING_COLUMNS]:
        names = cells[at].str.lower()
        is_total = names.str.fullmatch(_LIKE_A_TOTAL).astype(bool)
        is_named = is_total | names.str.fullmatch(_LIKE_A_STATISTIC).astype(bool)
        is_closing = is_named[::-1].cummin()[::-1]
        is_data = ~(is_total | is_closing)
        if is_named.all() or is_data.all():
            continue
        values = cells.iloc[:, :_CHECKED_COLUMNS].apply(_values)
        n_filled = (cells.loc[is_data, values.columns] != "").sum()
        values = values.loc[:, 2 * values[is_data].count() > n_filled]
        if at in values:  # In a column of numbers, the name cannot be a category.
            found += list(cells.index[~is_data])
            continue
        found += _subtotals(names[is_total], values, is_data)
        found += _closing_rows(names[is_closing & ~names.isin(names[~is_closing])], values, is_data)
    return pd.Index(found)


def _subtotals(names: pd.Series, values: pd.DataFrame, is_data: pd.Series) -> list[int]:
    """Rows that add up the rows since the last total, or all rows above."""
    data, own = values.where(is_data, axis=0), values.loc[names.index]
    slack, adds_up = _ROUNDING * data.std(), pd.Series(False, names.index)
    running = [
        part.cumsum().loc[names.index] for part in (data.fillna(0), data.notna(), data.abs() > 0)
    ]
    for sums, counts, n_terms in (running, [part - part.shift(fill_value=0) for part in running]):
        is_sum = ((own - sums).abs() <= slack) & (n_terms > 1)
        is_mean = (own - sums / counts).abs() <= slack  # A total may average a rate.
        adds_up |= is_sum.any(axis=1) & (2 * (is_sum | is_mean).sum(axis=1) > own.count(axis=1))
    # One match can be chance, so nearly every row of the same name must add up.
    return list(names.index[adds_up & (adds_up.groupby(names).transform("mean") >= 0.9)])


def _closing_rows(names: pd.Series, values: pd.DataFrame, is_data: pd.Series) -> list[int]:
    """Rows under the table that stand apart, are called Total, or hold the statistic they name."""
    if names.empty or len(names) > len(_STATISTICS) + 2:
        return []
    data = values[is_data]
    gaps = pd.Series([*values.index[values.index < names.index[0]][-2:], names.index[0]]).diff()
    found = list(names.index[names.str.fullmatch(_TOTAL) | (gaps.iloc[-1] > gaps.iloc[1])])
    for row, name in names.items():
        for statistic, pattern in _STATISTICS.items():
            if re.fullmatch(f"(?:{pattern})[.:]?", name):
                agrees = (values.loc[row] - data.agg(statistic)).abs() < _ROUNDING * data.std()
                found += [row] if 2 * agrees.sum() > values.loc[row].count() else []
    return found


def _values(cells: pd.Series) -> pd.Series:
    found = numbers.read_numbers(cells)
    return pd.Series(numbers.values_under(found, numbers.shown_mark(found) or "."), cells.index)
