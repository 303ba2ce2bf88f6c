"""The static site in headless Chromium: its first load on a slow link, a cached load, and drags.

    python benchmarks/static_site.py [load] [drag]

The files are served as GitHub Pages serves them: text is compressed, and a browser may keep a file
for ten minutes. Drags are those of yardsticks/slider_latency.py.
"""

import asyncio
import gzip
import mimetypes
import shutil
import sys
import time
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from urllib.parse import urlparse

from playwright.async_api import Browser, Page, async_playwright
from yardsticks import slider_latency as probe

from semincl_core.live.lessons.reader import read_lessons
from semincl_core.site.build import build

SLOW_LINK = {
    "offline": False,
    "latency": 100,
    "downloadThroughput": 5e6 / 8,
    "uploadThroughput": -1,
}
TEXT = (".html", ".js", ".css", ".json")
PAGES = ("index.html", "eight-gaussians.html", "playground.html", "hessian-bound.html")
CACHED_VISITS = 3
DRAG_SECONDS = 2


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, files: dict[str, bytes], sent: list[int], *arguments: object) -> None:
        self.files, self.sent = files, sent
        super().__init__(*arguments)

    def do_GET(self) -> None:
        body = self.files[path := urlparse(self.path).path[1:]]
        self.send_response(200)
        self.send_header("Content-Type", mimetypes.guess_type(path)[0] or "")
        self.send_header("Content-Encoding", "gzip" if path.endswith(TEXT) else "identity")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=600")
        self.end_headers()
        self.wfile.write(body)
        self.sent.append(len(body))

    def log_message(self, *_: object) -> None:
        pass


def built_files() -> dict[str, bytes]:
    with TemporaryDirectory() as folder:
        build(Path(folder), read_lessons(), print)
        return {
            path.relative_to(folder).as_posix(): gzip.compress(path.read_bytes(), 6)
            if path.suffix in TEXT
            else path.read_bytes()
            for path in Path(folder).rglob("*.*")
        }


async def load(page: Page, url: str) -> tuple[float, float]:
    """Seconds until the first figure, and until a key pressed then has moved its curve."""
    curve = "String(document.querySelector('.plot')._fullData.find((t) => t.name == 'SemiNCL').y)"
    await page.goto("about:blank")
    start = time.perf_counter()
    await page.goto(url, wait_until="commit")
    await page.wait_for_function("document.querySelector('.main-svg .trace')")
    first = time.perf_counter() - start
    before = await page.evaluate(curve)
    await page.locator("input[type=range]").first.press("ArrowRight")
    await page.wait_for_function(f"(y) => {curve} != y", arg=before, polling=50, timeout=90_000)
    return first, time.perf_counter() - start


async def loads(browser: Browser, url: str, sent: list[int]) -> None:
    page = await browser.new_page(viewport={"width": 1366, "height": 768})
    cdp = await page.context.new_cdp_session(page)
    await cdp.send("Network.enable")
    await cdp.send("Network.emulateNetworkConditions", SLOW_LINK)
    for visit in ("first", *["cached"] * CACHED_VISITS):
        sent.clear()
        figure, live = await load(page, url)
        print(f"{visit} visit: figure {figure:.1f} s, live {live:.1f} s, {sum(sent) / 1e6:.1f} MB")
    await page.context.close()


async def drags(browser: Browser, url: str) -> None:
    """Each drag covers nine tenths of its slider, and starts from the page's defaults."""
    page, cdp = await probe.open_app(browser, f"{url}/{PAGES[0]}", "[data-workers='2']")
    for file in PAGES:
        rates = {}
        for name in ("lambda1", "lambda2", "n_members"):
            await page.evaluate(
                "(file) => (history.pushState(0, '', file), dispatchEvent(new Event('popstate')))",
                file,
            )
            await page.wait_for_timeout(500)
            await page.wait_for_function(
                "!document.querySelector('.stale, .stale-backdrop, .waiting')", timeout=120_000
            )
            slider = page.locator(f".live-slider[data-name={name}] input[type=range]")
            drag = await probe.drag(page, cdp, slider, DRAG_SECONDS, 200, back=False)
            rates[name] = drag["redraws/s"]
        print(f"{file:<22}redraws/s:", *(f"{name} {rate:.0f}" for name, rate in rates.items()))


async def main(parts: list[str]) -> None:
    files, sent = built_files(), []
    print(f"all files, compressed: {sum(map(len, files.values())) / 1e6:.1f} MB")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, files, sent)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        async with async_playwright() as playwright:
            path = shutil.which("chromium")
            browser = await playwright.chromium.launch(executable_path=path, args=probe.FLAGS)
            if "load" in parts:
                await loads(browser, f"{url}/{PAGES[0]}", sent)
            if "drag" in parts:
                await drags(browser, url)
        server.shutdown()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:] or ["load", "drag"]))
