"""Distances among the rows of one matrix."""

import numpy as np

from semincl_core.numerics import Floats

_FEW_COLUMNS = 8
# Below this share of ‖x‖², the matrix product has lost more than four digits.
_CLOSE = 1e-4


class SquaredDistances:
    """`SquaredDistances(rows)[a:b]` is from each of these rows to all. Copies are exactly 0 apart.

    With many columns it is quicker to use ‖x − c‖² = ‖x‖² + ‖c‖² − 2x·c, except for close pairs.
    """

    def __init__(self, rows: Floats) -> None:
        self._columns = np.ascontiguousarray(rows.T, dtype=float)
        self._norms = np.einsum("ij,ij->j", self._columns, self._columns)

    def __getitem__(self, some: slice) -> Floats:
        columns, norms = self._columns, self._norms
        if len(columns) <= _FEW_COLUMNS:
            differences = columns[:, some, None] - columns[:, None]
            return np.einsum("ijk,ijk->jk", differences, differences)
        squares = -2 * columns[:, some].T @ columns + norms + norms[some, None]
        first, second = np.divmod(np.flatnonzero(squares <= _CLOSE * norms), len(norms))
        squares[first, second] = np.sum((columns[:, some][:, first] - columns[:, second]) ** 2, 0)
        return squares
