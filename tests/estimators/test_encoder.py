from datetime import date

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.utils.estimator_checks import parametrize_with_checks

from semincl_core.estimators.encoder import MAX_INDICATORS, TableEncoder


@parametrize_with_checks([TableEncoder()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_each_type_of_column():
    table = pd.DataFrame(
        {
            "town": ["x", "y", None, "x", "y", None],
            "count": pd.array([1, 2, None, 4, 5, 9], dtype="Int64"),
            "code": pd.Categorical([7, 8, 7, 8, 7, 8]),
            "flag": [True, False] * 3,
            "boxed": pd.Series([1, 2.5, 3, 4, 5, 6], dtype=object),
            "day": pd.to_datetime(np.arange(6), unit="D", utc=True),
        }
    )
    encoder = TableEncoder().fit(table)
    # count, flag, boxed, day; the gap in count; town is missing, x or y; code is 8
    expected = [[2, 0, 2.5, 86400, 0, 0, 0, 1, 1], [4, 1, 3, 2 * 86400, 1, 1, 0, 0, 0]]
    assert_array_equal(encoder.transform(table[1:3]), expected)
    new = table[1:2].assign(town="unseen", code=8.0)
    assert_array_equal(encoder.transform(new)[0, 5:], [0, 0, 0, 1])
    with pytest.raises(ValueError, match="Column 'count' must hold numbers"):
        encoder.transform(table.assign(count="many"))


@pytest.mark.parametrize("dtype", [object, "datetime64[s]", "date32[pyarrow]"])
def test_dates_are_seconds_since_1970(dtype):
    dates = pd.Series([date(1970, 1, 2), date(1500, 1, 1)], dtype=dtype)
    seconds = [86400, (date(1500, 1, 1) - date(1970, 1, 1)).total_seconds()]
    assert TableEncoder().fit_transform(dates.to_frame())[:, 0].tolist() == seconds


def test_a_wild_value_is_a_gap():
    column = np.append(np.arange(101.0), -999)[:, None]
    assert TableEncoder().fit_transform(column)[-2:].tolist() == [[100], [50]]


def test_only_the_rarest_of_very_many_categories_are_merged():
    names = [f"town {n}" for n in range(MAX_INDICATORS + 10)]
    table = pd.DataFrame({"town": names * 2 + names[11:]})
    encoder = TableEncoder().fit(table)
    assert encoder.transform(table[:1]).shape == (1, MAX_INDICATORS)
    assert set(encoder.merged_categories_["town"]) == set(names[:11])


def test_a_category_that_occurs_once_counts_but_identifiers_do_not():
    table = pd.DataFrame({"id": [f"n{n}" for n in range(30)], "town": ["a", "b", *"c" * 28]})
    encoder = TableEncoder().fit(table)
    assert_array_equal(encoder.transform(table[:3]), np.eye(3))
    assert list(encoder.merged_categories_) == ["id"]
