"""Checks of constructor parameters, with messages that name the parameter and its valid values."""

from collections.abc import Collection, Mapping, Sequence
from numbers import Real
from typing import TypeVar

import numpy as np

Searchable = float | str | Sequence[float]
"""A number, the name of a grid, or the values to search."""
Seed = int | np.random.RandomState | None
Grid = TypeVar("Grid", bound=Sequence[float] | None)


def candidates(
    name: str, value: Searchable, grids: Mapping[str, Grid], minimum: float = -np.inf
) -> Sequence[float] | Grid:
    """The values to try for a parameter. `grids` maps names such as "auto" to their values."""
    if isinstance(value, str) and value in grids:
        return grids[value]
    values = np.ravel(np.array(value, dtype=object))
    if len(values) and all(_is_number(each, minimum) for each in values):
        return [float(each) for each in values]
    number = "a finite number" + (f" of at least {minimum:g}" if np.isfinite(minimum) else "")
    named = " or ".join(map(repr, grids))
    raise ValueError(f"{name} must be {number}, a list of them, or {named}; got {value!r}.")


def check_choice(name: str, value: object, options: Collection[object]) -> None:
    if value not in tuple(options):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}; got {value!r}.")


def _is_number(value: object, minimum: float) -> bool:
    return isinstance(value, Real) and minimum <= float(value) and bool(np.isfinite(float(value)))
