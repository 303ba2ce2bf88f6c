"""`semincl reproduce`: the paper's figures and tables, with a verdict on each claim."""

import argparse
import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic

from semincl_core.cli.reproduction_folder import Folder
from semincl_core.experiments.reproduce import plan, results
from semincl_core.experiments.reproduce.claims import claims
from semincl_core.experiments.reproduce.live import DATA_DIR_VARIABLE
from semincl_core.experiments.reproduce.verdicts import QUICK_CAUTION, UNMEASURED

_LOCAL = "local"
_MOST_SEED = 999_999


def main(argv: list[str]) -> None:
    options = _parse(argv)
    try:
        _reproduce(options)
    except KeyboardInterrupt:
        print("\nInterrupted. Finished runs are kept; the same command resumes.", file=sys.stderr)
        sys.exit(130)
    except sqlite3.Error as error:
        sys.exit(f"Cannot use {options.out / 'runs.sqlite'} ({error}). Choose another --out.")
    except OSError as error:
        sys.exit(f"semincl reproduce: {error}")


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "semincl reproduce",
        description="Regenerate the figures and tables of Chen, Jiang and Yao (2018).",
    )
    add = parser.add_argument
    add("items", nargs="*", help=f"any of {' '.join(plan.ITEMS)} (default: all)")
    size = parser.add_mutually_exclusive_group()
    for name, words in {
        "quick": "few repeats on small samples: a few minutes, not about an hour",
        "full": "the paper's 100 and 20 repeats",
    }.items():
        size.add_argument(
            f"--{name}", dest="protocol", action="store_const", const=name, help=words
        )
    add("--out", type=Path, default="reproduction", metavar="DIR", help="default: reproduction")
    add(
        "--data-dir",
        type=Path,
        default=os.environ.get(DATA_DIR_VARIABLE) or None,
        metavar="DIR",
        help=f"read <set>.csv from here, not from OpenML (default: ${DATA_DIR_VARIABLE})",
    )
    add("--jobs", type=int, default=1, metavar="N", help="processes; -1 for all cores (default: 1)")
    add("--seed", type=int, default=0, help="default: 0")
    add(
        "--dask",
        nargs="?",
        const=_LOCAL,
        metavar="ADDRESS",
        help="run on this Dask scheduler, or without an address on a local cluster of --jobs",
    )
    add("--no-images", action="store_true", help="write no SVG, PDF or PNG")
    add("--record", action="store_true", help="also replace the results that the app shows")
    options = parser.parse_intermixed_args(argv)

    if unknown := [item for item in options.items if item not in plan.ITEMS]:
        parser.error(f"unknown item {unknown[0]!r}; choose from {', '.join(plan.ITEMS)}")
    if options.dask in plan.ITEMS:
        parser.error(f"--dask took {options.dask!r} for an address; name the items before it")
    if options.jobs < 1 and options.jobs != -1:
        parser.error(f"--jobs must be at least 1, or -1 for all cores; got {options.jobs}")
    if not 0 <= options.seed <= _MOST_SEED:
        parser.error(f"--seed must be from 0 to {_MOST_SEED}; got {options.seed}")
    if options.data_dir and not options.data_dir.is_dir():
        parser.error(f"--data-dir {options.data_dir} is not a folder")
    if options.record and (options.items or options.protocol == "quick"):
        parser.error("--record replaces all recorded results, so it takes no items and no --quick")
    return options


def _reproduce(options: argparse.Namespace) -> None:
    from semincl_core.experiments.reproduce import runner

    items = [item for item in plan.ITEMS if item in options.items or not options.items]
    protocol, folder = plan.PROTOCOLS[options.protocol or "standard"], Folder(options.out)
    earlier = folder.items_of(protocol, options.seed)
    with _workers(options.dask, options.jobs) as jobs:
        if any(map(plan.real_sets, (*items, *earlier))):
            print(f"Reading data from {options.data_dir or 'OpenML'}", file=sys.stderr)
        sets, missing = runner.load_sets((*items, *earlier), options.data_dir)
        for name, reason in missing.items():
            print(f"Leaving out {name}: {reason}", file=sys.stderr)
        if options.record and (lost := set(missing) & _recorded_sets()):
            sys.exit(f"Recording now would lose the results on {', '.join(sorted(lost))}.")
        found = runner.reproduce(
            items, protocol, options.seed, sets, folder.store, jobs, _Progress(), earlier
        )
    found.settings["missing"] = missing
    if options.record:
        found.save(results.RECORDED)

    undone = [item for item in items if not found.has(item)]
    left_out = dict.fromkeys(undone, "None of its data sets is available.")
    left_out |= folder.write(found, left_out | missing, not options.no_images)
    for claim in claims(found):
        if claim.verdict != UNMEASURED:
            print(f"{claim.verdict + ':':<31}{claim.title}")
    if found.is_quick:
        print(QUICK_CAUTION)
    for name, reason in left_out.items():
        print(f"Left out: {name}. {reason}")
    if missing:
        print(f"Data sets not available: {', '.join(missing)}")
    print(f"The report is {options.out / 'report.html'}")
    if options.items and undone:
        sys.exit(1)


def _recorded_sets() -> set[str]:
    return set(results.recorded().settings["data"]) if results.RECORDED.exists() else set()


@contextmanager
def _workers(dask: str | None, jobs: int) -> Iterator[int]:
    """Sets up joblib's backend, and yields the number of jobs to ask it for."""
    if dask is None:
        yield jobs
        return
    try:
        from dask.distributed import Client
    except ImportError:
        sys.exit("--dask needs the extra `dask`: in a clone, pip install '.[dask]'.")
    from joblib import cpu_count, parallel_config

    local = {
        "n_workers": cpu_count() if jobs == -1 else jobs,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    try:
        client = Client(**local) if dask == _LOCAL else Client(dask, timeout=10)
    except (OSError, ValueError) as error:
        sys.exit(f"Cannot reach a Dask scheduler at {dask}: {error}")
    with client, parallel_config(backend="dask"):
        yield -1


class _Progress:
    """One line that is rewritten in a terminal; in a log, a line every ten seconds."""

    def __init__(self) -> None:
        self._start = monotonic()
        self._shown: float | None = None

    def __call__(self, done: int, total: int) -> None:
        now, is_terminal = monotonic(), sys.stderr.isatty()
        if self._shown is None and done:
            print(f"Resuming: {done:,} finished runs have these settings.", file=sys.stderr)
        if self._shown is None or done == total or now - self._shown > (0.2 if is_terminal else 10):
            self._shown, (minutes, seconds) = now, divmod(round(now - self._start), 60)
            end = "\r" if is_terminal and done < total else "\n"
            print(f"{done:,} of {total:,} runs, {minutes}:{seconds:02}", end=end, file=sys.stderr)
