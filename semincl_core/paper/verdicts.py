"""How measurements become a verdict. This is the same for every claim."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import isnan
from typing import Any, Literal, NamedTuple

from semincl_core.experiments.intervals import Estimate
from semincl_core.paper.results import Results

HOLDS, CONDITIONAL = "holds", "holds under stated conditions"
NOT_REPRODUCED, UNMEASURED = "not reproduced", "not measured"
HOW_WE_JUDGE = (
    "A claim holds if it passes all its main checks, which use the settings that we take to be the "
    "paper's. If it fails one, but passes under another condition that we list, it holds under "
    "stated conditions. Otherwise it is not reproduced. Checks marked “for information” do not "
    "affect the verdict. The intervals are not corrected for the number of checks."
)
QUICK_CAUTION = (
    "A quick run has such wide intervals that a true claim may come out as not reproduced. For "
    "verdicts that you can rely on, run without --quick."
)

Role = Literal["paper", "condition", "context"]


class Rule(NamedTuple):
    """When a check passes."""

    description: str
    passes: Callable[[Estimate], bool]


def below(limit: float) -> Rule:
    return Rule(f"The whole interval lies below {limit}.", lambda estimate: estimate.high < limit)


EVERY_FIT = Rule("The share is 1, which means every fit.", lambda estimate: estimate.value == 1)


class Check(NamedTuple):
    role: Role
    subject: str
    estimate: Estimate
    has_rule: bool = True  # If false, the estimate is only reported.


MakeChecks = Callable[[Results, Sequence[Any]], Iterable[Check]]
"""Measures a claim on the runs of the items that list it."""


@dataclass(frozen=True)
class Claim:
    title: str
    statement: str  # what the paper says, in our words
    measure: str
    rule: Rule
    make_checks: MakeChecks

    def judge(self, results: Results, items: Sequence[Any]) -> "Finding":
        return Finding(self, list(self.make_checks(results, items)))


def claim(*, title: str, statement: str, measure: str, rule: Rule) -> Callable[[MakeChecks], Claim]:
    """Turns a function that makes checks into a Claim."""
    return lambda make_checks: Claim(title, statement, measure, rule, make_checks)


@dataclass(frozen=True)
class Finding:
    """A claim with its measurements."""

    claim: Claim
    checks: list[Check]

    @property
    def verdict(self) -> str:
        outcomes = [self.passed(check) for check in self.with_role("paper")]
        if None in outcomes:
            return UNMEASURED
        if all(outcomes):
            return HOLDS
        return CONDITIONAL if self.conditions_met else NOT_REPRODUCED

    @property
    def conditions_met(self) -> list[Check]:
        return [check for check in self.with_role("condition") if self.passed(check)]

    def with_role(self, role: Role) -> list[Check]:
        return [check for check in self.checks if check.role == role]

    def passed(self, check: Check) -> bool | None:
        """None if the check has no rule, or too few runs for an interval."""
        if not check.has_rule or isnan(check.estimate.low):
            return None
        return bool(self.claim.rule.passes(check.estimate))
