"""The mean ranks of the methods in a table of errors (Figs. 4 and 5, section IV-D)."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from semincl_core.bench.ranks import critical_difference, friedman, method_axis, rank_bars
from semincl_core.bench.sheet import Cell, Sheet
from semincl_core.figures.chart import Axis, Chart
from semincl_core.figures.style import number
from semincl_core.paper.kinds import looks
from semincl_core.paper.kinds.item import Exhibit, Item
from semincl_core.paper.kinds.tables import GARBLED, OURS, OURS_LAST_COLUMN, PUBLISHED, ErrorTable
from semincl_core.paper.plan import SEMINCL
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

    @property
    def shown_methods(self) -> tuple[str, ...]:
        return self.ranked

    def exhibit(self, results: Results) -> Exhibit:
        by_rate: dict[float, dict[str, pd.DataFrame]] = {}
        summaries = []
        for source, rate, own in self._ranks(results):
            by_rate.setdefault(rate, {})[source] = own
            summaries.append(self._summary(source, rate, own))
        ranks = pd.concat(summaries, ignore_index=True)
        lettered = zip("abcd", sorted(by_rate), strict=False)
        panels = [self._panel(f"({at}) {rate:.0%} labeled", by_rate[rate]) for at, rate in lettered]
        notes = [
            _HOW_TO_READ,
            self.reading_note(results),
            self.table.targets_note,
            self.table.garbled_note,
        ]
        return Exhibit(self, notes, panels, ranks, [self._sheet(ranks)], most_panel_rows=1)

    def _ranks(self, results: Results) -> Iterator[tuple[str, float, pd.DataFrame]]:
        """Each source and label rate, with the ranks of the methods on each set."""
        for source in [PUBLISHED] if self.runs(results).empty else _MARKERS_AND_OFFSETS:
            for rate, ranks in self.table.ranks(results, self.ranked, source).groupby("label_rate"):
                if len(ranks) >= 2:
                    yield source, rate, ranks

    def _summary(self, source: str, rate: float, ranks: pd.DataFrame) -> pd.DataFrame:
        """A row for each method."""
        means, critical = ranks.mean(), critical_difference(len(self.ranked), len(ranks))
        columns = {
            "source": source,
            "label_rate": rate,
            "method": means.index,
            "mean_rank": means,
            "differs_from_semincl": abs(means - means[SEMINCL]) >= critical,
            "critical_difference": critical,
            "friedman_p": friedman(ranks)[1],
            "n_sets": len(ranks),
        }
        return pd.DataFrame(columns)

    def _panel(self, title: str, ranks_by_source: dict[str, pd.DataFrame]) -> Chart:
        traces = []
        for source, ranks in ranks_by_source.items():
            marker, offset = _MARKERS_AND_OFFSETS[source]
            traces.append(rank_bars(source, ranks, marker, all_pairs=False, offset=offset))
        methods = method_axis(self.ranked)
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
            is_unsure = source == PUBLISHED and rate in set(self.table.garbled["label_rate"])
            rows.append([f"{rate:.0%}", source + GARBLED * is_unsure, *means, *test])
        header = ["Labeled", "Source", *self.ranked, "Sets", "CD", "Friedman p"]
        return Sheet("Mean ranks. A bold rank is at least one CD from SemiNCL's", header, rows)
