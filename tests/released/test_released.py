"""Programs and links of version 0.1.0. They are kept as written, and must keep working."""

import runpy
from pathlib import Path
from urllib.parse import parse_qsl, urlparse

import numpy as np
import pandas as pd
import pytest

from tests.app.harness import board, draw_all, run_page

HERE = Path(__file__).parent
LINKS = (HERE / "links.txt").read_text("utf-8").split()


@pytest.mark.parametrize("program", sorted(HERE.glob("programs/*.txt")), ids=lambda path: path.stem)
def test_a_program_runs(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    size = np.random.default_rng(0).uniform(20, 90, 40).round(1)
    price = np.where(np.arange(40) < 15, 3 * size, -1)
    pd.DataFrame({"size": size, "price": price}).to_csv("data.csv", index=False)
    names = runpy.run_path(str(program))
    if program.stem.startswith("saved"):
        assert len(names["chart"].to_frame()) > 10
        assert len(list(tmp_path.glob("*.html"))) == 1
    else:
        assert names.keys() & {"model", "analysis"}


@pytest.mark.parametrize("link", LINKS, ids=lambda link: link[:30])
def test_a_link_opens_with_its_settings(link):
    address = urlparse(link)
    parts = {name: text for name, text in parse_qsl(address.query) if name != "embed"}
    app = run_page(address.path.strip("/").replace("-", "_") or "sinc", **parts)
    assert not app.warning
    texts = board(app).base.texts()
    assert {name: texts[name] for name in parts.keys() - {"hide", "step"}}.items() <= parts.items()
    if "tune_bases" in parts:  # A complete link, from when all points could be centres.
        assert texts["centres"] == "all"
    assert draw_all(app)


def test_a_pin_in_a_link_keeps_its_centres():
    pin = LINKS[0].partition("?")[2].partition("&show_members")[0]
    assert board(run_page("sinc", pin=pin)).base.pinned.centres == "all"


def test_a_saved_scripts_settings_keep_their_meaning():
    from semincl_core.experiments.settings import Settings

    settings = Settings(lambda1=0.5)
    assert (settings.penalties, settings.centres, settings.tune_bases) == (
        (0.5, -0.1, 1e-6),
        "all",
        True,
    )
