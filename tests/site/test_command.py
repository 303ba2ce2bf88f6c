import errno
import os
from pathlib import Path

import pytest

from semincl_core.cli.site import main
from semincl_core.site import build, runtime


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Runs the command with a lesson of this text. The slow parts are left out of the site."""
    for name in ("python_files", "page_files", "licences"):
        monkeypatch.setattr(runtime, name, lambda *_: {})
    monkeypatch.setattr(runtime, "NPM", {})
    monkeypatch.setattr(runtime, "WHEELS", {})
    monkeypatch.setattr(runtime, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(build, "_first_results", lambda _: {})

    def run(lesson):
        (tmp_path / "lesson.md").write_text(lesson)
        main([str(tmp_path / "site"), "--lessons", str(tmp_path)])
        return tmp_path / "site"

    return run


def test_a_new_build_replaces_the_old_one_and_keeps_other_files(write):
    site = write("# One\n\nText")
    (old,) = site.glob("semincl-app-*")
    (site / "CNAME").write_text("mine")
    (new,) = write("# Two\n\nText").glob("semincl-app-*")
    assert new != old
    assert new.name in (site / "index.html").read_text("utf-8")
    assert (site / "CNAME").read_text() == "mine"


def test_a_failed_build_says_why_and_leaves_the_site(write, monkeypatch, tmp_path):
    site = write("# One\n\nText")
    before = contents(site)

    def refused(words, lesson="# Two\n\nText"):
        with pytest.raises(SystemExit, match=words):
            write(lesson)
        assert contents(site) == before

    refused(r"lesson\.md, line 1", "No title")
    refused("only the app", "# Two\n\n```figure\nchart: ssl_elm\nsettings: {marks: P0x0}\n```")

    def fill_disk(path, content, write_bytes=Path.write_bytes):
        if path.name == "lessons.html":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        write_bytes(path, content)

    monkeypatch.setattr(Path, "write_bytes", fill_disk)
    refused("No space left")

    monkeypatch.setattr(runtime, "NPM", {"pyodide": "1"})
    monkeypatch.setenv("PATH", str(tmp_path))
    refused("Install Node.js")
    (tmp_path / "npm").write_text("#!/bin/sh\necho no connection >&2\nexit 1")
    (tmp_path / "npm").chmod(0o755)
    refused("(?s)npm could not fetch pyodide.*no connection")
    (tmp_path / "cache" / "pyodide-1").write_text("half a file")
    refused("pyodide-1 is damaged")


def test_someone_elses_page_is_not_replaced(write, tmp_path):
    (tmp_path / "site").mkdir()
    (page := tmp_path / "site" / "index.html").write_text("mine")
    with pytest.raises(SystemExit, match="not written by this command"):
        write("# One\n\nText")
    assert contents(page.parent) == {page: b"mine"}
