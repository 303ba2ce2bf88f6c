"""Results on disk are never lost or mixed."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from semincl_core.cli.folder import open_folder
from semincl_core.data.files import replace_file, write_text
from semincl_core.experiments import store

NAMES = ("chart.html", "runs.csv", "chart.png")


def write(path, text, keys, names=NAMES):
    with open_folder(path, NAMES) as folder, folder.replacing_files(keys) as draft:
        for name in names:
            (draft / name).write_text(text)


def shown(path):
    return [(path / name).read_text() for name in NAMES if (path / name).exists()]


@pytest.mark.parametrize(
    ("keys", "names", "is_kept"),
    [("ab", NAMES, False), ("abc", NAMES, False), ("a", NAMES, True), ("ab", NAMES[:2], True)],
)
def test_old_files_are_kept_unless_the_new_ones_hold_everything(tmp_path, keys, names, is_kept):
    write(tmp_path, "old", "ab")
    write(tmp_path, "new", keys, names)
    assert shown(tmp_path) == ["new"] * len(names)
    assert shown(tmp_path / "earlier-1") == ["old"] * 3 * is_kept


@pytest.mark.parametrize("keys", ["ab", "b"])
def test_a_kill_between_any_two_moves_neither_mixes_nor_loses_files(tmp_path, monkeypatch, keys):
    write(out := tmp_path / "out", "old", "a")
    rename, killed = Path.rename, []

    def copy_then_rename(source, target):
        killed.append(shutil.copytree(out, tmp_path / f"killed{len(killed)}"))
        rename(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", copy_then_rename)
        write(out, "new", keys)
    assert len(killed) == 8
    for folder in killed:
        assert len(set(shown(folder))) <= 1
        with open_folder(folder, NAMES):
            assert shown(folder) == ["new"] * 3
            assert shown(folder / "earlier-1") == ["old"] * 3 * (keys == "b")
            assert not list(folder.rglob("*.partial"))


def test_an_interrupted_write_changes_nothing(tmp_path):
    def names():
        yield NAMES[0]
        raise KeyboardInterrupt

    write(tmp_path, "old", "a")
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, "new", "ab", names())
    assert shown(tmp_path) == ["old"] * 3
    assert not list(tmp_path.rglob("*.partial"))


def test_a_second_run_into_one_folder_is_refused(tmp_path):
    with open_folder(tmp_path, NAMES), pytest.raises(OSError, match="Another run is using"):
        write(tmp_path, "second", "b")
    assert shown(tmp_path) == []


def test_a_damaged_store_is_named_and_left_alone(tmp_path):
    (tmp_path / "runs.sqlite").write_text("not a database, but long enough to look like one")
    with pytest.raises(OSError, match=r"Cannot use .*runs\.sqlite"):
        write(tmp_path, "new", "a")
    assert (tmp_path / "runs.sqlite").read_text().startswith("not a database")


def test_a_stale_draft_is_removed_but_one_in_use_is_not(tmp_path):
    (tmp_path / ".semincl-0123456789ab.partial").write_text("left by a killed run")

    def write_while_another_writes(file):
        write_text(tmp_path / "second.csv", "2")
        file.write(b"1")

    replace_file(tmp_path / "first.csv", write_while_another_writes)
    contents = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert contents == {"first.csv": "1", "second.csv": "2"}


@pytest.mark.parametrize(
    ("layer", "is_reused"), [("numerics", False), ("paper", False), ("ui", True)]
)
def test_a_key_changes_with_the_code_that_computes(tmp_path, monkeypatch, layer, is_reused):
    monkeypatch.setattr(store, "_PACKAGE", tmp_path)
    monkeypatch.setattr(store, "versions", store.versions.__wrapped__)
    (tmp_path / layer).mkdir()
    keys = []
    for code in ("x = 1", "x = 2"):
        (tmp_path / layer / "module.py").write_text(code)
        keys.append(store.run_key("task"))
    assert (keys[0] == keys[1]) == is_reused


@pytest.mark.skipif(os.name != "posix", reason="It uses process groups.")
def test_a_killed_run_leaves_no_workers():
    code = """
import os, time
from joblib import Parallel, delayed
from semincl_core.bench.backends import process_workers
with process_workers(2):
    Parallel()(delayed(lambda: (print("working", flush=True), time.sleep(600)))() for _ in "ab")
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", code], start_new_session=True, **pipes) as run:
        try:
            assert b"working" in run.stdout.readline()
            run.kill()
            run.communicate(timeout=60)  # The pipe closes only when every worker has ended.
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
