"""The static site, under a sub-path of a plain file server. Python starts once for all tests."""

import os
import re
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from threading import Thread

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from semincl_core import SemiNCLRegressor
from semincl_core.cli.site import main
from semincl_core.experiments.elm_settings import ElmSettings
from semincl_core.experiments.settings import Settings
from semincl_core.figures.fit import fit_chart
from semincl_core.figures.ssl_elm import ssl_elm_chart
from semincl_core.figures.stability import stability_map
from tests.browser.driver import Visitor


class SiteVisitor(Visitor):
    def settle(self):
        """Waits for the charts in sight. Those further down would only slow the tests."""
        is_behind = """[...document.querySelectorAll('.waiting, .stale, .stale-backdrop')]
            .some((element) => element.getBoundingClientRect().top < 600)"""
        for _ in range(2):
            self.page.wait_for_timeout(200)
            self.page.wait_for_function(f"() => !{is_behind}", timeout=120_000)
        return self


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    if not (shutil.which("npm") and find_spec("pip")):
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)("no npm or no pip")
    folder = tmp_path_factory.mktemp("host")
    main([str(folder / "course" / "week 1")])
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/course/week%201"
        server.shutdown()


@pytest.fixture(scope="module")
def started(browser, site):
    visitor = SiteVisitor(browser, site)
    visitor.page.goto(f"{site}/")
    visitor.page.wait_for_selector(".main-svg .trace", state="attached", timeout=120_000)
    yield visitor
    visitor.page.context.close()


@pytest.fixture
def visitor(started):
    yield started
    assert started.faults() == []


def follow(visitor, address):
    """Clicks a link, as in a lesson. Loading it anew would start Python anew."""
    visitor.page.evaluate(
        """(href) => {
            const link = document.body.appendChild(document.createElement("a"));
            Object.assign(link, { href }).click();
            link.remove();
        }""",
        address,
    )
    return visitor.settle()


def assert_shows(visitor, chart, name):
    (expected,) = (trace["y"] for trace in chart.spec()["data"] if trace.get("name") == name)
    assert_allclose(visitor.trace(name), expected[np.isfinite(expected)], atol=1e-4)


def test_a_drag_gives_the_librarys_numbers_even_if_it_comes_before_python(visitor):
    page = visitor.page
    expect(page.locator(".live-slider").first).to_have_attribute("data-name", "lambda1")
    assert_shows(visitor, fit_chart(Settings.of()), "SemiNCL")
    box = visitor.slider("lambda1").bounding_box()
    page.mouse.move(box["x"] + 0.2 * box["width"], box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.1 * box["width"], box["y"] + 10, steps=5)
    page.mouse.up()
    settings = Settings.of(**visitor.settle().expect_in_link("lambda1=0.1").link())
    expect(page.locator("#status")).to_be_hidden()

    names = ("n_members", "lambda1", "lambda2", "alpha", "centres", "n_centres", "tune_bases")
    model = SemiNCLRegressor(**{name: getattr(settings, name) for name in names}, random_state=0)
    data = settings.load()
    model.fit(data.X, data.y, data.X_unlabeled)
    assert_allclose(visitor.trace("SemiNCL"), model.predict(settings.demo.grid), atol=1e-5)

    visitor.type("n_members", 6)
    visitor.switch_to("Hessian bound").click(0.5, -1)
    settings = Settings.of(**visitor.expect_in_link("lambda2=-").link())
    assert (settings.n_members, settings.lambda1) == (6, 0.5)
    assert_shows(visitor, stability_map(settings), "exact limit")


def test_gallery_scenes_drawing_and_folded_settings_all_reach_the_shared_link(visitor):
    page = follow(visitor, "playground.html?n_members=5").page
    visitor.press("Moons")
    visitor.expect_in_link("dataset=moons").press("One team")
    visitor.expect_in_link("lambda1=1").type("n_members", 5)
    visitor.press("Pin fit")
    visitor.expect_in_link("pin=").press("Class +1")
    visitor.click(0, -1)
    visitor.expect_in_link("drawing=P")
    page.locator("#more summary").click()
    page.get_by_role("combobox", name="Centres come from").select_option("all")
    chart = fit_chart(Settings.of(**visitor.expect_in_link("centres=all").link()))
    for name in ("SemiNCL", "pinned"):
        assert_shows(visitor, chart, name)
    script = visitor.download(page.get_by_role("button", name="Python").first).read_text("utf-8")
    assert "centres='all'" in script

    page.get_by_text("Share").click()
    page.locator(".pills").get_by_text("Scenes").click()
    page.get_by_label("for a projector").check()
    link = (
        visitor.expect_in_link("present=true").page.get_by_label("Link", exact=True).input_value()
    )
    visitor.press("Undo")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    assert_shows(follow(visitor, link), chart, "SemiNCL")
    expect(page.get_by_role("button", name="One team")).to_be_hidden()
    assert visitor.chart().evaluate("plot => plot._fullLayout.font.size") > 18
    page.get_by_text("Share").click()
    page.get_by_label("for a projector").uncheck()


def test_the_ssl_elm_lesson_is_live_and_back_returns_to_it(visitor):
    follow(visitor, "lessons.html?step=6").type("graph_weight", 10)
    chart = ssl_elm_chart(ElmSettings(n_links=0, graph_weight=10))
    assert_shows(visitor.expect_in_link("graph_weight=10"), chart, "SSL-ELM")
    visitor.page.get_by_role("link", name="Next").click()
    visitor.expect_in_link("screen=2").page.go_back()
    assert_shows(visitor.settle(), chart, "SSL-ELM")


def test_figures_show_in_a_frame_while_python_is_missing(browser, site):
    page = browser.new_page()
    page.route("**/packages.zip", lambda route: route.fulfill(status=404))
    page.goto(f"{site}/licences.html")
    expect(page.get_by_text(re.compile("^(Pyodide|numpy) [0-9.]+(: LICENSE.txt)?$"))).to_have_count(
        2
    )
    page.set_content(f'<iframe src="{site}/lessons.html?step=2" width=1200 height=700></iframe>')
    frame = page.frame_locator("iframe")
    expect(frame.locator("#status")).to_contain_text("Python could not start", timeout=60_000)
    frame.get_by_role("link", name="Eight Gaussians").click()
    expect(frame.locator(".legend").first).to_contain_text("class +1")
    expect(frame.locator(".verdict")).to_contain_text("Minimum")
    page.context.close()
