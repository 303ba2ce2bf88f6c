"""`semincl` starts the app; `semincl <command>` runs without a browser."""

import signal
import sys
from importlib import import_module
from io import TextIOWrapper

COMMANDS = {
    "sweep": "vary one or two parameters over many seeds",
    "fit": "predict a column of a CSV, TSV or xlsx file",
    "reproduce": "regenerate the paper's figures and tables",
    "site": "write the lessons and explorers as a static web site",
}


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # A console may lack Greek letters, for example.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _dispatch(sys.argv[1:])
    except KeyboardInterrupt as interruption:
        # A command can add a note that says what it has saved.
        print("\nInterrupted.", *getattr(interruption, "__notes__", ()), file=sys.stderr)
        sys.exit(130)


def _dispatch(arguments: list[str]) -> None:
    first = arguments[0] if arguments else "--"
    if first in COMMANDS:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # `kill` acts like Ctrl-C.
        import_module(f"semincl_core.cli.{first}").main(arguments[1:])
    elif first in ("-h", "--help"):
        print(_usage())
    elif not first.startswith("-"):
        sys.exit(f"semincl: unknown command {first!r}\n\n{_usage()}")
    else:
        import_module("semincl_core.cli.app").main(arguments)


def _usage() -> str:
    rows = {
        "[flags]": "start the app; flags go to Streamlit, as in --server.port 8600",
        "--lessons FOLDER": "start the app with your own lessons",
    } | COMMANDS
    lines = [f"  semincl {name:<18}{meaning}" for name, meaning in rows.items()]
    return "\n".join(["usage:", *lines, "Add --help after a command for its options."])
