"""Starting the app with Streamlit."""

import argparse
import os
import re
import sys
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from streamlit.config import get_config_files
from streamlit.web.cli import main as streamlit


def app_script() -> Path:
    """The checkout's own app.py in an editable install, otherwise the wheel's copy."""
    root = Path(__file__).resolve().parents[2]
    in_wheel = root / "semincl_app" / "app.py"
    return in_wheel if in_wheel.exists() else root / "app.py"


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("semincl", add_help=False, allow_abbrev=False)
    parser.add_argument("--lessons", type=Path, metavar="FOLDER")
    options, flags = parser.parse_known_args(arguments)
    if options.lessons:
        _serve_lessons(options.lessons.resolve())
    # Streamlit ranks the configuration beside the script above the user's own files. It ranks the
    # environment above both, and flags above that.
    for option, value in users_choices().items():
        words = re.sub("(?<=[a-z])(?=[A-Z])", "_", option).replace(".", "_")
        os.environ.setdefault(f"STREAMLIT_{words.upper()}", str(value))
    streamlit(["run", str(app_script()), *flags], prog_name="streamlit")


def _serve_lessons(folder: Path) -> None:
    from semincl_core.live.lessons.reader import FOLDER_VARIABLE, CourseError, read_lessons

    try:
        read_lessons(folder)
    except CourseError as error:
        sys.exit(str(error))
    os.environ[FOLDER_VARIABLE] = str(folder)


def users_choices() -> dict[str, object]:
    """The options that our configuration sets, and that the user's own files set too."""
    ours = app_script().parent / ".streamlit" / "config.toml"
    files = (Path(name).resolve() for name in get_config_files("config.toml"))
    theirs = {name: value for file in files if file != ours for name, value in _read(file).items()}
    choices = {}
    for option in _read(ours):
        for_both_themes = re.sub(r"^theme\.(light|dark)\.", "theme.", option)
        if (value := theirs.get(option, theirs.get(for_both_themes))) is not None:
            choices[option] = value
    return choices


def _read(file: Path) -> dict[str, object]:
    with suppress(OSError, ValueError):  # Streamlit itself reports a malformed file.
        return dict(_flattened(tomllib.loads(file.read_text("utf-8"))))
    return {}


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
