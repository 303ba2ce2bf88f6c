"""How long `semincl fit` and an upload take on small and large tables, and how long a refusal.

    python benchmarks/own_data.py [command] [upload] [refusals]

Tables have an identifier, six numbers, a text column and a class.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, time
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
from servers import APP, serve

# Rows and labels. From 2,500 labels on, the error is measured on one fold and not on five.
COMMAND_SIZES = ((1000, 50), (20_000, 1000), (1_000_000, 50_000))
UPLOAD_SIZES = ((1000, 50), (200_000, 200))
# A child's peak memory would include this process's, were it not read by the child itself.
FIT = """
import atexit, sys
from semincl_core.cli.fit import main
atexit.register(lambda: print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]))
main(sys.argv[1:])
"""


def write_table(folder: Path, n_rows: int, n_labeled: int) -> Path:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(n_rows, 6)).round(4), columns=list("abcdef"))
    table.insert(0, "id", range(n_rows))
    table["region"] = rng.choice(["north", "south", "east", "west"], n_rows)
    score = table.a * table.b + table.c + (table.region == "north")
    table["label"] = pd.Series(np.where(score > 0, "yes", "no"))[:n_labeled]
    table.to_csv(path := folder / f"{n_rows}.csv", index=False)
    return path


def run_fit(path: Path, refusal: str = "") -> tuple[float, float]:
    """Seconds and peak megabytes, from a cold start."""
    flags = ["--target", "label", "--out", path.with_name("out.csv")]
    start = perf_counter()
    done = subprocess.run([sys.executable, "-c", FIT, path, *flags], capture_output=True, text=True)
    assert done.returncode == bool(refusal), done.stderr
    assert refusal in done.stderr, done.stderr
    return perf_counter() - start, int(done.stdout.split()[-1]) / 1000


def command(folder: Path) -> None:
    for n_rows, n_labeled in COMMAND_SIZES:
        path, start = write_table(folder, n_rows, n_labeled), time()
        seconds, megabytes = run_fit(path)
        saved = (folder / "out.csv").stat().st_mtime - start
        times = f"saved {saved:.1f} s, verdict {seconds:.1f} s, {megabytes:.0f} MB"
        print(f"command, {n_rows:,} rows, {n_labeled:,} labels: {times}", flush=True)


def upload(folder: Path) -> None:
    """From choosing the file until the download and the verdict, on a warm server."""
    from playwright.sync_api import sync_playwright

    with serve(APP) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.set_default_timeout(600_000)
        page.goto(f"{server.url}/your-data")
        page.wait_for_selector(".own_scores .score")
        for n_rows, n_labeled in UPLOAD_SIZES:
            path, start = write_table(folder, n_rows, n_labeled), perf_counter()
            page.locator("input[type=file]").set_input_files(path)
            page.get_by_text(f"Read {n_rows:,} rows").wait_for()
            with page.expect_download() as download:
                page.get_by_role("button", name="Download predictions").click()
            assert Path(download.value.path()).read_bytes().count(b"\n") == n_rows + 1
            saved = perf_counter() - start
            page.get_by_text("over 5 held-out folds").wait_for()
            times = f"saved {saved:.1f} s, verdict {perf_counter() - start:.1f} s"
            print(f"upload, {n_rows:,} rows, {n_labeled:,} labels: {times}", flush=True)


def refusals(folder: Path) -> None:
    path = folder / "large"
    contents = {
        "2,000,000 rows": lambda: b"1,2\n" * 50_000_000,
        "2,000 columns": lambda: (b"1," * 5000 + b"1\n") * 20_000,
        "50,000,000 cells": lambda: (b"1," * 99 + b"1\n") * 1_000_000,
        "1 MB": lambda: b"," * 200_000_000,
    }

    def report(limit: str) -> None:
        print("refused past {:<20} {:.1f} s {:4.0f} MB".format(limit, *run_fit(path, limit)))

    for limit, content in contents.items():
        path.write_bytes(content())
        report(limit)
    os.truncate(path, 10**10)
    report("1,000 MB")
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as book, book.open("sheet", "w") as part:
        for _ in range(1001):
            part.write(bytes(10**6))
    report("unpacked")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (command, upload, refusals)}
    with TemporaryDirectory() as scratch:
        for wanted in sys.argv[1:] or parts:
            parts[wanted](Path(scratch))
