"""The objective, typeset in MathML, with the current size of each term as a bar."""

from typing import NamedTuple

from semincl_core.experiments import fits
from semincl_core.experiments.settings import FitSettings
from semincl_core.figures.style import number
from semincl_core.live.board import Panel
from semincl_core.live.panels import term

_E = '<span class="sign"><math><mi>E</mi></math></span>'
_MEMBER = "<msub><mi>f</mi><mi>i</mi></msub>"
_MEAN = '<mover accent="true"><mi>f</mi><mo>¯</mo></mover>'


class _Term(NamedTuple):
    setting: str  # whose slider has the same colour
    name: str
    mathml: str
    meaning: str


def _mean_square(over: str, inside: str, bracket: str = "()") -> str:
    start, end = (f'<mo stretchy="false">{each}</mo>' for each in bracket)
    mean = f'<munder><mtext>mean</mtext><mtext>{over}</mtext></munder><mspace width="0.2em"/>'
    return f"{mean}<msup><mrow>{start}{inside}{end}</mrow><mn>2</mn></msup>"


def _weighted(symbol: str, mathml: str) -> str:
    return f'{symbol}<mspace width="0.3em"/>{mathml}'


_SPREAD = f"{_MEMBER}<mo>−</mo>{_MEAN}"
_TERMS = (
    _Term(
        "error",
        "member error",
        _mean_square("labeled", f"{_MEMBER}<mo>−</mo><mi>y</mi>"),
        "This is how far member i is from the target y, averaged over members and labeled points.",
    ),
    _Term(
        "lambda1",
        "labeled diversity",
        _weighted("<msub><mi>λ</mi><mn>1</mn></msub>", _mean_square("labeled", _SPREAD)),
        "This is how far member i is from the members' mean on the labeled points, times λ1.",
    ),
    _Term(
        "lambda2",
        "unlabeled diversity",
        _weighted("<msub><mi>λ</mi><mn>2</mn></msub>", _mean_square("unlabeled", _SPREAD)),
        "This is how far member i is from the members' mean on the unlabeled points, times λ2.",
    ),
    _Term(
        "alpha",
        "ridge penalty",
        _weighted("<mi>α</mi>", _mean_square("members", "<msub><mi>w</mi><mi>i</mi></msub>", "‖‖")),
        "This is the squared length of a member's weights, times α.",
    ),
)


def objective(settings: FitSettings) -> Panel:
    """Equation 5 with the current numbers in it."""
    fit = fits.semincl(settings)
    terms, penalties = fit.objective.terms(fit.weights), fit.penalties
    sizes = [value * weight for value, weight in zip(terms, (1.0, *penalties), strict=True)]
    largest = max(1.0, *map(abs, sizes))  # An ensemble that predicts the mean has an error of 1.
    total = term(
        f"<b>{number(terms.objective(penalties))}</b> in total",
        "The solver makes E stationary. It is equation 5 of the paper, on standardized targets.",
    )
    freedom = term(
        f"<b>{number(fit.objective.degrees_of_freedom(penalties))}</b> degrees of freedom",
        "This is the effective number of parameters, tr(G⁻¹A) / M.",
    )
    cells = [f'<div class="total">{_E}{total}{freedom}</div>']
    for sign, each, size in zip("=−−+", _TERMS, sizes, strict=True):
        cells.append(
            f'<span class="sign">{sign}</span><div data-name="{each.setting}">'
            f'<math display="block">{each.mathml}</math>'
            f'<span class="bar"><span style="width:{abs(size) / largest:.1%}"></span></span>'
            f"{term(f'<b>{number(size + 0.0)}</b> {each.name}', each.meaning)}</div>"
        )
    return Panel("".join(cells))
