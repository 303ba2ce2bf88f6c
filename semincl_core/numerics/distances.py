"""Distances among the rows of one matrix."""

import numpy as np

from semincl_core.numerics import Floats

# Below this share of ‖x‖², the matrix product has lost more than four digits.
_CLOSE = 1e-4


class SquaredDistances:
    """`SquaredDistances(rows)[a:b]` holds the squared distances from rows a:b to all rows.

    ‖x − c‖² = ‖x‖² + ‖c‖² − 2x·c is one matrix product. Close pairs are subtracted directly,
    so that copies are exactly 0 apart.
    """

    def __init__(self, rows: Floats) -> None:
        norms, ones = np.einsum("ij,ij->i", rows, rows), np.ones(len(rows))
        self._rows, self._close = rows, _CLOSE * norms
        self._left = np.column_stack([-2 * rows, norms, ones])
        self._right = np.ascontiguousarray(np.vstack([rows.T, ones, norms]))

    def __getitem__(self, some: slice) -> Floats:
        squares = self._left[some] @ self._right
        is_close = squares <= self._close
        if np.count_nonzero(is_close) == len(squares):  # Each row is close only to itself.
            squares[is_close] = 0
        else:
            first, second = np.divmod(np.flatnonzero(is_close), len(self._rows))
            differences = self._rows[some][first] - self._rows[second]
            squares[first, second] = np.einsum("ij,ij->i", differences, differences)
        return squares
