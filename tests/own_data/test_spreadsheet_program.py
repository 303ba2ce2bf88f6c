"""LibreOffice saves the workbooks that we read, and opens the files that we write."""

import shutil
import subprocess
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from semincl_core.data.tables.writer import write_table
from semincl_core.experiments.own_data.output import output_table
from tests.own_data.samples import csv, customers, matrix, read, study

pytestmark = pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
TABLE = customers().assign(joined=pd.date_range("2024-01-01", periods=40, freq="3D").date)


@pytest.fixture(scope="module")
def convert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")

    def converted(kind, **files):
        for name, content in files.items():
            (folder / name.replace("_", ".")).write_bytes(content)
        command = [
            "soffice",
            f"-env:UserInstallation={(folder / 'profile').as_uri()}",
            "--headless",
        ]
        if any(name.endswith("csv") for name in files):
            command.append("--infilter=CSV:44,34,76")  # commas, double quotes and UTF-8
        command += ["--convert-to", kind, "--outdir", "out", *(n.replace("_", ".") for n in files)]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=120)
        return [(folder / "out" / f"{name.split('_')[0]}.{kind}").read_bytes() for name in files]

    return converted


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_its_workbooks_read_like_the_clean_file(convert, kind):
    formulas = TABLE.assign(age=[f"={age - 1}+1" for age in TABLE.age])
    text = "Customers\n" + csv(formulas) + "Total,,=SUM(C3:C42),=SUM(D3:D42),,\n"
    found = study(*convert(kind, table_csv=text.encode("utf-8-sig")))
    np.testing.assert_array_equal(matrix(found), matrix(study(csv(TABLE))))
    assert found.table.original.joined.tolist()[:40] == TABLE.joined.tolist()
    assert found.table.cells.city.tolist() == TABLE.city.tolist()
    assert found.table.set_aside.to_dict() == {43: "total"}


@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_its_merged_cells_fill_their_rows(convert, kind):
    book = Workbook()
    book.active.merge_cells("A1:A9")  # on another sheet
    sheet = book.create_sheet("data")
    for row in [["Trial"], [], [], ["x", "z", "plan"], *([n, n] for n in range(6))]:
        sheet.append(row)
    sheet["C5"], sheet["C8"] = "u", "v"
    for cells in ("A1:C1", "C5:C7", "C8:C9"):
        sheet.merge_cells(cells)
    book.save(file := BytesIO())
    cells = read(*convert(kind, merged_xlsx=file.getvalue())).cells
    assert (cells.x.tolist(), cells.plan.tolist()) == ([*"012345"], [*"uuuvv", ""])


def test_it_opens_our_files_with_their_accents_and_runs_no_formula(convert):
    table = TABLE.assign(remark=np.resize(["=1+1", "Москва", "@A1"], 40))
    found, zeros, files = study(csv(table)), np.zeros(40), {}
    for kind in ("csv", "xlsx"):
        write_table(
            output_table(found, zeros, zeros, None, kind == "xlsx"), file := BytesIO(), kind
        )
        files[f"{kind}_{kind}"] = file.getvalue()
    assert files["csv_csv"].startswith(b"\xef\xbb\xbf")  # Excel needs this mark.
    for name, content in files.items():
        (saved,) = convert("ods", **{name: content})
        pd.testing.assert_frame_equal(read(saved).cells[list(table)], found.table.cells)
