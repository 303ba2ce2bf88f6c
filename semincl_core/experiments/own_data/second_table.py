"""A second file to predict. Its rows join those of the first file as unlabeled rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from semincl_core.data.tables import TEXT, Table, key
from semincl_core.data.tables.columns import ColumnReader
from semincl_core.numerics import Floats


def matching_names(first: Table, second: Table) -> dict[str, str]:
    """For each column of the first table that the second also has, its name in the second."""
    by_key = {key(name): name for name in second.cells}
    shared = [name for name in first.cells if key(name) in by_key]
    return {name: name if name in second.cells else by_key[key(name)] for name in shared}


def joined(first: Table, second: Table, target: str, decimal: str | None) -> Table:
    """The rows of both tables, under the columns of the first."""
    names = {a: b for a, b in matching_names(first, second).items() if a != target}
    added = pd.DataFrame(
        {name: second.cells.get(names.get(name), "") for name in first.cells},
        second.cells.index,
        dtype=TEXT,
    )
    added.index = [f"{row} of the second file" for row in added.index]
    numbers = {}
    if first.layout.delimiter != second.layout.delimiter or first.numbers:
        # Different programs wrote the files, so each file shows its own decimal mark.
        readers = ColumnReader(first, decimal), ColumnReader(second, decimal)
        for name in first.cells:
            numbers[name] = np.concatenate(list(map(_numbers, readers, (name, names.get(name)))))
    return replace(first, cells=pd.concat([first.cells, added]), numbers=numbers)


def _numbers(reader: ColumnReader, name: str | None) -> Floats:
    """The values of the cells that are bare numbers, and NaN for the others."""
    cells = reader.table.cells
    if name is None or not (column := reader.as_numbers(name, ())):
        return np.full(len(cells), np.nan)
    has_mark = cells[name].str.fullmatch("[-+0-9]*[.,][-+0-9.,e]+").to_numpy(bool)
    return np.where(has_mark, column.values, np.nan)
