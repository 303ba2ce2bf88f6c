"""scikit-learn's own OpenML client, against a stand-in for the site on this machine."""

import hashlib
import json
import socket
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from types import SimpleNamespace
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import fetch_openml

from semincl_core.paper import sets
from semincl_core.paper.sets import DataUnavailableError, OfflineError, PaperSet, load_set

KINDS = {"mcv": "numeric", "code": "{4,6}", "drinks": "numeric", "selector": "{1,2}"}
HEADER = "@relation bupa\n" + "".join(f"@attribute {n} {kind}\n" for n, kind in KINDS.items())
ARFF = f"{HEADER}@data\n1,4,0.5,1\n2,6,?,2\n".encode()


def about(arff):
    features = [
        {"index": at, "name": name, "data_type": "nominal" if "{" in kind else kind}
        | {"is_target": str(name == "drinks").lower(), "is_ignore": str(name == "selector").lower()}
        | {"is_row_identifier": "false", "number_of_missing_values": 0}
        for at, (name, kind) in enumerate(KINDS.items())
    ]
    description = dict.fromkeys(["name", "version", "status", "description"], "active")
    description |= {"format": "ARFF", "url": "http://127.0.0.1/download/8", "file_id": "8"}
    description["md5_checksum"] = hashlib.md5(arff).hexdigest()
    return json.dumps({"data_set_description": description, "data_features": {"feature": features}})


@pytest.fixture
def site(monkeypatch, tmp_path):
    """Its attributes say what goes wrong."""
    site = SimpleNamespace(arff=ARFF, about=None, sent=None, headers={}, stalls=False)
    site.is_offline, site.n_requests, finished = False, 0, Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            is_data = "download" in self.path
            body = site.arff if is_data else (site.about or about(site.arff)).encode()
            self.send_response(200)
            for header in (
                {"Content-Length": len(body)} | (site.headers if is_data else {})
            ).items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body[: site.sent] if is_data else body)
            if is_data and site.stalls:
                finished.wait()

        def log_message(self, *_):
            pass

    def open_stand_in(request, *_, **__):
        site.n_requests += 1
        if site.is_offline:
            raise URLError("no network")
        url = f"http://127.0.0.1:{server.server_port}{request.selector}"
        return build_opener(ProxyHandler({})).open(url)

    monkeypatch.setattr("sklearn.datasets._openml.urlopen", open_stand_in)
    monkeypatch.setattr("sklearn.datasets._openml.time", SimpleNamespace(sleep=lambda _: None))
    monkeypatch.setattr("sklearn.datasets.fetch_openml", fetch_openml)
    monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield site
        finished.set()
        server.shutdown()


@pytest.mark.parametrize(
    "fault",
    [
        {"sent": 60},
        {"sent": 60, "stalls": True},
        {
            "arff": b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03",
            "headers": {"Content-Encoding": "gzip"},
        },
        {"arff": ARFF + b"1,2\n"},
        {"arff": f"{HEADER}@data\n".encode()},
        {"arff": b"<html>Sign in to use this network</html>"},
        {"about": "<html>"},
        {"about": "[]"},
    ],
    ids=["cut", "stalled", "cut gzip", "short row", "no rows", "login", "not JSON", "other JSON"],
)
def test_a_bad_download_ends_in_a_message_and_can_be_repeated(site, fault, monkeypatch):
    usual = dict(vars(site))
    vars(site).update(fault)
    monkeypatch.setattr(sets, "STALL_SECONDS", 0.5 if site.stalls else 20)
    with pytest.raises(DataUnavailableError, match=r"bupa\.csv"):
        load_set("bupa")
    assert socket.getdefaulttimeout() is None
    if "sent" in fault:
        vars(site).update(usual)
        monkeypatch.setattr(sets, "STALL_SECONDS", 20)
        assert load_set("bupa").y.tolist() == [-1, 1]


def test_being_offline_is_noticed_once_and_cached_sets_still_load(site):
    assert_array_equal(load_set("bupa").X, [[1, 4, 0.5], [2, 6, np.nan]])
    site.is_offline, site.n_requests = True, 0
    with pytest.raises(OfflineError, match=r"no network.*--data-dir"):
        load_set("pima")
    for_one_set, site.n_requests = site.n_requests, 0
    found = dict(sets.load_sets(["pima", "mass", "bupa", "wdbc", "census", "spect"]))
    assert site.n_requests == for_one_set
    assert [name for name, each in found.items() if isinstance(each, PaperSet)] == ["bupa", "wdbc"]
    assert found["spect"] is found["pima"]
    assert "no known copy" in str(found["census"])
