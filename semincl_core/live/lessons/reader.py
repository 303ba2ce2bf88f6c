"""Reading a folder of lessons. Each Markdown file is one, in the order of their names."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from markdown_it.token import Token

from semincl_core.experiments.caching import cached
from semincl_core.live.lessons import Lesson, Screen
from semincl_core.live.lessons.blocks import read_figure, read_prediction
from semincl_core.live.lessons.markup import LessonError, parse, render

COURSE = Path(__file__).with_name("course")
FOLDER_VARIABLE = "SEMINCL_LESSONS"
_MAX_BYTES = 200_000


class CourseError(ValueError):
    """The lessons cannot be shown. The message names the file and line of each mistake."""


def read_lessons(folder: Path = COURSE) -> list[Lesson]:
    paths = [path for path in folder.glob("*.md") if not path.name.startswith(".")]
    if not paths:
        raise CourseError(f"There is no .md file in {folder}.")
    lessons, problems = [], []
    for path in sorted(paths, key=_natural_order):
        try:
            lessons.append(read_lesson(_text_of(path)))
        except LessonError as error:
            problems.append(f"{path.name}, line {error.line}: {error}")
    if problems:
        raise CourseError("\n".join(problems))
    return lessons


@cached(64)
def read_lesson(text: str) -> Lesson:
    tokens = parse(text)
    if not tokens or tokens[0].tag != "h1":
        raise LessonError(1, "A lesson starts with its title, as in “# Ensembles”.")
    screens = tuple(_screen(part) for part in _screens(tokens[3:]) if part)
    if not screens:
        raise LessonError(1, "This lesson has nothing but its title.")
    return Lesson(tokens[1].content, screens)


def _text_of(path: Path) -> str:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise LessonError(1, f"A lesson may hold at most {_MAX_BYTES // 1000} kB.")
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise LessonError(1, f"The file cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise LessonError(line, "This is not UTF-8 text. Save the file as UTF-8.") from None


def _natural_order(path: Path) -> str:
    """Lesson 10 comes after lesson 9."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), path.name.lower())


def _is_block(token: Token, kind: str) -> bool:
    return token.type == "fence" and token.info.strip().lower() == kind


def _screens(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """A rule ends a screen. A second figure starts one, at its heading if it has one."""
    screen: list[Token] = []
    for token in tokens:
        if token.type == "hr" and token.level == 0:
            yield screen
            screen = []
            continue
        figures = [at for at, each in enumerate(screen) if _is_block(each, "figure")]
        if figures and _is_block(token, "figure"):
            headings = (
                at for at in range(figures[0], len(screen)) if screen[at].type == "heading_open"
            )
            start = max(headings, default=figures[0] + 1)
            yield screen[:start]
            screen = screen[start:]
        screen.append(token)
    yield screen


def _screen(tokens: Sequence[Token]) -> Screen:
    figure, prose = None, []
    for token in tokens:
        line = token.map[0] + 1 if token.map else 1
        if _is_block(token, "figure"):
            figure = read_figure(token.content, line)
        elif _is_block(token, "predict"):
            prose.append(Token("html_block", "", 0, content=read_prediction(token.content, line)))
        else:
            prose.append(token)
    return Screen(render(prose), figure)
