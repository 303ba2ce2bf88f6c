"""What one visitor's page shows: functions from settings to charts and panels.

A page run only registers these views. The browser then asks for each over HTTP, which is several
times quicker than a rerun and lets the main chart go first.
"""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple
from weakref import WeakValueDictionary

from semincl_core.experiments.fields import Declared
from semincl_core.figures.chart import Chart


class Panel(NamedTuple):
    """Text that follows the sliders. Whoever makes it escapes what came from a visitor."""

    html: str
    limits: Mapping[str, float] = {}  # marked on the sliders of these settings
    unfinished: bool = False  # Asking again gives news.


class Pointer(NamedTuple):
    """A press or a drag on a chart, in the values of its axes."""

    x: float
    y: float
    is_press: bool


OnPointer = Callable[[Any, Pointer], Mapping[str, object]]
"""From the settings and a pointer to the settings that change."""

Lane = Literal["main", "side", "long"]
"""Where a view queues: as a page's first chart, beside it, or as work that takes seconds."""

Work = Callable[[Any], object]
"""From the settings to a long computation, as far as it has come."""


@dataclass(frozen=True)
class View:
    draw: Callable[[Any], Chart | Panel]
    whole: Callable[[Any], Chart] | None = None  # what leaves as a file, if more than `draw`
    script: Callable[[Any], str] | None = None
    on_pointer: OnPointer | None = None
    lane: Lane = "side"


@dataclass
class Board:
    base: Declared
    views: dict[str, View] = field(default_factory=dict)
    # Each chart's work in progress, which other visitors would push out of a shared cache.
    held: dict[str, object] = field(default_factory=dict)
    turns: dict[str, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))
    # Only its own visitor learns the token, so nobody else can reach the board or its data.
    token: str = field(default_factory=secrets.token_urlsafe)

    def __post_init__(self) -> None:
        BOARDS[self.token] = self


BOARDS: WeakValueDictionary[str, Board] = WeakValueDictionary()
"""A session holds its boards, so they go when it does."""
