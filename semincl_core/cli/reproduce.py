"""`semincl reproduce`: the paper's figures and tables, with a verdict on each claim."""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from semincl_core.bench.backends import LOCAL_CLUSTER, dask_workers, process_workers
from semincl_core.bench.progress import progress_bar
from semincl_core.cli.folder import HOW_TO_RESUME, OutputFolder, open_folder
from semincl_core.cli.journal import add_journal_options, for_journal
from semincl_core.data.files import write_text
from semincl_core.experiments.fields import SettingsError
from semincl_core.figures import images
from semincl_core.figures.journal import journal_figure
from semincl_core.paper import results
from semincl_core.paper.contents import EXHIBITED, ITEMS, OVERVIEW
from semincl_core.paper.kinds.item import Exhibit, Item
from semincl_core.paper.plan import PROTOCOLS
from semincl_core.paper.readings import DEFAULT, Reading
from semincl_core.paper.report import files
from semincl_core.paper.report.curves import curve_panels
from semincl_core.paper.report.findings import headline
from semincl_core.paper.results import Results
from semincl_core.paper.sets import DATA_DIR_VARIABLE, PaperSet, load_sets
from semincl_core.paper.verdicts import WEAK_RUN

_LARGEST_SEED = 999_999
_FILE_NAMES = ["report.html", "runs.csv", "settings.json"] + [
    f"{name}.{kind}" for name in EXHIBITED for kind in ("html", "csv", "tex", *images.FORMATS)
]
_FILE_NAMES += [f"claim-{name}.{kind}" for name in OVERVIEW.all_claims for kind in images.FORMATS]


def main(argv: list[str]) -> None:
    options = _parse(argv)
    items = [item for name, item in ITEMS.items() if name in options.items or not options.items]
    try:
        with open_folder(options.out, _FILE_NAMES) as folder:
            found = _compute(items, options, folder)
            if options.record:
                (_kept(options) or found).updated(found).save(results.RECORDED)
            undone = [item.name for item in items if item.runs(found).empty]
            left_out = dict.fromkeys(undone, "None of its data sets is available.")
            no_images = _write(found, left_out, folder, options)
    except KeyboardInterrupt as interruption:
        interruption.add_note(HOW_TO_RESUME)
        raise
    except OSError as error:
        sys.exit(f"semincl reproduce: {error}")
    _summarize(found, left_out | ({"SVG, PDF and PNG": no_images} if no_images else {}))
    print(f"The report is {options.out / 'report.html'}")
    if options.items and undone:
        sys.exit(1)


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "semincl reproduce",
        description="Regenerate the figures and tables of Chen, Jiang and Yao (2018).",
    )
    add = parser.add_argument
    add("items", nargs="*", help=f"any of {' '.join(ITEMS)} (default: all)")
    parser.set_defaults(protocol="standard")
    size = parser.add_mutually_exclusive_group()
    for name, words in {
        "quick": "make few repeats on small samples, which takes minutes and not an hour",
        "full": "make as many repeats as the paper (100 for regression, 20 for classification)",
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
    add(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change the reading that figures and tables show. The names and their defaults are "
        + " ".join(f"{name}={text}" for name, text in DEFAULT.texts().items()),
    )
    add("--seed", type=int, default=0, help="default: 0")
    add(
        "--dask",
        nargs="?",
        const=LOCAL_CLUSTER,
        metavar="ADDRESS",
        help="run on this Dask scheduler; without an address, start --jobs local Dask workers",
    )
    add("--no-images", action="store_true", help="write no SVG, PDF or PNG")
    add_journal_options(parser)
    add("--record", action="store_true", help="also replace these items in the app's results")
    options = parser.parse_intermixed_args(argv)

    if unknown := [item for item in options.items if item not in ITEMS]:
        parser.error(f"unknown item {unknown[0]!r}; choose from {', '.join(ITEMS)}")
    if options.dask in ITEMS:
        parser.error(f"--dask took {options.dask!r} for an address; name the items before it")
    if options.jobs < 1 and options.jobs != -1:
        parser.error(f"--jobs must be at least 1, or -1 for all cores; got {options.jobs}")
    if not 0 <= options.seed <= _LARGEST_SEED:
        parser.error(f"--seed must be from 0 to {_LARGEST_SEED}; got {options.seed}")
    if options.data_dir and not options.data_dir.is_dir():
        parser.error(f"--data-dir {options.data_dir} is not a folder")
    try:
        options.reading = DEFAULT.updated(dict(each.partition("=")[::2] for each in options.set))
    except SettingsError as error:
        parser.error(f"--set {error} The names are {', '.join(Reading.declarations())}.")
    if options.record and (options.protocol == "quick" or options.reading != DEFAULT):
        parser.error(
            "--record stores the default reading in full, so it takes no --set and no --quick"
        )
    if (kept := _kept(options)) and not _matches(kept.settings, options):
        parser.error("--record with items needs the protocol and the seed of the recorded results")
    return options


def _compute(items: list[Item], options: argparse.Namespace, folder: OutputFolder) -> Results:
    from semincl_core.paper import runner  # It is slow to load, and --help does not need it.

    earlier = _earlier_items(options)
    sets, missing = _load(items + earlier, options.data_dir)
    if options.record and (lost := missing.keys() & _recorded_sets()):
        sys.exit(f"Recording now would lose the results on {', '.join(sorted(lost))}.")
    dask, jobs, counts = options.dask, options.jobs, []
    with dask_workers(dask, jobs) if dask else process_workers(jobs), progress_bar() as show:

        def progress(done: int, total: int) -> None:
            counts.append(done)
            show(f"{done:,} of {total:,} runs", done / max(total, 1))

        protocol, seed = PROTOCOLS[options.protocol], options.seed
        found = runner.reproduce(
            items, protocol, seed, sets, folder.store, progress, earlier, options.reading
        )
    print(f"Computed {counts[-1] - counts[0]:,} runs and reused {counts[0]:,}.", file=sys.stderr)
    found.settings["missing"] = missing
    return found


def _load(items: list[Item], data_dir: Path | None) -> tuple[dict[str, PaperSet], dict[str, str]]:
    """The real sets that these items use, and the reason for each set that cannot be loaded."""
    sets, missing = {}, dict[str, str]()
    if names := dict.fromkeys(name for item in items for name in item.real_sets):
        print(f"Reading data from {data_dir or 'OpenML'}", file=sys.stderr)
    for name, found in load_sets(names, data_dir):
        if isinstance(found, PaperSet):
            sets[name] = found
            continue
        if str(found) not in missing.values():
            print(f"Leaving out {name}: {found}", file=sys.stderr)
        missing[name] = str(found)
    return sets, missing


def _earlier_items(options: argparse.Namespace) -> list[Item]:
    """The items that the folder's report already has, if it used the same settings."""
    try:
        old = json.loads((options.out / "settings.json").read_bytes())
        return [ITEMS[name] for name in old["items"]] if _matches(old, options) else []
    except (FileNotFoundError, LookupError, TypeError, ValueError):
        return []


def _matches(settings: dict[str, Any], options: argparse.Namespace) -> bool:
    wanted = options.protocol, options.seed, options.reading.texts()
    return (settings["protocol"]["name"], settings["seed"], settings["reading"]) == wanted


def _kept(options: argparse.Namespace) -> Results | None:
    """The recorded results, if this command records only some of their items again."""
    is_part = options.record and options.items and results.RECORDED.exists()
    return results.recorded() if is_part else None


def _recorded_sets() -> set[str]:
    return set(results.recorded().settings["data"]) if results.RECORDED.exists() else set()


def _write(
    found: Results, left_out: dict[str, str], folder: OutputFolder, options: argparse.Namespace
) -> str | None:
    """Write all files. If images were wanted but cannot be made, return the reason."""
    items = [EXHIBITED[name] for name in (OVERVIEW.name, *found.settings["items"])]
    items = [item for item in items if not item.needs_runs or not item.runs(found).empty]
    shown = [item.exhibit(found) for item in items]
    texts = {name: make() for each in shown for name, make in files.texts(each).items()}
    texts["report.html"] = files.report(found, shown, left_out | found.settings["missing"])
    texts["settings.json"] = found.settings_text()
    texts["runs.csv"] = found.scalars().to_csv(index=False, lineterminator="\n")
    with folder.replacing_files(found.run_keys) as draft:
        for name, text in texts.items():
            write_text(draft / name, text)
        if options.no_images:
            return None
        return images.write_images(dict(_figures(found, shown, options)), draft)


def _figures(found: Results, shown: list[Exhibit], options: argparse.Namespace) -> Iterator[Any]:
    """The name and the figure of each image."""
    for each in shown:
        if options.journal:
            yield each.item.name, for_journal(each.panels, each.item.title, options)
        else:
            yield each.item.name, files.figure(each)
    for finding in OVERVIEW.findings(found):
        if not finding.is_weak:
            name, title = f"claim-{finding.claim.name}", finding.claim.title * options.titles
            if options.journal:
                panels = curve_panels(finding)
                yield name, journal_figure(*panels, columns=options.journal, title=title, per_row=1)
            else:
                yield name, files.curve_figure(finding)


def _summarize(found: Results, left_out: dict[str, str]) -> None:
    for finding in OVERVIEW.findings(found):
        if finding.by_reading:
            print(f"{finding.claim.title}: {finding.verdict}. {headline(finding)}")
    if not found.has_grid:
        print(WEAK_RUN)
    for name, reason in left_out.items():
        print(f"Left out: {name}. {reason}")
    if missing := found.settings["missing"]:
        print(f"These data sets are not available: {', '.join(missing)}")
