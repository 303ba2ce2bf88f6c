"""The terms in which runs are planned: methods, protocols and tasks."""

from dataclasses import dataclass
from typing import NamedTuple

from semincl_core.paper import readings
from semincl_core.paper.readings import IN_EXAMPLES, OF_NETWORKS, ON_REAL_SETS, Reading

SEMINCL, NCL = "SemiNCL", "NCL"
DEFAULTS, NCL_DEFAULTS = "SemiNCL (our defaults)", "NCL (our defaults)"
CLOSED_FORM, BLOCK_DESCENT = "SemiNCL, closed form", "SemiNCL, block descent"
AUTOMATIC = "AutoSSL"
PAIRWISE = ("Manifold", "CoRLSR", "SemiBoost", "ClusterReg", "RegBoost", "MCSSB")
"""These compare all pairs of rows."""
# In Figs. 2 and 3, a run's "method" says what it measures.
PICTURE, CURVE, FINAL_FIT = "picture", "error curve", "final fit"
STABILITY, DESCENT = "stability", "descent"

OPEN_POINTS: dict[str, tuple[str, ...]] = {
    SEMINCL: ON_REAL_SETS,
    NCL: tuple(point for point in ON_REAL_SETS if point != "centres"),
    PICTURE: (*IN_EXAMPLES, "networks", "layout"),
    CURVE: (*IN_EXAMPLES, "networks"),
    FINAL_FIT: (*IN_EXAMPLES, "layout"),
    STABILITY: OF_NETWORKS,
    DESCENT: (*OF_NETWORKS, "lambda1", "lambda2"),
}
"""The parts of a reading that can change a run. The other methods do not depend on the reading."""


def reading_key(reading: Reading, method: str) -> str:
    """Readings with the same key share this method's runs."""
    return readings.key(reading, OPEN_POINTS.get(method, ()))


class Task(NamedTuple):
    """One run. Its result depends only on these fields, the data and the code."""

    item: str
    dataset: str
    method: str
    level: float  # the label rate, or the number of unlabeled rows
    seed: int
    reading: str = ""  # from `reading_key`


@dataclass(frozen=True)
class Protocol:
    """How often each kind of run is repeated."""

    name: str
    example_seeds: int
    regression_splits: tuple[int, int, int]  # of small, medium and large sets
    classification_splits: tuple[int, int, int]
    growth_repeats: int
    slow_repeats: int  # the most repeats of the slowest methods
    grid_splits: int = 0  # of a table, under each reading. With 0, no item runs the grid.
    most_unlabeled: int = 128_000
    most_rows: int | None = None  # In the tables, larger sets are sampled down to this size.


PROTOCOLS = {
    "quick": Protocol("quick", 6, (1, 1, 1), (1, 1, 1), 6, 1, most_unlabeled=1000, most_rows=1200),
    "standard": Protocol("standard", 30, (6, 4, 1), (10, 10, 10), 10, 1, grid_splits=4),
    "full": Protocol("full", 100, (100, 100, 100), (20, 20, 20), 20, 100, grid_splits=20),
}
