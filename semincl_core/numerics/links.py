"""Must-link and cannot-link pairs of row numbers, and the checks that they can all hold."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from semincl_core.numerics import Floats, Ints

_NAMED = 5  # An error names at most this many pairs.


class Links(NamedTuple):
    must: Ints  # (n_pairs, 2)
    cannot: Ints


def read_links(
    must_link: ArrayLike | None,
    cannot_link: ArrayLike | None,
    n_rows: int,
    labeled: Ints,
    classes: Floats | None,
) -> Links:
    """The distinct pairs. If some are invalid, a ValueError names them.

    `classes` holds a number for each of the `labeled` rows. It is None for regression, where a link
    asks only for near or distant outputs, so that no label can contradict it.
    """
    links = Links(
        _read_pairs("must_link", must_link, n_rows), _read_pairs("cannot_link", cannot_link, n_rows)
    )
    if len(links.must) or len(links.cannot):
        _check_agreement(links, n_rows, labeled, classes)
    return links


def _read_pairs(name: str, given: ArrayLike | None, n_rows: int) -> Ints:
    pairs = np.asarray([] if given is None else given, dtype=object)
    if pairs.size == 0:
        return np.empty((0, 2), dtype=np.intp)
    if pairs.shape[1:] != (2,) or not all(isinstance(i, int | np.integer) for i in pairs.flat):
        raise ValueError(
            f"{name} must be a list of pairs of row numbers, such as [(0, 5), (2, 7)]."
        )
    for faulty, fault in (
        (((pairs < 0) | (pairs >= n_rows)).any(axis=1), f"rows outside 0 to {n_rows - 1}"),
        (pairs[:, 0] == pairs[:, 1], "a row paired with itself"),
    ):
        if faulty.any():
            raise ValueError(f"{name} has {fault}: {_pairs_text(pairs[faulty])}.")
    return np.unique(np.sort(pairs.astype(np.intp), axis=1), axis=0)


def _check_agreement(links: Links, n_rows: int, labeled: Ints, classes: Floats | None) -> None:
    # The static site uses `Links` without this check, and it has no SciPy.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import breadth_first_order, connected_components

    joined = coo_array((np.ones(len(links.must)), tuple(links.must.T)), (n_rows, n_rows)).tocsr()
    n_groups, group = connected_components(joined, directed=False)

    def chain(start: int, end: int) -> str:
        _, previous = breadth_first_order(joined, end, directed=False)
        path = [start]
        while path[-1] != end:
            path.append(previous[path[-1]])
        return "must_link " + _pairs_text(np.column_stack([path[:-1], path[1:]]))

    ends = group[links.cannot]
    for i, j in links.cannot[ends[:, 0] == ends[:, 1]]:
        raise ValueError(f"cannot_link ({i}, {j}) contradicts {chain(i, j)}.")
    if classes is None:
        return

    # One labeled row stands for each group. Groups without one have the class NaN.
    representative, group_class = np.zeros(n_groups, dtype=np.intp), np.full(n_groups, np.nan)
    groups, first = np.unique(group[labeled], return_index=True)
    representative[groups], group_class[groups] = labeled[first], classes[first]
    for j in labeled[classes != group_class[group[labeled]]]:
        i = representative[group[j]]
        raise ValueError(f"Rows {i} and {j} have different labels but are joined by {chain(i, j)}.")
    for pair in links.cannot[group_class[ends[:, 0]] == group_class[ends[:, 1]]]:
        sources = representative[group[pair]]
        chains = [chain(i, j) for i, j in zip(pair, sources, strict=True) if i != j]
        raise ValueError(
            f"cannot_link {_pairs_text(pair[None])} contradicts the equal labels of rows "
            + " and ".join([*map(str, sources), *chains])
            + "."
        )


def _pairs_text(pairs: Ints) -> str:
    more = f" and {len(pairs) - _NAMED} more" if len(pairs) > _NAMED else ""
    return ", ".join(f"({i}, {j})" for i, j in pairs[:_NAMED]) + more
