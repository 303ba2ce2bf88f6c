"""The verdicts on all claims, which are shown and saved like a figure of the paper."""

from dataclasses import dataclass

from semincl_core.paper.kinds.item import Exhibit, Item
from semincl_core.paper.kinds.tables import ErrorTable, against_ncl
from semincl_core.paper.report.findings import findings_frame, findings_sheet
from semincl_core.paper.results import Results
from semincl_core.paper.verdicts import HOW_WE_JUDGE, WEAK_RUN, Finding


@dataclass(frozen=True, eq=False, kw_only=True)
class Overview(Item):
    items: tuple[Item, ...]

    needs_runs = False

    def findings(self, results: Results) -> list[Finding]:
        """Each claim is judged on the runs of all the items that list it."""
        claims = dict.fromkeys(claim for item in self.items for claim in item.claims)
        return [
            claim.judge(results, [item for item in self.items if claim in item.claims])
            for claim in claims
        ]

    def exhibit(self, results: Results) -> Exhibit:
        findings = self.findings(results)
        chart = against_ncl(results, [item for item in self.items if isinstance(item, ErrorTable)])
        notes = [WEAK_RUN if results.is_quick else "", HOW_WE_JUDGE]
        return Exhibit(self, notes, [chart], findings_frame(findings), [findings_sheet(findings)])
