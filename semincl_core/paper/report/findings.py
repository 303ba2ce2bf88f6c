"""The verdicts in words, as HTML, as a table for LaTeX and as numbers."""

from collections.abc import Callable, Sequence
from html import escape
from statistics import median

import pandas as pd

from semincl_core.bench.sheet import Sheet
from semincl_core.paper.readings import describe_choice
from semincl_core.paper.verdicts import HOLDS, OPPOSES, SOMETIMES, SUPPORTS, UNCLEAR, Finding

_BADGES = {HOLDS: "holds", SOMETIMES: "conditional"}


def headline(found: Finding) -> str:
    """One sentence that says who did better, and by how much."""
    values = [each.estimate.value for each in found.by_reading.values()]
    if not values:
        return "These results have no runs for this claim."
    where = "In these runs" if len(values) == 1 else f"At the median of {len(values)} readings"
    return f"{where}, {found.claim.in_words(median(values))}."


def summary(found: Finding) -> str:
    if found.is_weak:
        return headline(found) + " The runs are too few for a verdict." * bool(found.by_reading)
    counts = [len(found.with_outcome(outcome)) for outcome in (SUPPORTS, OPPOSES, UNCLEAR)]
    tally = "Of these readings, {} support the claim, {} oppose it and {} are unclear.".format(
        *counts
    )
    if found.verdict == SOMETIMES:
        values = [found.by_reading[each].estimate.value for each in found.with_outcome(SUPPORTS)]
        tally += f" At the median of those that support it, {found.claim.in_words(median(values))}."
    return f"{headline(found)} {tally}"


def details(found: Finding) -> list[str]:
    """The range of the results, what the supporting readings share, and the claim's remarks."""
    if found.is_weak:
        return []
    claim, sentences = found.claim, []
    ordered = list(found.by_reading.items())
    for words, (reading, evidence) in {"lowest": ordered[0], "highest": ordered[-1]}.items():
        if ordered[0][1].estimate.value < ordered[-1][1].estimate.value:
            result, which = claim.in_words(evidence.estimate.value), claim.describe(reading)
            sentences.append(f"Under the reading with the {words} result ({which}), {result}.")
    if found.verdict == SOMETIMES:
        choices = [each.choices(claim.open_points).items() for each in found.with_outcome(SUPPORTS)]
        if shared := [choice for choice in choices[0] if all(choice in own for own in choices)]:
            sentences.append(
                f"All supporting readings have {', '.join(map(describe_choice, shared))}."
            )
    return [*sentences, *filter(None, claim.remarks(found))]


def findings_html(
    findings: Sequence[Finding], chart: Callable[[Finding], str] = lambda _: ""
) -> str:
    """A line for each claim. A click opens its details, with the HTML that `chart` makes."""
    return "".join(
        f'<details class="claim"><summary><b>{escape(found.claim.title)}</b> '
        f'<mark class="{_BADGES.get(found.verdict, "")}">{found.verdict}</mark>'
        f"<small>{escape(summary(found))}</small></summary>"
        f"<p><b>The paper says:</b> {escape(found.claim.statement)}</p>"
        f"<p><b>We measure</b> {escape(found.claim.measure)}. "
        f"{escape(found.claim.rule.description)}</p>"
        f"<ul>{''.join(f'<li>{escape(each)}</li>' for each in details(found))}</ul>"
        f"{chart(found)}</details>"
        for found in findings
    )


def findings_sheet(findings: Sequence[Finding]) -> Sheet:
    rows = [(f.claim.title, f.claim.statement, summary(f), f.verdict) for f in findings]
    header = ["Claim", "The paper says", "We found", "Verdict"]
    return Sheet("The paper's claims", header, rows, wraps=True)


def findings_frame(findings: Sequence[Finding]) -> pd.DataFrame:
    """A row for each claim and reading. A cell is empty where a choice cannot affect the claim."""
    return pd.DataFrame(
        {"claim": found.claim.title, "verdict": found.verdict, "measure": found.claim.measure}
        | {**evidence.estimate._asdict(), "outcome": evidence.outcome, "p": evidence.p}
        | reading.choices(found.claim.open_points)
        for found in findings
        for reading, evidence in found.by_reading.items()
    )
