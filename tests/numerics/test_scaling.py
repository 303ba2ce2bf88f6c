import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from semincl_core.numerics.scaling import Scaling, wild_values


def clean_columns(rng, n=500):
    return np.column_stack(
        [
            rng.normal(50, 10, n),
            rng.exponential(size=n),
            rng.lognormal(0, 1.5, n),
            rng.standard_t(3, n),
            rng.random(n) < 0.01,  # a rare flag
            rng.lognormal(size=n) * (rng.random(n) < 0.1),  # mostly zero
            rng.normal(size=n) + 100 * (rng.random(n) < 0.1),  # a small, far cluster
        ]
    )


def test_clean_columns_are_standardized_as_usual(rng):
    X = clean_columns(rng)
    assert not wild_values(X).any()
    assert_allclose(Scaling.of(X).apply(X), (X - X.mean(axis=0)) / X.std(axis=0), atol=1e-12)


@pytest.mark.parametrize("values", [[999999], [-9999] * 30, [1e6, 3e7, -1e300, 1e308]])
def test_wild_values_are_found_and_change_no_other_row(rng, values):
    clean = clean_columns(rng)[:, :4]
    X = np.vstack([clean, np.outer(values, np.ones(4))])
    assert_array_equal(wild_values(X).all(axis=1), np.arange(len(X)) >= len(clean))
    expected = np.pad(Scaling.plain(clean).apply(clean), ((0, len(values)), (0, 0)))
    assert_allclose(Scaling.of(X).apply(X), expected, atol=1e-12)


def test_a_code_is_found_among_the_values_of_a_flag():
    flag = np.repeat([0.0, 1, -999], [186, 10, 4])
    assert_array_equal(wild_values(flag), flag < 0)


def test_columns_with_nothing_to_compare_have_no_wild_value():
    for column in ([], [np.nan], [3, 3, 3], [1, 1e9], [0] * 99 + [1]):
        assert not wild_values(np.array(column, dtype=float)).any()
