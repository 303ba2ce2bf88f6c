"""The claims table, for the screen, for LaTeX and as numbers."""

from collections.abc import Sequence
from html import escape

import pandas as pd

from semincl_core.experiments.reproduce.verdicts import CONDITIONAL, HOLDS, Check, Claim
from semincl_core.figures.reproduce.sheet import Cell, Sheet
from semincl_core.figures.reproduce.sheets import interval

_ROLES = {"paper": "the paper's reading", "condition": "condition", "context": "context"}
_OUTCOMES = {True: "passes", False: "fails", None: ""}
_BADGES = {HOLDS: "holds", CONDITIONAL: "conditional"}


def claims_html(claims: Sequence[Claim]) -> str:
    """A line for each claim, which opens to its rule and all its measurements."""
    return "".join(
        f'<details class="claim"><summary><b>{escape(claim.title)}</b> '
        f'<mark class="{_BADGES.get(claim.verdict, "")}">{claim.verdict}</mark>'
        f"<small>{escape(_finding(claim, most_conditions=1))}</small></summary>"
        f"<p><b>The paper:</b> {escape(claim.statement)}</p>"
        f"<p><b>A check passes if:</b> {escape(claim.rule)}</p>{_checks(claim).html()}</details>"
        for claim in claims
    )


def claims_sheet(claims: Sequence[Claim]) -> Sheet:
    header = ["Claim", "The paper", "Our measurement", "A check passes if", "Verdict"]
    texts = ((c.title, c.statement, _finding(c), c.rule, c.verdict) for c in claims)
    return Sheet("The paper's claims", header, [list(map(Cell, row)) for row in texts], True)


def claims_frame(claims: Sequence[Claim]) -> pd.DataFrame:
    """A row for each check."""
    return pd.DataFrame(
        {"claim": claim.title, "verdict": claim.verdict, "statement": claim.statement}
        | {"measure": claim.measure, "rule": claim.rule, "role": check.role}
        | {"subject": check.subject, **check.estimate._asdict(), "passed": check.passed}
        for claim in claims
        for check in claim.checks
    )


def _finding(claim: Claim, most_conditions: int | None = None) -> str:
    def listed(checks: Sequence[Check]) -> str:
        return "; ".join(f"{interval(*c.estimate[:3])} for {c.subject}" for c in checks)

    if not (measured := [check for check in claim.with_role("paper") if check.estimate.n]):
        return "Its runs are not among these results."
    finding = f"{claim.measure}: {listed(measured)}."
    if claim.verdict == CONDITIONAL:
        named = claim.conditions_met[:most_conditions]
        more = len(claim.conditions_met) - len(named)
        finding += f" Conditions met: {listed(named)}{f'; and {more} more' if more else ''}."
    return finding


def _checks(claim: Claim) -> Sheet:
    texts = (
        (
            c.subject,
            _ROLES[c.role],
            interval(*c.estimate[:3]),
            str(c.estimate.n),
            _OUTCOMES[c.passed],
        )
        for c in sorted(claim.checks, key=lambda check: list(_ROLES).index(check.role))
    )
    header = ["Check", "Role", "Estimate (95% interval)", "n", "Outcome"]
    return Sheet("", header, [list(map(Cell, row)) for row in texts], is_prose=True)
