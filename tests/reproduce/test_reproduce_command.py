import json
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from semincl_core.cli.reproduce import main
from semincl_core.data.paper_sets import load_set
from semincl_core.experiments.reproduce import plan, results, runner
from semincl_core.figures import images
from semincl_core.figures.reproduce import exhibits, files
from semincl_core.figures.reproduce.sheet import Cell, Sheet

TINY = plan.Protocol("standard", 1, (1, 1, 1), 1, 1, 1, most_unlabeled=100, most_rows=100)


@pytest.fixture(autouse=True)
def tiny(monkeypatch):
    """Few runs, of the quickest methods."""
    monkeypatch.setitem(plan.PROTOCOLS, "standard", TINY)
    for item in ("table2", "table4", "fig6", "fig7"):
        monkeypatch.setitem(plan.METHODS, item, ("RBF",) if "table" in item else ("NCL",))
    monkeypatch.setitem(plan.SETS, "fig3", ("rows",))
    monkeypatch.setattr(plan, "RIVALS", {"table2": ("RBF",), "table4": ("RBF",)})


def numbers(runs):
    table = pd.DataFrame(runs)
    return table.drop(columns=table.filter(regex="_seconds$")).to_csv()


@pytest.fixture
def run(data_dir, tmp_path):
    def run(store="a", data=None, seed=0, **options):
        sets = {"autompg": data or load_set("autompg", data_dir)}
        return runner.reproduce(["table2"], TINY, seed, sets, tmp_path / store, **options).runs

    return run


def test_everything_is_written_and_the_rest_is_listed(data_dir, tmp_path, capsys):
    main(["--data-dir", str(data_dir), "--out", str(tmp_path), "--no-images"])
    written = {path.name for path in tmp_path.iterdir()}
    assert {f"{item}.{kind}" for item in exhibits.TITLES for kind in ("html", "csv")} <= written
    assert {"table2.tex", "table4.tex", "table6.tex", "claims.tex", "runs.csv"} <= written
    report = (tmp_path / "report.html").read_text("utf-8")
    assert all(title in report for title in exhibits.TITLES.values())
    assert not re.search(r"<script[^>]* src=", report)
    assert "no census.csv" in report
    assert "census" in capsys.readouterr().out
    settings = json.loads((tmp_path / "settings.json").read_text("utf-8"))
    assert settings["data"]["wdbc"]["source"] == "scikit-learn"
    assert {"numpy", "scikit-learn", "semincl"} <= set(settings["versions"])
    cell = pd.read_csv(tmp_path / "table2.csv").query("dataset == 'autompg' and method == 'RBF'")
    assert cell["published_mean"].tolist() == [0.252, 0.169, 0.163, 0.142]
    assert cell["runs"].tolist() == [1, 1, 1, 1]


def test_offline_an_item_without_data_fails_with_advice(tmp_path, capsys):
    with pytest.raises(SystemExit, match="1"):
        main(["fig6", "--out", str(tmp_path), "--no-images"])
    printed = capsys.readouterr()
    assert "--data-dir" in printed.err
    assert "Left out: fig6" in printed.out


def test_a_quick_run_warns_that_its_verdicts_are_weak(data_dir, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(plan.PROTOCOLS, "quick", replace(TINY, name="quick"))
    main(["fig6", "--quick", "--data-dir", str(data_dir), "--out", str(tmp_path), "--no-images"])
    assert "without --quick" in capsys.readouterr().out
    assert "without --quick" in (tmp_path / "report.html").read_text("utf-8")


def test_jobs_change_no_number(run):
    assert numbers(run("a", jobs=1)) == numbers(run("b", jobs=2))


def test_a_local_dask_cluster_gives_the_same_numbers(data_dir, tmp_path):
    pytest.importorskip("dask.distributed")
    for out, flags in {"plain": [], "dask": ["--dask"]}.items():
        main(
            [
                "fig6",
                "--data-dir",
                str(data_dir),
                "--out",
                str(tmp_path / out),
                "--no-images",
                *flags,
            ]
        )
    plain, dask = (pd.read_csv(tmp_path / out / "fig6.csv") for out in ("plain", "dask"))
    assert numbers(plain) == numbers(dask)


def test_an_interrupted_run_resumes(run):
    def interrupt(done, total):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(progress=interrupt)
    seen = []
    resumed = run(progress=lambda done, total: seen.append(done))
    assert seen == [3, 4]
    assert numbers(resumed) == numbers(run("fresh"))


def test_runs_with_other_settings_are_not_reused(run, data_dir, monkeypatch):
    def reused(**options):
        seen = []
        run(progress=lambda done, total: seen.append(done), **options)
        return seen[0]

    data = load_set("autompg", data_dir)
    assert [reused(), reused(), reused(seed=1), reused(data=replace(data, y=-data.y))] == [
        0,
        4,
        0,
        0,
    ]
    monkeypatch.setitem(plan.METHODS, "table2", ("NCL",))
    monkeypatch.setattr(plan, "LABEL_RATES", {"table2": (0.1,)})
    assert [reused(), reused()] == [0, 1]
    monkeypatch.setattr(plan, "PAPER_ALPHA", 0.5)
    assert reused() == 0


def test_files_with_other_settings_are_set_aside(data_dir, tmp_path):
    shared = ["--data-dir", str(data_dir), "--out", str(tmp_path), "--no-images"]
    main(["fig6", *shared])
    main(["fig7", *shared])
    assert (tmp_path / "fig6.csv").exists()
    main(["fig7", "--seed", "1", *shared])
    assert [path.parent.name[:7] for path in tmp_path.rglob("fig6.csv")] == ["earlier"]


def test_a_later_run_adds_to_the_report(data_dir, tmp_path):
    shared = ["--data-dir", str(data_dir), "--out", str(tmp_path), "--no-images"]
    main(["fig6", *shared])
    for name in ("fig6.png", "claims.png"):
        (tmp_path / name).touch()
    main(["fig2", *shared])
    assert set(pd.read_csv(tmp_path / "runs.csv")["item"]) == {"fig2", "fig6"}
    assert exhibits.TITLES["fig6"] in (tmp_path / "report.html").read_text("utf-8")
    assert [path.name for path in tmp_path.glob("*.png")] == ["fig6.png"]
    main(["fig2", *shared[2:]])  # Without its data, Fig. 6 cannot be made again.
    assert [path.parent.name[:7] for path in tmp_path.rglob("fig6.csv")] == ["earlier"]


def test_recording_refuses_to_lose_data_sets(data_dir, tmp_path, monkeypatch):
    monkeypatch.setattr(results, "RECORDED", Path(shutil.copy(results.RECORDED, tmp_path)))
    before = results.RECORDED.read_bytes()
    with pytest.raises(SystemExit, match="would lose the results on adult"):
        main(["--record", "--data-dir", str(data_dir), "--out", str(tmp_path)])
    assert results.RECORDED.read_bytes() == before


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        (["fig9"], "unknown item 'fig9'"),
        (["--jobs", "0"], "at least 1"),
        (["--seed", "-1"], "from 0"),
        (["--data-dir", "nowhere"], "not a folder"),
        (["--record", "--quick"], "no --quick"),
        (["--dask", "fig2"], "before it"),
    ],
)
def test_bad_arguments_name_the_cause(argv, cause, capsys):
    with pytest.raises(SystemExit):
        main(argv)
    assert cause in capsys.readouterr().err


def test_text_stays_text_in_tables():
    sheet = Sheet("5%", ["<i>"], [[Cell("a_b & λ", "1±2", is_bold=True)]])
    assert "<i>" not in sheet.html()
    assert r"\textbf{a\_b \& $\lambda$} \\ \textit{1$\pm$2}" in sheet.latex()
    assert r"\caption{5\%}" in sheet.latex()


@pytest.mark.skipif(not shutil.which("chromium"), reason="no Chromium on PATH")
@pytest.mark.usefixtures("chromium")
def test_images(tmp_path):
    figure = files.figure(exhibits.exhibit(results.Results({}, []), "fig4"))
    assert images.write_images({"fig4": figure}, tmp_path) is None
    starts = [(tmp_path / f"fig4.{kind}").read_bytes()[:4] for kind in images.FORMATS]
    assert starts == [b"<svg", b"%PDF", b"\x89PNG"]


def test_without_the_extra_images_are_explained(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "kaleido", None)
    assert ".[images]" in images.write_images({}, tmp_path)
