"""A script that reads one sheet of a workbook. It takes a pickle and prints a pickle.

The library holds the whole rectangle of a sheet, so one far cell can ask for gigabytes. That ends
a process at once, and so it must not be the server's process.
"""

import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from typing import IO, Any
from xml.etree.ElementTree import iterparse
from zipfile import Path

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def read_sheet(content: bytes, wanted: str | None, most_cells: int) -> Any:
    xml = Path(BytesIO(content), "content.xml") if content.startswith(b"PK") else None
    ods = xml.open("rb") if xml and xml.exists() else None
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    if wanted is None:
        candidates = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
    else:
        candidates = [name for name in names if name.casefold() == wanted.casefold()]
    if not candidates:
        return {"sheets": names}
    # The data is on the fullest sheet, not on a cover or in the notes.
    sheet = max(
        (book.get_sheet_by_name(name, load_merged_cells=not ods) for name in candidates),
        key=lambda sheet: sum(cell != "" for row in sheet.to_python(nrows=200) for cell in row),
    )
    if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > 2 * most_cells:
        raise MemoryError
    rows: Any = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[cell.value if isinstance(cell, CellError) else cell for cell in row] for row in rows]
    merges = _ods_merges(ods, sheet.name) if ods else sheet.merged_cell_ranges
    for (top, left), (bottom, _) in merges:
        for row in rows[top + 1 : bottom + 1] if left < len(rows[0]) else ():
            row[left] = rows[top][left]
    return {"sheets": names, "sheet": sheet.name, "rows": rows}


def _ods_merges(xml: IO[bytes], sheet: str) -> Iterator[tuple[tuple[int, int], ...]]:
    """The top and bottom of each merged cell. The library does not give them for this format."""
    merges, top = [], 0
    for _, part in iterparse(xml):
        if part.tag == f"{_ODS}table-row":
            left = 0
            for cell in part:
                if (height := int(cell.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                    merges.append(((top, left), (top + height - 1, left)))
                left += int(cell.get(f"{_ODS}number-columns-repeated", 1))
            top += int(part.get(f"{_ODS}number-rows-repeated", 1))
            part.clear()
        elif part.tag == f"{_ODS}table":
            yield from merges if part.get(f"{_ODS}name") == sheet else ()
            merges, top = [], 0


if __name__ == "__main__":
    most_bytes, *arguments = pickle.load(sys.stdin.buffer)
    with suppress(ImportError, ValueError):  # Windows and macOS offer no such limit.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (most_bytes, most_bytes))
    pickle.dump(read_sheet(*arguments), sys.stdout.buffer)
