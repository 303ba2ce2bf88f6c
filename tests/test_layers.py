import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "semincl_core"
LEVELS = {
    "numerics": 0,
    "estimators": 1,
    "data": 2,
    "experiments": 3,
    "figures": 4,
    "live": 5,
    "bench": 5,
    "paper": 6,
    "site": 6,
    "ui": 7,
    "cli": 7,
}
LIBRARY_LEVELS = {"sklearn": 1, "pandas": 1, "plotly": 4, "streamlit": 7, "starlette": 5}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def level(parts):
    if parts[0] == "semincl_core":
        return LEVELS.get(parts[1], LEVELS["estimators"])
    return LIBRARY_LEVELS.get(parts[0], 0)


def test_every_folder_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LEVELS)


@pytest.mark.parametrize("layer", LEVELS)
def test_imports_point_one_way(layer):
    upward = [
        f"{path.name} imports {'.'.join(parts)}"
        for path in (PACKAGE / layer).rglob("*.py")
        for parts in imports(path)
        if level(parts) > LEVELS[layer]
    ]
    assert upward == []


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("from semincl_core import *", {"streamlit", "plotly"}),
        ("from semincl_core.figures import diversity, stability", {"streamlit", "sklearn"}),
        ("from semincl_core.live import lessons, routes, verdict", {"streamlit"}),
    ],
)
def test_what_an_import_does_not_load(code, absent):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "numpy" in loaded
    assert absent.isdisjoint(loaded)
