"""What the lengths of rows give away: a header without a first name, or a stray delimiter."""

from array import array
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from semincl_core.data.tables import Row, TableError
from semincl_core.numerics import Ints


class Lengths:
    """How many cells each row has in the file, the empty ones at its end included."""

    def __init__(self) -> None:
        self._numbers, self._lengths = array("i"), array("i")

    def noting(self, rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            self._numbers.append(row[0])
            self._lengths.append(len(row[1]))
            yield row

    def is_one_name_short(self, header: Row, data: Sequence[Row]) -> bool:
        """The rows come trimmed, so that a mere delimiter at their ends does not count."""
        width = len(header[1])
        return bool(
            self._of(header[0]) == width
            and np.all(self._of([number for number, _ in data]) == width + 1)
            and any(len(cells) > width for _, cells in data)
        )

    def check_for_shifts(self, cells: pd.DataFrame, header: Row) -> None:
        """A stray delimiter pushes an empty last cell out, and an input into its place."""
        length, is_filled = self._of(cells.index), (cells.iloc[:, -1] != "").to_numpy(bool)
        usual = max(len(header[1]), int(self._of(header[0])), int(np.median(length)))
        if (is_long := is_filled & (length > usual)).any() and not is_filled.all():
            row = int(np.argmax(is_long))
            raise TableError(
                f"Row {cells.index[row]} has {length[row]} cells, but most have {usual}. Delete "
                "the delimiter at its end, or put quotes around text that holds one."
            )

    def _of(self, numbers: ArrayLike) -> Ints:
        return np.array(self._lengths)[np.searchsorted(np.array(self._numbers), numbers)]
