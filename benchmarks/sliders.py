"""Sliders and a cold start against the plain app, and a slow link, in headless Chromium.

    python benchmarks/sliders.py [WORD ...]

Words choose the cases whose names contain them. Timing is that of yardsticks/slider_latency.py.
"""

import asyncio
import shutil
import sys
import time
from statistics import median

from playwright.async_api import Browser, CDPSession, Locator, Page, async_playwright
from servers import APP, PLAIN_APP, serve
from yardsticks import slider_latency as probe

SLIDER = "input[type=range], [role=slider]"
MAIN = ("lambda1", "lambda2", "n_members", "n_unlabeled")
CASES = {
    "sinc": ("", (*MAIN, "alpha", "noise", "n_labeled", "network_seed")),
    "gaussians": ("eight-gaussians", (*MAIN, "noise")),
    "playground": ("playground", (*MAIN, "alpha")),
    "hessian": ("hessian-bound", (*MAIN, "alpha")),
    "ssl-elm": ("ssl-elm", ("graph_weight", "n_unlabeled")),
    "lesson 2": ("lessons?step=2", ("lambda1",)),
    "lesson 3": ("lessons?step=3", ("lambda2",)),
    "lesson 4": ("lessons?step=4", ("lambda2",)),
    "lesson 5": ("lessons?step=5", ("lambda2",)),
    "sweep": ("sweep?stopped=true", ("lambda1",)),
    "largest": ("?n_members=100&n_unlabeled=5000", ("lambda1", "n_unlabeled")),
}
SLOW_LINK = {"latency": 100, "downloadThroughput": 5e6 / 8, "uploadThroughput": 1e6 / 8}
PRESSES = 5
FIRST_CHART = ".main-svg .trace"


async def settle(page: Page) -> None:
    await page.wait_for_function("!document.querySelector('.stale, .stale-backdrop, .sketched')")


async def presses(page: Page, cdp: CDPSession, slider: Locator, quiet_ms: int) -> list[dict]:
    key = "ArrowLeft" if float(await slider.input_value()) > PRESSES else "ArrowRight"
    rows = []
    for _ in range(PRESSES):
        await settle(page)
        rows.append(await probe.step(page, cdp, slider, key, quiet_ms))
    return rows


async def drag_rate(page: Page, cdp: CDPSession, slider: Locator) -> float:
    """A slider with few stops is dragged sooner, so that the stops do not limit the rate."""
    seconds = min(max(0.9 * int(await slider.get_attribute("max")) / 60, 0.7), 2)
    return (await probe.drag(page, cdp, slider, seconds, 200, back=False))["redraws/s"]


async def measure(page: Page, cdp: CDPSession, name: str) -> tuple[float, float]:
    """The milliseconds from a key to the main chart, and the redraws a second in a drag.

    If a map's colours change, the time is that of the first, rough ones.
    """
    box, slider = await page.locator(f".live-slider[data-name={name}] input").all()
    if not await slider.is_visible():
        await page.get_by_text("More settings").click()
    start = await box.input_value()
    rows = await presses(page, cdp, slider, 300)
    main = median(row["colours"] or row["main"] for row in rows)
    await settle(page)
    rate = await drag_rate(page, cdp, slider)
    await box.fill(start)
    await box.press("Enter")
    await page.evaluate("__probe.wait(300, 3000)")
    return main, rate


async def cold_start(browser: Browser) -> None:
    seconds = {APP: [], PLAIN_APP: []}
    for script in [*seconds] * 3:
        page = await browser.new_page(viewport={"width": 1366, "height": 768})
        start = time.perf_counter()
        with serve(script) as server:
            await page.goto(server.url)
            await page.wait_for_selector(FIRST_CHART, state="attached", timeout=60_000)
            seconds[script].append(time.perf_counter() - start)
        await page.context.close()
    ours, theirs = map(median, seconds.values())
    print(f"cold start: {ours:.2f} s, plain app {theirs:.2f} s, ratio {ours / theirs:.2f}")


async def slow_link(browser: Browser, url: str) -> None:
    """A running server, an empty browser cache, and Chromium's own throttling."""
    await (await probe.open_app(browser, url, SLIDER))[0].context.close()
    for path in ("", "eight-gaussians"):
        page = await browser.new_page(viewport={"width": 1500, "height": 900})
        await page.add_init_script(probe.HOOK)
        cdp = await page.context.new_cdp_session(page)
        await cdp.send("Network.enable")
        await cdp.send("Network.emulateNetworkConditions", {"offline": False, **SLOW_LINK})
        start = time.perf_counter()
        await page.goto(f"{url}/{path}", wait_until="commit")
        await page.wait_for_selector(FIRST_CHART, state="attached", timeout=60_000)
        print(f"slow link /{path}: first chart in {time.perf_counter() - start:.1f} s", end="")
        for name in MAIN[:3]:
            await settle(page)
            slider = page.locator(f".live-slider[data-name={name}] input[type=range]")
            print(f", {name} {await drag_rate(page, cdp, slider):.1f} a second", end="")
        print(flush=True)
        await page.context.close()


async def main(words: list[str]) -> None:
    def is_chosen(case: str) -> bool:
        return not words or any(word in case for word in words)

    async with async_playwright() as playwright:
        path = shutil.which("chromium")
        browser = await playwright.chromium.launch(executable_path=path, args=probe.FLAGS)
        if is_chosen("cold start"):
            await cold_start(browser)
        with serve(APP) as app, serve(PLAIN_APP) as plain_app:
            if is_chosen("slow link"):
                await slow_link(browser, app.url)
            plain, plain_cdp = await probe.open_app(browser, plain_app.url, SLIDER)
            print(f"{'ms':>36}   plain    main   ratio  redraws/s")
            for title, (path, names) in CASES.items():
                if not (names := [name for name in names if is_chosen(f"{title}: {name}")]):
                    continue
                theirs = [
                    await probe.step(plain, plain_cdp, plain.locator(SLIDER).first, key, 200)
                    for key in ("ArrowRight", "ArrowLeft") * 2
                ]
                plain_ms = median(row["total"] for row in theirs)
                page, cdp = await probe.open_app(browser, f"{app.url}/{path}", SLIDER)
                for name in names:
                    ours, rate = await measure(page, cdp, name)
                    row = f"{plain_ms:8.0f}{ours:8.0f}{plain_ms / ours:8.1f}{rate:11.1f}"
                    print(f"{f'{title}: {name}':<36}{row}", flush=True)
                await page.context.close()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
