"""What a sweep varies, and over how many seeds."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from semincl_core.experiments.caching import cached
from semincl_core.experiments.fields import Choice, Flag, Number, SettingsError, Text, setting
from semincl_core.experiments.settings import DemoSettings, FitSettings, Settings

MAX_VALUES = 51
# The most costly parameter to change comes first. A sweep changes that one least often.
PARAMETERS = {
    "n_labeled": "labeled points",
    "n_unlabeled": "unlabeled points",
    "n_members": "M",
    "alpha": "α",
    "lambda1": "λ1",
    "lambda2": "λ2",
}
_STANDARD_VALUES = {
    "n_labeled": "10,20,40,80,160,320,640,1280",
    "n_unlabeled": "0,1,2,5,10,20,50,100,200,500,1000,2000,5000",
    "n_members": "1,2,3,5,8,12,18,25,35,50",
    "alpha": ",".join(f"1e{exponent}" for exponent in range(-8, 1)),
    "lambda1": "0:1.2:25",
    "lambda2": "-1,-0.3,-0.1,-0.03,-0.01,0,0.01,0.015,0.02,0.03,0.04,0.05,0.06,0.07,0.08,"
    "0.1,0.12,0.15,0.2,0.25,0.3,0.4,0.5,0.7,1",
}
# If centres can lie far from every label, the limit of λ2 can be tiny.
_LAMBDA2_NEAR_ZERO = ",".join(
    f"{sign}{size}"
    for sign in "-+"
    for size in (0, 1e-6, 1e-5, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.02, 0.05, 0.1, 0.3, 1)
)
_VALUES_HELP = (
    "Type a list such as 0, 0.1, 0.5, or from:to:count such as 0:1:11. "
    "Leave it empty for a standard range."
)


class Variation(NamedTuple):
    name: str
    values: tuple[Any, ...]


def parse_values(text: str) -> list[float]:
    text = text.replace("−", "-")
    try:
        if text.count(":") == 2:
            start, end, count = text.split(":")
            if not np.isfinite(float(end) - float(start)):
                raise ValueError
            even = np.linspace(float(start), float(end), min(int(count), MAX_VALUES + 1))
            values = [float(f"{value:.12g}") for value in even]
        else:
            values = [float(part) for part in text.split(",")] if text.strip() else []
    except ValueError:
        raise ValueError("must be a list such as 0,0.1,0.5 or a range such as 0:1:11") from None
    if text.strip() and not 2 <= len(set(values)) <= MAX_VALUES:
        raise ValueError(f"must hold 2 to {MAX_VALUES} different values")
    return values


@dataclass(frozen=True)
class SweepPlan(FitSettings):
    """Seed k of a sweep adds k to both the data seed and the network seed. After 999 comes 0."""

    vary: str = setting("lambda2", Choice("Vary", "This is the horizontal axis.", PARAMETERS))
    values: str = setting("", Text("Its values", _VALUES_HELP, parse_values))
    vary2: str = setting(
        "none",
        Choice("Also vary", "A second parameter makes a map.", {"none": "nothing"} | PARAMETERS),
    )
    values2: str = setting("", Text("Its values", _VALUES_HELP, parse_values))
    n_seeds: int = setting(
        20, Number("Seeds", "Each seed gives new data and new networks.", tuple(range(2, 101)))
    )
    stopped: bool = setting(False, Flag("Stopped", "Keep the finished seeds, and compute no more."))
    stopped_at: int = setting(
        0, Number("Stopped at", "The sweep stopped after this many seeds.", tuple(range(101)))
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.variations()

    @property
    def seeds_wanted(self) -> int:
        """A stopped sweep shows exactly the seeds that were done when it was stopped."""
        return (
            min(self.stopped_at, self.n_seeds) if self.stopped and self.stopped_at else self.n_seeds
        )

    def variations(self) -> tuple[Variation, ...]:
        first = _variation(self.vary, self.values.strip() or self._standard_values(self.vary))
        if self.vary2 in ("none", self.vary):
            return (first,)
        second = _variation(self.vary2, self.values2.strip() or self._standard_values(self.vary2))
        return first, second

    def cache_key(self, *variations: Variation) -> Self:
        """These settings as a cache key. All settings that give the same results share it."""
        extras = self.declarations().keys() - DemoSettings.declarations().keys()
        reset = {name: getattr(type(self), name) for name in extras}
        return replace(self, **reset | {name: values[-1] for name, values in variations})

    def _standard_values(self, name: str) -> str:
        if name == "lambda2" and self.centres == "all":
            return _LAMBDA2_NEAR_ZERO
        return _STANDARD_VALUES[name]


@dataclass(frozen=True)
class SweepSettings(SweepPlan, Settings):
    """A sweep on generated data."""


@cached(64)
def _variation(name: str, text: str) -> Variation:
    declared = FitSettings.declarations()[name]
    assert isinstance(declared, Number)
    values = parse_values(text)
    if declared.is_whole and ":" in text:
        values = np.round(values).tolist()
    try:
        distinct = {declared.parse(repr(value + 0.0)) for value in values}
    except ValueError as error:
        raise SettingsError([f"Each value of {name} {error}."]) from None
    if len(distinct) < 2:
        raise SettingsError([f"A sweep needs at least two values of {name}."])
    return Variation(name, tuple(sorted(distinct)))
