"""What the page and the command say about a study, as plain text."""

import numpy as np

from semincl_core.data.tables import Note, Table, key, listed, quoted
from semincl_core.data.tables.columns import CATEGORIES, Column
from semincl_core.data.tables.text_files import DELIMITERS
from semincl_core.experiments.own_data.analysis import FOREST, LABELED_ONLY, Analysis, Score
from semincl_core.experiments.own_data.study import Study
from semincl_core.experiments.own_data.target import CLASSIFICATION, REGRESSION, UNLABELED
from semincl_core.experiments.own_data.validation import MOST_LABELED, ONE_DRAW_FROM

_LIKE_MARKS = ("-1", "-1.0", "-99", "-999", "-9999", "none", "unknown", "missing", "tbd", "todo")
_MOST_NOTES_OF_A_KIND = _MOST_CELLS_NAMED = 5
_VERDICTS = {
    LABELED_ONLY: {
        1: "The unlabeled rows helped.",
        0: "The unlabeled rows made no clear difference.",
        -1: "The unlabeled rows did harm.",
    },
    FOREST: {
        1: "The automatic learner beats the random forest.",
        0: "The automatic learner is not clearly better or worse than the random forest.",
        -1: "The automatic learner loses to the random forest.",
    },
}


def how_read(table: Table) -> str:
    layout = table.layout
    if layout.delimiter:
        between = DELIMITERS.get(layout.delimiter, repr(layout.delimiter))
        source = f"{layout.encoding} text with {between}"
    else:
        source = f"sheet {quoted(layout.sheet or '')}"
        source += f" of {listed(table.sheets)}" if len(table.sheets) > 1 else ""
    header = (
        f"The header is row {layout.header_row}." if layout.header_row else "There is no header."
    )
    return "Read {:,} rows and {:,} columns from {}. {}".format(*table.cells.shape, source, header)


def task(study: Study) -> str:
    name = (CLASSIFICATION if study.has_classes else REGRESSION).capitalize()
    classes = f" into {listed(study.target.labels, 5)}" if study.has_classes else ""
    hidden = f", of which {len(study.hidden):,} have a hidden label" if len(study.hidden) else ""
    return (
        f"{name} of {quoted(study.target.name)}{classes}, because {study.task_reason}. "
        f"There are {len(study.labeled):,} labeled and {len(study.unlabeled):,} unlabeled rows"
        f"{hidden}."
    )


def notes(study: Study) -> list[Note]:
    """Whatever was left out or interpreted."""
    found = list(study.table.notes)
    reasons: dict[str, list[str]] = {}
    for column in study.columns:
        reasons.setdefault(column.left_out, []).append(column.name)
    found += [Note(f"Left out ({why}): {listed(names)}.") for why, names in reasons.items() if why]
    used = [study.target, *study.used]
    if commas := [column.name for column in used if column.mark == ","]:
        found.append(Note(f"The decimal mark is a comma in {listed(commas, 3)}."))
    found += _first_few([note for column in used for note in column.notes])
    stray = "In {}, cells that are not numbers count as missing: {}."
    found += _first_few([Note(stray.format(quoted(c.name), c.strays)) for c in used if c.strays])
    found += _first_few([_wild_cells(study, name) for name in study.wild])
    if n_copies := len(study.known) - int(study.groups.max()) - 1:
        rule = "Copies are held out together when the error is measured."
        found.append(Note(f"Some labeled rows are copies of others ({n_copies:,} in all). {rule}"))
    return found + _doubts_about_labels(study)


def _first_few(found: list[Note]) -> list[Note]:
    rest = found[_MOST_NOTES_OF_A_KIND:]
    more = [Note(f"The same kind of note applies to {len(rest):,} more columns.")]
    return found if len(rest) < 2 else found[:_MOST_NOTES_OF_A_KIND] + more


def _wild_cells(study: Study, name: str) -> Note:
    cells = study.combined.cells[name][study.wild[name]]
    places = ", ".join(
        f"{quoted(text)} in row {row}" for row, text in cells.head(_MOST_CELLS_NAMED).items()
    )
    places += f" and {n_more:,} more" if (n_more := len(cells) - _MOST_CELLS_NAMED) > 0 else ""
    effect = "are not learned from or scored" if name == study.target.name else "count as missing"
    return Note(f"In {quoted(name)}, wild values lie far from all others and {effect}: {places}.")


def _doubts_about_labels(study: Study) -> list[Note]:
    labels, advice = (
        study.target.labels,
        "If it marks unlabeled rows, add it to the marks of unlabeled rows.",
    )
    if not labels:
        is_common = study.target.known.min() == -1 and np.mean(study.y == -1) > 0.2
        return [Note(f"-1 is read as a value. {advice}", "unlabeled", "-1")] * bool(is_common)
    found = [
        Note(f"{quoted(label)} is read as a class. {advice}", "unlabeled", label)
        for label in labels
        if len(labels) > 2 and label.lower() in _LIKE_MARKS
    ]
    named = set(map(key, ("", "?", *UNLABELED, *study.choices.unlabeled, *study.choices.missing)))
    marks = study.combined.cells[study.target.name][np.isnan(study.y)].unique().tolist()
    text = "Rows with the label {} are read as unlabeled. If it is a class, say so."
    return (
        found
        + [Note(text.format(quoted(m)), "not_missing", m) for m in marks if key(m) not in named][:3]
    )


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
    """Which differences are clear, and how the errors were measured."""
    if not analysis.scores():
        return "There are too few labels to hold any out, so the error is unknown."
    n_draws = len(analysis.draws)
    if n_draws == 1:
        why = f" With {ONE_DRAW_FROM:,} labels or more, more draws would take too long."
        return (
            f"The errors come from one draw of {len(analysis.draws[0].scored):,} held-out labels, "
            "± one standard error. One draw is not enough for a verdict."
        ) + why * (len(analysis.study.labeled) >= ONE_DRAW_FROM)
    verdicts = [
        say[analysis.lead_over(name)]
        for name, say in _VERDICTS.items()
        if name in analysis.held_out
    ]
    draws = "draws of the hidden labels" if len(analysis.study.hidden) else "held-out folds"
    return (
        f"{' '.join(verdicts)} The errors are means over {n_draws} {draws}, ± one standard error."
    )


def what_was_used(analysis: Analysis) -> str:
    n_labeled = len(analysis.study.labeled)
    labels = (
        f"{MOST_LABELED:,} of the {n_labeled:,}" if n_labeled > MOST_LABELED else f"{n_labeled:,}"
    )
    leaders = "; ".join(
        f"{name} ({weight:.0%})" for name, weight in analysis.weights.head(3).items()
    )
    text = f"The learner was fitted to {labels} labels. Its leading candidates are: {leaders}."
    if merged := list(analysis.merged_categories):
        text += f" It does not tell the rarest categories of {listed(merged, 3)} apart."
    return text
