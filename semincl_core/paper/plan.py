"""The terms in which runs are planned: methods, readings, protocols and tasks."""

from dataclasses import dataclass
from typing import NamedTuple

SEMINCL, NCL = "SemiNCL", "NCL"
DEFAULTS, NCL_DEFAULTS = "SemiNCL (our defaults)", "NCL (our defaults)"
CLOSED_FORM, BLOCK_DESCENT = "SemiNCL, closed form", "SemiNCL, block descent"
AUTOMATIC = "AutoSSL"
PAIRWISE = ("Manifold", "CoRLSR", "SemiBoost")  # These hold a matrix of all pairs of rows.
PUBLISHED_ONLY = ("MeanS3VM", "ClusterReg", "RegBoost", "MCSSB")

PAPER_ALPHA = 1e-3
"""The paper gives no value for α. On real sets we use the ridge with which the bases are tuned."""


class Reading(NamedTuple):
    """Our settings for Figs. 2 and 3, for which the paper gives none."""

    description: str
    legend: str
    alpha: float
    lambda2: float
    is_share_of_limit: bool = False  # If true, `lambda2` is multiplied by its exact limit.
    tunes_bases: bool = True
    lambda1: float = 0.5


PRINTED = "printed"
"""The reading that we take to be the paper's own."""
READINGS = {
    PRINTED: Reading("λ2 = 0.3 and α = 1e−8", "λ2 = 0.3", 1e-8, 0.3),
    "stable": Reading(
        "λ2 at 90% of its limit and α = 0.001",
        "λ2 at 90% of its limit",
        alpha=1e-3,
        lambda2=0.9,
        is_share_of_limit=True,
    ),
    "untuned": Reading(
        "λ2 at 90% of its limit, α = 0.001 and untuned bases",
        "λ2 at 90%, untuned bases",
        alpha=1e-3,
        lambda2=0.9,
        is_share_of_limit=True,
        tunes_bases=False,
    ),
    "agreeing": Reading("λ2 = −0.1 (our extension) and α = 1e−6", "λ2 = −0.1", 1e-6, -0.1),
}


class Task(NamedTuple):
    """One run. Its result depends only on these fields, the data and the code."""

    item: str
    dataset: str
    method: str  # In Figs. 2 and 3 this names a reading.
    level: float  # the label rate, or the number of unlabeled rows
    seed: int


@dataclass(frozen=True)
class Protocol:
    """How often each kind of run is repeated."""

    name: str
    example_seeds: int
    regression_splits: tuple[int, int, int]  # of small, medium and large sets
    classification_splits: tuple[int, int, int]
    growth_repeats: int
    slow_repeats: int  # the most repeats of a slow method
    most_unlabeled: int = 128_000
    most_rows: int | None = None  # In the tables, larger sets are sampled down to this size.


PROTOCOLS = {
    "quick": Protocol("quick", 6, (1, 1, 1), (1, 1, 1), 6, 1, most_unlabeled=1000, most_rows=1200),
    "standard": Protocol("standard", 30, (10, 5, 2), (10, 10, 10), 10, 1),
    "full": Protocol("full", 100, (100, 100, 100), (20, 20, 20), 20, 100),
}
