"""Every setting of the SemiNCL pages, with its range, default and help."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

from semincl_core.data.drawing import parse_drawing
from semincl_core.experiments.demos import POOL_SIZE, GaussiansDemo, SincDemo, Source
from semincl_core.experiments.fields import (
    Choice,
    Declared,
    Flag,
    Number,
    Text,
    decades,
    setting,
    steps,
)
from semincl_core.numerics.objective import Penalties

# The paper's bound is 4 at M = 2, and the slider goes past it for every M.
_LAMBDA1 = (*steps(0.0, 1.2, 0.01), 1.25, 1.3, 1.4, 1.5, 1.75, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5)
_LAMBDA2 = (*decades(-7, -3, (1, 2, 5))[:-1], *decades(-3, 0, (1, 1.2, 1.5, 2, 2.5, *range(3, 10))))
_SEEDS = tuple(range(1000))
_CENTRES = tuple(range(1, 13))

# Chosen by the median over seeds; benchmarks/choose_defaults.py has the rule.
DEFAULTS: dict[str, dict[str, Any]] = {
    "sinc": {},
    "gaussians": {
        "lambda1": 0.7,
        "lambda2": 0.02,
        "alpha": 0.01,
        "n_labeled": 1104,
        "n_unlabeled": 368,
        "noise": 0.4,
        "tune_bases": False,
    },
}


def _read_pin(text: str) -> "Settings":
    texts = dict(parse_qsl(text))
    if "pin" in texts:
        raise ValueError("may not hold another pin")
    try:
        return Settings().updated(texts)
    except ValueError:
        raise ValueError("is not a pinned fit") from None


@dataclass(frozen=True)
class FitSettings(Declared):
    """What a fit depends on. `of(dataset="gaussians")` gives that demo's own defaults."""

    PRESET_BY = ("dataset",)

    dataset: str = setting(
        "sinc",
        Choice(
            "Data", "The paper's two examples.", {"sinc": "Sinc", "gaussians": "Eight Gaussians"}
        ),
    )
    lambda1: float = setting(
        0.7,
        Number(
            "λ1 · labeled diversity",
            "Rewards members for disagreeing on labeled points. At 0 each learns alone; at 1 they "
            "learn as one network.",
            _LAMBDA1,
        ),
    )
    lambda2: float = setting(
        -0.1,
        Number(
            "λ2 · unlabeled diversity",
            "Rewards members for disagreeing on unlabeled points. A negative value asks them to "
            "agree there, which is our extension. The scale is logarithmic on both sides of 0.",
            (-10.0, -5.0, -2.0, *(-v for v in _LAMBDA2[::-1]), 0.0, *_LAMBDA2, 1.2, 1.5, 2.0, 4.5),
        ),
    )
    n_members: int = setting(
        25,
        Number(
            "M · members",
            "The number of networks that are averaged. More members extend the existing ones.",
            tuple(range(1, 101)),
        ),
    )
    n_unlabeled: int = setting(
        2000,
        Number(
            "V · unlabeled points",
            "Inputs without a target. They enter only through the λ2 term.",
            (0, 1, 2, 5, 10, 20, 30, 40, *range(50, POOL_SIZE + 1, 50)),
        ),
    )
    alpha: float = setting(
        1e-6,
        Number(
            "α · ridge",
            "Penalizes large weights. A larger α allows a larger λ2.",
            decades(-10, 0),
        ),
    )
    noise: float = setting(
        0.2,
        Number(
            "Noise",
            "The standard deviation of the targets (sinc) or of each Gaussian.",
            steps(0.0, 1.0, 0.01),
        ),
    )
    n_labeled: int = setting(
        400,
        Number(
            "N · labeled points",
            "Inputs with a target.",
            (*range(2, 20, 2), *range(20, 200, 10), *range(200, 2001, 25)),
        ),
    )
    min_centres: int = setting(
        4, Number("Fewest centres", "The fewest basis functions that a member has.", _CENTRES)
    )
    max_centres: int = setting(
        10, Number("Most centres", "The most basis functions that a member has.", _CENTRES)
    )
    tune_bases: bool = setting(
        True, Flag("Tune bases", "Move each member's centres and widths by gradient descent.")
    )
    data_seed: int = setting(0, Number("Data seed", "Draws other points.", _SEEDS))
    network_seed: int = setting(0, Number("Network seed", "Draws other centres.", _SEEDS))
    layout: str = setting(
        "rows",
        Choice(
            "Layout",
            "Where the Gaussians lie. The paper gives no means, so these are ours.",
            {
                "rows": "Rows: unlabeled ends",
                "hooks": "Hooks: the ends turn inward",
                "crossed": "Crossed: unlabeled data cannot help",
            },
        ),
    )
    sinc_drawing: str = setting(
        "",
        Text("Drawing", "Strokes on the sinc plot.", partial(parse_drawing, tools=SincDemo.tools)),
    )
    gaussians_drawing: str = setting(
        "",
        Text(
            "Drawing",
            "Strokes on the Gaussians.",
            partial(parse_drawing, tools=GaussiansDemo.tools),
        ),
    )

    @property
    def penalties(self) -> Penalties:
        return Penalties(self.lambda1, self.lambda2, self.alpha)

    @property
    def n_centres(self) -> tuple[int, int]:
        return min(self.min_centres, self.max_centres), max(self.min_centres, self.max_centres)

    @property
    def source(self) -> Source:
        return self.demo

    @property
    def demo(self) -> SincDemo | GaussiansDemo:
        shared = (self.n_labeled, self.noise, self.data_seed)
        if self.dataset == "sinc":
            return SincDemo(*shared, self.sinc_drawing)
        return GaussiansDemo(*shared, self.gaussians_drawing, self.layout)

    def as_pin(self) -> str:
        return self.link(*self.declarations().keys() - FitSettings.declarations().keys())

    def _defaults_given(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return (
            DEFAULTS[values["dataset"]]
            if values.get("dataset", self.dataset) != self.dataset
            else {}
        )


@dataclass(frozen=True)
class Settings(FitSettings):
    """A fit, and how it is shown."""

    show_members: bool = setting(
        False, Flag("Members' boundaries", "Draw each member's own decision boundary.")
    )
    member: int = setting(
        0,
        Number(
            "Inspect member",
            "Shows one member and its basis functions. 0 shows none.",
            tuple(range(101)),
        ),
    )
    pin: str = setting("", Text("Pinned fit", "A fit to compare with.", _read_pin))
    map_value: str = setting(
        "error",
        Choice(
            "Map of",
            "What the colours show.",
            {"error": "Test error", "eigenvalue": "Least eigenvalue"},
        ),
    )
    map_scale: str = setting(
        "log",
        Choice(
            "λ2 axis",
            "A linear axis shows how thin the exact region is; a logarithmic one shows its shape.",
            {"log": "Logarithmic", "linear": "Linear"},
        ),
    )
    descent_step: int = setting(
        5,
        Number(
            "Member updates",
            "Block descent starts from zero weights and updates one member at a time.",
            (*range(100), *range(100, 1001, 25)),
        ),
    )

    @property
    def pinned(self) -> "Settings | None":
        pinned = _read_pin(self.pin)
        return pinned if self.pin and pinned.dataset == self.dataset else None
