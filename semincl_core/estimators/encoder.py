"""Turning a table with missing values, wild values and text into a matrix of numbers."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import infer_dtype
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from semincl_core.estimators.inputs import as_dense
from semincl_core.numerics import Floats, Mask
from semincl_core.numerics.scaling import Fences

MAX_INDICATORS = 500  # for the categories of all columns together
_COMMONLY_MISSING = 0.05  # An indicator that is 1 more rarely would be an outlier.
_IDENTIFIER_SHARE, _FEW_CATEGORIES = 0.9, 20  # Many values that never repeat are names or codes.
_NUMBERS = {"boolean", "decimal", "empty", "floating", "integer", "mixed-integer-float"}


class TableEncoder(TransformerMixin, BaseEstimator):
    """Encodes each column by its type, and never looks at a label.

    In a column of numbers or dates, a missing value becomes the median. So does a wild value, such
    as -999. If at least 5% of the rows have one, an indicator column marks them. A text or
    categorical column becomes one indicator for each category, and "missing" is a category too.

    Attributes
    ----------
    is_numeric_ : (n_features,) of bool
    merged_categories_ : dict
        The categories that are treated as one, by column. These are the rarest ones if a column has
        more than `MAX_INDICATORS` allows, and all of them in a column of identifiers.

    >>> table = pd.DataFrame({"size": [1, None, 3, 8], "town": ["a", "b", "a", "b"]})
    >>> TableEncoder().fit_transform(table)[:2]
    array([[1., 0., 0.],
           [3., 1., 1.]])
    """

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        table = read_table(self, X, reset=True)
        self.is_numeric_ = np.array([_is_numeric(column) for _, column in table.items()])
        self.merged_categories_: dict[object, list[str]] = {}
        if self.is_numeric_.any():
            numbers = self._numbers(table)
            self._fences = Fences.of(numbers)
            numbers[self._fences.outside(numbers)] = np.nan
            self._flagged = np.isnan(numbers).mean(axis=0) >= _COMMONLY_MISSING
            self._imputer = SimpleImputer(strategy="median", keep_empty_features=True)
            self._imputer.set_output(transform="default").fit(numbers)
        if not self.is_numeric_.all():
            self._fit_categories(table)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """The numbers, then the indicators of missing values, then those of categories."""
        check_is_fitted(self)
        table, parts = read_table(self, X, reset=False), []
        if self.is_numeric_.any():
            numbers = self._numbers(table)
            numbers[self._fences.outside(numbers)] = np.nan
            parts += [self._imputer.transform(numbers), np.isnan(numbers[:, self._flagged])]
        if not self.is_numeric_.all():
            parts.append(self._one_hot.transform(self._texts(table))[:, self._kept].toarray())
        encoded = np.hstack(parts)
        # If all columns are identifiers, we return a constant, which every estimator can take.
        return encoded if encoded.size else np.zeros((len(table), 1))

    def has_wild_value(self, X: ArrayLike) -> Mask:
        """Which rows hold a wild value."""
        table = read_table(self, X, reset=False)
        if not self.is_numeric_.any():
            return np.zeros(len(table), dtype=bool)
        return np.asarray(self._fences.outside(self._numbers(table)).any(axis=1))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _fit_categories(self, table: pd.DataFrame) -> None:
        names = table.columns[~self.is_numeric_]
        self._one_hot = encoder = OneHotEncoder(
            max_categories=max(MAX_INDICATORS // len(names), 3),
            handle_unknown="infrequent_if_exist",
        )
        encoder.set_output(transform="default").fit(self._texts(table))
        self._kept: list[bool] = []
        found = zip(names, encoder.categories_, encoder.infrequent_categories_, strict=True)
        for name, categories, rare in found:
            n_indicators = len(categories)
            if rare is not None and len(rare) > 1:
                self.merged_categories_[name] = list(rare)
                n_indicators -= len(rare) - 1
            if len(categories) > max(_IDENTIFIER_SHARE * len(table), _FEW_CATEGORIES):
                self.merged_categories_[name] = list(categories)
                self._kept += [False] * n_indicators
            else:  # Of two indicators, one would only repeat the other.
                self._kept += [False, True] if n_indicators == 2 else [True] * n_indicators

    def _numbers(self, table: pd.DataFrame) -> Floats:
        columns = [_as_numbers(column) for _, column in table.loc[:, self.is_numeric_].items()]
        return check_array(np.column_stack(columns), ensure_all_finite="allow-nan", input_name="X")

    def _texts(self, table: pd.DataFrame) -> ArrayLike:
        texts = table.loc[:, ~self.is_numeric_].astype("string").fillna("")
        # One missing cell makes pandas read a column of codes as floats, and 7.0 must match 7.
        return texts.apply(lambda column: column.str.removesuffix(".0")).to_numpy(dtype=object)


def read_table(estimator: BaseEstimator, X: ArrayLike, reset: bool) -> pd.DataFrame:
    """X as a DataFrame, after scikit-learn's checks of its columns. An array must hold numbers."""
    if isinstance(X, pd.DataFrame) and X.size:
        validate_data(estimator, X, reset=reset, skip_check_array=True)
        # Categories such as 1 and 2 would become numbers when two tables are stacked.
        table = X.astype(dict.fromkeys(X.select_dtypes("category"), "string"))
    else:
        rows = validate_data(
            estimator, as_dense(X), reset=reset, dtype=np.float64, ensure_all_finite="allow-nan"
        )
        table = pd.DataFrame(rows, copy=False)
    # The names are checked already. We give every table the same ones, so that they can be stacked.
    names = getattr(estimator, "feature_names_in_", range(table.shape[1]))
    return table.set_axis(names, axis=1)


def _is_numeric(column: pd.Series) -> bool:
    return _holds_dates(column) or column.dtype.kind == "m" or _kind(column) in _NUMBERS


def _holds_dates(column: pd.Series) -> bool:
    return column.dtype.kind == "M" or _kind(column) in ("date", "datetime")


def _kind(column: pd.Series) -> str:
    return infer_dtype(column.dropna() if column.dtype == object else column)


def _as_numbers(column: pd.Series) -> Floats:
    if _holds_dates(column):
        column = pd.to_datetime(column, utc=True) - pd.Timestamp("1970-01-01", tz="UTC")
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    try:
        return column.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"Column {column.name!r} must hold numbers, as in fit: {error}") from None
