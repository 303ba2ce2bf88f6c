"""Every setting of the SemiNCL pages, with its range, default and help."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, Self
from urllib.parse import parse_qsl

from semincl_core.data import Dataset
from semincl_core.data.drawing import GAP, parse_drawing, without_tool
from semincl_core.experiments.caching import cached
from semincl_core.experiments.demo import (
    COMMON_DEFAULTS,
    CURVE_TOOLS,
    MAX_UNLABELED,
    PLANE_TOOLS,
    Demo,
    Sample,
)
from semincl_core.experiments.demos import DEMOS
from semincl_core.experiments.fields import (
    Choice,
    Declared,
    Flag,
    Number,
    SettingsError,
    Text,
    as_texts,
    decades,
    setting,
    steps,
)
from semincl_core.numerics.objective import Penalties

# The paper's bound is 4 at M = 2, and the slider goes past it for every M.
_LAMBDA1 = (*steps(0.0, 1.2, 0.01), 1.25, 1.3, 1.4, 1.5, 1.75, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5)
# Half of the slider covers 0.01 to 1, where λ2 does most. The limit can also be far smaller.
_LAMBDA2 = (
    *(-size for size in decades(-7, 1, (1, 3))[::-1]),
    *(0.0, *decades(-7, -3, (1, 3)), 0.002, 0.003, 0.005, 0.007),
    *(*steps(0.01, 0.09, 0.01), *steps(0.1, 0.28, 0.02), *steps(0.3, 1.0, 0.05)),
    *(1.2, 1.5, 2.0, 4.5),
)
SEEDS = tuple(range(1000))
_CENTRES = tuple(range(1, 13))
_LAYOUTS = {name: title for demo in DEMOS.values() for name, title in demo.layouts.items()}
# No page has a control for each of these, so only Share writes them all.
_IN_EVERY_SHARED_LINK = {
    "tune_bases",
    "layout",
    "member",
    "show_members",
    "map_value",
    "descent_step",
}
_DRAWING = Text(
    "Drawing",
    "The points that you have added or erased.",
    partial(parse_drawing, tools=CURVE_TOOLS + PLANE_TOOLS + GAP),
)


class Source(Protocol):
    """Where the rows of a fit come from. Caches use it as a key."""

    def __hash__(self) -> int: ...

    def load(self, n_unlabeled: int) -> Dataset:
        """The rows to fit and to test on. Only the unlabeled ones depend on `n_unlabeled`."""


@dataclass(frozen=True)
class FitSettings(Declared):
    """What a fit depends on, whatever its data. A subclass says where the rows come from.

    Saved scripts rely on the defaults below. The pages open on those of each demo.
    """

    lambda1: float = setting(
        0.7,
        Number(
            "λ1 · labeled diversity",
            "λ1 rewards members for disagreeing on labeled points. At 0 each member learns alone. "
            "At 1 they learn as one network.",
            _LAMBDA1,
        ),
    )
    lambda2: float = setting(
        -0.1,
        Number(
            "λ2 · unlabeled diversity",
            "λ2 rewards members for disagreeing on unlabeled points. A negative value asks them to "
            "agree there, which is our extension. The steps are very small near 0.",
            _LAMBDA2,
        ),
    )
    n_members: int = setting(
        25,
        Number(
            "M · members",
            "M is the number of networks that are averaged. Raising it keeps the existing ones.",
            tuple(range(1, 101)),
        ),
    )
    n_unlabeled: int = setting(
        2000,
        Number(
            "V · unlabeled points",
            "V is the number of inputs without a target. With none, SemiNCL is plain NCL.",
            (0, 1, 2, 5, 10, 20, 30, 40, *range(50, MAX_UNLABELED + 1, 50)),
        ),
    )
    alpha: float = setting(
        1e-6,
        Number(
            "α · ridge penalty",
            "α penalizes large weights. A larger α allows a larger λ2.",
            decades(-10, 0),
        ),
    )
    n_labeled: int = setting(
        400,
        Number(
            "N · labeled points",
            "N is the number of inputs with a target.",
            (*range(2, 20, 2), *range(20, 200, 10), *range(200, 2001, 25)),
        ),
    )
    centres: str = setting(
        "all",
        Choice(
            "Centres come from",
            "Each basis function is centred on a training point. The paper does not say whether "
            "unlabeled points count.",
            {"labeled": "Labeled points", "all": "Labeled and unlabeled points"},
        ),
    )
    min_centres: int = setting(
        4, Number("Fewest centres", "Each member has at least this many basis functions.", _CENTRES)
    )
    max_centres: int = setting(
        10, Number("Most centres", "Each member has at most this many basis functions.", _CENTRES)
    )
    tune_bases: bool = setting(
        True,
        Flag(
            "Tune centres and widths",
            "Each member first moves its basis functions by gradient descent, as in the paper.",
        ),
    )
    data_seed: int = setting(0, Number("Data seed", "Another seed gives other points.", SEEDS))
    network_seed: int = setting(
        0, Number("Network seed", "Another seed gives other centres.", SEEDS)
    )

    @property
    def source(self) -> Source:
        raise NotImplementedError

    def load(self) -> Dataset:
        """The rows that a page shows. A fit uses these and no others."""
        return self.source.load(self.n_unlabeled)

    @property
    def penalties(self) -> Penalties:
        return Penalties(self.lambda1, self.lambda2, self.alpha)

    @property
    def n_centres(self) -> tuple[int, int]:
        return min(self.min_centres, self.max_centres), max(self.min_centres, self.max_centres)

    @property
    def pinned(self) -> "FitSettings | None":
        """A fit to compare this one with."""
        return None

    def fit_values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in FitSettings.declarations()}

    def data_caption(self) -> str:
        """What a saved figure says about the data, besides its size and seed."""
        return ""


@dataclass(frozen=True)
class DemoSettings(FitSettings):
    """A fit to generated data. `of(dataset="gaussians")` gives that set's own defaults."""

    DATA_SETTING = "dataset"
    KEPT_PER_DATA = (
        *("n_labeled", "n_unlabeled", "noise", "layout", "drawing", "pin", "alpha"),
        *("centres", "min_centres", "max_centres", "tune_bases"),
    )

    dataset: str = setting(
        "sinc",
        Choice(
            "Data",
            "The first two data sets are the paper's examples.",
            {name: demo.title for name, demo in DEMOS.items()},
        ),
    )
    noise: float = setting(
        0.2,
        Number(
            "Noise",
            "This is the standard deviation of the noise. It is added to a curve's targets, or to "
            "the positions of points in the plane.",
            steps(0.0, 1.0, 0.01),
        ),
    )
    layout: str = setting(
        "rows",
        Choice("Layout", "The paper does not say where its clusters lie, so we chose.", _LAYOUTS),
    )
    drawing: str = setting("", _DRAWING)
    sinc_drawing: str = setting("", _DRAWING)
    gaussians_drawing: str = setting("", _DRAWING)

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            parse_drawing(getattr(self, self.demo.drawing_setting), self.demo.tools)
        except ValueError:
            problem = f"{self.demo.drawing_setting} is not a drawing on {self.dataset}."
            raise SettingsError([problem]) from None

    @property
    def demo(self) -> Demo:
        return DEMOS[self.dataset]

    @property
    def source(self) -> Sample:
        demo = self.demo
        drawing = getattr(self, demo.drawing_setting)
        return Sample(demo, self.n_labeled, self.noise, self.data_seed, self.layout, drawing)

    def data_caption(self) -> str:
        demo, tools = self.demo, {stroke.tool for stroke in self.source.strokes}
        parts = {
            demo.title: True,
            f"layout “{self.layout}”": demo.layouts,
            "gap moved": GAP in tools,
            "points drawn or erased": tools - {GAP},
            f"noise {self.noise:g}": "noise" not in demo.unused,
        }
        return ", ".join(part for part, applies in parts.items() if applies)

    def as_pin(self) -> str:
        return self.link(*self.declarations().keys() - DemoSettings.declarations().keys())

    def side_effects(self, names: set[str]) -> dict[str, str]:
        # A gap that stayed where it was moved would hide the layout that is asked for.
        if "layout" in names and self.source.moved_gap is not None:
            return {self.demo.drawing_setting: without_tool(self.source.drawing, GAP)}
        return {}

    @classmethod
    def migrated(cls, link: Mapping[str, str]) -> dict[str, str]:
        """A shared link from before `centres` existed drew them from all points."""
        is_shared = link.keys() >= _IN_EVERY_SHARED_LINK
        return {"centres": "all"} | dict(link) if is_shared else dict(link)

    @classmethod
    def of(cls, **values: Any) -> Self:
        return cls(**_defaults_of(cls.dataset)).updated(as_texts(values))

    def _defaults_given(self, values: Mapping[str, Any]) -> dict[str, Any]:
        dataset = values.get("dataset", self.dataset)
        return {} if dataset == self.dataset else _defaults_of(dataset)


def _defaults_of(dataset: str) -> dict[str, Any]:
    # A value that only some data sets choose must not pass from one to the next.
    names = {"drawing", *(name for demo in DEMOS.values() for name in demo.defaults)}
    plain = {name: getattr(DemoSettings, name) for name in names}
    return plain | COMMON_DEFAULTS | dict(DEMOS[dataset].defaults)


@dataclass(frozen=True)
class MapSettings(FitSettings):
    """A fit, and how its (λ1, λ2) map is shown."""

    map_value: str = setting(
        "error",
        Choice(
            "Colours show",
            "The objective has a minimum where the smallest eigenvalue of its Hessian is positive.",
            {"error": "Test error", "eigenvalue": "Smallest eigenvalue"},
        ),
    )
    map_scale: str = setting(
        "log",
        Choice(
            "λ2 axis",
            "A linear axis shows how thin the stable region is. A logarithmic one shows its shape.",
            {"log": "Logarithmic", "linear": "Linear"},
        ),
    )


@cached(32)
def _read_pin(text: str) -> "Settings | None":
    if not (texts := dict(parse_qsl(text))):
        return None
    if "pin" in texts:
        raise ValueError("may not hold another pin")
    try:
        return Settings.of(**{"centres": "all"} | texts)  # as before `centres` existed
    except (TypeError, ValueError):
        raise ValueError("is not a pinned fit") from None


@dataclass(frozen=True)
class Settings(DemoSettings, MapSettings):
    """A fit to generated data, and how it is shown."""

    show_members: bool = setting(
        False, Flag("Members' boundaries", "Draw each member's own decision boundary.")
    )
    member: int = setting(
        0,
        Number(
            "Inspect member",
            "The plot marks this member and its basis functions. At 0 it marks none.",
            tuple(range(101)),
            at_most="n_members",
        ),
    )
    pin: str = setting("", Text("Pinned fit", "This fit stays on the plot.", _read_pin))
    bowl_step: float = setting(
        0.6,
        Number(
            "Step along the weakest direction",
            "This moves the weights away from the solution, in the direction where the "
            "objective curves least.",
            steps(-1.0, 1.0, 0.02),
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
        return pinned if pinned and pinned.dataset == self.dataset else None
