"""The column to predict, and whether it holds classes or numbers."""

import numpy as np
import pandas as pd

from semincl_core.data.tables import TableError, listed, quoted
from semincl_core.data.tables.columns import CATEGORIES, Column, ColumnReader
from semincl_core.data.tables.dates import read_dates

CLASSIFICATION, REGRESSION = TASKS = ("classification", "regression")
UNLABELED = ("unlabeled", "unlabelled")
MOST_CLASSES = 100
_MOST_NUMBERED_CLASSES = 10


def read_target(
    reader: ColumnReader, name: str, task: str | None, markers: tuple[str, ...]
) -> tuple[Column, str]:
    """Categories for classification or numbers for regression, and the reason for that task."""
    markers = (*markers, *UNLABELED)
    are_codes = task != REGRESSION and reader.holds_codes(name, markers)
    numbers = None if are_codes else reader.as_numbers(name, markers, share=0.5)
    # A single number among words, such as -1, is one more word.
    if numbers is None or (numbers.strays and numbers.n_distinct == 1):
        if task != CLASSIFICATION and read_dates(reader.texts(name, markers)) is not None:
            raise TableError(
                f"{quoted(name)} holds dates. Predict a number of days instead, or choose "
                "classification.",
                "task",
            )
        column = reader.as_categories(name, markers)
        reason = "the target holds codes" if are_codes else "the target is text"
        if task == REGRESSION and len(column.known):
            place = reader.table.place(name, ~np.isnan(column.values))
            raise TableError(f"Regression needs numbers, but {quoted(name)} has {place}.")
    elif numbers.strays and task == CLASSIFICATION:
        column, reason = reader.as_categories(name, markers), ""
    elif numbers.strays:
        raise TableError(
            f"{quoted(name)} holds numbers, but also {numbers.strays}. Correct that, choose "
            "classification as the task, or name it as a mark of unlabeled rows.",
            "unlabeled",
        )
    elif task == CLASSIFICATION or (task is None and _are_classes(numbers)):
        column = _numbered_classes(reader, numbers)
        reason = f"the target has only {column.n_distinct} different numbers"
    else:
        column, reason = numbers, f"the target has {numbers.n_distinct:,} different numbers"
    _check(column)
    return column, "you chose it" if task else reason


def _numbered_classes(reader: ColumnReader, numbers: Column) -> Column:
    """1.0 is class 1, but 01 is not class 1, and 1.10 is not class 1.1."""
    groups, cells = numbers.values, reader.table.cells[numbers.name]
    if not numbers.is_whole or cells.str.match("0[0-9]|[0-9]{16}").any():
        groups = np.where(np.isnan(groups), np.nan, reader.as_categories(numbers.name, ()).values)
    return reader.grouped(numbers.name, pd.factorize(groups, sort=True)[0])


def _are_classes(numbers: Column) -> bool:
    n, recur = numbers.n_distinct, len(numbers.known) >= 2 * numbers.n_distinct
    if n <= 2:
        return numbers.is_whole or recur
    return numbers.is_whole and recur and n <= _MOST_NUMBERED_CLASSES


def _check(target: Column) -> None:
    name = quoted(target.name)
    if len(target.known) == 0:
        raise TableError(f"{name} is empty in every row, so there are no labels to learn from.")
    if target.n_distinct == 1:
        value = listed(target.labels) or f"{target.known[0]:g}"
        raise TableError(f"Every label in {name} is {value}; at least two values are needed.")
    if target.kind == CATEGORIES and target.n_distinct > MOST_CLASSES:
        raise TableError(
            f"{name} has {target.n_distinct:,} classes, such as {listed(target.labels, 3)}, and "
            f"the limit is {MOST_CLASSES}. Choose another target, or regression.",
            "task",
        )
    if np.abs(target.known).max() > 1e100:
        raise TableError(f"{name} has numbers beyond 1e100, whose errors cannot be squared.")
