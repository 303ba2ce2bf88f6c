"""The two demo data sets, as hashable recipes that caches can be keyed on."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import ClassVar, Protocol

import numpy as np

from semincl_core.data import Dataset, gaussians, sinc
from semincl_core.data.drawing import (
    ERASE,
    GAP,
    LABELED,
    MINUS,
    PLUS,
    UNLABELED,
    Stroke,
    apply_drawing,
    parse_drawing,
)
from semincl_core.numerics import Floats

POOL_SIZE = 5000


class Source(Protocol):
    """Where a fit's rows come from."""

    def __hash__(self) -> int: ...

    def pool(self) -> Dataset:
        """The rows that centres are drawn from, with every unlabeled row there is."""

    def load(self, n_unlabeled: int) -> Dataset:
        """The rows to fit and test on."""


@dataclass(frozen=True)
class _Demo:
    n_labeled: int
    noise: float
    seed: int
    drawing: str

    tools: ClassVar[str]
    eraser: ClassVar[tuple[float, float]]
    grid: ClassVar[Floats]  # where a plot evaluates a fit

    def pool(self) -> Dataset:
        return _pool(self)

    def load(self, n_unlabeled: int) -> Dataset:
        pool = self.pool()
        data = replace(pool, X_unlabeled=pool.X_unlabeled[:n_unlabeled])
        return apply_drawing(data, self.strokes, self.eraser) if self.drawing else data

    def generate(self) -> Dataset:
        raise NotImplementedError

    @property
    def strokes(self) -> list[Stroke]:
        return parse_drawing(self.drawing, self.tools)

    @property
    def moved_gap(self) -> Floats | None:
        return next((points[-1] for tool, points in self.strokes[::-1] if tool == GAP), None)


@lru_cache(maxsize=32)
def _pool(demo: _Demo) -> Dataset:
    return demo.generate()


@dataclass(frozen=True)
class SincDemo(_Demo):
    tools = LABELED + UNLABELED + ERASE + GAP
    eraser = (0.6, 0.3)
    grid = np.linspace(*sinc.DOMAIN, 241)[:, None]

    def generate(self) -> Dataset:
        return sinc.make_sinc(self.n_labeled, POOL_SIZE, self.noise, self.seed, self.gap_start)

    @property
    def gap_start(self) -> float:
        if (centre := self.moved_gap) is None:
            return np.pi
        low, high = sinc.DOMAIN
        return float(np.clip(centre[0] - sinc.GAP_WIDTH / 2, low, high - sinc.GAP_WIDTH))


@dataclass(frozen=True)
class GaussiansDemo(_Demo):
    layout_name: str

    tools = PLUS + MINUS + UNLABELED + ERASE + GAP
    eraser = (0.35, 0.35)
    axes: ClassVar[tuple[Floats, Floats]] = (np.linspace(-5, 5, 101), np.linspace(-2.6, 2.6, 53))
    grid = np.column_stack([axis.ravel() for axis in np.meshgrid(*axes)])

    def generate(self) -> Dataset:
        return gaussians.make_eight_gaussians(
            self.n_labeled, POOL_SIZE, self.noise, self.seed, self.layout
        )

    @property
    def layout(self) -> gaussians.Layout:
        """The gap is the pair of unlabeled Gaussians; the right-hand one is of class +1."""
        if (centre := self.moved_gap) is None:
            return self.layout_name
        x, y = (centre if centre[0] >= 0 else -centre).tolist()
        return [*gaussians.LAYOUTS[self.layout_name][:3], (x, y)]
