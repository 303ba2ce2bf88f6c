"""A table for reading, written as HTML or as LaTeX."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

# Colours are translucent, so one style serves the report and both of the app's themes.
STYLE = """
.sheet { overflow-x: auto; margin-bottom: 0.8rem; }
.sheet table { border-collapse: collapse; font-size: 0.8rem; font-variant-numeric: tabular-nums; }
.sheet caption { caption-side: top; text-align: left; font-weight: 600; font-size: 1rem; color: inherit; }
.sheet :is(th, td) { padding: 0.2rem 0.45rem; border-bottom: 1px solid #8a8f9944; text-align: left; vertical-align: top; line-height: 1.3; }
.sheet:not(.prose) td { white-space: nowrap; }
.sheet small { display: block; font-size: inherit; opacity: 0.65; }
.claim { border-bottom: 1px solid #8a8f9944; padding: 0.3rem 0; font-size: 0.92rem; }
.claim summary { cursor: pointer; }
.claim p { margin: 0.3rem 0; font-size: inherit; }
.claim summary small { display: block; margin-left: 1rem; font-size: 0.82rem; opacity: 0.75; }
.claim mark { padding: 0.05rem 0.5rem; border-radius: 1rem; white-space: nowrap; color: inherit; background: #8a8f9933; }
.claim mark.holds { background: #17afc355; }
.claim mark.conditional { background: none; outline: 1.5px solid #17afc3; outline-offset: -1.5px; }
"""  # noqa: E501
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
    rows: Sequence[Sequence[Cell]]
    is_prose: bool = False  # Its cells wrap.

    def html(self) -> str:
        head = "".join(f"<th>{escape(name)}</th>" for name in self.header)
        rows = ("".join(f"<td>{cell.html()}</td>" for cell in row) for row in self.rows)
        caption = f"<caption>{escape(self.title)}</caption>" if self.title else ""
        return (
            f'<div class="sheet{" prose" * self.is_prose}"><table>{caption}<tr>{head}</tr>'
            f"{''.join(f'<tr>{row}</tr>' for row in rows)}</table></div>"
        )

    def latex(self) -> str:
        """A float that needs the packages booktabs and graphicx."""
        column = r"p{0.5\textwidth}" if self.is_prose else "l"
        head, *rows = (
            " & ".join(cell.latex() for cell in row) + r" \\"
            for row in [list(map(Cell, self.header)), *self.rows]
        )
        lines = [
            r"\begin{table*}",
            rf"\caption{{{self.title.translate(_LATEX)}}}",
            rf"\resizebox{{\textwidth}}{{!}}{{\begin{{tabular}}{{{column * len(self.header)}}}",
            *(r"\toprule", head, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}}",
            r"\end{table*}",
        ]
        return "\n".join(lines) + "\n"
