"""A table made ready to learn from: its target, its inputs, and which rows count as labeled."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from io import BytesIO
from os import PathLike
from typing import Any, Self

import numpy as np
import pandas as pd

from semincl_core.data.tables import COMMAND_LIMITS, Layout, Table, TableError, listed, quoted
from semincl_core.data.tables.columns import CATEGORIES, Column, ColumnReader
from semincl_core.data.tables.reader import read_table
from semincl_core.estimators.folds import first_rows, group_copies
from semincl_core.experiments.own_data import selection
from semincl_core.experiments.own_data.examples import example_file
from semincl_core.experiments.own_data.second_table import joined, matching_names
from semincl_core.experiments.own_data.target import read_target
from semincl_core.numerics import Floats, Ints, Mask
from semincl_core.numerics.scaling import wild_values

_ROWS_FOR_ENCODER = 20_000
_NINES = [10**n - 1 for n in range(2, 10)]


@dataclass(frozen=True)
class Choices:
    """What the user says about a table. None leaves the choice to the pipeline."""

    target: str
    task: str | None = None
    decimal: str | None = None
    case: str | None = None  # "keep" or "ignore" the letter case of categories
    unlabeled: tuple[str, ...] = ()  # more marks of an unlabeled row, such as -1
    missing: tuple[str, ...] = ()  # more marks of a missing value, in any column
    not_missing: tuple[str, ...] = ()  # usual marks that are categories here, such as NA
    keep: tuple[str, ...] = ()  # columns to use, although they would be left out
    drop: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()  # columns whose numbers are codes
    hide: float = 0.0  # the share of the labels that only the scoring may see
    seed: int = 0


class Study:
    """Rows are positions in `combined`: the table's rows of data, then those of a second table.

    Studies are compared by identity, so that no cache can serve one visitor's table to another.
    """

    def __init__(
        self,
        table: Table,
        choices: Choices,
        name: str = "data.csv",
        is_example: bool = False,
        second: Table | None = None,
    ) -> None:
        self.table, self.second, self.choices = table, second, choices
        self.name, self.is_example = name, is_example
        if table.cells.shape[1] < 2:
            advice = "It needs a target and an input. If it has more columns, set the delimiter."
            raise TableError(f"The file has only one column. {advice}", "delimiter")
        target = table.find(choices.target)
        self.combined = joined(table, second, target, choices.decimal) if second else table
        reader = ColumnReader(self.combined, choices.decimal, choices.not_missing, choices.case)
        markers = (*choices.unlabeled, *choices.missing)
        self.target, self.task_reason = read_target(reader, target, choices.task, markers)
        self.has_classes = self.target.kind == CATEGORIES
        self.columns = self._choose_inputs(reader)
        self.used = [column for column in self.columns if not column.left_out]

        self.wild: dict[str, Mask] = {}  # by column; these cells count as missing
        self.y = self._without_wild_values(self.target)
        self.inputs = pd.DataFrame({c.name: self._as_input(c) for c in self.used}, copy=False)
        # Rows are sorted by their contents first, so that no result depends on the file's order.
        by_content = np.lexsort([self.y, pd.util.hash_pandas_object(self.inputs, index=False)])
        self.order = np.random.default_rng([choices.seed, 7]).permutation(by_content)
        known = self.order[~np.isnan(self.y[self.order])]
        self.groups = np.full(len(self.y), -1)  # a number that the copies of a labeled row share
        self.groups[known] = group_copies(self.inputs.iloc[known], self.y[known])
        self.known = known[np.argsort(self.groups[known], kind="stable")]
        self.labeled, self.hidden = self.hide_labels()
        self.unlabeled = self.rows_other_than(self.labeled)

    @classmethod
    def of_file(cls, path: str | PathLike[str], **options: Any) -> Self:
        """The options are the fields of Layout and of Choices."""
        layout = Layout(**{name: options.pop(name) for name in asdict(Layout()) if name in options})
        with open(path, "rb") as file:
            return cls(read_table(file, layout, COMMAND_LIMITS), Choices(**options), str(path))

    @classmethod
    def of_example(cls, name: str, **options: Any) -> Self:
        table = read_table(BytesIO(example_file(name)), Layout(), COMMAND_LIMITS)
        return cls(table, Choices(**options), name, is_example=True)

    def __repr__(self) -> str:
        """The call that makes this study again. Scripts show it, so it holds no row."""
        options = {k: v for k, v in asdict(self.choices).items() if v}
        if not self.is_example:
            options |= {k: v for k, v in asdict(self.table.layout).items() if v not in (None, ())}
        arguments = ", ".join([repr(self.name), *(f"{k}={v!r}" for k, v in options.items())])
        return f"Study.of_{'example' if self.is_example else 'file'}({arguments})"

    def hide_labels(self, start: float = 0.0) -> tuple[Ints, Ints]:
        """The rows that keep their labels, and the hidden ones. Copies of a row stay together.

        The labels are taken from the shuffled rows, beginning after the share `start` of them.
        """
        groups = self.groups[self.known]
        rows = np.roll(self.known, -np.searchsorted(groups, int(start * (groups[-1] + 1))))
        # One row of each class goes first, so that neither hiding nor sampling loses a class.
        firsts = np.sort(first_rows(self.y[rows]))[: None if self.has_classes else 2]
        is_first = np.isin(self.groups[rows], self.groups[rows[firsts]])
        rows = np.append(rows[is_first], rows[~is_first])
        n_labeled = max(round(len(rows) * (1 - self.choices.hide)), is_first.sum())
        is_labeled = np.isin(self.groups[rows], self.groups[rows[:n_labeled]])
        return rows[is_labeled], rows[~is_labeled]

    def rows_other_than(self, rows: Ints) -> Ints:
        """They are shuffled, so that the first few are a fair sample."""
        return self.order[~np.isin(self.order, rows)]

    def encode(self, inputs: pd.DataFrame) -> Floats:
        """Rows of `inputs` as a matrix, for the methods that do not take a table."""
        return self._encoder.transform(inputs)

    @cached_property
    def _encoder(self) -> Any:
        # Imported late, so that a bad file is refused without waiting for scikit-learn.
        from semincl_core.estimators.encoder import TableEncoder

        return TableEncoder().fit(self.inputs.iloc[self.order[:_ROWS_FOR_ENCODER]])

    def _as_input(self, column: Column) -> Any:
        if column.kind != CATEGORIES:
            return self._without_wild_values(column)
        return pd.Categorical.from_codes(
            np.nan_to_num(column.values, nan=-1).astype(int), column.labels
        )

    def _without_wild_values(self, column: Column) -> Floats:
        if column.kind == CATEGORIES or not (is_wild := _wild_cells(column)).any():
            return column.values
        self.wild[column.name] = is_wild
        return np.where(is_wild, np.nan, column.values)

    def _choose_inputs(self, reader: ColumnReader) -> list[Column]:
        table, choices = self.table, self.choices
        keep, drop, categorical = (
            set(map(table.find, names))
            for names in (choices.keep, choices.drop, choices.categorical)
        )
        earlier = selection.earlier_output(table.cells.columns, self.target.name)
        columns, reasons = [], {}
        for name in table.cells.columns.drop(self.target.name):
            if name in drop or name in set(earlier) - keep:
                columns.append(Column(name, "", np.empty(0)))
                reasons[name] = selection.DROPPED if name in drop else selection.EARLIER
                continue
            read = reader.as_categories if name in categorical else reader.read
            columns.append(column := read(name, choices.missing))
            own_rows = replace(column, values=column.values[: len(table.cells)])
            is_kept = name in keep | categorical and len(column.known)
            reasons[name] = "" if is_kept else selection.reason_to_leave_out(own_rows)
        if all(reasons.values()):  # With no other input, the target depends on the counter.
            reasons = {
                name: "" if why == selection.COUNTER else why for name, why in reasons.items()
            }
        used = [column for column in columns if not reasons[column.name]]
        self._check_second_table(used)
        is_labeled = ~np.isnan(self.target.values)
        is_unlabeled = ~is_labeled & np.any([~np.isnan(column.values) for column in used], axis=0)
        for column in used:
            is_leak = selection.is_only_on_labeled_rows(column, is_labeled, is_unlabeled)
            reasons[column.name] = (
                selection.LEAK if is_leak and column.name not in keep | categorical else ""
            )
        if all(reasons.values()):
            causes = ", ".join(f"{quoted(name)} ({why})" for name, why in list(reasons.items())[:8])
            raise TableError(f"Every input is left out: {causes}. Name one to use anyway.", "keep")
        return [replace(column, left_out=reasons[column.name]) for column in columns]

    def _check_second_table(self, used: list[Column]) -> None:
        shared = matching_names(self.table, self.second or self.table)
        if absent := [column.name for column in used if column.name not in shared]:
            advice = "Add each one to it, or leave it out."
            raise TableError(
                f"The second file lacks these inputs: {listed(absent)}. {advice}", "drop"
            )


def _wild_cells(column: Column) -> Mask:
    """Other wild values must be rare, but a code such as -999 may fill any share of a column."""
    distinct, values = pd.unique(column.known), column.values
    if (is_code := np.isin(np.abs(np.trunc(distinct)), _NINES)).any():
        values = np.where(
            np.isin(values, distinct[is_code & wild_values(distinct)]), np.nan, values
        )
    return wild_values(values) | (np.isnan(values) & ~np.isnan(column.values))
