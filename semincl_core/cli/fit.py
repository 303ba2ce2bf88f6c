"""`semincl fit`: predict a column of a table from its few labels and its unlabeled rows."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from semincl_core.bench.progress import progress_bar
from semincl_core.data.files import check_writable, replace_file
from semincl_core.data.tables import COMMAND_LIMITS, Layout, Table, TableError, writer
from semincl_core.data.tables.columns import CASES
from semincl_core.data.tables.numbers import MARKS
from semincl_core.data.tables.reader import read_table
from semincl_core.experiments.own_data import wording
from semincl_core.experiments.own_data.analysis import Analysis
from semincl_core.experiments.own_data.study import Choices, Study
from semincl_core.experiments.own_data.target import TASKS

_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
_DECIMAL_NAMES = {name: mark for mark, name in MARKS.items()}


def main(argv: list[str]) -> None:
    options = _parse(argv)
    try:
        _fit(options)
    except TableError as error:
        sys.exit(f"semincl fit: {error}")
    except MemoryError:
        sys.exit("semincl fit: There is not enough memory for this file.")


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "semincl fit",
        description="Predict a column for every row. A row whose target is empty is unlabeled.",
        epilog=f"Limits: {COMMAND_LIMITS}.",
    )
    add = parser.add_argument
    add("file", type=Path, help="CSV, TSV, xlsx, xls or ods")
    add("--target", required=True, metavar="COLUMN", help="the column to predict")
    add("--out", type=Path, metavar="FILE", help=".csv, .tsv or .xlsx (default: only the report)")
    add("--predict", type=Path, metavar="FILE", help="write this second file's rows to --out")
    add("--task", choices=TASKS, help="default: chosen from the target")
    add(
        "--hide",
        type=float,
        default=0.0,
        metavar="SHARE",
        help="hide this share of the labels, such as 0.9, and measure the error on them",
    )
    add("--seed", type=int, default=0, help="default: 0")
    add = parser.add_argument_group("columns and rows (each flag can be repeated)").add_argument
    for name, (metavar, meaning) in {
        "unlabeled": ("VALUE", "another mark of an unlabeled row, such as -1"),
        "missing": ("VALUE", "another mark of a missing value, in any column"),
        "not-missing": ("VALUE", "a usual mark that is a category here, such as NA"),
        "keep": ("COLUMN", "use a column that would be left out"),
        "drop": ("COLUMN", "leave a column out"),
        "categorical": ("COLUMN", "read the numbers of a column as codes, not as amounts"),
    }.items():
        add(f"--{name}", action="append", default=[], metavar=metavar, help=meaning)
    add(
        "--keep-row",
        action="append",
        default=[],
        type=_row_or_all,
        metavar="N",
        help="use a row that looks like a total, a note or a header; 'all' uses every such row",
    )
    add = parser.add_argument_group("reading (default: found from the file)").add_argument
    add("--sheet", help="the name of a sheet of the workbook")
    add("--header-row", type=int, metavar="N", help="counted from 1; 0 if there is none")
    add(
        "--delimiter",
        type=lambda text: _DELIMITER_NAMES.get(text, text),
        help="one character, or tab",
    )
    add(
        "--decimal",
        type=lambda text: _DECIMAL_NAMES.get(text, text),
        choices=MARKS,
        metavar="MARK",
        help="point or comma",
    )
    add("--case", choices=CASES, help="whether letter case tells categories apart")
    add("--encoding", help="such as cp1251 or shift_jis")
    options = parser.parse_args(argv)

    if options.predict and not options.out:
        parser.error("--predict needs --out, the file to write the predictions to")
    if not 0 <= options.hide < 1:
        parser.error(f"--hide must be a share from 0 to below 1, as in 0.9; got {options.hide:g}")
    if not 0 <= options.seed < 2**31:
        parser.error(f"--seed must be from 0 to {2**31 - 1}; got {options.seed}")
    if (options.header_row or 0) < 0:
        parser.error(f"--header-row must be 0 or more; got {options.header_row}")
    if (mark := options.delimiter) is not None and (len(mark) != 1 or mark in '"\r\n'):
        parser.error(f"--delimiter must be one character, and no quote or line end; got {mark!r}")
    return options


def _fit(options: argparse.Namespace) -> None:
    out = options.out
    suffix = out.suffix.lower()[1:] if out else ""
    kind = suffix if suffix in writer.FORMATS else "csv"
    if out:
        with _explained(f"Cannot write {out}"):
            for path in filter(None, (options.file, options.predict)):
                if out.exists() and path.exists() and out.samefile(path):
                    raise TableError("--out names the input file. Choose another name.")
            check_writable(out)
    layout = _gathered(Layout, options)
    table = _read(options.file, layout)
    print(wording.how_read(table))
    second = None
    if options.predict:
        second = _read(options.predict, Layout(encoding=layout.encoding))
        print(f"{options.predict}: {wording.how_read(second)}")
        for note in second.notes:
            print(f"{options.predict}: {note.text}")
    n_rows = len((second or table).original)
    writer.check_format(kind, n_rows)
    study = Study(table, _gathered(Choices, options), second=second)
    print(*wording.notes(study), wording.task(study), sep="\n", flush=True)

    analysis = Analysis(study)
    _advance(analysis, until=lambda: analysis.has_predictions)
    print(wording.what_was_used(analysis))
    if out:
        with _explained(f"Cannot write {out}", " Nothing was changed."):
            output = analysis.output(typed=kind == "xlsx")
            replace_file(out, lambda file: writer.write_table(output, file, kind))
        print(f"Wrote {n_rows:,} rows to {out}", flush=True)
    _advance(analysis, until=lambda: analysis.is_finished)
    print(wording.verdict(analysis))
    for method, score in analysis.scores().items():
        error, spread = wording.figures(study, score)
        print(f"  {method:<24}{error:>9} {spread:<8} {wording.measure(study)}")


def _read(path: Path, layout: Layout) -> Table:
    with _explained(f"Cannot read {path}"), path.open("rb") as file, progress_bar() as show:
        if not file.seekable():
            raise TableError("The input must be a file, not a pipe, because it is read twice.")
        return read_table(file, layout, COMMAND_LIMITS, partial(show, "Reading"))


def _advance(analysis: Analysis, until: Callable[[], bool]) -> None:
    with progress_bar() as show:
        while not until():
            show(analysis.doing, analysis.share_done)
            analysis.advance(0)


def _row_or_all(text: str) -> int | str:
    if text != "all" and not text.isdecimal():
        raise argparse.ArgumentTypeError(f"must be a row number or 'all'; got {text!r}")
    return text if text == "all" else int(text)


def _gathered(kind: Any, options: argparse.Namespace) -> Any:
    values = {field.name: getattr(options, field.name) for field in fields(kind)}
    return kind(**{name: tuple(v) if isinstance(v, list) else v for name, v in values.items()})


@contextmanager
def _explained(failure: str, comfort: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TableError(f"{failure}: {error.strerror or error}.{comfort}") from None
