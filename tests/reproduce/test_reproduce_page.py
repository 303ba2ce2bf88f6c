import json
import subprocess
import sys

import pytest

from semincl_core.live.wire import dumps, encode
from semincl_core.paper.contents import EXHIBITED, ITEMS
from semincl_core.paper.results import recorded
from tests.app.harness import board, checked, run_page


def rerun_with(monkeypatch, item, messages):
    monkeypatch.setattr(
        "semincl_core.ui.reproduce.rerun", lambda *_: (message for message in messages)
    )
    app = run_page("reproduce", item=item)
    return checked(next(b for b in app.button if b.label == "Rerun").click().run())


@pytest.mark.parametrize("item", EXHIBITED)
def test_every_item_opens_on_charts(item):
    shown = board(run_page("reproduce", item=item))
    assert shown.views
    for view in shown.views.values():
        chart = view.draw(shown.base)
        assert json.loads(dumps(encode(chart)), parse_constant=pytest.fail)["traces"]
        assert len(chart.to_frame()) >= 5


@pytest.mark.parametrize("item", ["fig2", "fig3", "table2", "fig5", "fig6", "table6"])
def test_a_rerun_that_is_cut_short_shows_what_it_has(monkeypatch, item):
    run = next(run for run in recorded().runs if run["item"] == ITEMS[item].source.name)
    app = rerun_with(monkeypatch, item, [{"run": run, "share": 0.1}, {"problem": "Stopped."}])
    assert "Stopped." in app.warning[0].value
    assert "1 runs" in app.info[0].value


def test_a_rerun_without_data_leaves_the_recorded_results(monkeypatch):
    app = rerun_with(monkeypatch, "table2", [{"problem": "stock: *no* network"}])
    assert app.warning[0].value == "`stock: *no* network`"
    assert not app.info


def test_showing_results_does_not_load_scikit_learn():
    code = "import semincl_core.ui.reproduce as ui; ui._current(ui.OVERVIEW)"
    code += "; import sys; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert "sklearn" not in loaded.stdout.split()
