"""A real server and the Chromium on PATH. Without one these tests skip, unless CI requires them."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import CHROMIUM_FLAGS, Visitor, serve

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    if (path := next(found, None)) is None:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)("no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("server")) as url:
        yield url


@pytest.fixture
def visit(browser, request):
    """Opens a path as a new visitor, and afterwards checks that nothing went wrong unseen."""
    visitors = []

    def open_path(path="", url=None, **context):
        url = url or request.getfixturevalue("server")
        visitors.append(Visitor(browser, url, **context))
        return visitors[-1].open(path)

    yield open_path
    for visitor in visitors:
        faults = visitor.faults()
        visitor.page.context.close()
        assert faults == []
