"""Tables II and IV, and the ranks of Figs. 4 and 5 (section IV-D)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtri

from semincl_core.data.paper_sets import LAST_COLUMN
from semincl_core.data.published import published_table
from semincl_core.experiments.reproduce import plan
from semincl_core.experiments.reproduce.results import Results

RANKED = {
    "table2": (plan.SEMINCL, "COREG", "Manifold", "CoRLSR", plan.NCL),
    "table4": (plan.SEMINCL, "UDEED", "Manifold", "ClusterReg", plan.NCL),
}
PUBLISHED, DOCUMENTED, LAST = "published", "ours", "ours, last columns as targets"
_CELL = ["dataset", "label_rate", "method"]
_UNIT = {"table2": 1, "table4": 100}  # Table IV is in percent.


def comparison(results: Results, table: str) -> pd.DataFrame:
    """One row a cell: our mean, deviation and count, beside the published mean and deviation."""
    runs = _runs(results, table).reindex(columns=[*_CELL, "error", "is_saddle", "fit_seconds"])
    ours = (
        runs.astype({"is_saddle": float})
        .groupby(_CELL, as_index=False)
        .agg(
            mean=("error", "mean"),
            std=("error", "std"),
            runs=("error", "size"),
            saddle_share=("is_saddle", "mean"),
            fit_seconds=("fit_seconds", "mean"),
        )
    )
    names = {"mean": "published_mean", "std": "published_std", "note": "published_note"}
    cells = ours.merge(_published(table).rename(columns=names), how="outer", on=_CELL)
    order = {name: at for at, name in enumerate([*plan.SETS[table], *columns(table)])}
    return (
        cells.fillna({"runs": 0})
        .astype({"runs": int})
        .sort_values(
            ["label_rate", "dataset", "method"],
            key=lambda column: column if column.name == "label_rate" else column.map(order),
            ignore_index=True,
        )
    )


def columns(table: str) -> list[str]:
    """The paper's methods that we ran, our additions, then those that we could not run."""
    printed = set(published_table(table)["method"])
    ran = dict.fromkeys([plan.SEMINCL, plan.NCL, *plan.RIVALS[table], *plan.METHODS[table]])
    return [*ran, *(method for method in plan.PUBLISHED_ONLY if method in printed)]


def errors(results: Results, table: str, methods: Sequence[str], source: str) -> pd.DataFrame:
    """Mean errors by (dataset, label_rate), on the splits that all these methods share.

    Each set counts once, in the reading of `source`. Sets that a method lacks are left out.
    """
    printed = _published(table).pivot(index=_CELL[:2], columns="method", values="mean")
    means = printed
    if source != PUBLISHED:
        splits = [*_CELL[:2], "seed"]
        runs = _runs(results, table).pivot(index=splits, columns="method", values="error")
        borrowed = [method for method in methods if method in plan.PUBLISHED_ONLY]
        shared = runs.reindex(columns=[m for m in methods if m not in borrowed]).dropna()
        means = shared.groupby(level=_CELL[:2]).mean().join(printed[borrowed])
    seconds = [name for name in plan.SETS[table] if name.endswith(LAST_COLUMN)]
    skipped = [name.removesuffix(LAST_COLUMN) for name in seconds] if source == LAST else seconds
    return means.reindex(columns=methods).drop(skipped, level="dataset", errors="ignore").dropna()


def critical_difference(n_methods: int, n_sets: int) -> float:
    """Equation 8 at the 5% level, with Bonferroni and Dunn's q.

    >>> round(critical_difference(5, 10), 2), round(critical_difference(5, 12), 2)
    (1.77, 1.61)
    """
    q = ndtri(1 - 0.05 / (2 * (n_methods - 1)))
    return float(q * np.sqrt(n_methods * (n_methods + 1) / (6 * n_sets)))


def friedman_p(ranks: pd.DataFrame) -> float:
    """The chance of mean ranks this far apart if all methods were alike, ties allowed for."""
    centred = ranks.to_numpy() - (ranks.shape[1] + 1) / 2
    spread = np.sum(centred**2) or 1.0
    freedom = ranks.shape[1] - 1
    return float(chdtrc(freedom, freedom * np.sum(centred.sum(axis=0) ** 2) / spread))


def mean_ranks(results: Results, table: str) -> pd.DataFrame:
    """Fig. 4 or 5 as numbers: a row for each source, label rate and method."""
    rows = []
    for source in (PUBLISHED, DOCUMENTED, LAST) if results.has(table) else (PUBLISHED,):
        all_ranks = errors(results, table, RANKED[table], source).round(10).rank(axis=1)
        for rate, ranks in all_ranks.groupby(level="label_rate"):
            if len(ranks) < 2:
                continue
            means, critical = ranks.mean(), critical_difference(*ranks.shape[::-1])
            rows += [
                {
                    "source": source,
                    "label_rate": rate,
                    "method": method,
                    "mean_rank": rank,
                    "differs_from_semincl": abs(rank - means[plan.SEMINCL]) >= critical,
                    "critical_difference": critical,
                    "friedman_p": friedman_p(ranks),
                    "n_sets": len(ranks),
                }
                for method, rank in means.items()
            ]
    return pd.DataFrame(rows)


def _runs(results: Results, table: str) -> pd.DataFrame:
    runs = results.of(table).rename(columns={"level": "label_rate"})
    return runs.assign(error=runs["error"] * _UNIT[table]).astype(
        {"label_rate": float, "error": float}
    )


def _published(table: str) -> pd.DataFrame:
    """The paper has one row for both readings of a set."""
    printed = published_table(table)
    again = printed.assign(dataset=printed["dataset"] + LAST_COLUMN)
    return pd.concat([printed, again[again["dataset"].isin(plan.SETS[table])]])
