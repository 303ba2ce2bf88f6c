"""`semincl sweep`: the /sweep page without a browser."""

import argparse
import sys
from itertools import product
from pathlib import Path

from threadpoolctl import threadpool_limits

from semincl_core.data.files import check_writable, write_text
from semincl_core.experiments.bias_variance import bias_variance_run
from semincl_core.experiments.fields import SettingsError
from semincl_core.experiments.settings import FitSettings
from semincl_core.experiments.sweep import Run, error_run
from semincl_core.experiments.sweep_settings import PARAMETERS, SweepSettings
from semincl_core.experiments.sweep_tables import TABLES
from semincl_core.figures import sweep as charts
from semincl_core.figures.images import FORMATS, write_images


def main(argv: list[str]) -> None:
    parser = _parser()
    arguments = parser.parse_args(argv)
    try:
        settings = _settings(arguments)
    except SettingsError as error:
        parser.error(str(error))
    runs: list[Run] = [error_run(settings)]
    if arguments.decompose:
        runs.append(bias_variance_run(settings))
    try:
        arguments.out.mkdir(parents=True, exist_ok=True)
        check_writable(arguments.out / "runs.csv")
        with threadpool_limits(1):
            was_stopped = not _finish(runs)
        _write(settings, arguments.out, arguments.decompose and not was_stopped, arguments.images)
    except OSError as error:
        sys.exit(f"semincl sweep: cannot write to {arguments.out}: {error.strerror}.")
    print(f"Wrote {runs[0].seeds_done} of {settings.n_seeds} seeds to {arguments.out}")
    if was_stopped:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="semincl sweep",
        description="Vary one or two parameters over many seeds. Ctrl-C keeps what is done.",
        epilog="example: semincl sweep --vary lambda1=0:1:11 --vary lambda2=-0.1,0,0.1",
    )
    parser.add_argument(
        "--vary",
        action="append",
        metavar="NAME[=VALUES]",
        help=f"one of {', '.join(PARAMETERS)}, with a list (0,0.1) or from:to:count (0:1:11); "
        "give it twice for a map (default: lambda2)",
    )
    parser.add_argument("--dataset", default="sinc", help="sinc (default) or gaussians")
    parser.add_argument("--seeds", default="20", metavar="N", help="2 to 100 (default: 20)")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help=f"any of {', '.join(FitSettings.declarations())}",
    )
    parser.add_argument(
        "--decompose",
        action="store_true",
        help="add bias, variance, diversity and degrees of freedom along the first parameter",
    )
    parser.add_argument(
        "--images", action="store_true", help="add SVG, PDF and PNG (extra: images)"
    )
    parser.add_argument("--out", type=Path, default=Path("sweep"), help="folder (default: sweep)")
    return parser


def _settings(arguments: argparse.Namespace) -> SweepSettings:
    varied = dict(each.partition("=")[::2] for each in arguments.vary or [])
    if len(varied) > 2 or len(varied) != len(arguments.vary or []):
        raise SettingsError(["--vary takes one or two different parameters."])
    texts = {"dataset": arguments.dataset, "n_seeds": arguments.seeds}
    texts |= dict(each.partition("=")[::2] for each in arguments.set)
    if both := varied.keys() & texts.keys():
        raise SettingsError([f"{both.pop()} cannot be both varied and set."])
    for suffix, (name, values) in zip(("", "2"), varied.items(), strict=False):
        texts |= {f"vary{suffix}": name, f"values{suffix}": values}
    return SweepSettings().updated(texts)


def _finish(runs: list[Run]) -> bool:
    """Advance the runs, showing progress. False if Ctrl-C stopped them."""
    try:
        for run in runs:
            while not run.is_finished:
                run.advance(0.5)
                print(f"\r{run.seeds_done} of {run.n_seeds} seeds", end="", file=sys.stderr)
            print(file=sys.stderr)
    except KeyboardInterrupt:
        return False
    return True


def _write(
    settings: SweepSettings, folder: Path, with_decomposition: bool, with_images: bool
) -> None:
    run = error_run(settings)
    if run.seeds_done == 0:
        return
    draws = [charts.sweep_errors, charts.sweep_differences, charts.sweep_saddles]
    extras = [charts.sweep_bias_variance, charts.sweep_freedom]
    files = {name: table(run).to_csv(index=False) for name, table in TABLES.items()}
    files["link.txt"] = f"/sweep?{settings.link()}\n"
    figures = {}
    for draw in draws + extras * with_decomposition:
        chart = draw(settings, seconds=0)
        figures[draw.__name__] = chart.to_plotly().update_layout(width=900, height=540)
        files[f"{draw.__name__}.html"] = chart.to_plotly().to_html(include_plotlyjs=True)
        files[f"{draw.__name__}.csv"] = chart.to_frame().to_csv(index=False)
    for name, text in files.items():
        write_text(folder / name, text)
    # An earlier sweep's files must not pass for this one's.
    for draw, suffix in product(draws + extras, ("html", "csv", *FORMATS)):
        if (name := f"{draw.__name__}.{suffix}") not in files:
            (folder / name).unlink(missing_ok=True)
    if with_images and (problem := write_images(figures, folder)):
        print(f"No images were written. {problem}", file=sys.stderr)
