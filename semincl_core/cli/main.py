"""`semincl` starts the app; `semincl <command>` runs without a browser."""

import sys
from importlib import import_module
from pathlib import Path

COMMANDS = {
    "sweep": "vary one or two parameters over many seeds",
    "fit": "predict a column of a CSV, TSV or xlsx file",
    "reproduce": "regenerate the paper's figures and tables",
}


def app_script() -> Path:
    """The checkout's own app.py in an editable install, otherwise the wheel's copy."""
    root = Path(__file__).resolve().parents[2]
    in_wheel = root / "semincl_app" / "app.py"
    return in_wheel if in_wheel.exists() else root / "app.py"


def main() -> None:
    arguments = sys.argv[1:]
    first = arguments[0] if arguments else "--"
    if first in COMMANDS:
        import_module(f"semincl_core.cli.{first}").main(arguments[1:])
    elif first in ("-h", "--help"):
        print(_usage())
    elif not first.startswith("-"):
        sys.exit(f"semincl: unknown command {first!r}\n\n{_usage()}")
    else:
        from streamlit.web.cli import main as streamlit

        streamlit(["run", str(app_script()), *arguments], prog_name="streamlit")


def _usage() -> str:
    rows = {"[flags]": "start the app; flags go to Streamlit, as in --server.port 8600"} | COMMANDS
    lines = [f"  semincl {name:<11}{meaning}" for name, meaning in rows.items()]
    return "\n".join(["usage:", *lines, "Add --help after a command for its options."])
