"""Writing files so that a failure never damages an existing file."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from errno import EACCES, EISDIR
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock


def check_writable(path: Path) -> None:
    """Raise the error that writing would raise, before any time is spent on the contents."""
    with _draft_beside(path.resolve()):
        pass


def replace_file(path: Path, write: Callable[[BinaryIO], object]) -> None:
    """If anything fails, `path` keeps its old contents. It is never half written."""
    path = path.resolve()  # We write to the target of a symbolic link, and keep the link.
    with _draft_beside(path) as draft:
        with draft.open("wb") as file:
            write(file)
            file.flush()
            os.fsync(file.fileno())  # A full disk may show only now.
        draft.replace(path)


def write_text(path: Path, text: str) -> None:
    replace_file(path, lambda file: file.write(text.encode()))


def remove_stale_drafts(folder: Path) -> None:
    """Delete the .partial files of killed processes. A running process locks its draft."""
    for path in folder.iterdir():
        if path.match(".semincl-*.partial"):
            with suppress(OSError), _owning(path):  # A lock that is taken raises an OSError.
                pass


@contextmanager
def _owning(draft: Path) -> Iterator[None]:
    """Locks the draft, and deletes it afterwards."""
    lock_file = draft.with_suffix(".lock")
    lock = FileLock(lock_file, timeout=0)
    lock.acquire()
    try:
        yield
    finally:
        lock.release()
        draft.unlink(missing_ok=True)
        lock_file.unlink(missing_ok=True)


@contextmanager
def _draft_beside(path: Path) -> Iterator[Path]:
    if path.exists() and not path.is_file():
        raise OSError(EISDIR, "It is not an ordinary file")
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(EACCES, "The file is read-only")
    remove_stale_drafts(path.parent)
    draft = path.with_name(f".semincl-{secrets.token_hex(6)}.partial")
    with _owning(draft):
        draft.touch(exist_ok=False)
        if path.exists():
            shutil.copymode(path, draft)
        yield draft
