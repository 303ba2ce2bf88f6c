import re
from importlib import import_module
from pathlib import Path

import pytest

from semincl_core.live.charts import CHARTS
from semincl_core.live.lessons.reader import read_lesson
from semincl_core.live.lessons.views import is_solved

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "name", ["README.md", "docs/library.md", "docs/ssl-elm.md", "docs/automatic.md"]
)
def test_examples_run(name):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / name).read_text("utf-8"), re.DOTALL)
    names = {}
    exec("\n".join(examples), names)
    assert names["model"].n_features_in_


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_manual_and_the_charts_use_only_public_names():
    rows = re.findall(r"^\| `(\S+)` \| (.*?) \|", (ROOT / "docs/api.md").read_text("utf-8"), re.M)
    public = {(module, name) for module, names in rows for name in re.findall(r"`(\w+)`", names)}
    assert all(hasattr(import_module(module), name) for module, name in public)
    manual = "\n".join(page.read_text("utf-8") for page in PAGES)
    imports = re.findall(r"^from (semincl_core\S*) import (.*)", manual, re.M)
    used = {(module, name) for module, names in imports for name in names.split(", ")}
    used |= {(chart.draw.__module__, chart.draw.__name__) for chart in CHARTS.values()}
    assert used - public == set()


def test_the_example_lesson_is_one_and_the_manual_names_every_chart():
    manual = (ROOT / "docs/lessons.md").read_text("utf-8")
    example = re.findall(r"````markdown\n(.*?)````", manual, re.DOTALL)[0]
    figure = read_lesson(example).screens[0].figure
    assert not is_solved(figure, figure.settings)
    assert is_solved(figure, figure.settings.updated({"lambda1": "1"}))
    assert [name for name in CHARTS if f"`{name}`" not in manual] == []
