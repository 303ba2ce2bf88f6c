"""Totals and means that people put among their rows, which must not be learned from.

A name is not enough, since Max is a person and an eclipse can be total.
"""

import re
from collections.abc import Callable, Iterator
from warnings import catch_warnings

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from semincl_core.data.tables import numbers
from semincl_core.numerics import Floats, Ints

_TOTAL = r"(.* )?(sub-?)?totals?([ :(].*)?|(sum|summe|gesamt):?"
_STATISTICS: dict[str, Callable[..., Floats]] = {
    _TOTAL: np.nansum,
    r"(average|avg|mean|mittelwert)[.:]?": np.nanmean,
    r"median:?": np.nanmedian,
    r"(sd|std|st(d|andard)?[. ]*dev(iation)?)[.:]?": np.nanstd,
    r"min(imum)?[.:]?": np.nanmin,
    r"max(imum)?[.:]?": np.nanmax,
    r"count:?": lambda values, axis: np.sum(~np.isnan(values), axis),
}
_NAMING_COLUMNS, _CHECKED_COLUMNS = 3, 20
_TOLERANCE = 0.02  # for rounding, and for the two definitions of a standard deviation


def summary_rows(cells: pd.DataFrame) -> NDArray[np.bool_]:
    found = np.zeros(len(cells), dtype=bool)
    for name in cells.columns[:_NAMING_COLUMNS]:
        pattern = f"(?:{'|'.join(_STATISTICS)})"
        is_named = cells[name].str.fullmatch(pattern, case=False).to_numpy(bool)
        if 0 < is_named.mean() <= 1 / 3:
            found[list(_confirmed(cells, name, np.flatnonzero(is_named)))] = True
    return found


def _confirmed(cells: pd.DataFrame, name: str, rows: Ints) -> Iterator[int]:
    """Those of the rows, named like summaries in this column, that something else gives away."""
    words = cells[name].iloc[rows].str.lower()
    kinds = words.map(lambda w: next(k for k in _STATISTICS if re.fullmatch(k, w, re.I))).to_numpy()
    is_data = np.ones(len(cells), dtype=bool)
    is_data[rows] = False
    columns = _number_columns(cells, is_data)
    agrees = _agreement(columns, rows, kinds, is_data)
    is_total = kinds == _TOTAL
    for kind in set(kinds):
        if (same := kinds == kind).sum() > 1 and agrees[same].mean() >= 0.9:
            yield from rows[same & agrees]
    if name in columns:
        yield from rows[is_total]

    last = np.flatnonzero(is_data)[-1]
    is_below = rows > last
    steps = np.diff(cells.index[: last + 2][-3:])
    is_set_apart = is_below & (steps[-1] > steps[0])
    is_empty = (cells == "").to_numpy(bool)
    has_gap = is_empty[rows][:, ~is_empty[is_data].any(axis=0)].any(axis=1)
    is_odd = agrees | has_gap | is_set_apart | (name in columns)
    yield from rows[is_odd & (is_total | is_below) & ~words.duplicated(keep=False).to_numpy()]


def _number_columns(cells: pd.DataFrame, is_data: NDArray[np.bool_]) -> dict[str, Floats]:
    columns = {}
    for name in cells.columns[:_CHECKED_COLUMNS]:
        sample = numbers.sample_numbers(numbers.filled(cells[name][is_data]))
        if numbers.share_of_numbers(sample) >= 0.9:
            mark = numbers.evident_mark(sample) or "."
            columns[name] = numbers.read_numbers(cells[name], mark, numbers.usual_units(sample))
    return columns


def _agreement(
    columns: dict[str, Floats], rows: Ints, kinds: np.ndarray, is_data: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Whether most of a row's numbers are that statistic, of all rows or of those just above."""
    agrees = np.zeros(len(rows), dtype=bool)
    if not columns:
        return agrees
    values = np.column_stack(list(columns.values()))
    with catch_warnings(action="ignore"):  # A column may be empty in a group.
        overall = {kind: _STATISTICS[kind](values[is_data], axis=0) for kind in set(kinds)}
        for at, (start, row) in enumerate(zip(np.append(0, rows + 1), rows, strict=False)):
            expected = [overall[kinds[at]]]
            if row - start > 1:
                expected.append(_STATISTICS[kinds[at]](values[start:row], axis=0))
            n_close = np.isclose(values[row], expected, _TOLERANCE).sum(axis=1).max()
            agrees[at] = 2 * n_close > np.sum(~np.isnan(values[row]))
    return agrees
