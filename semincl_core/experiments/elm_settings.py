"""Every setting of the SSL-ELM page."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from semincl_core.data.drawing import CANNOT_LINK, MINUS, MUST_LINK, PLUS, parse_drawing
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
from semincl_core.experiments.settings import FitSettings

POOL_SIZE = 1000
TOOLS = PLUS + MINUS + MUST_LINK + CANNOT_LINK
_SHARED = FitSettings.declarations()
_SHAPES = {
    "moons": "Moons",
    "circles": "Circles",
    "spirals": "Spirals",
    "gaussians": "Eight Gaussians",
}


@dataclass(frozen=True)
class ElmSettings(Declared):
    PRESET_BY = ("shape",)

    shape: str = setting("moons", Choice("Data", "Two classes in the plane.", _SHAPES))
    graph_weight: float = setting(
        10.0,
        Number(
            "γ · graph",
            "How strongly neighbours in the graph must agree. At 0 the graph is ignored.",
            (0.0, *decades(-9, 2)),
        ),
    )
    n_unlabeled: int = setting(
        400,
        Number(
            "V · unlabeled points",
            "They make the graph.",
            (0, 5, 10, 15, *range(20, POOL_SIZE + 1, 10)),
        ),
    )
    must_link_weight: float = setting(
        1.0,
        Number(
            "μm · must-link",
            "How strongly the ends of a must-link must agree.",
            (0.0, *decades(-9, 1)),
        ),
    )
    cannot_link_share: float = setting(
        0.5,
        Number(
            "μc · cannot-link",
            "How strongly the ends of a cannot-link are pushed apart, as a share of the exact "
            "limit. At 1 the objective would have no minimum.",
            steps(0.0, 0.99, 0.01),
        ),
    )
    n_links: int = setting(
        4,
        Number(
            "Given links",
            "Random pairs, each told truly whether they share a class.",
            tuple(range(61)),
        ),
    )
    n_labeled: int = setting(
        2, Number("N · labeled points", "Inputs with a class.", tuple(range(2, 101)))
    )
    n_neighbors: int = setting(
        7, Number("Neighbours", "How many each point is joined to.", tuple(range(1, 16)))
    )
    width: float = setting(
        1.5,
        Number(
            "Width",
            "Of the hidden units, in units of the mean distance to the nearest of 50 points.",
            (*steps(0.3, 2.0, 0.1), *steps(2.5, 10.0, 0.5)),
        ),
    )
    alpha: float = setting(1e-8, replace(_SHARED["alpha"], help="Penalizes large weights."))
    features: str = setting(
        "rbf",
        Choice("Hidden units", "They are never trained.", {"rbf": "RBF", "sigmoid": "Sigmoid"}),
    )
    n_hidden: int = setting(200, Number("Units", "At most this many.", tuple(range(10, 401, 10))))
    noise: float = setting(0.06, replace(_SHARED["noise"], help="The scatter of the points."))
    data_seed: int = setting(0, _SHARED["data_seed"])
    network_seed: int = setting(0, _SHARED["network_seed"])
    show_graph: bool = setting(True, Flag("Graph", "Draw the neighbour graph."))
    show_kernel: bool = setting(
        False, Flag("Kernel form", "Also draw the exact kernel form, which ELM approximates.")
    )
    marks: str = setting(
        "", Text("Marks", "Labels and links.", partial(parse_drawing, tools=TOOLS))
    )

    def _defaults_given(self, values: Mapping[str, Any]) -> dict[str, Any]:
        is_new = values.get("shape") == "gaussians" != self.shape
        return {"noise": 0.25, "n_labeled": 6} if is_new else {}
