"""The fits that a sweep makes for one seed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from semincl_core.experiments import fits
from semincl_core.experiments.fits import Recipe, ScoredNetworks
from semincl_core.experiments.settings import SEEDS, FitSettings
from semincl_core.experiments.sweep_settings import PARAMETERS, Variation
from semincl_core.numerics import Floats
from semincl_core.numerics.objective import Objective, Penalties
from semincl_core.numerics.quadratic import Path

_MIN_VALUES_FOR_A_PATH = 12  # One decomposition costs about this many solves.


class Batch(NamedTuple):
    """Fits that differ only in λ1 or λ2, and so share one objective."""

    cells: tuple[Any, ...]  # their indices in the grid of values
    prepared: ScoredNetworks
    objective: Objective
    penalties: list[Penalties]
    path: Path
    shape: list[int]  # An array with one number for each fit takes this shape to fill `cells`.

    def store(self, grid: Floats, values: ArrayLike) -> None:
        grid[self.cells] = np.reshape(values, self.shape)

    def test_errors(self) -> Floats:
        return self.prepared.test_errors(self.path.weights, self.objective.n_members)


def batches(
    settings: FitSettings,
    variations: Sequence[Variation],
    seed: int,
    labeled_only: bool = False,
    start: int = 0,
) -> Iterator[Batch]:
    """Every fit of one seed, from the batch numbered `start`.

    With `labeled_only` they are NCL's fits, which are made once for all λ2 and V.
    """
    seeds = ("data_seed", "network_seed")
    moved: dict[str, Any] = {name: (getattr(settings, name) + seed) % len(SEEDS) for name in seeds}
    settings = replace(settings, **moved)
    varied = dict(variations)
    largest = max(varied.get("n_members", [settings.n_members]))
    if labeled_only:
        settings = replace(settings, centres="labeled", lambda2=0.0, n_unlabeled=0)
        varied = {name: v for name, v in varied.items() if name not in ("lambda2", "n_unlabeled")}
    along = "lambda2" if "lambda2" in varied else "lambda1"
    values = varied.pop(along, [getattr(settings, along)])
    outer = [name for name in PARAMETERS if name in varied]
    shape = [-1 if name == along else 1 for name, _ in variations]

    # Each of these remembers only its last result, and only during this seed. In the shared caches,
    # the other seeds would push out the pages' fits.
    prepare = lru_cache(1)(ScoredNetworks if seed else fits.prepare)
    gram = lru_cache(1)(ScoredNetworks.unlabeled_gram)
    objective_of = lru_cache(1)(lambda prepared, V, M: prepared.objective(gram(prepared, V), M))
    for places in islice(product(*(range(len(varied[name])) for name in outer)), start, None):
        at = dict(zip(outer, places, strict=True))
        here = replace(settings, **{name: varied[name][i] for name, i in at.items()})
        prepared = prepare(Recipe.of(replace(here, n_members=largest)))
        objective = objective_of(prepared, here.n_unlabeled, here.n_members)
        penalties = [here.penalties._replace(**{along: value}) for value in values]
        if len(values) >= _MIN_VALUES_FOR_A_PATH:
            path = objective.path(here.penalties, along, values)
        else:
            path = Path.of(map(objective.solve, penalties))
        cells = tuple(
            slice(at[name], at[name] + 1) if name in at else slice(None) for name, _ in variations
        )
        yield Batch(cells, prepared, objective, penalties, path, shape)
