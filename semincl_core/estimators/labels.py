"""Telling labeled rows from unlabeled ones."""

from typing import Any
from warnings import warn

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from semincl_core.estimators.parameters import check_choice
from semincl_core.numerics import Floats, Mask

# NumPy turns NaN, NA, NaT and -1 into text when they stand among text labels.
_BLANK = {"", "nan", "<NA>", "NaT"}
_MINUS_ONE = {"-1", "-1.0"}
_PLUS_ONE = {"1", "+1", "1.0"}


def read_numbers(y: ArrayLike | None) -> tuple[Mask, Floats]:
    """Which rows have a target, and those targets. NaN and None mark the others."""
    column = _as_column(y)
    labeled = ~pd.isna(column)
    try:
        values = column[labeled].astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"y must hold numbers, with NaN for unlabeled rows: {error}") from None
    _require_finite(values)
    return labeled, values


def read_classes(y: ArrayLike | None, minus_one: str) -> tuple[Mask, NDArray[Any]]:
    """Which rows have a class, and those classes. NaN, None, blanks and -1 mark the others."""
    check_choice("minus_one", minus_one, ["auto", "unlabeled", "class"])
    column = _as_column(y)
    codes, distinct = pd.factorize(column)
    texts = [str(value).strip() for value in distinct]
    present = set(texts) - _BLANK
    is_signed = present <= _MINUS_ONE | _PLUS_ONE and bool(present & _PLUS_ONE)
    is_class = minus_one == "class" or (minus_one == "auto" and is_signed)
    markers = _BLANK if is_class else _BLANK | _MINUS_ONE
    if minus_one == "auto" and not is_class and present & _MINUS_ONE and np.any(codes < 0):
        warn(
            "y holds both NaN and -1, and both are read as unlabeled. If -1 is a class, set "
            "minus_one='class'; minus_one='unlabeled' silences this.",
            stacklevel=2,
        )
    labeled = np.isin(codes, [code for code, text in enumerate(texts) if text not in markers])

    labels = column[labeled]
    if labels.dtype == object:
        if len({isinstance(label, str) for label in labels}) > 1:
            raise ValueError("y mixes text and numbers as classes; use one or the other.")
        labels = pd.Series(labels).infer_objects().to_numpy()
    if labels.dtype.kind == "f":
        _require_finite(labels)
    if len(labels):
        check_classification_targets(labels)
    return labeled, labels


def is_minus_one(label: object) -> bool:
    return str(label).strip() in _MINUS_ONE


def _as_column(y: ArrayLike | None) -> NDArray[Any]:
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    column = np.asarray(y)
    # np.asarray drops a mask, and turns whole numbers with gaps into floats.
    if np.ma.isMaskedArray(y):
        column = np.where(np.ma.getmaskarray(y), np.array(None), column)
    elif isinstance(y, pd.Series) and y.hasnans and column.dtype.kind == "f":
        column = y.to_numpy(dtype=object)
    elif column.dtype.kind in "OUT":
        column = np.where(_is_masked(np.asarray(y, dtype=object)), np.array(None), column)
    # column_or_1d checks the shape. It may refuse NaN, so we give it row numbers and not labels.
    rows = column_or_1d(np.arange(column.size).reshape(column.shape), warn=True)
    if column.dtype.kind == "c":
        raise ValueError("Complex data not supported in y.")
    return column.ravel()[rows]


_is_masked = np.vectorize(lambda label: label is np.ma.masked, otypes=[bool])


def _require_finite(values: Floats) -> None:
    if np.isinf(values).any():
        raise ValueError("Input y contains infinity. Mark an unlabeled row with NaN.")
