import os
import subprocess
import sys
from datetime import datetime
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from semincl_core.cli.fit import main
from semincl_core.data.files import replace_file
from semincl_core.data.tables import TEXT, writer
from tests.own_data.samples import csv, customers

TABLE = customers()
QUICK = ("--hide", "0.2")  # One fit of each method, not five.


@pytest.fixture
def fit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data.csv").write_text(csv(TABLE), "utf-8")
    (tmp_path / "out.csv").write_text("precious")
    return lambda *flags, file="data.csv": main(
        [file, "--target", "plan", "--out", "out.csv", *flags]
    )


def is_untouched(folder):
    names = {path.name for path in folder.iterdir()}
    return names == {"data.csv", "out.csv"} and (folder / "out.csv").read_text() == "precious"


def test_every_row_comes_back_in_order_with_its_prediction(fit, tmp_path, capsys):
    (tmp_path / "out.csv").chmod(0o600)
    fit()
    out = pd.read_csv("out.csv")
    pd.testing.assert_frame_equal(out[list(TABLE)], pd.read_csv("data.csv"))
    assert ((out.predicted_plan == "gold") == (TABLE.balance > 0)).all()
    assert out.predicted_probability.between(0.5, 1).all()
    assert ((out.label_status == "unlabeled") == TABLE.plan.isna()).all()
    assert (tmp_path / "out.csv").stat().st_mode & 0o777 == 0o600
    report = capsys.readouterr().out
    for words in ("(identifier): 'id'", "27 labeled and 13 unlabeled", "random forest", "±"):
        assert words in report


def test_a_german_file_and_an_earlier_output_give_the_same_output(fit, tmp_path):
    fit(*QUICK)
    clean = pd.read_csv("out.csv")
    (tmp_path / "de.csv").write_text(csv(TABLE, sep=";", decimal=","), "cp1252")
    (tmp_path / "out.csv").rename("again.csv")
    for file in ("de.csv", "again.csv"):
        fit(*QUICK, file=file)
        pd.testing.assert_frame_equal(pd.read_csv("out.csv"), clean)


def test_the_output_changes_nothing_but_the_decimal_mark(fit, tmp_path):
    table = TABLE.assign(fee=np.resize(["1.020,60 €", "1,10 €", "?"], len(TABLE)))
    (tmp_path / "de.csv").write_text(csv(table, sep=";", decimal=","), "utf-8")
    fit(*QUICK, file="de.csv")
    assert pd.read_csv("out.csv").fee[:3].tolist() == ["1020.60 €", "1.10 €", "?"]


def test_a_workbook_gets_one_type_a_column():
    columns = {
        "number": ["1.50", "NA", "1E5"],
        "word": ["1E5", "B7", "C2"],
        "code": ["1.1", "1.10", "1.2"],
        "day": ["2024-01-31 00:00:00", "2024-02-31 00:00:00", ""],
        "flag": ["True", "False", ""],
    }
    writer.write_table(pd.DataFrame(columns, dtype=TEXT), file := BytesIO(), "xlsx")
    written = {name: rest for name, *rest in load_workbook(file).active.iter_cols(values_only=True)}
    assert written == columns | {
        "number": [1.5, "NA", 1e5],
        "day": [datetime(2024, 1, 31), "2024-02-31 00:00:00", None],
        "flag": [True, False, None],
    }


def test_text_stays_text_in_spreadsheets():
    risky, harmless = ["=1+1", "@SUM(A1)", "+cmd|x", "-2+3"], ["-1.5", "-", "007", "a\x01"]
    cells = pd.DataFrame({"=name": risky + harmless}, dtype=TEXT)
    writer.write_table(cells, file := BytesIO(), "csv")
    assert file.getvalue().decode().split() == ["'" + text for text in ("=name", *risky)] + harmless
    writer.write_table(cells, file := BytesIO(), "xlsx")
    written = load_workbook(file).active["A"]
    assert [cell.value for cell in written] == ["=name", *risky, "-1.5", "-", "007", "a\ufffd"]
    assert "f" not in {cell.data_type for cell in written}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--target", "nothing"], "No column is called"),
        (["--task", "regression"], "Regression needs numbers"),
        (["--out", "data.csv"], "names the input file"),
        (["--out", "absent/out.csv"], "Cannot write absent/out.csv: No such file"),
        (["--out", "."], "not an ordinary file"),
        (["--hide", "90"], "2"),
        (["--delimiter", "ab"], "2"),
    ],
)
def test_a_failed_run_changes_nothing(fit, tmp_path, flags, cause):
    with pytest.raises(SystemExit, match=cause):
        fit(*flags)
    assert is_untouched(tmp_path)


def test_a_file_past_the_limit_is_refused_unread(fit, tmp_path):
    os.truncate("data.csv", 1_000_000_001)
    with pytest.raises(SystemExit, match="limit of 1,000 MB"):
        fit()
    assert is_untouched(tmp_path)


def test_an_interrupted_write_changes_nothing(fit, tmp_path):
    def write(file):
        file.write(b"half")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        replace_file(tmp_path / "out.csv", write)
    assert is_untouched(tmp_path)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and permissions")
@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))", "File too large"),
        # Permissions do not bind root.
        ("os.chmod('.', 0o555); os.getuid() or os.setuid(65534)", "Permission denied"),
    ],
    ids=["full", "read-only"],
)
def test_an_output_folder_that_takes_no_file(fit, tmp_path, trouble, cause):
    arguments = [
        "data.csv",
        "--target",
        "plan",
        "--out",
        "new.csv" if "chmod" in trouble else "out.csv",
        *QUICK,
    ]
    code = (
        f"import os, resource; from semincl_core.cli.fit import main; {trouble}; main({arguments})"
    )
    done = subprocess.run([sys.executable, "-B", "-c", code], capture_output=True, text=True)
    tmp_path.chmod(0o700)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("semincl fit: Cannot write")
    assert cause in done.stderr
    assert is_untouched(tmp_path)
