"""The mean ranks of the methods in a table of errors (Figs. 4 and 5, section IV-D)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from semincl_core.figures.chart import Axis, Chart, dots
from semincl_core.figures.style import number
from semincl_core.paper.kinds import looks
from semincl_core.paper.kinds.item import PUBLISHED_ONLY_NOTE, Exhibit, Item, marked
from semincl_core.paper.kinds.tables import OURS, OURS_LAST_COLUMN, PUBLISHED, ErrorTable
from semincl_core.paper.plan import PUBLISHED_ONLY, SEMINCL
from semincl_core.paper.report.sheet import Cell, Sheet
from semincl_core.paper.results import Results

_MARKERS_AND_OFFSETS = {
    PUBLISHED: (looks.PUBLISHED, -0.24),
    OURS: (looks.OURS, 0.0),
    OURS_LAST_COLUMN: (looks.OURS_HOLLOW, 0.24),
}
_HOW_TO_READ = (
    "Each bar is one critical difference (CD) long. If the bars of two methods do not overlap, the "
    "methods differ at the 5% level."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class RankFigure(Item):
    table: ErrorTable
    ranked: tuple[str, ...]

    needs_runs = False

    @property
    def source(self) -> Item:
        return self.table

    def exhibit(self, results: Results) -> Exhibit:
        ranks = pd.concat(self._mean_ranks(results), ignore_index=True)
        by_rate = zip("abcd", ranks.groupby("label_rate"), strict=False)
        panels = [self._panel(f"({at}) {rate:.0%} labeled", own) for at, (rate, own) in by_rate]
        notes = [_HOW_TO_READ, self.table.targets_note]
        if set(self.ranked) & set(PUBLISHED_ONLY):
            notes.append(PUBLISHED_ONLY_NOTE)
        return Exhibit(self, notes, panels, ranks, [self._sheet(ranks)], most_panel_rows=1)

    def _mean_ranks(self, results: Results) -> Iterator[pd.DataFrame]:
        """For each source and label rate, a table with a row for each method."""
        for source in [PUBLISHED] if self.runs(results).empty else _MARKERS_AND_OFFSETS:
            for rate, ranks in self.table.ranks(results, self.ranked, source).groupby("label_rate"):
                if len(ranks) < 2:
                    continue
                means, critical = ranks.mean(), critical_difference(len(self.ranked), len(ranks))
                columns = {
                    "source": source,
                    "label_rate": rate,
                    "method": means.index,
                    "mean_rank": means,
                    "differs_from_semincl": abs(means - means[SEMINCL]) >= critical,
                    "critical_difference": critical,
                    "friedman_p": stats.friedmanchisquare(*ranks.to_numpy().T).pvalue,
                    "n_sets": len(ranks),
                }
                yield pd.DataFrame(columns)

    def _panel(self, title: str, ranks: pd.DataFrame) -> Chart:
        places, traces = np.arange(len(self.ranked)), []
        for source, own in ranks.groupby("source", sort=False):
            marker, offset = _MARKERS_AND_OFFSETS[source]
            critical, p = own[["critical_difference", "friedman_p"]].iloc[0]
            bar = {"type": "constant", "value": critical / 2, "thickness": 1.5, "width": 3}
            hover = f"rank %{{x:.2f}}, CD {critical:.2f}, Friedman p {p:.2g}"
            x, y = own["mean_rank"], places + offset
            traces.append(dots(source, x, y, marker, error_x=bar, hovertemplate=hover))
        ticks = {"tickvals": places.tolist(), "ticktext": list(map(marked, self.ranked))}
        plain = {"title": {"text": ""}, "zeroline": False, "showgrid": False, "automargin": True}
        methods = Axis("method", (len(places) - 0.5, -0.5), options=ticks | plain)
        return Chart(title, Axis("mean rank (1 is best)", (0.0, 6.0)), methods, traces)

    def _sheet(self, ranks: pd.DataFrame) -> Sheet:
        rows: list[list[Cell | str]] = []
        in_order = ranks.sort_values("label_rate", kind="stable")
        for (rate, source), own in in_order.groupby(["label_rate", "source"], sort=False):
            n_sets, critical, p = own[["n_sets", "critical_difference", "friedman_p"]].iloc[0]
            means = (
                Cell(f"{r.mean_rank:.2f}", "", r.differs_from_semincl) for r in own.itertuples()
            )
            test = f"{n_sets:.0f}", f"{critical:.2f}", number(p, 2)
            rows.append([f"{rate:.0%}", source, *means, *test])
        header = ["Labeled", "Source", *map(marked, self.ranked), "Sets", "CD", "Friedman p"]
        return Sheet("Mean ranks. A bold rank is at least one CD from SemiNCL's", header, rows)


def critical_difference(n_methods: int, n_sets: int) -> float:
    """Equation 8 at the 5% level, with Bonferroni and Dunn's q.

    >>> round(critical_difference(5, 10), 2), round(critical_difference(5, 12), 2)
    (1.77, 1.61)
    """
    q = stats.norm.isf(0.05 / (2 * (n_methods - 1)))
    return float(q * np.sqrt(n_methods * (n_methods + 1) / (6 * n_sets)))
