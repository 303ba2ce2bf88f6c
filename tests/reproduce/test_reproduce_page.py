import json
import subprocess
import sys

import pytest

from semincl_core.live.wire import dumps, encode
from semincl_core.paper.contents import EXHIBITED, ITEMS, OVERVIEW
from semincl_core.paper.readings import DEFAULT, Reading, grid
from semincl_core.paper.report import curves, files
from semincl_core.paper.results import recorded
from tests.app.harness import board, checked, run_page


def rerun_with(monkeypatch, item, messages, asked=None, **link):
    def rerun(*arguments):
        (asked if asked is not None else []).extend(arguments)
        yield from messages

    monkeypatch.setattr("semincl_core.ui.reproduce.rerun", rerun)
    app = run_page("reproduce", item=item, **link)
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
    run = recorded().under(DEFAULT, ITEMS[item].source.name, ITEMS[item].shown_methods[0])[0]
    app = rerun_with(monkeypatch, item, [{"run": run, "share": 0.1}, {"problem": "Stopped."}])
    assert "Stopped." in app.warning[0].value
    assert "1 runs" in app.info[0].value
    for name, make in files.texts(app.session_state["reproduce-reruns"][item].exhibit).items():
        assert name.startswith(f"{item}-rerun.")
        assert "live rerun" in make()


def test_a_rerun_uses_the_reading_of_the_page(monkeypatch):
    rerun_with(monkeypatch, "fig2", [], asked := [], alpha="0.02", centres="labeled")
    assert asked == ["fig2", "sinc", 0, Reading(alpha=0.02, centres="labeled")]


@pytest.mark.parametrize("claim", OVERVIEW.all_claims)
def test_a_specification_curve_has_every_reading_above_its_choices(claim):
    (found,) = (each for each in OVERVIEW.findings(recorded()) if each.claim.name == claim)
    chart = curves.specification_curve(found)
    assert json.loads(dumps(encode(chart)), parse_constant=pytest.fail)["traces"]
    points = chart.to_frame().query("series != 'the reading in our figures'")
    points = points.sort_values(chart.x.title)
    assert len(points) == len(grid(found.claim.open_points))
    assert points[chart.y.title].is_monotonic_increasing
    labels, readings = chart.layout["yaxis2"]["ticktext"], list(found.by_reading)
    for trace in (each for each in chart.traces if each.get("yaxis")):
        for place, row in zip(trace["x"], trace["y"], strict=True):
            assert labels[row] in found.claim.describe(readings[place - 1]).split(", ")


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
