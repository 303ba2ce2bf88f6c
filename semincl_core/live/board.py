"""What one visitor's page shows: functions from settings to charts and panels.

A page run only registers these views. The browser then asks for each over HTTP, which is several
times quicker than a rerun and lets the main chart go first.
"""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple
from weakref import WeakValueDictionary

from semincl_core.experiments.fields import Declared
from semincl_core.experiments.jobs import Job
from semincl_core.figures.chart import Chart


class Panel(NamedTuple):
    """Text that follows the sliders. Its author must escape any text that came from a visitor."""

    html: str
    limits: Mapping[str, float] = {}  # marked on the sliders of these settings
    unfinished: bool = False  # For a progress panel: its jobs need more turns.


class Pointer(NamedTuple):
    """A press or a drag on a chart, in the values of its axes."""

    x: float
    y: float
    is_press: bool


OnPointer = Callable[[Any, Pointer], Mapping[str, object]]
"""From the settings and a pointer to the settings that change."""

Lane = Literal["main", "side"]
"""A page's main chart has its own queue, so that it never waits for the other views."""


@dataclass(frozen=True)
class View:
    draw: Callable[[Any], Chart | Panel]
    whole: Callable[[Any], Chart] | None = None  # the chart for files, with all its layers
    script: Callable[[Any, Mapping[str, Any]], str] | None = None
    on_pointer: OnPointer | None = None
    lane: Lane = "side"
    rough: Callable[[Any], Chart] | None = None  # a quicker version, while a slider moves


@dataclass(frozen=True)
class Work:
    """A page's long computation, which advances for as long as its progress panel is unfinished."""

    panel: str  # the name of that view
    jobs: Callable[[Any], Sequence[Job]]  # The first one gets the next turn.
    # The settings with which the other views show just what the panel reports.
    as_reported: Callable[[Any], Any] = lambda settings: settings


@dataclass
class Board:
    base: Declared
    views: dict[str, View] = field(default_factory=dict)
    work: Work | None = None
    is_presenting: bool = False
    # Holding the jobs keeps other visitors from pushing them out of the shared cache.
    jobs: Sequence[Job] = ()
    slow_until: dict[str, float] = field(default_factory=dict)  # for each view that was slow
    locks: dict[str, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))
    # Only its own visitor learns the token, so nobody else can reach the board or its data.
    token: str = field(default_factory=secrets.token_urlsafe)

    def __post_init__(self) -> None:
        BOARDS[self.token] = self

    def settings_for(self, name: str, texts: Mapping[str, str]) -> Any:
        """The settings with which this view is drawn."""
        settings = self.base.updated(texts)
        if self.work and name != self.work.panel:
            return self.work.as_reported(settings)
        return settings


BOARDS: WeakValueDictionary[str, Board] = WeakValueDictionary()
"""Only a visitor's session holds a board, so the board is freed with the session."""
