"""The verdicts with their measurements: for the screen, for LaTeX and as numbers."""

from collections.abc import Sequence
from html import escape

import pandas as pd

from semincl_core.bench.sheet import Sheet, interval_text
from semincl_core.paper.verdicts import CONDITIONAL, HOLDS, Check, Finding, Role

_ROLES: dict[Role, str] = {
    "paper": "main check",
    "condition": "other condition",
    "context": "for information",
}
_OUTCOMES = {True: "passes", False: "fails", None: ""}
_BADGES = {HOLDS: "holds", CONDITIONAL: "conditional"}


def findings_html(findings: Sequence[Finding]) -> str:
    """A line for each claim. A click opens its rule and all its measurements."""
    return "".join(
        f'<details class="claim"><summary><b>{escape(found.claim.title)}</b> '
        f'<mark class="{_BADGES.get(found.verdict, "")}">{found.verdict}</mark>'
        f"<small>{escape(_summary(found, most_conditions=1))}</small></summary>"
        f"<p><b>The paper says:</b> {escape(found.claim.statement)}</p>"
        f"<p><b>A check passes if:</b> {escape(found.claim.rule.description)}</p>"
        f"{_checks_sheet(found).html()}</details>"
        for found in findings
    )


def findings_sheet(findings: Sequence[Finding]) -> Sheet:
    header = ["Claim", "The paper says", "We measured", "A check passes if", "Verdict"]
    rows = [
        (f.claim.title, f.claim.statement, _summary(f), f.claim.rule.description, f.verdict)
        for f in findings
    ]
    return Sheet("The paper's claims", header, rows, wraps=True)


def findings_frame(findings: Sequence[Finding]) -> pd.DataFrame:
    """A row for each check."""
    return pd.DataFrame(
        {"claim": found.claim.title, "verdict": found.verdict, "statement": found.claim.statement}
        | {"measure": found.claim.measure, "rule": found.claim.rule.description, "role": check.role}
        | {"subject": check.subject, **check.estimate._asdict(), "passed": found.passed(check)}
        for found in findings
        for check in found.checks
    )


def _summary(found: Finding, most_conditions: int | None = None) -> str:
    if not (measured := [check for check in found.with_role("paper") if check.estimate.n]):
        return "These results have no runs for this claim."
    sentences = [f"We measured {found.claim.measure}."]
    sentences += [f"For {check.subject}, it was {_value(check)}." for check in measured]
    if found.verdict == CONDITIONAL:
        named = found.conditions_met[:most_conditions]
        sentences += [f"For {c.subject}, it was {_value(c)}, which passes." for c in named]
        if more := len(found.conditions_met) - len(named):
            sentences.append(f"The claim also passes under {more} more of our conditions.")
    return " ".join(sentences)


def _value(check: Check) -> str:
    return interval_text(*check.estimate[:3], label="95% interval ")


def _checks_sheet(found: Finding) -> Sheet:
    rows = [
        (
            check.subject,
            words,
            interval_text(*check.estimate[:3]),
            str(check.estimate.n),
            _OUTCOMES[found.passed(check)],
        )
        for role, words in _ROLES.items()
        for check in found.with_role(role)
    ]
    header = ["Check", "Role", "Estimate (95% interval)", "Samples", "Outcome"]
    return Sheet("", header, rows, wraps=True)
