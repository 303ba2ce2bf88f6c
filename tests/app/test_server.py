"""A real server, without a browser."""

import gzip
import re
from http.client import HTTPConnection
from urllib.parse import urlparse

import pytest

from semincl_core.ui import server
from tests.browser.driver import serve

PATHS = ("/", "/_stcore/health", "/_stcore/stream", "/live/static/hub.js")


def status(url, path, host):
    connection = HTTPConnection(urlparse(url).netloc)
    connection.request("GET", path, headers={"Host": host})
    return connection.getresponse().status


def test_loopback_answers_only_to_its_own_names(tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text(
        '[browser]\nserverAddress = "course.example"'
    )
    with serve(tmp_path) as url:
        assert {status(url, path, "foreign.example:8501") for path in PATHS} == {400}
        for host in ("localhost:8501", "127.0.0.1", "[::1]:8501", "course.example"):
            assert status(url, "/live/static/hub.js", host) == 200


def test_large_scripts_arrive_compressed_and_whole(tmp_path):
    with serve(tmp_path, base="course") as url:
        connection = HTTPConnection(urlparse(url).netloc)

        def get(path, encoding="identity"):
            connection.request("GET", f"/course/{path}", headers={"Accept-Encoding": encoding})
            return connection.getresponse().read()

        streamlits = re.search(r"static/js/index[^\"]+", get("").decode())[0]
        for path in (streamlits, "live/static/plotly.min.js?1"):
            assert gzip.decompress(get(path, "gzip")) == get(path)
        get("live/static/hub.js")
        assert connection.sock, "The connection was closed, so Uvicorn's socket was not found."


@pytest.mark.parametrize("address", ["0.0.0.0", "::", None])
def test_a_server_that_is_open_to_a_network_answers_to_any_name(address, monkeypatch):
    monkeypatch.setattr(server.st, "get_option", {"server.address": address}.get)
    assert server._host_names() == ["*"]
