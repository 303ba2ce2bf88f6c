"""The output is the input plus our columns, for generated files. No fit is needed to see that."""

import csv
from datetime import date, datetime
from io import BytesIO, StringIO

import numpy as np
import pytest
from openpyxl import Workbook, load_workbook

from semincl_core.data.tables.writer import write_table
from semincl_core.experiments.own_data.output import output_table
from tests.own_data.samples import read, study

WORDS = ["Total", "Min", "Max", "Mean", "null", "NA", "", "São Paulo", "O'Neil", "'t Zand"]
WORDS += [" padded ", "two\nlines", 'a "b"', "a,b;c", "C:\\data", "# 7"]
WORDS += ["Source: a long note here", "5' 11\""]
TEXTS = [
    lambda rng: f"{rng.normal(20, 9):.2f}",
    lambda rng: f"{rng.normal(20, 9):.1f}".replace(".", ".,"[rng.integers(2)]),
    lambda rng: f"{rng.uniform(900, 9000):,.2f} €",
    lambda rng: str(rng.choice(["1", "2,3", "1,3", "1,2,3", ""])),
    lambda rng: f"{rng.integers(99):0{rng.integers(2, 5)}}",
    lambda rng: str(rng.integers(10**17, 10**18)),
    lambda rng: str(rng.choice(["<0.15", f"{rng.uniform():.2f}", "n.d."])),
    lambda rng: str(rng.choice(WORDS)),
]
TYPED = [
    lambda rng: rng.integers(10**4) / 1000,
    lambda rng: [8.75, "7,57", 12, "21.5"][rng.integers(4)],
    lambda rng: bool(rng.integers(2)),
    lambda rng: datetime(2024, 1, int(rng.integers(1, 29)), int(rng.integers(2))),
    lambda rng: str(rng.choice(["=1+1", "12", "True", "2024-01-31", "#DIV/0!"])),
]


def generated(rng, kinds):
    """A header and rows. Some rows are totals or notes, and others only look like them."""
    makers = [kinds[k] for k in rng.choice(len(kinds), rng.integers(2, 6))]
    rows = [
        [*(make(rng) for make in makers), f"{rng.normal():.2f}", ["u", "v", ""][n % 3]]
        for n in range(rng.integers(12, 30))
    ]
    for word in rng.choice(["Total", "Max", "Late Entry", "# checked", "Source: the lab"], 2):
        rows.insert(rng.choice([4, len(rows)]), [str(word)] + [""] * (len(makers) + 1))
    return [[*"abcde"[: len(makers)], "x", "plan"], *rows]


def written(content, kind):
    found = study(content)
    zeros = np.zeros(len(found.y))
    write_table(output_table(found, zeros, zeros, None, kind == "xlsx"), file := BytesIO(), kind)
    if kind == "csv":
        return list(csv.reader(StringIO(file.getvalue().decode("utf-8-sig"), newline="")))
    return [
        ["" if cell is None else cell for cell in row] for row in load_workbook(file).active.values
    ]


def check_statuses(rows, output):
    for row, (*_, predicted, _, status) in zip(rows[1:], output[1:], strict=True):
        assert (predicted == "") == (status in ("total", "note", "header"))
        assert status == "labeled" or not row[-1]


@pytest.mark.parametrize("seed", range(40))
def test_every_cell_of_a_text_file_comes_back(seed):
    rng = np.random.default_rng(seed)
    rows = generated(rng, TEXTS)
    csv.writer(text := StringIO(), delimiter=rng.choice(list(",;\t|"))).writerows(rows)
    content = text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    output = written(content, "csv")
    assert [row[:-3] for row in output] == rows
    check_statuses(rows, output)
    for row, typed in zip(rows, written(content, "xlsx"), strict=True):
        for cell, value in zip(row, typed, strict=False):
            assert value == cell or value == float(cell.replace(",", "."))
            assert value == cell or cell not in ("2,3", "1,3", "007")


@pytest.mark.parametrize("seed", range(15))
def test_every_cell_of_a_workbook_comes_back_with_its_type(seed):
    rows = generated(np.random.default_rng(seed), TYPED * 2 + TEXTS)
    book = Workbook()
    for row in rows:
        book.active.append([None if cell == "" else cell for cell in row])
    for cell in (cell for row in book.active for cell in row if cell.data_type == "f"):
        cell.data_type = "s"
    book.save(file := BytesIO())
    output = written(file.getvalue(), "xlsx")
    assert [row[:-3] for row in output] == rows
    for row, back in zip(rows, output, strict=True):  # True equals 1, so types are compared too.
        assert [isinstance(c, bool) for c in row] == [isinstance(c, bool) for c in back[:-3]]
    check_statuses(rows, output)


def test_text_gets_a_type_only_where_nothing_is_lost():
    content = (
        "number,word,code,day,flag,plan\n"
        "1.50,1E5,007,2024-01-31,True,1.1\n"
        "NA,B7,12,2024-02-31,False,1.10\n"
        "0.30000000000000004,C2,3,,,1.1\n"
        "1E5,C2,3,2024-01-31,True,1.10\n"
    )
    assert [row[:6] for row in written(content, "xlsx")[1:]] == [
        [1.5, "1E5", "007", datetime(2024, 1, 31), True, "1.1"],
        ["NA", "B7", "12", "2024-02-31", False, "1.10"],
        [0.1 + 0.2, "C2", "3", "", "", "1.1"],
        [1e5, "C2", "3", datetime(2024, 1, 31), True, "1.10"],
    ]


def test_a_merged_cell_fills_its_rows_and_a_merged_title_stays_a_title():
    book = Workbook()
    for row in [["Trial"], ["day", "x", "plan"], *([date(2024, 1, n), n * n] for n in range(1, 7))]:
        book.active.append(row)
    book.active["C3"], book.active["C6"] = "u", "v"
    for cells in ("A1:C1", "C3:C5", "C6:C7"):
        book.active.merge_cells(cells)
    book.save(file := BytesIO())
    assert read(file.getvalue()).cells.plan.tolist() == [*"uuuvv", ""]
