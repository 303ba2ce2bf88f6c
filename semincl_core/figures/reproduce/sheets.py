"""Tables II, IV and VI and the Friedman tests, laid out for reading."""

from typing import Any

import pandas as pd

from semincl_core.data.paper_sets import LAST_COLUMN
from semincl_core.experiments.reproduce import plan, tables
from semincl_core.figures.reproduce.sheet import Cell, Sheet
from semincl_core.figures.style import number


def error_sheets(cells: pd.DataFrame, table: str) -> list[Sheet]:
    """One sheet for each label rate."""
    methods, digits = tables.columns(table), 3 if table == "table2" else 1
    contenders = [plan.SEMINCL, plan.NCL, *plan.RIVALS[table]]
    added = set(plan.METHODS[table]) - set(contenders)
    first, *others = (
        f"{method}\u00a0*" if method in added else _marked(method) for method in methods
    )
    header = ["Data set", first, "its saddle share", *others]
    sheets = []
    for rate, at_rate in cells.groupby("label_rate"):
        rows = []
        for name, own in at_rate.groupby("dataset", sort=False):
            own = own.set_index("method").reindex(methods).fillna({"runs": 0})
            usual, best = own["runs"].max(), own.loc[contenders, "mean"].min()
            share = own.loc[plan.SEMINCL, "saddle_share"]
            errors = [
                _error_cell(cell, digits, usual, cell.Index in contenders and cell.mean == best)
                for cell in own.itertuples()
            ]
            saddles = Cell("" if pd.isna(share) else f"{share:.0%}")
            title = Cell(name.replace(LAST_COLUMN, ", last column"), _splits(usual))
            rows.append([title, errors[0], saddles, *errors[1:]])
        sheets.append(Sheet(f"{plan.ITEMS[table]}, {rate:.0%} labeled", header, rows))
    return sheets


def rank_sheet(ranks: pd.DataFrame, table: str) -> Sheet:
    header = ["Labeled", "Source", *map(_marked, tables.RANKED[table]), "Sets", "CD", "Friedman p"]
    rows = []
    for (rate, source), own in ranks.sort_values("label_rate", kind="stable").groupby(
        ["label_rate", "source"], sort=False
    ):
        first = own.iloc[0]
        means = [Cell(f"{r.mean_rank:.2f}", "", r.differs_from_semincl) for r in own.itertuples()]
        test = str(first.n_sets), f"{first.critical_difference:.2f}", number(first.friedman_p, 2)
        rows.append([Cell(f"{rate:.0%}"), Cell(source), *means, *map(Cell, test)])
    return Sheet("Mean ranks; bold differs from SemiNCL by the critical difference", header, rows)


def cost_sheet(costs: pd.DataFrame) -> Sheet:
    header = ["Method", "Time, published", "Exponent", "Memory, published", "Exponent", "Measured"]
    rows = [
        [
            Cell(_marked(row.method)),
            Cell(row.published_time),
            Cell(interval(row.time_exponent, row.time_low, row.time_high)),
            Cell(row.published_memory),
            Cell(interval(row.memory_exponent, row.memory_low, row.memory_high)),
            Cell(f"{row.runs} runs, to {row.most_unlabeled_rows:,.0f} rows" if row.runs else ""),
        ]
        for row in costs.itertuples()
    ]
    return Sheet(plan.ITEMS["table6"], header, rows)


def interval(value: float, low: float, high: float) -> str:
    if pd.isna(value):
        return "–"
    value, low, high = (round(each, 3) + 0.0 for each in (value, low, high))
    return number(value) + ("" if pd.isna(low) else f" ({number(low)} to {number(high)})")


def _error_cell(cell: Any, digits: int, usual: float, is_best: bool) -> Cell:
    def spread(mean: float, std: float) -> str:
        if pd.isna(mean):
            return ""
        style = f".{digits}f" if mean < 100 else ".3g"
        return f"{mean:{style}}" + ("" if pd.isna(std) else f"±{std:{style}}")

    count = f" ({_splits(cell.runs)})" if 0 < cell.runs < usual else ""
    ours = spread(cell.mean, cell.std) or "–"
    return Cell(ours + count, spread(cell.published_mean, cell.published_std), is_best)


def _splits(count: float) -> str:
    return f"{count:.0f} split{'s' * (int(count) != 1)}" if count else "not run"


def _marked(method: str) -> str:
    return f"{method}\u00a0†" if method in plan.PUBLISHED_ONLY else method
