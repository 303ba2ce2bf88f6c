"""How measurements under many readings become a verdict. This is the same for every claim."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from semincl_core.experiments import intervals
from semincl_core.experiments.intervals import FEWEST_SAMPLES, Estimate
from semincl_core.paper import readings
from semincl_core.paper.readings import Reading
from semincl_core.paper.results import Results

HOLDS, SOMETIMES = "holds", "holds under some readings"
INCONCLUSIVE, CONTRADICTED = "inconclusive", "contradicted"
SUPPORTS, UNCLEAR, OPPOSES = "supports", "unclear", "opposes"
HOW_WE_JUDGE = (
    "A reading is one way to fill in the details that the paper leaves open. A claim holds if "
    "every reading of our grid supports it. It holds under some readings if their support remains "
    "after a correction for the number of readings. It is contradicted if no reading supports it "
    "and most oppose it. Otherwise it is inconclusive."
)
WEAK_RUN = (
    "These runs are too few for a verdict, so every claim is inconclusive. For verdicts, run "
    "without --quick."
)
_LEVEL = 0.025  # one side of a 95% interval


class Evidence(NamedTuple):
    """What the runs under one reading say about a claim."""

    estimate: Estimate
    outcome: str
    p: float  # the chance of support this strong if the claim is just false


class Rule(NamedTuple):
    """When a reading supports a claim, and when it opposes it."""

    description: str
    limit: float
    weigh: Callable[[ArrayLike], Evidence]


def median_below(limit: float) -> Rule:
    def weigh(samples: ArrayLike) -> Evidence:
        estimate, n_below = intervals.median(samples), np.sum(np.asarray(samples) < limit)
        return _against(limit, estimate, stats.binom.sf(n_below - 1, estimate.n, 0.5))

    return Rule(_interval_rule(limit), limit, weigh)


def _weigh_every(flags: ArrayLike) -> Evidence:
    estimate = intervals.proportion(flags)
    if estimate.n < FEWEST_SAMPLES:
        return Evidence(Estimate(estimate.value, n=estimate.n), UNCLEAR, 1.0)
    return Evidence(estimate, *((SUPPORTS, 0.0) if estimate.value == 1 else (OPPOSES, 1.0)))


def _weigh_largest_mean(columns: ArrayLike) -> Evidence:
    return _against(0, *intervals.largest_mean(columns))


def _against(limit: float, estimate: Estimate, p: float) -> Evidence:
    outcome = SUPPORTS if estimate.high < limit else OPPOSES if estimate.low > limit else UNCLEAR
    return Evidence(estimate, outcome, float(p))


def _interval_rule(limit: float) -> str:
    return (
        f"A reading supports the claim if its whole 95% interval lies below {limit}, and opposes "
        "it if the whole interval lies above."
    )


EVERY_FIT = Rule(
    "A reading supports the claim if it is true of every fit. One exception opposes it.",
    1,
    _weigh_every,
)
EVERY_MEAN_NEGATIVE = Rule(_interval_rule(0), 0, _weigh_largest_mean)


@dataclass(frozen=True, eq=False, kw_only=True)
class Claim:
    name: str  # in links and file names
    title: str
    statement: str  # what the paper says, in our words
    measure: str
    axis: str = "ratio of errors"  # the measure in a few words
    rule: Rule
    open_points: tuple[str, ...]  # the parts of a reading that can affect the claim
    samples: Callable[[Results, Sequence[Any], Reading], ArrayLike]
    """What the rule weighs, from the runs of the items that list the claim."""
    in_words: Callable[[float], str]  # says who did better, and by how much
    remarks: Callable[["Finding"], Iterable[str]] = lambda finding: ()

    @property
    def is_ratio(self) -> bool:
        return self.axis == Claim.axis

    def describe(self, reading: Reading) -> str:
        return reading.describe(self.open_points)


@dataclass(frozen=True, eq=False)
class Finding:
    """A claim, measured on the runs of these items."""

    claim: Claim
    results: Results
    items: Sequence[Any]

    def evidence(self, reading: Reading) -> Evidence:
        return self.claim.rule.weigh(self.claim.samples(self.results, self.items, reading))

    @cached_property
    def by_reading(self) -> dict[Reading, Evidence]:
        """The readings that have runs, from the lowest estimate to the highest."""
        own = readings.grid(self.claim.open_points)
        if not self.results.has_grid:
            own = (self.results.reading,)
        found = [(reading, self.evidence(reading)) for reading in own]
        found = [each for each in found if each[1].estimate.n]
        return dict(sorted(found, key=lambda each: each[1].estimate.value))

    @property
    def is_weak(self) -> bool:
        """Whether some reading of the grid has too few runs for an interval."""
        n_measured = sum(not isnan(each.estimate.low) for each in self.by_reading.values())
        return not self.results.has_grid or n_measured < len(readings.grid(self.claim.open_points))

    def with_outcome(self, outcome: str) -> list[Reading]:
        return [reading for reading, each in self.by_reading.items() if each.outcome == outcome]

    @cached_property
    def verdict(self) -> str:
        if self.is_weak:
            return INCONCLUSIVE
        n_supporting, n_readings = len(self.with_outcome(SUPPORTS)), len(self.by_reading)
        if n_supporting == n_readings:
            return HOLDS
        if n_supporting:
            # Of many readings, a few would support a false claim by chance. This is Simes's test.
            corrected = stats.false_discovery_control([each.p for each in self.by_reading.values()])
            return SOMETIMES if np.min(corrected) < _LEVEL else INCONCLUSIVE
        return CONTRADICTED if 2 * len(self.with_outcome(OPPOSES)) > n_readings else INCONCLUSIVE
