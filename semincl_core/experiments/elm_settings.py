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
from semincl_core.experiments.settings import DemoSettings

MAX_UNLABELED = 1000
TOOLS = PLUS + MINUS + MUST_LINK + CANNOT_LINK
_SHARED = DemoSettings.declarations()
_SHAPES = {
    "moons": "Moons",
    "circles": "Circles",
    "spirals": "Spirals",
    "gaussians": "Eight Gaussians",
}


@dataclass(frozen=True)
class ElmSettings(Declared):
    DATA_SETTING = "shape"
    KEPT_PER_DATA = ("marks", "noise", "n_labeled")

    shape: str = setting(
        "moons", Choice("Data", "Each data set has two classes in the plane.", _SHAPES)
    )
    graph_weight: float = setting(
        10.0,
        Number(
            "γ · graph",
            "γ sets how strongly neighbours in the graph must agree. At 0 the graph is ignored.",
            (0.0, *decades(-9, 2)),
        ),
    )
    n_unlabeled: int = setting(
        400,
        Number(
            "V · unlabeled points",
            "V is the number of points without a label. The graph runs through them.",
            (0, 5, 10, 15, *range(20, MAX_UNLABELED + 1, 10)),
        ),
    )
    must_link_weight: float = setting(
        1.0,
        Number(
            "μm · must-link",
            "μm sets how strongly the two ends of a must-link must agree.",
            (0.0, *decades(-9, 1)),
        ),
    )
    cannot_link_share: float = setting(
        0.5,
        Number(
            "μc · cannot-link",
            "μc sets how strongly the two ends of a cannot-link are pushed apart. The slider shows "
            "it as a share of its exact limit. At 1 the objective would have no minimum.",
            steps(0.0, 0.99, 0.01),
        ),
    )
    n_links: int = setting(
        4,
        Number(
            "Given links",
            "This many random pairs of points get a link: a must-link if their true classes are "
            "the same, and otherwise a cannot-link.",
            tuple(range(61)),
        ),
    )
    n_labeled: int = setting(
        2,
        Number(
            "N · labeled points", "N is the number of points with a label.", tuple(range(2, 101))
        ),
    )
    n_neighbors: int = setting(
        7,
        Number(
            "Neighbours",
            "The graph joins each point to this many nearest points.",
            tuple(range(1, 16)),
        ),
    )
    width: float = setting(
        1.5,
        Number(
            "Width",
            "This is the width of the hidden units. At 1, it equals the mean distance from a point "
            "to the nearest of 50 random points.",
            (*steps(0.3, 2.0, 0.1), *steps(2.5, 10.0, 0.5)),
        ),
    )
    alpha: float = setting(1e-8, replace(_SHARED["alpha"], help="α penalizes large weights."))
    features: str = setting(
        "rbf",
        Choice(
            "Hidden units",
            "The hidden units are fixed. Only the output weights are fitted.",
            {"rbf": "RBF", "sigmoid": "Sigmoid"},
        ),
    )
    n_hidden: int = setting(
        200,
        Number("Units", "The hidden layer has at most this many units.", tuple(range(10, 401, 10))),
    )
    noise: float = setting(
        0.06,
        replace(
            _SHARED["noise"], help="This is the standard deviation of the scatter of the points."
        ),
    )
    data_seed: int = setting(0, _SHARED["data_seed"])
    network_seed: int = setting(0, _SHARED["network_seed"])
    show_graph: bool = setting(True, Flag("Graph", "Draw the neighbour graph."))
    show_kernel: bool = setting(
        False, Flag("Kernel form", "Also draw the exact kernel form, which ELM approximates.")
    )
    marks: str = setting(
        "",
        Text(
            "Marks",
            "The labels and links that you have added.",
            partial(parse_drawing, tools=TOOLS),
        ),
    )

    def _defaults_given(self, values: Mapping[str, Any]) -> dict[str, Any]:
        is_new = values.get("shape") == "gaussians" != self.shape
        return {"noise": 0.25, "n_labeled": 6} if is_new else {}
