"""The options with which a command draws its images for a journal."""

import argparse
from collections.abc import Sequence

import plotly.graph_objects as go

from semincl_core.figures.chart import Chart
from semincl_core.figures.journal import journal_figure


def add_journal_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--journal",
        type=int,
        choices=(1, 2),
        help="draw the SVG, PDF and PNG files this many columns wide, with text of at least 8 pt",
    )
    parser.add_argument("--titles", action="store_true", help="keep the titles with --journal")


def for_journal(panels: Sequence[Chart], title: str, options: argparse.Namespace) -> go.Figure:
    return journal_figure(*panels, columns=options.journal, title=title if options.titles else "")
