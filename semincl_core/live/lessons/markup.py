"""Markdown with formulas, as HTML. Whatever HTML an author writes stays text."""

from collections.abc import Sequence
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

_MATH_TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mtable", "mtr", "mtd"),
}
_MATH_ATTRIBUTES = {
    "display",
    "displaystyle",
    "stretchy",
    "accent",
    "mathvariant",
    "width",
    "columnalign",
}


class LessonError(ValueError):
    """A mistake in a lesson, on this line of its file."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


def _mathml(latex: str, options: dict[str, Any]) -> str:
    try:
        source = latex.replace("{aligned}", "{align*}")  # The converter knows only this name.
        mathml = convert(source, display="block" if options["display_mode"] else "inline")
    except Exception:  # The converter's errors share no narrower class.
        mathml = None
    # It passes a command that it does not know on as text.
    if mathml is None or "<mi>\\" in mathml or latex.count("{") != latex.count("}"):
        raise ValueError(f"The formula ${latex}$ cannot be typeset.")
    return nh3.clean(mathml, tags=_MATH_TAGS, attributes={"*": _MATH_ATTRIBUTES})


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .use(
        dollarmath_plugin,
        allow_labels=False,
        allow_digits=False,
        allow_space=False,
        renderer=_mathml,
    )
)
parse = _MARKDOWN.parse


def render(tokens: Sequence[Token]) -> str:
    """Each token is tried alone first, so that a mistake has a line."""
    line = 1
    for token in tokens:
        line = token.map[0] + 1 if token.map else line
        _render_checked(token, line)
    return _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})


def render_inline(text: str, line: int) -> str:
    return _render_checked(_MARKDOWN.parseInline(text.strip())[0], line)


def _render_checked(token: Token, line: int) -> str:
    html = ""
    for part in token.children or [token]:
        if part.type == "image":
            raise LessonError(line, "A lesson loads nothing, so it cannot show an image.")
        try:
            html += _MARKDOWN.renderer.render([part], _MARKDOWN.options, {})
        except ValueError as error:
            raise LessonError(line, str(error)) from None
        line += part.type in ("softbreak", "hardbreak")
    return html.replace(">\n", ">")
