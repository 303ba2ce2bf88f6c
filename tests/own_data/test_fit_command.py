import os
import re
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from semincl_core.cli.fit import main
from semincl_core.data.files import replace_file
from semincl_core.data.tables import TEXT, writer
from semincl_core.experiments.own_data import validation
from tests.own_data.samples import csv, customers, study, xlsx

TABLE = customers()


@pytest.fixture(autouse=True)
def one_draw(monkeypatch):
    """These tests are about files, so the error is measured once and not five times."""
    monkeypatch.setattr(validation, "ONE_DRAW_FROM", 1)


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


def test_a_german_file_and_an_earlier_output_give_the_same_predictions(fit, tmp_path):
    (tmp_path / "data.csv").write_text(csv(TABLE) + "Total,,1,2,\nSource: our records\n", "utf-8")
    fit()
    clean = pd.read_csv("out.csv")
    assert clean.label_status[40:].tolist() == ["total", "note"]
    (tmp_path / "out.csv").rename("again.csv")
    fit(file="again.csv")
    pd.testing.assert_frame_equal(pd.read_csv("out.csv"), clean)
    (tmp_path / "de.csv").write_text(csv(TABLE, sep=";", decimal=","), "cp1252")
    fit(file="de.csv")
    german = pd.read_csv("out.csv")
    assert german.predicted_probability.tolist() == clean.predicted_probability[:40].tolist()
    assert german.balance[0] == "959,47"


def test_a_prediction_file_of_version_0_1_is_read_back():
    rows = ["'+ve", "'-ve", "", "+ve", "-VE", "'-ve"]
    lines = [f"{n * n}.5,{label},'+ve,0.9,unlabeled\r\n" for n, label in enumerate(rows)]
    found = study("x,plan,predicted_plan,predicted_probability,label_status\r\n" + "".join(lines))
    assert (found.target.labels, list(found.inputs)) == (("+ve", "-ve"), ["x"])
    np.testing.assert_array_equal(found.y, [0, 1, np.nan, 0, 1, 1])


def test_a_second_file_is_predicted_whatever_its_order_and_dialect(fit, tmp_path, capsys):
    new = customers(12).drop(columns=["plan", "id"]).assign(remark="new").iloc[:, ::-1]
    new["balance"] = np.resize([1500, -2500], 12)
    written = new.assign(balance=np.resize(["1.500", "-2.500,0"], 12)).rename(columns=str.upper)
    (tmp_path / "new.csv").write_text(csv(written, sep=";"), "utf-8")
    fit("--predict", "new.csv")
    out = pd.read_csv("out.csv", dtype={"BALANCE": str})
    pd.testing.assert_frame_equal(out.iloc[:, :4], written)
    assert out.predicted_plan.tolist() == ["gold", "basic"] * 6
    assert "27 labeled and 25 unlabeled" in capsys.readouterr().out
    (tmp_path / "new.csv").write_text(csv(new.drop(columns="age")), "utf-8")
    with pytest.raises(SystemExit, match=r"second file lacks these inputs: 'age'.*--drop"):
        fit("--predict", "new.csv")


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "your-data.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    table = TABLE.assign(price=TABLE.balance.where(TABLE.plan.notna()), species=TABLE.balance > 0)
    for name in ("data.csv", "train.csv", "new.csv"):
        (tmp_path / name).write_text(csv(table.drop(columns="plan")), "utf-8")
    (tmp_path / "labeled.xlsx").write_bytes(xlsx(data=table))
    commands = re.findall(r"^    semincl fit ([^#\n]+)", manual, re.MULTILINE)
    assert len(commands) == 3
    for command in commands:
        main(command.split())
    assert pd.read_csv("predictions.csv").predicted_price.notna().sum() == 40
    (code,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    exec(code, names := {})
    assert len(names["analysis"].output()) == 40


def test_text_stays_text_in_spreadsheets():
    risky, harmless = ["=1+1", "@SUM(A1)", "+cmd|x", "-2+3"], ["-1.5", "-", "007", "a\x01"]
    cells = pd.DataFrame({"=name": risky + harmless}, dtype=TEXT)
    writer.write_table(cells, file := BytesIO(), "csv")
    assert file.getvalue().decode().split() == ["'" + text for text in ("=name", *risky)] + harmless
    writer.write_table(cells, file := BytesIO(), "xlsx")
    written = load_workbook(file).active["A"]
    assert [cell.value for cell in written] == ["=name", *risky, "-1.5", "-", "007", "a_x0001_"]
    assert "f" not in {cell.data_type for cell in written}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--target", "nothing"], "No column is called"),
        (["--task", "regression"], "Regression needs numbers"),
        (["--out", "data.csv"], "names the input file"),
        (["--out", "absent/out.csv"], "Cannot write absent/out.csv: No such file"),
        (["--out", "."], "not an ordinary file"),
    ],
)
def test_a_failed_run_changes_nothing(fit, tmp_path, flags, cause):
    with pytest.raises(SystemExit, match=cause):
        fit(*flags)
    assert is_untouched(tmp_path)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--hide", "90"], "--hide must be a share"),
        (["--delimiter", "ab"], "--delimiter must be one character"),
        (["--keep-row", "last"], "must be a row number or 'all'"),
    ],
)
def test_a_bad_flag_is_explained(fit, tmp_path, capsys, flags, cause):
    with pytest.raises(SystemExit):
        fit(*flags)
    assert cause in capsys.readouterr().err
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
