"""Finished runs on disk, so that a long computation can be stopped and resumed."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

_PACKAGE = Path(__file__).parents[1]
_DISPLAY_LAYERS = ("cli", "figures", "live", "ui")  # A change to these cannot change a run.


class StoreError(OSError):
    """The folder cannot be used. The message says why, and what to do."""


class RunStore:
    """A run is on disk as soon as it is saved. Runs with other keys stay in the store."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE IF NOT EXISTS runs (key TEXT PRIMARY KEY, run TEXT)")

    def load(self, key: str) -> Any:
        """The text or bytes that were saved with this key, or None."""
        row = self._database.execute("SELECT run FROM runs WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def save(self, key: str, run: str | bytes) -> None:
        self._database.execute("INSERT OR REPLACE INTO runs VALUES (?, ?)", (key, run))


@contextmanager
def open_store(folder: Path) -> Iterator[RunStore]:
    """Locks the folder. The operating system releases the lock even if the process is killed."""
    path = folder / "runs.sqlite"
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with (
            FileLock(folder / ".lock", timeout=0),
            closing(sqlite3.connect(path, isolation_level=None)) as database,
        ):
            yield RunStore(database)
    except Timeout:
        raise StoreError(
            f"Another run is using {folder}. Wait, or choose another folder."
        ) from None
    except sqlite3.Error as error:
        raise StoreError(f"Cannot use {path} ({error}). Choose another folder.") from None


def run_key(*inputs: object) -> str:
    """A key that changes when a run's inputs, our code or a numerical library changes."""
    return _digest((inputs, versions()))


@cache
def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("semincl", "numpy", "scipy", "scikit-learn")}
    sources = {
        name.as_posix(): path.read_text("utf-8")
        for path in _PACKAGE.rglob("*.py")
        if (name := path.relative_to(_PACKAGE)).parts[0] not in _DISPLAY_LAYERS
    }
    return libraries | {"source": _digest(sorted(sources.items()))}


def _digest(value: object) -> str:
    return sha256(repr(value).encode()).hexdigest()[:24]
