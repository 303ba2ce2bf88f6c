"""Which columns of a table are inputs, and why the others are left out."""

import re
from collections.abc import Collection

import numpy as np

from semincl_core.data.tables import Table, key
from semincl_core.data.tables.columns import CATEGORIES, NUMBERS, Column
from semincl_core.data.tables.layout import is_named_like_a_time, is_named_like_an_identifier
from semincl_core.data.tables.numbers import MISSING
from semincl_core.experiments.own_data.target import UNLABELED
from semincl_core.numerics import Mask

DROPPED, COUNTER, EARLIER = "your choice", "row counter", "an earlier prediction"
LEAK = "its values are only on labeled rows"
_TARGET_NAMES = ("target", "label", "class", "outcome", "y")
_REMARKS = re.compile(r"\b(note|comment|remark)s?\b")


def added_names(target: str) -> tuple[str, str, str]:
    """The columns that the output adds: the prediction, its probability, and the row's status."""
    return f"predicted_{target}", "predicted_probability", "label_status"


def earlier_output(names: Collection[str], target: str) -> tuple[str, ...]:
    """The columns that an earlier run added. People label more rows and bring the file back."""
    added = added_names(target)
    return added if added[0] in names and added[2] in names else ()


def likely_target(table: Table) -> str:
    """The column with the best evidence: an earlier prediction, then gaps, then a usual name."""
    sample = table.cells.iloc[:: 1 + len(table.cells) // 1000]
    names = [name.lower() for name in sample]

    def evidence(name: str) -> tuple[bool, ...]:
        if _REMARKS.search(key(name)):  # Remarks are mostly empty too.
            return ()
        gaps = sample[name].str.lower().isin([*MISSING, *UNLABELED]).mean()
        is_named = name.lower() in _TARGET_NAMES and not (name.lower() == "y" and "x" in names)
        was_predicted = bool(earlier_output(sample.columns, name))
        return was_predicted, is_named and gaps > 0, 0.3 < gaps < 1, is_named, 0.05 < gaps < 1

    return max(reversed(sample.columns), key=evidence)


def reason_to_leave_out(column: Column) -> str:
    """Why nothing can be learned from a column, or ""."""
    n_known, n_distinct = len(column.known), column.n_distinct
    if column.left_out or n_known == 0:
        return column.left_out or "empty"
    if n_distinct == 1 and n_known == len(column.values):
        return "constant"
    is_text = column.kind == CATEGORIES
    is_named = is_named_like_an_identifier(column.name)
    if is_named and (is_text or column.is_whole) and n_distinct > 0.5 * n_known:
        return "identifier"
    if is_text and n_distinct > max(0.5 * n_known, 10):
        return "identifier or free text"
    counts = column.kind == NUMBERS and n_known > 10 and np.all(np.diff(np.sort(column.known)) == 1)
    return COUNTER if counts and not is_named_like_a_time(column.name) else ""


def is_only_on_labeled_rows(column: Column, is_labeled: Mask, is_unlabeled: Mask) -> bool:
    """Such a column can give the label away, but it cannot help to predict the other rows."""
    is_filled = ~np.isnan(column.values)
    if column.kind == CATEGORIES:  # A word such as "pending" may stand for an empty cell.
        is_filled &= np.isin(column.values, column.values[is_labeled])
    expected = is_filled[is_labeled].mean() * is_unlabeled.sum()
    return bool(expected >= 5 and is_filled[is_unlabeled].sum() < 0.1 * expected)
