"""A real server, and visitors in a real browser."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import CHROMIUM_FLAGS, Visitor, serve

expect.set_options(timeout=20_000)


# Playwright keeps an event loop running, which must end before other tests start their own.
@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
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
