"""The details that the paper leaves open, and the grid of choices on which claims are judged."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import Any

from semincl_core.data.gaussians import LAYOUTS
from semincl_core.experiments.fields import Choice, Declared, Flag, Number, decades, setting, steps

_CENTRES = {"all": "all rows", "labeled": "labeled rows"}
_NETWORKS = {"redrawn": "drawn again", "fixed": "fixed"}
_SOLVERS = {"closed_form": "closed form", "block_descent": "block descent"}


@dataclass(frozen=True)
class Reading(Declared):
    """One way to fill in what the paper does not say."""

    alpha: float = setting(
        1e-3, Number("α", "The ridge. Fig. 1 lists α but gives no value.", decades(-10, 0))
    )
    centres: str = setting("all", Choice("Centres", "Which rows may become centres.", _CENTRES))
    tune_bases: bool = setting(True, Flag("Tuned bases", "Tune the centres and widths."))
    solver: str = setting("closed_form", Choice("Solver", "Equation 6, or Fig. 1.", _SOLVERS))
    sweeps: int = setting(
        3, Number("Sweeps", "How many sweeps block descent makes.", (1, 2, 3, 5, 10, 30, 100, 1000))
    )
    networks: str = setting(
        "redrawn",
        Choice(
            "Networks",
            "In Figs. 2 and 3, the networks are drawn again for each number of unlabeled points, "
            "or fixed, with centres drawn once from all the points.",
            _NETWORKS,
        ),
    )
    lambda1: float = setting(0.5, Number("λ1", "Its value in Figs. 2 and 3.", steps(0, 1, 0.01)))
    lambda2: float = setting(0.3, Number("λ2", "Its value in Figs. 2 and 3.", steps(-1, 1, 0.01)))
    fewest_unlabeled: int = setting(
        0,
        Number(
            "Curves start at",
            "The fewest unlabeled points in Figs. 2(c) and 3(b).",
            (0, 10, 50, 200),
        ),
    )
    layout: str = setting(
        "rows",
        Choice("Layout", "Where the clusters of Fig. 3 are.", {name: name for name in LAYOUTS}),
    )

    @classmethod
    def from_key(cls, key: str) -> "Reading":
        return cls().updated(dict(part.split("=") for part in key.split()))

    def choices(self, points: Collection[str]) -> dict[str, Any]:
        """The values at these open points, without those that have no effect in this reading."""
        idle = {"sweeps": self.solver == "closed_form", "networks": self.centres == "labeled"}
        return {name: getattr(self, name) for name in points if not idle.get(name)}

    def describe(self, points: Collection[str]) -> str:
        return ", ".join(map(describe_choice, self.choices(points).items()))


DEFAULT = Reading()
"""The reading that figures and tables show, unless you choose another."""

ON_REAL_SETS = ("alpha", "centres", "tune_bases", "solver", "sweeps")
IN_EXAMPLES = (*ON_REAL_SETS, "lambda1", "lambda2")
OF_NETWORKS = ("alpha", "centres", "tune_bases")

GRID: dict[str, tuple[Any, ...]] = {
    "alpha": (1e-8, 1e-3, 0.02),
    "centres": tuple(_CENTRES),
    "tune_bases": (True, False),
    "solver": tuple(_SOLVERS),
    "networks": tuple(_NETWORKS),
    "lambda1": (0.1, 0.5),
    "lambda2": (0.02, 0.3),
    "fewest_unlabeled": (0, 50),
    "layout": ("rows", "hooks"),  # In "crossed", unlabeled points cannot help.
}
"""Each claim is judged under every combination of the values that can affect it."""


@cache
def grid(points: tuple[str, ...]) -> tuple[Reading, ...]:
    """The readings of the grid that differ at these open points."""
    varied = {name: values for name, values in GRID.items() if name in points}
    readings = (
        replace(DEFAULT, **dict(zip(varied, values, strict=True)))
        for values in product(*varied.values())
    )
    return tuple(map(Reading.from_key, dict.fromkeys(key(each, points) for each in readings)))


@cache
def key(reading: Reading, points: tuple[str, ...]) -> str:
    """How a reading differs from the default at these open points, in the form that --set takes.

    >>> key(Reading(alpha=0.02, sweeps=9, lambda2=0.1), ON_REAL_SETS)
    'alpha=0.02'
    """
    texts, usual = reading.texts(), DEFAULT.texts()
    return " ".join(f"{n}={texts[n]}" for n in reading.choices(points) if texts[n] != usual[n])


def describe_choice(choice: tuple[str, Any]) -> str:
    name, value = choice
    if name in ("alpha", "lambda1", "lambda2"):
        number = f"{value:g}".replace("e-0", "e-").replace("-", "−")
        return f"{Reading.declarations()[name].label} = {number}"
    return {
        "centres": f"centres from {_CENTRES.get(value)}",
        "tune_bases": "tuned bases" if value else "untuned bases",
        "solver": _SOLVERS.get(value, ""),
        "sweeps": f"{value} sweeps",
        "networks": f"networks {_NETWORKS.get(value)}",
        "fewest_unlabeled": f"from {value} unlabeled points",
        "layout": f"layout “{value}”",
    }[name]
