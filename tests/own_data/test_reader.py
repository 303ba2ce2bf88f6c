import re
import tracemalloc
from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pytest

from semincl_core.data.tables import PAGE_LIMITS, Limits, TableError
from tests.own_data.samples import csv, customers, matrix, read, study, xlsx

TABLE = customers()
CLEAN = csv(TABLE)
HEADER, *LINES = CLEAN.splitlines(keepends=True)
BODY = "".join(LINES)
GERMAN = str.maketrans(",.", ".,")


def with_balance(write, **options):
    return csv(TABLE.assign(balance=TABLE.balance.map(write)), **options)


SAVED = {
    "semicolons, decimal commas": csv(TABLE, sep=";", decimal=","),
    "quoted decimal commas": csv(TABLE, decimal=","),
    "tabs": csv(TABLE, sep="\t"),
    "bars": csv(TABLE, sep="|"),
    "all quoted": csv(TABLE, quoting=1),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "cp1252", "utf-16", "utf-16-be")},
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip("\n"),
    "title": "Customers, by plan\n\n" + CLEAN,
    "padded title": "Customers,,,,\nExported,2024-05-01,,,\n,,,,\n" + CLEAN,
    "sep line": "sep=;\n" + csv(TABLE, sep=";"),
    "comment": HEADER + LINES[0] + "# checked\n" + "".join(LINES[1:]),
    "units": HEADER + ",,EUR,years,\n" + BODY,
    "types and roles": HEADER + "string,discrete,continuous,continuous,d\nmeta,,,,class\n" + BODY,
    "no units": HEADER + ",,-,-,\n" + BODY,
    "fenced": f"```csv\n{CLEAN}```\n",
    "empty rows": HEADER + "\n,,,,\n  \n".join(LINES) + "\n\n",
    "joined files": HEADER + "".join(LINES[:9]) + HEADER + "".join(LINES[9:]),
    "total and source": CLEAN + "Total,,123.4,2000,\n\nSource: our own records\n",
    "stray spaces": CLEAN.replace(",", " , ").replace("\n", "\xa0\n"),
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "no delimiter before an empty target": CLEAN.replace(",\n", "\n"),
    "row index": TABLE.to_csv(),
    "R's row names": TABLE.to_csv(index_label=False, na_rep="NA"),
    "R's row names, empty targets": TABLE.to_csv(index_label=False),
    "trailing delimiter below the header": HEADER + BODY.replace("\n", ",\n"),
    "some rows as padded as the header": CLEAN.replace("\n", ",,\n", 9),
    "total with words": CLEAN + "Total (40 rows),,123.4,2000,\n",
    "subtotals": HEADER + "".join(LINES[:9]) + "Total,,1,2,\n" + "".join(LINES[9:]) + "Total,,3,4,",
    "statistics": CLEAN + "\nSummary statistics\nMean,,1.5,50,\nSD,,2,17,\n",
    "capitals": HEADER.upper() + BODY.replace("gold", "Gold", 3).replace("Oslo", "OSLO", 2),
    **{mark: csv(TABLE, na_rep=mark) for mark in ("NA", "?", "n/a", "NULL", "#N/A", " ")},
    "thousands": with_balance("{:,.2f}".format),
    "German thousands": with_balance(lambda v: f"{v:,.2f} €".translate(GERMAN), sep=";"),
    "accounting": with_balance(lambda v: f"(${-v:,.2f})" if v < 0 else f"${v:,.2f}"),
    "some ages in words": csv(TABLE.assign(age=[f"{a}{' years' * (a % 2)}" for a in TABLE.age])),
    "a NUL after a text": CLEAN.replace("Oslo", "Oslo\0", 1),
    "typeset minus": CLEAN.replace("-", "−"),
    "workbook": xlsx(data=TABLE),
    "later sheet": xlsx(notes=pd.DataFrame({"about": ["us"] * 60}), data=TABLE),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_files_as_people_save_them_read_like_the_clean_one(content):
    found = study(content)
    cities = [TABLE.city == city for city in ("Oslo", "São Paulo", "Zürich")]
    np.testing.assert_array_equal(matrix(found), np.transpose([TABLE.balance, TABLE.age, *cities]))
    np.testing.assert_array_equal(found.y, TABLE.plan.map({"basic": 0, "gold": 1}))
    assert found.target.labels == ("basic", "gold")
    assert "São Paulo" in found.table.cells[found.table.find("city")].tolist()


def test_what_is_not_data_is_named_and_can_be_kept():
    content = (
        "Customers\n" + HEADER + ",,EUR,years,\n" + BODY + "Total,,1,2,\nSource: our records\n"
    )
    table = read(content)
    assert table.set_aside.to_dict() == {3: "header", 44: "total", 45: "note"}
    assert table.cells.index.tolist() == list(range(4, 44))
    assert "above row 2" in table.notes[0].text
    assert {note.value for note in table.notes if note.option == "keep_row"} == {"3", "44", "45"}
    assert read(content, keep_row=(44,)).set_aside.to_dict() == {3: "header", 45: "note"}
    assert len(read(content, keep_row=("all",)).cells) == 43


@pytest.mark.parametrize(
    "content",
    [
        "size,colour,y\nunknown,red,a\n" + "1,red,b\n" * 9,
        "colour,y\n" + "red,a\nblue,b\n" * 4 + "red,\nvery dark green,\n",
        "0,1,2\n" + "0.5,0.1,1\n" * 10,
        "2020,2021,2022,y\n" + "5,1,3,a\n" * 10,
        "5.1,3.5,1.4,setosa\n" * 10,
        "site,lead,zinc\nNorth,<0.01,<0.05\n" + "".join(f"{s},1.5,2\n" for s in "abcdefghi"),
        "sample,lead,zinc\nS0,ND,ND\n" + "".join(f"S{n},1.5,2\n" for n in range(1, 10)),
        "lead,zinc,y\nn.d.,<LOQ,\n" + "1.5,2,a\n" * 9,
        "lead,y\n" + "1.5,a\n" * 9 + "< 0.1,\n",
        "name,x,y\n" + "".join(f"P{n},1.5,2\n" for n in range(9)) + "Late Entry,,\n",
        "colour,x,y\n" + "#ff0000,1.5,2\n" * 9 + "#00ff00,,\n",
    ],
)
def test_no_row_is_mistaken_for_a_header_or_a_note(content):
    assert len(read(content).cells) == 10


def test_further_headers_are_found_above_text_too():
    answers = "red,yes\n" * 20 + "blue,no\n" * 20
    table = read("Q1,Q2\nWhich colour?,Would you buy it?\n{id: 1},{id: 2}\n" + answers)
    assert table.set_aside.to_dict() == {2: "header", 3: "header"}
    assert read("Q1,Q2\n" + answers).set_aside.empty


def shops(*rows):
    """Ten shops, whose two columns of numbers add up to 155 and 550."""
    lines = [f"shop {n},{10 + n},{10 * n}" for n in range(1, 11)]
    for at, line in sorted(rows, reverse=True):
        lines.insert(at, line)
    return read("\n".join(["name,staff,sales", *lines]))


@pytest.mark.parametrize(
    "rows",
    [
        [(10, "Total,155,550")],
        [(10, "Mean,15.5,55")],
        [(10, "Max,20,100")],
        [(10, "Total,,7")],
        [(10, "\nMean,1,2\nSD,3,4")],
        [(4, "Total,50,100"), (10, "Total,105,450\nGrand total,155,550")],
        [(4, "North total,12.5,100"), (10, "South total,17.5,450")],
    ],
)
def test_a_summary_is_not_learned_from(rows):
    assert shops(*rows).cells.name.tolist() == [f"shop {n}" for n in range(1, 11)]


@pytest.mark.parametrize(
    "rows",
    [
        [(10, "Max,12,")],
        [(10, "Min,17,40\nMax,12,70")],
        [(3, "Total Recall,12,"), (10, "Total Eclipse,12,")],
        [(3, "average,12,20"), (10, "average,15.5,55")],
        [(10, "Mean,12,70")],
        [(3, "Max,20,100")],
        [(3, "total,36,60"), (6, "total,,70")],
    ],
)
def test_a_name_alone_makes_no_summary(rows):
    assert len(shops(*rows).cells) == 10 + sum(1 + line.count("\n") for _, line in rows)


def test_a_header_that_lacks_its_last_name_keeps_the_others_in_place():
    assert read(HEADER.replace(",plan", "") + BODY).cells.city.tolist() == TABLE.city.tolist()
    assert read("year,y\n2001,5,ok\n2002,3,bad\n").cells.y.tolist() == ["5", "3"]


def test_a_late_accent_still_decides_the_encoding():
    content = "a,b\n" + ("x" * 200 + ",y\n") * 6000 + "é,y\n"
    for encoding in ("cp1252", "utf-8"):
        assert read(content.encode(encoding)).cells.a.iloc[-1] == "é"


@pytest.mark.parametrize("word", ["thé", "Hélène", "Málaga", "Größe", "maçã", "½", "€€€€"])
def test_one_western_word_is_never_taken_for_another_script(word):
    content = "a,b\n" + f"{word},1\n" * 20
    assert read(content.encode("cp1252")).cells.a.iloc[0] == word


def test_a_doubtful_encoding_is_shown_with_a_cell():
    (note,) = read("city,y\nŁódź,1\nKraków,2\n".encode("cp1250")).notes
    assert (note.option, "Windows-1252" in note.text, "row 2" in note.text) == (
        "encoding",
        True,
        True,
    )


@pytest.mark.parametrize(
    "options", [{"quotechar": "'"}, {"escapechar": "\\", "doublequote": False}]
)
def test_the_files_own_quote_and_escape_characters_are_used(options):
    table = TABLE.assign(city=np.resize(["Oslo, Norway", 'the "old" town, Riga', "Bonn"], 40))
    assert read(csv(table, **options)).original.city.tolist() == table.city.tolist()


def test_the_layout_can_be_overridden():
    content = "one two\nгород y\nМосква 1\n".encode("cp1251")
    table = read(content, encoding="cp1251", delimiter=" ", header_row=2)
    assert table.cells.to_dict("list") == {"город": ["Москва"], "y": ["1"]}
    assert len(read(CLEAN, header_row=0).cells) == 41
    assert len(read(xlsx(few=TABLE[:5], many=TABLE), sheet="Few").cells) == 5


def test_names_become_distinct():
    assert list(read("a,a,,b\n1,5,3,4\n").cells) == ["a", "a (2)", "column 3", "b"]


@pytest.mark.parametrize(
    ("content", "layout", "cause"),
    [
        ("", {}, "empty"),
        (HEADER, {}, "no rows"),
        (CLEAN + "1,Oslo, Norway,2,3,gold\n", {}, "Row 42 has 6 cells"),
        (CLEAN + "1,Oslo,1,25,30,\n", {}, "Row 42 has 6 cells, but the table has 5"),
        ("mpg,y\n7,32,1\n3,21,2\n", {}, "first column or for the last"),
        ("mpg,y\nFiat,32,1\nVolvo,21,2\n", {}, "first column or for the last"),
        (HEADER + '1,"Oslo,2,3,gold\n' + BODY, {}, "quote opens in row 2"),
        (CLEAN.encode("cp1252"), {"encoding": "utf-8"}, "not all utf-8"),
        ("a,city\n1,Москва\n".encode("cp1251"), {}, "in row 2 is not a word.*cp1251"),
        ("a,city\n1,東京\n".encode("cp932"), {}, "in row 2 is not a word.*cp932"),
        ("% iris\n@RELATION iris\n@attribute x real\n@data\n1,a\n", {}, "ARFF"),
        (TABLE.to_json(orient="records"), {}, "JSON"),
        (TABLE.to_html(), {}, "HTML"),
        ("+1 1:0.5 3:2\n-1 2:1\n", {}, "LIBSVM"),
        (TABLE.to_parquet(), {}, "parquet"),
        (CLEAN, {"encoding": "zip"}, "not a known text encoding"),
        (CLEAN, {"header_row": 99}, "Row 99 is empty"),
        (np.random.default_rng(0).bytes(5000), {}, "not text"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), {}, "cannot be read as a workbook"),
        (SAVED["workbook"][:900], {}, "damaged"),
        (SAVED["workbook"], {"sheet": "other"}, "The sheets are 'data'"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(content, layout, cause):
    with pytest.raises(TableError, match=cause):
        read(content, **layout)


def workbook_of(rows):
    """A real workbook, with this XML for its rows."""
    source, file = ZipFile(BytesIO(SAVED["workbook"])), BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as copy:
        for name in source.namelist():
            part = source.read(name)
            if "worksheets/" in name:
                part = part.split(b"<sheetData>")[0] + b"<sheetData>%s</sheetData>" % rows
                part += b"</worksheet>"
            copy.writestr(name, part)
    return file.getvalue()


def test_a_strict_workbook_reads_like_a_usual_one():
    """Strict xlsx has its own namespaces, and holds dates as text."""
    rows = b'<row><c t="str"><v>x</v></c><c t="str"><v>day</v></c></row>'
    rows += b'<row><c><v>8.75</v></c><c t="d"><v>2024-01-31</v></c></row>'
    usual = rb"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/"
    with ZipFile(BytesIO(workbook_of(rows))) as source, ZipFile(copy := BytesIO(), "w") as book:
        for name in source.namelist():
            part = re.sub(usual, rb"http://purl.oclc.org/ooxml/\1/", source.read(name))
            book.writestr(name, part.replace(b"<workbook ", b'<workbook conformance="strict" '))
    assert b"purl.oclc.org" in copy.getvalue()
    assert read(copy.getvalue()).original.to_numpy().tolist() == [[8.75, date(2024, 1, 31)]]


PAST_A_LIMIT = {
    "50 MB": lambda: b"1,2\n" * 12_600_000,
    "200,000 rows": lambda: b"1,2\n" * 5_000_000,
    "1,000 columns": lambda: (b"1," * 5000 + b"1\n") * 2000,
    "4,000,000 cells": lambda: (b"1," * 99 + b"1\n") * 100_000,
    "1 MB": lambda: b"," * 20_000_000,
    "workbook.*50 MB": lambda: workbook_of(b" " * 51_000_000),
    "of 200,000 rows": lambda: workbook_of(b'<row r="300000"><c r="A300000"><v>1</v></c></row>'),
    "of 1,000 columns": lambda: workbook_of(b"<row>%s</row>" % (b"<c><v>1</v></c>" * 5000)),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_in_little_memory(limit):
    content = PAST_A_LIMIT[limit]()
    tracemalloc.start()
    try:
        with pytest.raises(TableError, match=limit):
            read(content, PAGE_LIMITS)
        assert tracemalloc.get_traced_memory()[1] < 40e6 + len(content)
    finally:
        tracemalloc.stop()


def test_a_far_cell_is_refused_and_does_not_end_the_process():
    rows = b'<row r="1"><c r="A1"><v>1</v></c></row>'
    rows += b'<row r="999999"><c r="XFD999999"><v>1</v></c></row>'
    with pytest.raises(TableError, match="far cell"):
        read(workbook_of(rows))


def test_one_long_text_in_many_cells_counts_each_time():
    file = BytesIO(workbook_of(b'<row><c t="s"><v>0</v></c><c><v>1</v></c></row>' * 50))
    with ZipFile(file) as source, ZipFile(copy := BytesIO(), "w") as book:
        parts = {name: source.read(name) for name in source.namelist()}
        space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
        parts["xl/sharedStrings.xml"] = f'<sst xmlns="{space}"><si><t>{"x" * 30_000}</t></si></sst>'
        kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
        entry = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
        types = "[Content_Types].xml"
        parts[types] = parts[types].replace(b"</Types>", entry.encode())
        for name, part in parts.items():
            book.writestr(name, part)
    assert len(copy.getvalue()) < 100_000
    with pytest.raises(TableError, match="1 MB"):
        read(copy.getvalue(), PAGE_LIMITS._replace(megabytes=1))


@pytest.mark.parametrize("content", [CLEAN, SAVED["workbook"]], ids=["csv", "xlsx"])
def test_the_limits_are_exact(content):
    limits = Limits(megabytes=1, rows=40, columns=5, cells=200)
    assert read(content, limits).cells.shape == (40, 5)
    for name in ("rows", "columns", "cells"):
        with pytest.raises(TableError, match=name):
            read(content, limits._replace(**{name: getattr(limits, name) - 1}))
