"""What the page and the command say about a study, as plain text."""

import numpy as np

from semincl_core.data.tables import Table, listed, quoted
from semincl_core.data.tables.columns import CATEGORIES, Column
from semincl_core.data.tables.text_files import DELIMITERS
from semincl_core.experiments.own_data.analysis import (
    AUTOMATIC,
    FOREST,
    LABELED_ONLY,
    Analysis,
    Score,
)
from semincl_core.experiments.own_data.study import Study
from semincl_core.experiments.own_data.target import CLASSIFICATION, REGRESSION

_LIKE_MARKS = ("-1", "-1.0", "none", "unknown", "missing", "tbd", "todo")
_VERDICTS = {
    FOREST: ("is level with", "beats", "loses to"),
    LABELED_ONLY: ("made no clear difference", "helped", "did harm"),
}


def how_read(table: Table) -> str:
    layout = table.layout
    if layout.delimiter:
        between = DELIMITERS.get(layout.delimiter, repr(layout.delimiter))
        source = f"{layout.encoding} text with {between}"
    else:
        source = f"sheet {quoted(layout.sheet or '')}"
        source += f" of {listed(table.sheets)}" if len(table.sheets) > 1 else ""
    header = f"the header in row {layout.header_row}" if layout.header_row else "no header"
    return "Read {:,} rows and {:,} columns: {}, {}.".format(*table.cells.shape, source, header)


def task(study: Study) -> str:
    name = (CLASSIFICATION if study.has_classes else REGRESSION).capitalize()
    classes = f" into {listed(study.target.labels, 5)}" if study.has_classes else ""
    hidden = f" ({len(study.hidden):,} of them hidden labels)" if len(study.hidden) else ""
    return (
        f"{name} of {quoted(study.target.name)}{classes}, as {study.task_reason}. "
        f"{len(study.labeled):,} labeled and {len(study.unlabeled):,} unlabeled rows{hidden}."
    )


def notes(study: Study) -> list[str]:
    """Whatever was left out or interpreted."""
    found = list(study.table.notes)
    reasons: dict[str, list[str]] = {}
    for column in study.columns:
        reasons.setdefault(column.left_out, []).append(column.name)
    found += [f"Left out ({why}): {listed(names)}." for why, names in reasons.items() if why]
    used = [column for column in (study.target, *study.columns) if not column.left_out]
    if commas := [column.name for column in used if column.mark == ","]:
        found.append(f"Decimal commas in {listed(commas, 3)}.")
    strays = [
        f"Not a number, so missing: {c.strays} of {quoted(c.name)}." for c in used if c.strays
    ]
    found += strays[:5] + [f"The same in {len(strays) - 5} more columns."] * (len(strays) > 5)
    return found + _doubts_about_labels(study)


def _doubts_about_labels(study: Study) -> list[str]:
    labels, advice = study.target.labels, "If it marks unlabeled rows, say so (--unlabeled {})."
    if not labels:
        is_common = study.target.known.min() == -1 and np.mean(study.y == -1) > 0.2
        return ["-1 is read as a value. " + advice.format(-1)] * bool(is_common)
    found = [
        f"{label} is read as a class. {advice.format(label)}"
        for label in labels
        if len(labels) > 2 and label.lower() in _LIKE_MARKS
    ]
    marks = set(study.table.cells[study.target.name][np.isnan(study.y)].unique())
    if {"", "NA"} <= marks:
        found.append("NA is read as unlabeled. If it is a class, say so (--not-missing NA).")
    return found


def contents(column: Column) -> str:
    if not len(column.known):
        return ""
    kind = f"{column.n_distinct:,} categories" if column.kind == CATEGORIES else column.kind
    n_missing = len(column.values) - len(column.known)
    return kind + (f", {n_missing:,} missing" if n_missing else "")


def measure(study: Study) -> str:
    return "misclassified" if study.has_classes else "root mean squared error"


def figures(study: Study, score: Score) -> tuple[str, str]:
    """The error and its spread."""
    if study.has_classes:
        return f"{score.error:.1f}%", f"± {score.spread:.1f}"
    if 100 <= score.error < 1e9:
        return f"{score.error:,.0f}", f"± {score.spread:,.0f}"
    return f"{score.error:.3g}", f"± {score.spread:.2g}"


def verdict(analysis: Analysis) -> str:
    """How the errors were measured, and which differences are clear."""
    if not analysis.scores():
        return "There are too few labels to hold any out, so the error is unknown."
    n, n_folds = len(analysis.scored), len(analysis.folds)
    rows = {0: "hidden labels", 1: "held-out labels"}.get(n_folds, f"labels in {n_folds} folds")
    leads = {
        name: words[analysis.lead_over(name)]
        for name, words in _VERDICTS.items()
        if name in analysis.held_out
    }
    worth = f" The unlabeled rows {leads[LABELED_ONLY]}." if LABELED_ONLY in leads else ""
    return (
        f"Scored on {n:,} {rows}, ± one standard error. "
        f"The {AUTOMATIC} {leads[FOREST]} the {FOREST}.{worth}"
    )


def what_was_used(analysis: Analysis) -> str:
    n_used, n_labeled = len(analysis.training), len(analysis.study.labeled)
    labels = f"{n_used:,} of the {n_labeled:,}" if n_used < n_labeled else f"its {n_used:,}"
    return f"The learner's own account, from {labels} labels: {analysis.summary}"
