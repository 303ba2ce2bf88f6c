"""Dates as a count of days."""

from warnings import catch_warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from semincl_core.numerics import Floats

_YEAR_FIRST = r"[0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2}(?:[T ].*)?"
_WITH_YEAR = r".{4,14}[0-9]{4}(?: .*)?"


def read_dates(cells: pd.Series) -> Floats | str | None:
    """Days since 1970 with NaN for "", or why the dates cannot be used, or None for other text."""
    codes, distinct = cells.mask(cells == "").factorize()
    if len(distinct) == 0:
        return None
    if distinct.str.fullmatch(_YEAR_FIRST).all():
        formats = {"ISO8601"}
    elif distinct.str.fullmatch(_WITH_YEAR).all():
        with catch_warnings(action="ignore"):  # It warns when only one order is possible.
            formats = {guess_datetime_format(distinct[0], first) for first in (False, True)}
    else:
        return None
    times = [pd.to_datetime(distinct, format=f, errors="coerce", utc=True) for f in formats if f]
    readings = [time for time in times if not time.hasnans]
    if not readings:
        return None
    if not readings[0].equals(readings[-1]):
        return "dates that could be day-first or month-first; write them as 2024-01-31"
    days = readings[0].tz_localize(None).to_numpy("datetime64[s]").astype(float) / 86_400
    return np.append(days, np.nan)[codes]
