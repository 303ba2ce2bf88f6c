import json
import re
import shutil
import sqlite3
import sys
from contextlib import closing
from dataclasses import replace
from html import escape
from pathlib import Path

import pandas as pd
import pytest

from semincl_core.bench.backends import process_workers
from semincl_core.bench.sheet import Cell, Sheet
from semincl_core.cli.reproduce import main
from semincl_core.experiments.store import open_store
from semincl_core.figures import images
from semincl_core.paper import plan, results, runner
from semincl_core.paper.contents import EXHIBITED, FIG_4, FIG_6, TABLE_2
from semincl_core.paper.kinds.examples import GaussiansFigure
from semincl_core.paper.kinds.growth import GrowthFigure
from semincl_core.paper.kinds.item import Item
from semincl_core.paper.kinds.tables import ErrorTable
from semincl_core.paper.report import files
from semincl_core.paper.sets import load_set

TINY = plan.Protocol("standard", 1, (1, 1, 1), (1, 1, 1), 1, 1, most_unlabeled=100, most_rows=100)


def run_only(monkeypatch, kind, *methods):
    """Plans runs of these methods only. The tables keep their other columns."""

    def tasks(item, *arguments):
        return (task for task in Item.tasks(item, *arguments) if task.method in methods)

    monkeypatch.setattr(kind, "tasks", tasks)


@pytest.fixture(autouse=True)
def tiny(monkeypatch):
    """Few runs, of the quickest methods."""
    monkeypatch.setitem(plan.PROTOCOLS, "standard", TINY)
    run_only(monkeypatch, ErrorTable, "RBF")
    run_only(monkeypatch, GrowthFigure, "NCL", plan.CLOSED_FORM, "Manifold", "RegBoost")
    run_only(monkeypatch, GaussiansFigure, plan.PICTURE)


def numbers(runs):
    table = pd.DataFrame(runs)
    return table.drop(columns=table.filter(regex="_seconds$")).to_csv()


@pytest.fixture
def run(data_dir, tmp_path):
    def run(store="a", data=None, seed=0, **options):
        sets = {"autompg": data or load_set("autompg", data_dir)}
        with open_store(tmp_path / store) as opened:
            return runner.reproduce([TABLE_2], TINY, seed, sets, opened, **options).runs

    return run


def test_everything_is_written_and_the_rest_is_listed(data_dir, tmp_path, capsys):
    main(["--data-dir", str(data_dir), "--out", str(tmp_path), "--no-images"])
    written = {path.name for path in tmp_path.iterdir()}
    assert {f"{item}.{kind}" for item in EXHIBITED for kind in ("html", "csv")} <= written
    assert {"table2.tex", "table4.tex", "table6.tex", "claims.tex", "runs.csv"} <= written
    report = (tmp_path / "report.html").read_text("utf-8")
    assert all(escape(item.title) in report for item in EXHIBITED.values())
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
    with process_workers(2):
        in_parallel = run("b")
    assert numbers(run("a")) == numbers(in_parallel)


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
    assert [reused(), reused()] == [0, 4]
    assert [reused(seed=1), reused(data=replace(data, y=-data.y))] == [0, 0]
    with monkeypatch.context() as patch:
        patch.setattr(runner, "parameters", lambda task: {"alpha": 0.5})
        assert reused() == 0
    with monkeypatch.context() as patch:
        patch.setattr("semincl_core.experiments.store.versions", lambda: {"source": "edited"})
        assert reused() == 0
    assert reused() == 4


def test_a_folder_of_the_released_version_is_set_aside_whole(data_dir, tmp_path):
    settings = {"items": ["fig2", "table2"], "protocol": {"name": "standard"}, "seed": 0}
    old = {"settings.json": json.dumps(settings), "runs.csv": "item\nfig2\n", "fig2.png": "old"}
    for name, text in (old | {"notes.txt": "mine"}).items():
        (tmp_path / name).write_text(text)
    with closing(sqlite3.connect(tmp_path / "runs.sqlite", isolation_level=None)) as database:
        database.execute("CREATE TABLE runs (key TEXT PRIMARY KEY, run TEXT)")
        database.execute("INSERT INTO runs VALUES ('released', '{}')")
    main(["fig6", "--data-dir", str(data_dir), "--out", str(tmp_path), "--no-images"])
    assert {path.name: path.read_text() for path in (tmp_path / "earlier-1").iterdir()} == old
    assert json.loads((tmp_path / "settings.json").read_bytes())["items"] == ["fig6"]
    assert (tmp_path / "notes.txt").read_text() == "mine"
    with open_store(tmp_path) as store:
        assert store.load("released") == "{}"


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
    main(["fig2", *shared])
    assert set(pd.read_csv(tmp_path / "runs.csv")["item"]) == {"fig2", "fig6"}
    assert FIG_6.title in (tmp_path / "report.html").read_text("utf-8")
    assert not list(tmp_path.glob("earlier-*"))
    main(["fig2", *shared[2:]])  # Without its data, Fig. 6 cannot be made again.
    assert [path.parent.name[:7] for path in tmp_path.rglob("fig6.csv")] == ["earlier"]


def test_another_reading_changes_the_figure_and_is_named(tmp_path):
    def figure(*flags):
        main(["fig2", "--out", str(tmp_path), "--no-images", *flags])
        return pd.read_csv(tmp_path / "fig2.csv")

    usual, other = figure(), figure("--set", "alpha=0.02", "--set", "fewest_unlabeled=50")
    assert (usual["n_unlabeled"].min(), other["n_unlabeled"].min()) == (0, 50)
    assert usual["error"].iloc[-1] != other["error"].iloc[-1]
    assert "α = 0.02" in (tmp_path / "fig2.html").read_text("utf-8")
    assert pd.read_csv(tmp_path / "earlier-1" / "fig2.csv").equals(usual)


def test_recording_an_item_keeps_the_others(data_dir, tmp_path, monkeypatch):
    monkeypatch.setattr(results, "RECORDED", tmp_path / "recorded.json.gz")
    monkeypatch.setattr(results, "recorded", results.recorded.__wrapped__)
    shared = [
        "--record",
        "--data-dir",
        str(data_dir),
        "--out",
        str(tmp_path / "out"),
        "--no-images",
    ]
    main(["fig6", *shared])
    before = results.recorded().runs
    for _ in range(2):
        main(["fig2", *shared[:-2], str(tmp_path / "other"), "--no-images"])
    after = results.recorded()
    assert after.runs[: len(before)] == before
    assert [run["method"] for run in after.runs[len(before) :]].count(plan.PICTURE) == 1
    assert (after.settings["items"], list(after.settings["older_versions"])) == (
        ["fig2", "fig6"],
        ["fig6"],
    )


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
        (["--record", "--set", "alpha=0.02"], "no --set"),
        (["--record", "fig2", "--seed", "1"], "the seed of the recorded"),
        (["--set", "alpha=9"], "alpha must be a number from 1e-10 to 1"),
        (["--set", "alfa=1"], "The names are alpha, centres"),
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
    figure = files.figure(FIG_4.exhibit(results.Results({}, [])))
    assert images.write_images({"fig4": figure}, tmp_path) is None
    starts = [(tmp_path / f"fig4.{kind}").read_bytes()[:4] for kind in images.FORMATS]
    assert starts == [b"<svg", b"%PDF", b"\x89PNG"]


def test_without_the_extra_images_are_explained(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "kaleido", None)
    assert ".[images]" in images.write_images({}, tmp_path)
