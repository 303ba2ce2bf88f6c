"""Every page's sliders, and a cold start, against the plain app in headless Chromium.

    python benchmarks/sliders.py [WORD ...]

Words choose the cases whose names contain them. Timing is that of yardsticks/slider_latency.py.
"""

import asyncio
import shutil
import sys
import time
from statistics import median

from playwright.async_api import Browser, Page, async_playwright
from servers import APP, PLAIN_APP, serve
from yardsticks import slider_latency as probe

SLIDER = "input[type=range], [role=slider]"
MAIN = ("lambda1", "lambda2", "n_members", "n_unlabeled")
LARGEST = "?n_members=100&n_unlabeled=5000"
CASES = {
    "sinc": ("", (*MAIN, "alpha", "noise", "n_labeled")),
    "gaussians": ("eight-gaussians", (*MAIN, "noise")),
    "hessian": ("hessian-bound", MAIN),
    "ssl-elm": (
        "ssl-elm",
        ("graph_weight", "n_unlabeled", "must_link_weight", "cannot_link_share"),
    ),
    "lesson 2": ("lessons?step=2", ("lambda1",)),
    "sweep": ("sweep?stopped=true", ("lambda1",)),
    "100 members": ("?n_members=100&member=50", ("member",)),
    "largest sinc": (LARGEST, MAIN),
    "largest gaussians": ("eight-gaussians" + LARGEST, ("lambda1", "n_unlabeled")),
}
PRESSES = 5
DRAG_SECONDS = 2


async def settle(page: Page) -> None:
    await page.wait_for_function("!document.querySelector('.stale, .stale-backdrop')")
    await page.wait_for_timeout(300)


async def measure(browser: Browser, plain: tuple, url: str, name: str) -> str:
    """The plain app's λ1 and our slider are pressed in turn; then ours is dragged."""
    page, cdp = await probe.open_app(browser, url, SLIDER)
    slider = page.locator(f".live-slider[data-name={name}] input[type=range]")
    if not await slider.is_visible():
        await page.get_by_text("More settings").click()
    await settle(page)
    key = "ArrowLeft" if int(await slider.input_value()) > PRESSES else "ArrowRight"
    ours, theirs = [], []
    for press in range(PRESSES):
        other = "ArrowLeft" if press % 2 else "ArrowRight"
        theirs.append(await probe.step(*plain, plain[0].locator(SLIDER).first, other, 200))
        ours.append(await probe.step(page, cdp, slider, key, 400))
        await settle(page)
    drag = await probe.drag(page, cdp, slider, DRAG_SECONDS, 200, back=False)
    await page.context.close()
    plain_ms, main, total = (
        median(row[column] for row in rows)
        for rows, column in ((theirs, "total"), (ours, "main"), (ours, "total"))
    )
    return f"{plain_ms:8.0f}{main:8.0f}{plain_ms / main:8.1f}{total:9.0f}{drag['redraws/s']:11.1f}"


async def cold_start(browser: Browser) -> None:
    seconds = {APP: [], PLAIN_APP: []}
    for script in [*seconds] * 5:
        page = await browser.new_page(viewport={"width": 1366, "height": 768})
        start = time.perf_counter()
        with serve(script) as server:
            await page.goto(server.url)
            await page.wait_for_selector(".main-svg .trace", state="attached", timeout=60_000)
            seconds[script].append(time.perf_counter() - start)
        await page.context.close()
    ours, theirs = map(median, seconds.values())
    print(f"cold start: {ours:.2f} s, plain app {theirs:.2f} s, ratio {ours / theirs:.2f}")


async def main(words: list[str]) -> None:
    def is_chosen(case: str) -> bool:
        return not words or any(word in case for word in words)

    async with async_playwright() as playwright:
        path = shutil.which("chromium")
        browser = await playwright.chromium.launch(executable_path=path, args=probe.FLAGS)
        if is_chosen("cold start"):
            await cold_start(browser)
        with serve(APP) as app, serve(PLAIN_APP) as plain_app:
            plain = await probe.open_app(browser, plain_app.url, SLIDER)
            print(f"{'ms':>36}   plain    main   ratio  settled  redraws/s")
            for page, (path, names) in CASES.items():
                for name in names:
                    if is_chosen(case := f"{page}: {name}"):
                        row = await measure(browser, plain, f"{app.url}/{path}", name)
                        print(f"{case:<36}{row}", flush=True)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
