"""The output: every row and cell of the user's file, and the columns that we add."""

import numpy as np
import pandas as pd

from semincl_core.data.tables import TEXT, key
from semincl_core.data.tables.columns import NUMBERS
from semincl_core.data.tables.layout import column_names
from semincl_core.data.tables.reader import as_text
from semincl_core.data.tables.writer import with_types
from semincl_core.experiments.own_data.selection import added_names, earlier_output
from semincl_core.experiments.own_data.study import Study
from semincl_core.numerics import Floats

_DIGITS = 7  # of a predicted number, counted from the size of the labels' range
_STATUSES = ("unlabeled", "labeled", "hidden", "wild label")


def output_table(
    study: Study, predictions: Floats, probabilities: Floats, n_rows: int | None, typed: bool
) -> pd.DataFrame:
    """The first `n_rows` of the file that was to be predicted, or all of them."""
    table, target = study.second or study.table, study.target
    predicted, probability, status = added_names(target.name)
    if study.has_classes:
        added = {
            predicted: _named(predictions, target.labels),
            probability: _text(probabilities.round(4)),
        }
    else:
        decimals = _DIGITS - int(np.log10(np.ptp(study.y[study.known]) or 1))
        added = {predicted: _text(predictions.round(min(decimals, 300)))}
    statuses = 3 * study.wild.get(target.name, np.zeros(len(study.y), dtype=int))
    statuses[study.labeled], statuses[study.hidden] = 1, 2
    added[status] = _named(statuses, _STATUSES)

    cells = table.original[:n_rows]
    ours = (
        pd.DataFrame(added).tail(len(table.cells)).set_axis(table.cells.index).reindex(cells.index)
    )
    ours = ours.fillna({status: table.set_aside}).fillna("")
    stale = set(earlier_output(cells.columns, target.name)) - {column.name for column in study.used}
    cells = cells.drop(columns=stale, errors="ignore")
    if not typed:
        cells = cells.apply(as_text)
    elif not table.sheets:
        marks = {key(c.name): c.mark for c in (target, *study.columns) if c.kind == NUMBERS}
        cells = cells.apply(lambda column: with_types(column, marks.get(key(column.name))))
    if typed:
        numeric = probability if study.has_classes else predicted
        ours = ours.apply(
            lambda column: with_types(column, "." if column.name == numeric else None)
        )
    whole = pd.concat([cells, ours], axis=1).reset_index(drop=True)
    return whole.set_axis(column_names(list(whole)), axis=1)


def _text(values: Floats) -> pd.Series:
    return pd.Series(values, dtype="float64[pyarrow]").astype(TEXT)


def _named(codes: np.ndarray, names: tuple[str, ...]) -> pd.Series:
    return pd.Series(pd.array(names, dtype=TEXT).take(codes.astype(int)))
