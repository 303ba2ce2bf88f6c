"""`semincl fit`: predict a column of a table from its few labels and its unlabeled rows."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from io import TextIOWrapper
from pathlib import Path
from time import monotonic
from typing import Any

from semincl_core.data.files import check_writable, replace_file
from semincl_core.data.tables import COMMAND_LIMITS, Layout, TableError, writer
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
    if isinstance(sys.stdout, TextIOWrapper):  # A console may lack the letters of a column's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _fit(options)
    except KeyboardInterrupt:
        print("\nInterrupted.", file=sys.stderr)
        sys.exit(130)
    except TableError as error:
        sys.exit(f"semincl fit: {error}")
    except MemoryError:
        sys.exit("semincl fit: There is not enough memory for this file. Nothing was written.")


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "semincl fit",
        description="Predict a column for every row. A row whose target is empty is unlabeled.",
        epilog=f"Limits: {COMMAND_LIMITS}.",
    )
    add = parser.add_argument
    add("file", type=Path, help="CSV, TSV or xlsx")
    add("--target", required=True, metavar="COLUMN", help="the column to predict")
    add("--out", type=Path, metavar="FILE", help=".csv, .tsv or .xlsx (default: only the report)")
    add("--task", choices=TASKS, help="default: chosen from the target")
    add(
        "--hide",
        type=float,
        default=0.0,
        metavar="SHARE",
        help="hide labels, as in 0.9, to score on",
    )
    add("--seed", type=int, default=0, help="default: 0")
    add = parser.add_argument_group("columns (each flag can be repeated)").add_argument
    for name, (metavar, meaning) in {
        "unlabeled": ("VALUE", "this target marks an unlabeled row too, as in -1"),
        "missing": ("VALUE", "this marks a missing value too, in any column"),
        "not-missing": ("VALUE", "this is a category, as NA is for North America"),
        "keep": ("COLUMN", "use it, although it looks like an identifier"),
        "drop": ("COLUMN", "leave it out"),
        "categorical": ("COLUMN", "its numbers are codes, not amounts"),
    }.items():
        add(f"--{name}", action="append", default=[], metavar=metavar, help=meaning)
    add = parser.add_argument_group("reading (default: found from the file)").add_argument
    add("--sheet", help="of a workbook")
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
    add("--encoding", help="as in cp1251 or shift_jis")
    options = parser.parse_args(argv)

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
    out, progress = options.out, _Progress()
    suffix = out.suffix.lower()[1:] if out else ""
    kind = suffix if suffix in writer.FORMATS else "csv"
    if out:
        with _explained(f"Cannot write {out}"):
            if out.exists() and options.file.exists() and out.samefile(options.file):
                raise TableError("--out names the input file. Choose another name.")
            check_writable(out)
    with _explained(f"Cannot read {options.file}"), options.file.open("rb") as file:
        if not file.seekable():
            raise TableError("The input must be a file, not a pipe, as it is read twice.")
        layout = _gathered(Layout, options)
        table = read_table(file, layout, COMMAND_LIMITS, lambda share: progress("Reading", share))
    writer.check_format(kind, len(table.cells))
    study = Study(table, _gathered(Choices, options))
    progress.say(wording.how_read(table), *wording.notes(study), wording.task(study))

    analysis = Analysis(study)
    while not analysis.is_finished:
        progress(analysis.doing, analysis.share_done)
        analysis.step()
    progress.say(wording.what_was_used(analysis), wording.verdict(analysis))
    for method, score in analysis.scores().items():
        error, spread = wording.figures(study, score)
        progress.say(f"  {method:<24}{error:>9} {spread:<8} {wording.measure(study)}")
    if out:
        progress("Writing", 1.0)
        with _explained(f"Cannot write {out}", " Nothing was changed."):
            replace_file(out, lambda file: writer.write_table(analysis.output(), file, kind))
        progress.say(f"Wrote {len(table.cells):,} rows to {out}")


def _gathered(kind: Any, options: argparse.Namespace) -> Any:
    values = {field.name: getattr(options, field.name) for field in fields(kind)}
    return kind(**{name: tuple(v) if isinstance(v, list) else v for name, v in values.items()})


@contextmanager
def _explained(failure: str, comfort: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TableError(f"{failure}: {error.strerror or error}.{comfort}") from None


class _Progress:
    """One line that is rewritten in a terminal; in a log, a line every ten seconds."""

    def __init__(self) -> None:
        self._is_terminal, self._shown = sys.stderr.isatty(), monotonic()

    def __call__(self, doing: str, share: float) -> None:
        if self._is_terminal or monotonic() - self._shown > 10:
            self._shown, end = monotonic(), "\r" if self._is_terminal else "\n"
            print(f"{share:4.0%} {doing:<30}", end=end, file=sys.stderr, flush=True)

    def say(self, *lines: str) -> None:
        if self._is_terminal:
            print(" " * 35, end="\r", file=sys.stderr, flush=True)
        print(*lines, sep="\n", flush=True)
