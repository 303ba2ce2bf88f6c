"""The typed cells of an xlsx, xls or ods workbook."""

import pickle
import subprocess
import sys
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import pandas as pd

from semincl_core.data.tables import (
    MOST_ROWS_ABOVE_HEADER,
    Layout,
    Limits,
    TableError,
    listed,
    quoted,
)

SIGNATURES = _ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SCRIPT = Path(__file__).with_name("workbook_process.py")
_BYTES_PER_CELL, _BYTES_TO_START = 150, 200 * 10**6
_UNPACKED = "The unpacked workbook"


def read_workbook(
    content: bytes, layout: Layout, limits: Limits
) -> tuple[pd.DataFrame, Layout, tuple[str, ...]]:
    """The cells by row number, the layout that was found, and the names of all sheets."""
    if content.startswith(_ZIP):
        try:
            entries = ZipFile(BytesIO(content)).infolist()
        except BadZipFile:
            raise TableError("The workbook is damaged. Save it again as xlsx or CSV.") from None
        limits.check_bytes(sum(entry.file_size for entry in entries), _UNPACKED)
    most_bytes = _BYTES_TO_START + _BYTES_PER_CELL * limits.cells
    request = pickle.dumps((most_bytes, content, layout.sheet, limits.cells))
    done = subprocess.run([sys.executable, "-P", _SCRIPT], input=request, capture_output=True)
    if b"memory" in done.stderr.lower() or b"Cell limit" in done.stderr:
        raise TableError(f"A sheet is too large, or has a far cell. The limits are {limits}.")
    if done.returncode:
        cause = quoted(done.stderr.decode(errors="replace").rpartition(": ")[2].strip())
        raise TableError(
            f"The file cannot be read as a workbook: {cause}. If it is a zip archive, unpack it. "
            "Otherwise save it as xlsx or CSV, without a password."
        )
    found = pickle.loads(done.stdout)
    if "rows" not in found:
        name, names = quoted(layout.sheet or ""), listed(found["sheets"])
        raise TableError(f"No sheet is called {name}. The sheets are {names}.", "sheet")
    rows = found["rows"]
    # Any number of cells can refer to one long text.
    limits.check_bytes(sum(len(c) for row in rows for c in row if isinstance(c, str)), _UNPACKED)
    limits.check_shape(len(rows) - MOST_ROWS_ABOVE_HEADER, len(rows[0]) if rows else 0)
    layout = replace(layout, sheet=found["sheet"], encoding=None, delimiter=None)
    return pd.DataFrame(rows, range(1, len(rows) + 1), dtype=object), layout, found["sheets"]
