"""A table for reading, written as HTML or as LaTeX."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

import pandas as pd

from semincl_core.figures.style import number

# Colours are translucent, so one style serves the report and both of the app's themes.
STYLE = """
.sheet { overflow-x: auto; margin-bottom: 0.8rem; }
.sheet table { border-collapse: collapse; font-size: 0.8rem; font-variant-numeric: tabular-nums; }
.sheet > b { font-weight: 600; font-size: 1rem; }
.sheet :is(th, td) { padding: 0.2rem 0.45rem; border-bottom: 1px solid #8a8f9944; text-align: left; vertical-align: top; line-height: 1.3; }
.sheet:not(.wraps) td { white-space: nowrap; }
.sheet small { display: block; font-size: inherit; opacity: 0.65; }
.claim { border-bottom: 1px solid #8a8f9944; padding: 0.3rem 0; font-size: 0.92rem; }
.claim summary { cursor: pointer; }
.claim p { margin: 0.3rem 0; font-size: inherit; }
.claim summary small { display: block; margin-left: 1rem; font-size: 0.82rem; opacity: 0.75; }
.claim mark { padding: 0.05rem 0.5rem; border-radius: 1rem; white-space: nowrap; color: inherit; background: #8a8f9933; }
.claim mark.holds { background: #17afc355; }
.claim mark.conditional { background: none; outline: 1.5px solid #17afc3; outline-offset: -1.5px; }
"""  # noqa: E501
_AT_MOST_TEXT_WIDTH = r"\ifdim\width>\textwidth\textwidth\else\width\fi"
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"±": r"$\pm$", "−": "$-$", "λ": r"$\lambda$", "α": r"$\alpha$", "†": r"$\dagger$"}
    | {"²": "$^2$", "³": "$^3$", "<": "$<$", ">": "$>$", "≥": r"$\geq$", "∞": r"$\infty$"}
    | {"“": "``", "”": "''", "–": "--", "\u00a0": "~"}
)


class Cell(NamedTuple):
    text: str
    below: str = ""  # a second, fainter line
    is_bold: bool = False

    def html(self) -> str:
        text = f"<b>{escape(self.text)}</b>" if self.is_bold else escape(self.text)
        return text + (f"<small>{escape(self.below)}</small>" if self.below else "")

    def latex(self) -> str:
        text = self.text.translate(_LATEX)
        text = rf"\textbf{{{text}}}" if self.is_bold else text
        if not self.below:
            return text
        lines = rf"{text} \\ \textit{{{self.below.translate(_LATEX)}}}"
        return rf"\begin{{tabular}}[t]{{@{{}}l@{{}}}}{lines}\end{{tabular}}"


@dataclass(frozen=True)
class Sheet:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell | str]]
    wraps: bool = False  # If true, long cells break into lines.

    def html(self) -> str:
        table = self._frame(Cell.html).to_html(index=False, escape=False, border=0)
        title = f"<b>{escape(self.title)}</b>"
        return f'<div class="sheet{" wraps" * self.wraps}">{title}{table}</div>'

    def latex(self) -> str:
        """A float that needs the packages booktabs and graphicx."""
        columns = (r"p{0.5\textwidth}" if self.wraps else "l") * len(self.header)
        table = self._frame(Cell.latex).to_latex(index=False, column_format=columns, escape=False)
        return (
            f"\\begin{{table*}}\n\\caption{{{Cell(self.title).latex()}}}\n"
            f"\\centering\\resizebox{{{_AT_MOST_TEXT_WIDTH}}}{{!}}{{{table}}}\n\\end{{table*}}\n"
        )

    def __str__(self) -> str:
        return f"{self.title}\n{self._frame(lambda cell: cell.text).to_string(index=False)}"

    def _repr_html_(self) -> str:
        return self.html()

    def _frame(self, markup: Callable[[Cell], str]) -> pd.DataFrame:
        header, *rows = (
            [markup(Cell(cell) if isinstance(cell, str) else cell) for cell in row]
            for row in [self.header, *self.rows]
        )
        return pd.DataFrame(rows, columns=header)


def mean_and_deviation(mean: float, deviation: float, in_percent: bool) -> str:
    digits = ".3g" if mean >= 100 else ".1f" if in_percent else ".3f"
    return "±".join(f"{value:{digits}}" for value in (mean, deviation) if pd.notna(value))


def interval_text(value: float, low: float, high: float, label: str = "") -> str:
    if pd.isna(value):
        return "–"
    value, low, high = (round(each, 3) + 0.0 for each in (value, low, high))
    return number(value) + ("" if pd.isna(low) else f" ({label}{number(low)} to {number(high)})")
