"""Writing files so that a failure never harms what was there."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from errno import EACCES, EISDIR
from pathlib import Path
from typing import BinaryIO


def check_writable(path: Path) -> None:
    """Raise now the error that writing would raise after the work is done."""
    with _draft_beside(path.resolve()):
        pass


def replace_file(path: Path, write: Callable[[BinaryIO], object]) -> None:
    """Whatever fails, `path` is either as it was or whole."""
    path = path.resolve()  # A link stays a link.
    with _draft_beside(path) as draft:
        with draft.open("wb") as file:
            write(file)
            file.flush()
            os.fsync(file.fileno())  # A full disk may show only now.
        draft.replace(path)


def write_text(path: Path, text: str) -> None:
    replace_file(path, lambda file: file.write(text.encode()))


@contextmanager
def _draft_beside(path: Path) -> Iterator[Path]:
    if path.exists() and not path.is_file():
        raise OSError(EISDIR, "It is not an ordinary file")
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(EACCES, "The file is read-only")
    draft = path.with_name(f".semincl-{secrets.token_hex(6)}.partial")
    draft.touch(exist_ok=False)
    try:
        if path.exists():
            shutil.copymode(path, draft)
        yield draft
    finally:
        draft.unlink(missing_ok=True)
