"""Each of the paper's items as charts, readable tables and numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from semincl_core.data.paper_sets import CATALOGUE
from semincl_core.data.splits import LABEL_RATES
from semincl_core.experiments.reproduce import growth, plan, tables
from semincl_core.experiments.reproduce.claims import claims
from semincl_core.experiments.reproduce.results import Results
from semincl_core.experiments.reproduce.verdicts import QUICK_CAUTION, RULE
from semincl_core.figures.chart import Chart
from semincl_core.figures.reproduce import comparisons, examples, sheets
from semincl_core.figures.reproduce.claims import claims_frame, claims_sheet
from semincl_core.figures.reproduce.sheet import Sheet

CLAIMS = "claims"
TITLES = {CLAIMS: "Verdicts on the claims"} | plan.ITEMS

_BANDS = "Lines are medians over seeds, and bands hold the middle half."
_CELLS = (
    "Ours is above and the published value below, as mean ± deviation. Bold is the best of the "
    "paper's methods in our runs. SemiNCL and NCL use the paper's grids, with saddle points "
    f"allowed and α = {plan.PAPER_ALPHA}. The paper does not name its targets: that it used the "
    "last column of {} is our inference. We could not check {} against the original. "
    "* Our addition, not in the paper's table."
)
_RANKS = (
    "Bars are one critical difference (CD) long, so two methods differ at the 5% level where "
    "theirs do not overlap. “Last columns” takes the second reading of {}."
)
_GROWTH = (
    "100 labeled rows. Time includes tuning, on one thread. Lines are medians over seeds, and the "
    "band holds SemiNCL's middle half. A curve ends early where its method refuses more rows."
)
_ONLY_PUBLISHED = " † Published numbers only, since we lack the article."
CAPTIONS = {
    CLAIMS: RULE,
    "fig2": f"The paper gives no settings. We use λ1 = {plan.LAMBDA1}, λ2 = 0.3 and almost no "
    f"ridge, and keep the networks of (b) for λ2 = 0. {_BANDS}",
    "fig3": "The paper gives no means, so the layouts are ours; in “crossed” unlabeled data cannot "
    f"help. Boundaries are the seeds' majority, shaded where a quarter or more dissent. {_BANDS} "
    "In (b) centres come from all rows even at 0, where λ2 has no effect, and NCL has the α of "
    "λ2 = 0.3.",
    "table2": "Test MSE over the target's variance; for adult, the error rate. "
    + _CELLS.format("no2 and pollen", "CoRLSR"),
    "table4": f"Test error in percent. {_CELLS.format('horse', 'UDEED')}{_ONLY_PUBLISHED}",
    "fig4": _RANKS.format("no2 and pollen"),
    "fig5": _RANKS.format("horse") + _ONLY_PUBLISHED,
    "fig6": _GROWTH,
    "fig7": _GROWTH + " UDEED and SemiBoost stand in "
    "for MCSSB, RegBoost and ClusterReg, whose articles we lack.",
    "table6": "One fit without tuning, on 100 labeled and more unlabeled random rows. An exponent "
    f"is the slope of log cost against log S over the {growth.FITTED_SIZES} largest sizes, with "
    "its 95% interval; fixed costs pull it down. S counts all rows." + _ONLY_PUBLISHED,
}


@dataclass(frozen=True)
class Exhibit:
    name: str
    caption: str
    panels: Sequence[Chart]
    numbers: pd.DataFrame
    sheets: Sequence[Sheet] = ()

    @property
    def title(self) -> str:
        return TITLES[self.name]


def exhibit(results: Results, name: str) -> Exhibit:
    """The published tables and ranks need no runs. Any other item needs `results.has(name)`."""
    caption = CAPTIONS[name]
    if name == CLAIMS:
        if results.is_quick:
            caption = f"{QUICK_CAUTION} {caption}"
        judged, chart = claims(results), comparisons.against_ncl(results, list(LABEL_RATES))
        return Exhibit(name, caption, [chart], claims_frame(judged), [claims_sheet(judged)])
    if name in LABEL_RATES:
        cells, chart = tables.comparison(results, name), comparisons.against_ncl(results, [name])
        caption += _sources(results, name)
        return Exhibit(name, caption, [chart], cells, sheets.error_sheets(cells, name))
    if table := plan.RANKED_TABLE.get(name):
        ranks = tables.mean_ranks(results, table)
        panels = comparisons.rank_panels(ranks, table)
        return Exhibit(name, caption, panels, ranks, [sheets.rank_sheet(ranks, table)])
    runs = results.of(name)
    caption += f" Seeds: {_seed_counts(runs)}.{_sources(results, name)}"
    if name in ("fig2", "fig3"):
        panels = (examples.sinc_panels if name == "fig2" else examples.gaussians_panels)(runs)
        return Exhibit(name, caption, panels, examples.numbers(runs))
    panels = comparisons.growth_panels(runs, name)
    if name == "table6":
        costs = growth.costs(results)
        return Exhibit(name, caption, panels, costs, [sheets.cost_sheet(costs)])
    return Exhibit(name, caption, panels, runs.rename(columns={"level": "n_unlabeled"}))


def can_show(results: Results, name: str) -> bool:
    return name == CLAIMS or plan.source_of(name) in LABEL_RATES or results.has(name)


def _seed_counts(runs: pd.DataFrame) -> str:
    counts = runs.groupby("method", sort=False)["seed"].nunique()
    fewer = ", ".join(f"{method} {n}" for method, n in counts.items() if n < counts.max())
    return f"{counts.max()}" + (f" ({fewer})" if fewer else "")


def _sources(results: Results, item: str) -> str:
    """Says which sets are absent, or smaller than the paper's."""
    names, data = plan.real_sets(item), results.settings.get("data", {})
    notes = [
        f"{name} is not available" for name in names if name in results.settings.get("missing", {})
    ]
    notes += [
        f"{name} has {data[name]['rows']:,} of the paper's {CATALOGUE[name].n_rows:,} rows"
        for name in names
        if name in data and data[name]["rows"] < CATALOGUE[name].n_rows
    ]
    if item in LABEL_RATES and (most := results.settings.get("protocol", {}).get("most_rows")):
        notes.append(f"this quick run uses at most {most:,} rows of a set")
    return f" Data: {'; '.join(notes)}." if notes else ""
