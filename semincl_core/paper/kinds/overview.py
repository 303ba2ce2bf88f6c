"""The verdicts on all claims, which are shown and saved like a figure of the paper."""

from dataclasses import dataclass

from semincl_core.experiments.caching import cached
from semincl_core.paper.kinds.item import Exhibit, Item
from semincl_core.paper.report.curves import outcome_shares
from semincl_core.paper.report.findings import findings_frame, findings_sheet
from semincl_core.paper.results import Results
from semincl_core.paper.verdicts import HOW_WE_JUDGE, WEAK_RUN, Claim, Finding


@dataclass(frozen=True, eq=False, kw_only=True)
class Overview(Item):
    items: tuple[Item, ...]

    needs_runs = False

    @property
    def all_claims(self) -> dict[str, Claim]:
        return {claim.name: claim for item in self.items for claim in item.claims}

    @cached(2)
    def findings(self, results: Results) -> tuple[Finding, ...]:
        """Each claim is judged on the runs of all the items that list it."""
        return tuple(
            Finding(claim, results, [item for item in self.items if claim in item.claims])
            for claim in self.all_claims.values()
        )

    def exhibit(self, results: Results) -> Exhibit:
        findings = self.findings(results)
        notes = ["" if results.has_grid else WEAK_RUN, HOW_WE_JUDGE]
        chart, sheet = outcome_shares(findings), findings_sheet(findings)
        return Exhibit(self, notes, [chart], findings_frame(findings), [sheet])
