"""Long work shares the cores with sliders, so it rests while another visitor drags."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from cachetools import TTLCache

_DRAG_GAP_SECONDS = 0.1  # A drag asks for its chart more often than this.
_REST = 3.0  # times as long as the last piece of work took
_LONGEST_REST_SECONDS = 10.0
_dragging: TTLCache[str, None] = TTLCache(1000, _DRAG_GAP_SECONDS)  # the tokens of boards


def note_drag(token: str) -> None:
    _dragging[token] = None


class SlowLane:
    """It does one piece of work at a time, and advances even if the drags never end."""

    def __init__(self) -> None:
        self._lock, self._rested_at = asyncio.Lock(), 0.0

    @asynccontextmanager
    async def turn(self, token: str) -> AsyncIterator[None]:
        async with self._lock:
            while time.monotonic() < self._rested_at and _dragging.keys() - {token}:
                await asyncio.sleep(_DRAG_GAP_SECONDS / 2)
            start = time.monotonic()
            yield
            end = time.monotonic()
            self._rested_at = end + min(_REST * (end - start), _LONGEST_REST_SECONDS)
