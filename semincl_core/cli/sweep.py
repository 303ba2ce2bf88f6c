"""`semincl sweep`: the /sweep page without a browser."""

import argparse
import sys
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import numpy as np

from semincl_core.bench.progress import progress_bar
from semincl_core.cli.folder import HOW_TO_RESUME, OutputFolder, open_folder
from semincl_core.cli.journal import add_journal_options, for_journal
from semincl_core.data.files import write_text
from semincl_core.estimators.threads import one_thread
from semincl_core.experiments.bias_variance import bias_variance_run
from semincl_core.experiments.demos import DEMOS
from semincl_core.experiments.fields import SettingsError
from semincl_core.experiments.settings import DemoSettings
from semincl_core.experiments.store import RunStore, run_key
from semincl_core.experiments.sweep import SweepRun, error_run
from semincl_core.experiments.sweep_settings import PARAMETERS, SweepSettings
from semincl_core.experiments.sweep_tables import TABLES
from semincl_core.figures import sweep as charts
from semincl_core.figures.images import FORMATS, write_images

_ERROR_CHARTS = (charts.sweep_errors, charts.sweep_differences, charts.sweep_saddles)
_ALL_CHARTS = (*_ERROR_CHARTS, charts.sweep_bias_variance, charts.sweep_freedom)
_FILE_NAMES = [*TABLES, "link.txt"] + [
    f"{draw.__name__}.{kind}" for draw in _ALL_CHARTS for kind in ("html", "csv", *FORMATS)
]


def main(argv: list[str]) -> None:
    parser = _parser()
    options = parser.parse_args(argv)
    try:
        settings = _settings(options)
    except SettingsError as error:
        parser.error(str(error))
    runs: list[SweepRun] = [error_run(settings)]
    if options.decompose:
        runs.append(bias_variance_run(settings))
    try:
        with open_folder(options.out, _FILE_NAMES) as folder:
            try:
                for run in runs:
                    _finish(run, settings, folder.store)
            except KeyboardInterrupt as interruption:
                interruption.add_note(HOW_TO_RESUME)
                done = _seed_keys(runs[:1], settings)
                # An unfinished sweep must not take the place of other results.
                if done and not folder.shows_other_runs(done):
                    _write(runs[:1], settings, folder, options)
                raise
            _write(runs, settings, folder, options)
    except OSError as error:
        sys.exit(f"semincl sweep: cannot write to {options.out}: {error.strerror or error}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="semincl sweep",
        description="Vary one or two parameters over many seeds. A stopped sweep can be resumed.",
        epilog="example: semincl sweep --vary lambda1=0:1:11 --vary lambda2=-0.1,0,0.1",
    )
    parser.add_argument(
        "--vary",
        action="append",
        metavar="NAME[=VALUES]",
        help=f"one of {', '.join(PARAMETERS)}, with a list (0,0.1) or from:to:count (0:1:11); "
        "give it twice for a map (default: lambda2)",
    )
    parser.add_argument(
        "--dataset",
        default=SweepSettings.dataset,
        help=f"one of {', '.join(DEMOS)} (default: %(default)s)",
    )
    parser.add_argument(
        "--seeds",
        default=str(SweepSettings.n_seeds),
        metavar="N",
        help="2 to 100 (default: %(default)s)",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help=f"any of {', '.join(DemoSettings.declarations())} (default: as on the page)",
    )
    parser.add_argument(
        "--decompose",
        action="store_true",
        help="add bias, variance, diversity and degrees of freedom along the first parameter",
    )
    parser.add_argument(
        "--images", action="store_true", help="add SVG, PDF and PNG files (needs Kaleido)"
    )
    add_journal_options(parser)
    parser.add_argument("--out", type=Path, default=Path("sweep"), help="folder (default: sweep)")
    return parser


def _settings(options: argparse.Namespace) -> SweepSettings:
    varied = dict(each.partition("=")[::2] for each in options.vary or [])
    if len(varied) > 2 or len(varied) != len(options.vary or []):
        raise SettingsError(["--vary takes one or two different parameters."])
    texts = {"dataset": options.dataset, "n_seeds": options.seeds}
    texts |= dict(each.partition("=")[::2] for each in options.set)
    if both := varied.keys() & texts.keys():
        raise SettingsError([f"{both.pop()} cannot be both varied and set."])
    for suffix, (name, values) in zip(("", "2"), varied.items(), strict=False):
        texts |= {f"vary{suffix}": name, f"values{suffix}": values}
    return SweepSettings.of().updated(texts)


def _finish(run: SweepRun, settings: SweepSettings, store: RunStore) -> None:
    """Resume the run from the store, and save it again after each seed."""
    key = _key(run, settings)
    if saved := store.load(key):
        arrays = np.load(BytesIO(saved))
        run.restore({name: value if value.ndim else value.item() for name, value in arrays.items()})
    with one_thread(), progress_bar() as show:
        while not run.is_finished:
            show(f"{run.seeds_done} of {run.n_seeds} seeds", run.seeds_done / run.n_seeds)
            run.finish_seed()
            np.savez(snapshot := BytesIO(), **run.snapshot())
            store.save(key, snapshot.getvalue())


def _key(run: SweepRun, settings: SweepSettings) -> str:
    return run_key(type(run).__name__, settings.link())


def _seed_keys(runs: Sequence[SweepRun], settings: SweepSettings) -> list[str]:
    return [f"{_key(run, settings)}:{seed}" for run in runs for seed in range(run.seeds_done)]


def _write(
    runs: Sequence[SweepRun],
    settings: SweepSettings,
    folder: OutputFolder,
    options: argparse.Namespace,
) -> None:
    """`runs` holds the run of errors, and then the decomposition if there is one."""
    texts = {name: table(error_run(settings)).to_csv(index=False) for name, table in TABLES.items()}
    texts["link.txt"] = f"/sweep?{settings.link()}\n"
    figures = {}
    for draw in _ALL_CHARTS if len(runs) > 1 else _ERROR_CHARTS:
        name, chart = draw.__name__, draw(settings, seconds=0)
        if options.journal:
            figures[name] = for_journal([chart], chart.title, options)
        else:
            figures[name] = chart.to_plotly().update_layout(width=900, height=540)
        texts |= {f"{name}.html": chart.to_html(), f"{name}.csv": chart.to_csv()}
    with folder.replacing_files(_seed_keys(runs, settings)) as draft:
        for name, text in texts.items():
            write_text(draft / name, text)
        if (options.images or options.journal) and (problem := write_images(figures, draft)):
            print(f"No images were written. {problem}", file=sys.stderr)
    print(f"Wrote {runs[0].seeds_done} of {settings.n_seeds} seeds to {folder.path}")
