"""A table made ready to learn from: its target, its inputs, and which rows count as labeled."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from io import BytesIO
from os import PathLike
from typing import Any, Self

import numpy as np

from semincl_core.data.tables import COMMAND_LIMITS, Layout, Table, TableError, quoted
from semincl_core.data.tables.columns import CATEGORIES, Column, ColumnReader, reason_to_leave_out
from semincl_core.data.tables.reader import read_table
from semincl_core.experiments.own_data.examples import example_file
from semincl_core.experiments.own_data.inputs import Inputs
from semincl_core.experiments.own_data.target import read_target
from semincl_core.numerics import Ints


@dataclass(frozen=True)
class Choices:
    """What the user says about a table. None leaves it to the pipeline."""

    target: str
    task: str | None = None
    decimal: str | None = None
    unlabeled: tuple[str, ...] = ()  # more marks of an unlabeled row, such as -1
    missing: tuple[str, ...] = ()  # more marks of a missing value, in any column
    not_missing: tuple[str, ...] = ()  # usual marks that are categories here, such as NA
    keep: tuple[str, ...] = ()  # columns to use, although they look like identifiers
    drop: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()  # columns whose numbers are codes
    hide: float = 0.0  # the share of the labels that only the scoring may see
    seed: int = 0


class Study:
    """Compared by identity, so that no cache can serve one visitor's table to another."""

    def __init__(
        self, table: Table, choices: Choices, name: str = "data.csv", is_example: bool = False
    ) -> None:
        self.table, self.choices, self.name, self.is_example = table, choices, name, is_example
        reader = ColumnReader(table, choices.decimal, choices.not_missing)
        markers = (*choices.unlabeled, *choices.missing)
        self.target, self.task_reason = read_target(
            reader, table.find(choices.target), choices.task, markers
        )
        self.has_classes = self.target.kind == CATEGORIES
        self.columns = _read_inputs(reader, self.target.name, choices)
        self.inputs = Inputs([column for column in self.columns if not column.left_out])
        self.y = self.target.values
        self.labeled, self.hidden = self._hide_labels()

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
            options |= {k: v for k, v in asdict(self.table.layout).items() if v is not None}
        arguments = ", ".join([repr(self.name), *(f"{k}={v!r}" for k, v in options.items())])
        return f"Study.of_{'example' if self.is_example else 'file'}({arguments})"

    @cached_property
    def unlabeled(self) -> Ints:
        """The rows with no label or a hidden one, shuffled like `labeled`."""
        is_unlabeled = np.ones(len(self.y), dtype=bool)
        is_unlabeled[self.labeled] = False
        return np.random.default_rng([self.choices.seed, 8]).permutation(
            np.flatnonzero(is_unlabeled)
        )

    def _hide_labels(self) -> tuple[Ints, Ints]:
        """The labeled rows, shuffled so that their first few are a fair sample, and the hidden."""
        rng = np.random.default_rng([self.choices.seed, 7])
        known = rng.permutation(np.flatnonzero(~np.isnan(self.y)))
        # One row of each class goes first, so that neither hiding nor sampling loses a class.
        firsts = np.unique(self.y[known], return_index=True)[1][: None if self.has_classes else 0]
        known = np.concatenate([known[np.sort(firsts)], np.delete(known, firsts)])
        n_labeled = max(round(len(known) * (1 - self.choices.hide)), len(firsts), 2)
        return known[:n_labeled], known[n_labeled:]


def _read_inputs(reader: ColumnReader, target: str, choices: Choices) -> list[Column]:
    keep, drop, categorical = (
        set(map(reader.table.find, names))
        for names in (choices.keep, choices.drop, choices.categorical)
    )
    columns = []
    for name in reader.table.cells.columns.drop(target):
        if name in drop:
            columns.append(Column(name, "", np.empty(0), left_out="your choice"))
            continue
        read = reader.as_categories if name in categorical else reader.read
        column = read(name, choices.missing)
        is_kept = name in keep | categorical and len(column.known)
        reason = "" if is_kept else reason_to_leave_out(column)
        if name not in keep and name in _output_names(reader.table, target):
            reason = "an earlier prediction"
        columns.append(replace(column, left_out=reason))
    if all(column.left_out for column in columns):
        # With no other input, a counter is what the target depends on.
        columns = [replace(c, left_out="") if c.left_out == "row counter" else c for c in columns]
    if all(column.left_out for column in columns):
        reasons = ", ".join(f"{quoted(c.name)} ({c.left_out})" for c in columns[:8])
        raise TableError(f"Every input is left out: {reasons}. Name one to use anyway (--keep).")
    return columns


def added_names(target: str) -> tuple[str, str, str]:
    """The columns that the output adds: the prediction, its probability, and the row's role."""
    return f"predicted_{target}", "predicted_probability", "label_status"


def _output_names(table: Table, target: str) -> tuple[str, ...]:
    """People label more rows in an output file and bring it back."""
    names = added_names(target)
    return names if names[0] in table.cells and names[2] in table.cells else ()
