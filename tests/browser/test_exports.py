"""What leaves the app as a file shows what was on the screen."""

import runpy
import xml.etree.ElementTree as ET

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

ZOOMED = "?n_members=3&n_unlabeled=50&lambda1=0.5#fit_chart=0_9_-0.5_1&fit_chart.hidden=members"
SHOWN = """() => document.querySelector('.js-plotly-plot')._fullData
    .filter((trace) => trace.visible === true).map((trace) => trace.name)"""


@pytest.fixture
def open_file(browser, tmp_path):
    page = browser.new_page(offline=True)

    def open_file(file):
        (html := tmp_path / "saved.html").write_bytes(file.read_bytes())
        page.goto(html.as_uri())
        expect(page.locator(".modebar [data-title=Zoom]")).to_have_count(1)
        expect(page.locator(".modebar [data-title^=Share]")).to_have_count(0)
        return page

    yield open_file
    page.close()


def assert_zoomed_without_members(page):
    layout = page.evaluate("document.querySelector('.js-plotly-plot').layout")
    assert [*layout["xaxis"]["range"], *layout["yaxis"]["range"]] == [0, 9, -0.5, 1]
    assert {"members", "SemiNCL"} & set(page.evaluate(SHOWN)) == {"SemiNCL"}


def test_images_numbers_and_the_script(visit, open_file, tmp_path, monkeypatch):
    visitor = visit(ZOOMED)
    svg, png, csv, script = (
        visitor.download(visitor.page.locator(f"[data-format={kind}]").first)
        for kind in ("svg", "png", "csv", "py")
    )
    texts = list(ET.parse(svg).getroot().itertext())
    assert "M = 3" in "".join(texts)
    assert "members" not in texts
    assert png.read_bytes().startswith(b"\x89PNG")
    table = pd.read_csv(csv)
    assert_allclose(table.query("series == 'SemiNCL'").y, visitor.trace("SemiNCL"), atol=1e-6)
    assert set(table.query("series == 'members'").member) == {1, 2, 3}
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(script))
    assert_zoomed_without_members(open_file(tmp_path / "fit_chart.html"))


def test_an_animation_along_the_members_shows_each_in_turn(visit, open_file):
    visitor = visit(ZOOMED)
    visitor.press("Animation")
    popover = visitor.page.get_by_test_id("stPopoverBody")
    popover.get_by_role("combobox").click()
    visitor.page.get_by_role("option", name="Inspect member").click()
    expect(popover.get_by_role("slider")).to_have_count(2)
    page = open_file(visitor.settle().download(popover.get_by_role("button", name="Download")))
    assert "this member" not in page.evaluate(SHOWN)
    page.locator(".updatemenu-button").first.click()
    expect(page.locator(".slider-group > .slider-label")).to_have_text("Inspect member = 3")
    page.wait_for_function(f"() => ({SHOWN})().includes('this member')")
    assert_zoomed_without_members(page)
