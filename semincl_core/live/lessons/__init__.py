"""Lessons: Markdown files with formulas and live figures. docs/lessons.md describes the format."""

from dataclasses import dataclass
from typing import NamedTuple

from semincl_core.experiments.fields import Declared


class Condition(NamedTuple):
    """One part of an exercise's goal. Each side is a number, or the name of one."""

    left: str
    comparison: str
    right: str


@dataclass(frozen=True)
class LiveFigure:
    charts: tuple[str, ...]
    captions: tuple[str, ...]  # HTML in place of the charts' own lines on what to notice
    settings: Declared
    sliders: tuple[str, ...]
    text: str  # HTML, with the names of computed numbers in braces
    goal: tuple[Condition, ...]
    solved: str  # HTML that shows once the goal is reached


@dataclass(frozen=True)
class Screen:
    prose: str  # HTML
    figure: LiveFigure | None


@dataclass(frozen=True)
class Lesson:
    title: str
    screens: tuple[Screen, ...]
