"""How measurements become a verdict. The rule is the same for every claim."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isnan
from typing import Literal

from semincl_core.experiments.reproduce.intervals import Estimate

HOLDS, CONDITIONAL = "holds", "holds under stated conditions"
NOT_REPRODUCED, UNMEASURED = "not reproduced", "not measured"
RULE = (
    "A claim holds if every check of the paper's own reading passes. Otherwise it holds under "
    "stated conditions if one of the conditions listed for it passes, and is not reproduced if "
    "none does. Context takes no part. Intervals are 95%, each on its own."
)
QUICK_CAUTION = (
    "A quick run has intervals so wide that a true claim may come out as not reproduced. Rely on "
    "the verdicts of a run without --quick."
)

Role = Literal["paper", "condition", "context"]
Test = Callable[[Estimate], bool]


@dataclass(frozen=True)
class Check:
    role: Role
    subject: str
    estimate: Estimate
    test: Test | None = None

    @property
    def passed(self) -> bool | None:
        """None without a test, or without runs enough for an interval."""
        if self.test is None or isnan(self.estimate.low):
            return None
        return bool(self.test(self.estimate))


@dataclass(frozen=True)
class Claim:
    title: str
    items: tuple[str, ...]  # whose runs it is judged on
    statement: str  # the paper's, in our words
    measure: str
    rule: str
    checks: list[Check]

    @property
    def verdict(self) -> str:
        outcomes = [check.passed for check in self.with_role("paper")]
        if None in outcomes:
            return UNMEASURED
        if all(outcomes):
            return HOLDS
        return CONDITIONAL if self.conditions_met else NOT_REPRODUCED

    @property
    def conditions_met(self) -> list[Check]:
        return [check for check in self.with_role("condition") if check.passed]

    def with_role(self, role: Role) -> list[Check]:
        return [check for check in self.checks if check.role == role]


def below(limit: float) -> Test:
    """The whole interval lies below the limit."""
    return lambda estimate: estimate.high < limit


def always(estimate: Estimate) -> bool:
    return estimate.value == 1
