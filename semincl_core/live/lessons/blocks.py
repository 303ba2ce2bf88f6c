"""A lesson's two kinds of fenced block, `figure` and `predict`. Both are written in YAML."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import yaml

from semincl_core.experiments.fields import Declared, Number
from semincl_core.experiments.settings import Settings
from semincl_core.live.lessons import Condition, LiveFigure
from semincl_core.live.lessons.markup import LessonError, render_inline
from semincl_core.live.lessons.numbers import PLACEHOLDER, value_of
from semincl_core.live.lessons.views import CHARTS_FOR, COMPARISONS

_CONDITION = re.compile(rf"(.+?)\s*({'|'.join(COMPARISONS)})\s*([^<>=]+)")
_MAX_CHARTS = 2


class _Block:
    """The entries of a block, which know their lines in the file."""

    def __init__(self, text: str, line: int, needed: set[str], optional: set[str]) -> None:
        self.line, self.nodes = line, dict[str, yaml.Node]()
        try:
            root = yaml.compose(text, yaml.BaseLoader)
        except yaml.YAMLError as error:
            mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
            raise LessonError(
                line + 1 + (mark.line if mark else 0),
                "This is not YAML. Put a text in quotes if it has a colon or starts with a brace.",
            ) from None
        for key, node in root.value if isinstance(root, yaml.MappingNode) else []:
            if str(key.value) not in (needed | optional) - self.nodes.keys():
                names = ", ".join(sorted(needed | optional))
                raise LessonError(
                    self.line_of(key), f"The entries of this block are {names}, once each."
                )
            self.nodes[key.value] = node
        if missing := needed - self.nodes.keys():
            raise LessonError(line, f"This block needs the entry “{min(missing)}”.")

    def line_of(self, node: yaml.Node) -> int:
        return self.line + 1 + node.start_mark.line

    @contextmanager
    def blaming(self, node: yaml.Node) -> Iterator[str]:
        """Gives the node's text, and puts its line on any ValueError."""
        if not isinstance(node, yaml.ScalarNode):
            raise LessonError(
                self.line_of(node), "A single value is needed here. Put a text in quotes."
            )
        try:
            yield node.value
        except LessonError:
            raise
        except ValueError as error:
            raise LessonError(self.line_of(node), str(error)) from None

    def items(self, name: str) -> list[yaml.Node]:
        """A single value counts as a list of one."""
        if (node := self.nodes.get(name)) is None:
            return []
        return node.value if isinstance(node, yaml.SequenceNode) else [node]

    def html(self, node: yaml.Node) -> str:
        with self.blaming(node) as text:
            return render_inline(text, self.line_of(node))


def read_figure(text: str, line: int) -> LiveFigure:
    block = _Block(
        text, line, {"chart"}, {"captions", "settings", "sliders", "text", "goal", "solved"}
    )
    kind, charts = _charts(block)
    settings = _settings(block, kind)
    for name, node in zip(charts, block.items("chart"), strict=True):
        if isinstance(settings, Settings) and not CHARTS_FOR[kind][name].suits(settings.demo):
            raise LessonError(
                block.line_of(node), f"The chart {name} does not suit {settings.dataset}."
            )
    sliders = dict.fromkeys(_slider(block, node, settings) for node in block.items("sliders"))
    goal = tuple(_condition(block, node, settings) for node in block.items("goal"))
    sentence, solved = (_sentence(block, name, settings) for name in ("text", "solved"))
    captions = tuple(map(block.html, block.items("captions")))
    if len(captions) not in (0, len(charts)):
        raise LessonError(
            block.line_of(block.nodes["captions"]), "Give one caption for each chart."
        )
    return LiveFigure(charts, captions, settings, tuple(sliders), sentence, goal, solved)


def read_prediction(text: str, line: int) -> str:
    """A question whose answer stays hidden until the student has chosen. It needs no script."""
    block = _Block(text, line, {"question", "options", "answer", "because"}, set())
    options = [block.html(node) for node in block.items("options")]
    if (answer := block.html(block.nodes["answer"])) not in options:
        raise LessonError(
            block.line_of(block.nodes["answer"]), "The answer must be one of the options."
        )
    choices = "".join(
        f'<label class="{"right" if option == answer else "wrong"}">'
        f'<input type="radio" name="predict-{line}"> {option}</label>'
        for option in options
    )
    question, because = (block.html(block.nodes[name]) for name in ("question", "because"))
    return (
        f'<div class="predict" role="radiogroup"><p><b>Predict.</b> {question}</p>{choices}'
        '<p class="because"><b class="right">Correct.</b><b class="wrong">Not quite.</b> '
        f"{because}</p></div>"
    )


def _charts(block: _Block) -> tuple[type[Declared], tuple[str, ...]]:
    kinds = {name: kind for kind, charts in CHARTS_FOR.items() for name in charts}
    names: list[str] = []
    for node in block.items("chart"):
        with block.blaming(node) as name:
            if name not in kinds:
                raise ValueError(f"There is no chart {name!r}. Choose from {', '.join(kinds)}.")
            if names and (name in names or kinds[name] is not kinds[names[0]]):
                raise ValueError(f"The chart {name} cannot stand beside {names[0]}.")
            names.append(name)
    if not 1 <= len(names) <= _MAX_CHARTS:
        raise LessonError(block.line_of(block.nodes["chart"]), "A figure has one chart or two.")
    return kinds[names[0]], tuple(names)


def _settings(block: _Block, kind: type[Declared]) -> Declared:
    node, texts = block.nodes.get("settings"), dict[str, Any]()
    if node and not isinstance(node, yaml.MappingNode):
        raise LessonError(
            block.line_of(node), "Write settings as in {lambda1: 0.5, n_members: 10}."
        )
    for key, value in node.value if node else []:
        with block.blaming(key) as name, block.blaming(value) as text:
            texts[name] = text
            kind.of().updated(texts)
    return kind.of().updated(texts)


def _slider(block: _Block, node: yaml.Node, settings: Declared) -> str:
    sliders = [name for name, field in settings.declarations().items() if isinstance(field, Number)]
    with block.blaming(node) as name:
        if name not in sliders:
            raise ValueError(f"There is no slider {name!r}. Choose from {', '.join(sliders)}.")
        return name


def _condition(block: _Block, node: yaml.Node, settings: Declared) -> Condition:
    with block.blaming(node) as text:
        if not (found := _CONDITION.fullmatch(text)):
            raise ValueError("A goal compares two numbers, as in error < 5.")
        condition = Condition(*found.groups())
        value_of(condition.left, settings)
        value_of(condition.right, settings)
        return condition


def _sentence(block: _Block, name: str, settings: Declared) -> str:
    if (node := block.nodes.get(name)) is None:
        return ""
    with block.blaming(node):
        for expression in PLACEHOLDER.findall(html := block.html(node)):
            value_of(expression, settings)
        return html
