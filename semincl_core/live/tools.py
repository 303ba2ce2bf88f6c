"""The tools under a main chart: their words, and the pen."""

from collections.abc import Mapping

from semincl_core.data import drawing
from semincl_core.experiments.fields import Declared
from semincl_core.live.board import OnPointer, Pointer

TOOL_NAMES = {
    drawing.LABELED: "Labeled",
    drawing.PLUS: "Class +1",
    drawing.MINUS: "Class −1",
    drawing.UNLABELED: "Unlabeled",
    drawing.ERASE: "Erase",
    drawing.GAP: "Move gap",
    drawing.MUST_LINK: "Must-link",
    drawing.CANNOT_LINK: "Cannot-link",
}
DRAWING_IS_FULL = (
    f"A drawing holds at most {drawing.MAX_POINTS} points. Undo or clear to draw more."
)
PIN_HELP = "A pinned fit stays on the plot, so that you can compare later fits with it."
HIDE_LABEL = "Controls to hide, for a slide or a course page"
PRESENT_LABEL = "Large type and thick lines, for a projector"


def pen(tool: str, name: str) -> OnPointer:
    """Adds to the drawing in the setting `name`."""

    def add_point(settings: Declared, pointer: Pointer) -> Mapping[str, str]:
        text, moves_gap = getattr(settings, name), tool == drawing.GAP
        if moves_gap and not pointer.is_press:
            text = drawing.undo(text)  # Only where the gap ends up matters.
        return {name: drawing.add_point(text, tool, *pointer[:2], moves_gap or pointer.is_press)}

    return add_point
