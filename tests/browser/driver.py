"""Starting the app and using it as a person would."""

import re
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlparse

from playwright.sync_api import expect

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SEMINCL = (sys.executable, "-c", "from semincl_core.cli.main import main; main()")
_DRAWN = """document.querySelector('.main-svg')
    && ![...document.querySelectorAll('.stale, .stale-backdrop')].some(e => e.checkVisibility())"""
# Plotly catches up with a sketch only when the mouse button is up.
_SETTLED = f"""{_DRAWN}
    && (!document.querySelector('.sketched') || document.querySelector(':active'))
    && document.querySelector('[data-test-script-state=notRunning]')"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serve(folder, command=SEMINCL, port=None, base=""):
    """Runs the app in `folder`, and yields its address."""
    port = port or free_port()
    flags = ["--server.port", str(port), "--server.headless", "true", "--server.baseUrlPath", base]
    url = f"http://127.0.0.1:{port}/{base}".rstrip("/")
    log = Path(folder) / f"server-{port}.log"
    with log.open("w") as output:
        process = subprocess.Popen([*command, *flags], cwd=folder, stdout=output, stderr=output)
    try:
        _wait_until_healthy(url, process, log)
        yield url
    finally:
        process.kill()
        process.wait()
    assert "Traceback" not in log.read_text(), log.read_text()


def _wait_until_healthy(url, process, log):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 90
    while process.poll() is None and time.monotonic() < deadline:
        try:
            direct.open(f"{url}/_stcore/health", timeout=5).close()
        except OSError:
            time.sleep(0.05)
        else:
            return
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")


class Visitor:
    def __init__(self, browser, url, **context):
        self.url, self._faults = url, []
        options = {"viewport": {"width": 1366, "height": 768}} | context
        self.page = browser.new_context(**options).new_page()
        self.page.on("pageerror", lambda error: self._faults.append(error.stack or str(error)))
        self.page.on("request", self._check_request)

    def _check_request(self, request):
        if urlparse(request.url).hostname not in (None, "127.0.0.1"):
            self._faults.append(f"left the machine: {request.url}")

    def faults(self):
        return self._faults + self.page.locator("[data-testid=stException]").all_inner_texts()

    def open(self, path):
        self.page.goto(f"{self.url}/{path}")
        return self.settle()

    def settle(self):
        """Waits until every chart shows the current settings."""
        for _ in range(2):
            self.page.wait_for_function(f"() => {_SETTLED}", timeout=60_000)
            self.page.wait_for_timeout(100)
        return self

    def charts_drawn(self):
        """Quicker than `settle`, because it does not wait for Streamlit."""
        self.page.wait_for_function(f"() => {_DRAWN}", timeout=60_000)
        return self

    def ask_hub(self, function):
        hub = "await import(new URL('live/static/hub.js', document.baseURI))"
        return self.page.evaluate(f"async () => ({hub}).{function}()")

    def expect_link_written(self):
        """Waits until the address bar has every change so far."""
        deadline = time.monotonic() + 60
        while not self.settle().ask_hub("isHeard"):
            assert time.monotonic() < deadline
        return self

    def switch_to(self, title):
        self.page.get_by_role("link", name=title, exact=True).first.click()
        expect(self.page).to_have_title(f"{title} · SemiNCL")
        return self.settle()

    def press(self, label):
        self.page.get_by_role("button", name=label).locator("visible=true").first.click()

    def link(self):
        return dict(parse_qsl(urlparse(self.page.url).query))

    def expect_in_link(self, text):
        expect(self.page).to_have_url(re.compile(rf"[?&]{re.escape(text)}"))
        return self.settle()

    def slider(self, name):
        return self.page.locator(f".live-slider[data-name={name}] input[type=range]")

    def box(self, name):
        return self.page.locator(f".live-slider[data-name={name}] input[type=text]")

    def type(self, name, text):
        self.box(name).fill(str(text))
        self.box(name).press("Enter")

    def chart(self, name=None):
        charts = self.page.locator(f".live-chart[data-name={name}]" if name else ".live-chart")
        return charts.first.locator(".plot")

    def trace(self, name, chart=None, axis="y"):
        """The finite numbers that a trace shows now, or None if there is no such trace."""
        return self.chart(chart).evaluate(
            """(plot, [name, axis]) => {
                const values = plot._fullData.find((trace) => trace.name === name)?.[axis];
                return values && Array.from(values).filter(Number.isFinite);
            }""",
            [name, axis],
        )

    def pixel(self, x, y, chart=None):
        """Where on screen a chart has these coordinates."""
        return self.chart(chart).evaluate(
            """(plot, [x, y]) => {
                const { xaxis, yaxis } = plot._fullLayout, box = plot.getBoundingClientRect();
                const left = box.left + xaxis._offset, top = box.top + yaxis._offset;
                return [left + xaxis.d2p(x), top + yaxis.d2p(y)];
            }""",
            [float(x), float(y)],
        )

    def click(self, x, y, chart=None):
        self.page.mouse.click(*self.pixel(x, y, chart))

    def download(self, locator):
        with self.page.expect_download() as saved:
            locator.click()
        return Path(saved.value.path())
