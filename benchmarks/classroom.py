"""A class on one server: its replies, its fairness and its memory. Linux, loopback only.

    python benchmarks/classroom.py [class] [pages] [busy] [drag] [uploads] [ceiling]

Without a word, every scenario runs. Each gets a server of its own.
"""

import asyncio
import shutil
import sys
import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import cache
from statistics import median

import numpy as np
import pandas as pd
from playwright.async_api import async_playwright
from servers import APP, Server, serve
from visitors import Visitor
from yardsticks import slider_latency as probe

PAGES = ("", "eight-gaussians", "hessian-bound", "ssl-elm")
PACE_SECONDS = 2
LARGEST = "n_members=100&n_unlabeled=5000&n_labeled=2000&min_centres=12&max_centres=12"
LARGEST_SWEEP = f"{LARGEST}&vary=lambda1&values=0:1:51&vary2=lambda2&values2=-1:1:51&n_seeds=100"


@cache
def table(n_rows: int) -> bytes:
    """A CSV file of 20 columns, in which one row in twenty has a label."""
    rng = np.random.default_rng(0)
    cells = pd.DataFrame(rng.normal(size=(n_rows, 19)).round(8)).add_prefix("x")
    cells["label"] = pd.Series(np.where(cells.x0 * cells.x1 > 0, "yes", "no"))[: n_rows // 20]
    return cells.to_csv(index=False).encode()


async def start(server: Server, number: int, kind: str) -> Visitor:
    if kind == "upload":
        visitor = await Visitor(server, number, "your-data", sees_all=True).arrive()
        await visitor.upload(await asyncio.to_thread(table, 50_000))
        return visitor
    page, query = ("sweep", LARGEST_SWEEP) if kind == "sweep" else ("hessian-bound", LARGEST)
    return await Visitor(server, number, page, f"{query}&data_seed={100 * number}").arrive()


@asynccontextmanager
async def others_working(server: Server, kinds: list[str]) -> AsyncIterator[None]:
    """Visitors who never rest. They sweep, fit an upload, or draw the largest Hessian map."""

    async def work(visitor: Visitor, number: int) -> None:
        while not is_over:
            if kinds[number] == "map":
                await visitor.move(["data_seed"], time.perf_counter() + 5)
            elif not visitor.views:  # The server had no room for this upload.
                await asyncio.sleep(1)
            elif not await asyncio.to_thread(visitor.watch_one_turn):
                await visitor.socket.close()
                visitor = await start(server, number, kinds[number])
        await visitor.socket.close()

    is_over = False
    visitors = [await start(server, number, kind) for number, kind in enumerate(kinds)]
    tasks = [asyncio.create_task(work(visitor, n)) for n, visitor in enumerate(visitors)]
    await asyncio.sleep(3 * bool(tasks))
    yield
    is_over = True
    await asyncio.gather(*tasks)


async def take_part(visitor: Visitor, n_moves: int = 10) -> None:
    due = time.perf_counter() + PACE_SECONDS * visitor.random.random()
    for _ in range(n_moves):
        await asyncio.sleep(due - time.perf_counter())
        await visitor.move(list(visitor.stops)[:4], due := due + PACE_SECONDS)
    await visitor.socket.close()


async def lecture(server: Server, pages: tuple[str, ...] = PAGES, n_busy: int = 0) -> None:
    """Thirty visitors. Each of those who are not busy moves a main slider every two seconds."""
    visitors = [
        await Visitor(server, n, pages[n % len(pages)]).arrive() for n in range(30 - n_busy)
    ]
    async with others_working(server, ["sweep", "upload"] * (n_busy // 2)):
        await asyncio.gather(*map(take_part, visitors))
        replies = (reply for visitor in visitors for reply in visitor.replies[1:])
        kinds, seconds = map(np.array, zip(*replies, strict=True))
        middle, slow = 1e3 * np.percentile(seconds[kinds == "main"], [50, 95])
        drawn = np.isin(kinds, ["main", "view"]).sum()
        dropped = sum(visitor.dropped.count(False) for visitor in visitors)
        print(
            f"{' '.join(f'/{page}' for page in pages)}, {n_busy} busy: main chart {middle:.0f} ms",
            f"(95%: {slow:.0f} ms), {np.mean(seconds < 1):.1%} of replies within 1 s,",
            f"{drawn / (drawn + dropped):.0%} of the views in sight drawn",
            flush=True,
        )


async def each_page(server: Server) -> None:
    for page in PAGES:
        await lecture(server, (page,))


async def drag(server: Server) -> None:
    """Redraws a second while λ1 is dragged on the first page, as the median of three drags."""
    async with async_playwright() as playwright:
        path = shutil.which("chromium")
        browser = await playwright.chromium.launch(executable_path=path, args=probe.FLAGS)
        slider = ".live-slider[data-name=lambda1] input[type=range]"
        page, cdp = await probe.open_app(browser, server.url, slider)
        for kinds in ([], ["sweep"] * 4, ["sweep", "upload"] * 3, ["map"] * 4):
            async with others_working(server, kinds):
                drags = [
                    await probe.drag(page, cdp, page.locator(slider), 2, 200, back)
                    for back in (False, True, False)
                ]
                rate = median(each["redraws/s"] for each in drags)
                print(f"beside {kinds}: {rate} a second", flush=True)


async def upload_largest(server: Server, count: int) -> list[Visitor]:
    visitors = [await Visitor(server, n, "your-data").arrive() for n in range(count)]
    for visitor in visitors:
        await visitor.upload(table(200_000))
        if visitor.views:  # A refused upload has none.
            await asyncio.to_thread(visitor.watch_one_turn)
    accepted = sum(bool(visitor.views) for visitor in visitors)
    print(f"{accepted} of {count} uploads of {len(table(200_000)) / 1e6:.0f} MB were accepted")
    return visitors


async def uploads(server: Server) -> None:
    """Twenty visitors upload the largest table and leave."""
    for visitor in await upload_largest(server, 20):
        await visitor.socket.close()
    for minute in range(4):
        await asyncio.sleep(60 * bool(minute))
        print(f"after {minute} minutes: {server.megabytes():.0f} MB", flush=True)


async def ceiling(server: Server) -> None:
    """Everything at once: full caches, sweeps, fits of uploads, and no room for more uploads."""

    async def fill_caches(number: int) -> None:
        visitor = await Visitor(server, number, PAGES[number % 3], LARGEST).arrive()
        for _ in range(3):
            await visitor.move(["data_seed"])

    async with others_working(server, ["sweep", "sweep", "upload"] * 2):
        staying = await upload_largest(server, 10)
        await asyncio.gather(*map(fill_caches, range(6)))
        await asyncio.gather(*(visitor.socket.close() for visitor in staying))


SCENARIOS = {
    "class": lecture,
    "pages": each_page,
    "busy": lambda server: lecture(server, n_busy=6),
    "drag": drag,
    "uploads": uploads,
    "ceiling": ceiling,
}


async def main(words: list[str]) -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(40))
    for word in words or SCENARIOS:
        with serve(APP, "--server.enableXsrfProtection", "false") as server:
            scenario, peak = asyncio.create_task(SCENARIOS[word](server)), 0.0
            while not scenario.done():
                peak = max(peak, server.megabytes())
                await asyncio.sleep(0.2)
            await scenario
            print(f"{word}: peak memory {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
