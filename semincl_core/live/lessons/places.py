"""Where a visitor is in the lessons, and how a link says so."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from semincl_core.experiments.fields import Declared
from semincl_core.live.lessons import Lesson, Screen

STEP, SCREEN = "step", "screen"


class Place(NamedTuple):
    """Both count from 1."""

    step: int
    screen: int

    @property
    def name(self) -> str:
        return f"lesson-{self.step}-{self.screen}"

    @property
    def link(self) -> dict[str, str]:
        return {STEP: str(self.step)} | ({SCREEN: str(self.screen)} if self.screen > 1 else {})


def screens_of(lessons: Sequence[Lesson]) -> dict[Place, Screen]:
    return {
        Place(step, number): screen
        for step, lesson in enumerate(lessons, 1)
        for number, screen in enumerate(lesson.screens, 1)
    }


def start_of(screen: Screen) -> Declared:
    return screen.figure.settings if screen.figure else Declared()


def linked_place(link: Mapping[str, str], places: Sequence[Place]) -> Place | None:
    linked = (link.get(STEP, "1"), link.get(SCREEN, "1"))
    return next((place for place in places if tuple(map(str, place)) == linked), None)


def no_such_place(lessons: Sequence[Lesson]) -> str:
    return f"The lesson or screen in this link does not exist. The lessons are 1 to {len(lessons)}."
