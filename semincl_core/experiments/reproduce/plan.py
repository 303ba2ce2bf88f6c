"""Which runs each figure and table needs, and how often each is repeated."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from semincl_core.data.paper_sets import CATALOGUE
from semincl_core.data.splits import LABEL_RATES, n_training_rows

ITEMS = {
    "fig2": "Fig. 2: sinc",
    "fig3": "Fig. 3: eight Gaussians",
    "table2": "Table II: regression",
    "table4": "Table IV: classification",
    "fig4": "Fig. 4: ranks in regression",
    "fig5": "Fig. 5: ranks in classification",
    "fig6": "Fig. 6: large regression sets",
    "fig7": "Fig. 7: large classification sets",
    "table6": "Table VI: growth of cost",
}
RANKED_TABLE = {"fig4": "table2", "fig5": "table4"}

SEMINCL, NCL = "SemiNCL", "NCL"
DEFAULTS, NCL_DEFAULTS = "SemiNCL (our defaults)", "NCL (our defaults)"
CLOSED_FORM, BLOCK_DESCENT = "SemiNCL, closed form", "SemiNCL, block descent"
AUTOMATIC = "AutoSSL"
OURS = (DEFAULTS, NCL_DEFAULTS, AUTOMATIC)
RIVALS = {
    "table2": ("Manifold", "COREG", "CoRLSR", "RF", "RBF"),
    "table4": ("AdaBoost", "Manifold", "SS-ELM", "UDEED", "SemiBoost"),
}
PUBLISHED_ONLY = ("MeanS3VM", "ClusterReg", "RegBoost", "MCSSB")
METHODS = {
    "table2": (SEMINCL, NCL, *RIVALS["table2"], *OURS),
    "table4": (SEMINCL, NCL, *RIVALS["table4"], *OURS, "RF", "RBF"),
    "fig6": (SEMINCL, DEFAULTS, NCL, "Manifold", "COREG", "CoRLSR"),
    "fig7": (SEMINCL, DEFAULTS, NCL, "UDEED", "SemiBoost"),
    "table6": (CLOSED_FORM, BLOCK_DESCENT, "Manifold", "SemiBoost"),
}
PAIRWISE = ("Manifold", "CoRLSR", "SemiBoost")  # These hold a matrix of all pairs of rows.
SETS = {
    "fig2": ("sinc",),
    "fig3": ("rows", "hooks", "crossed"),
    "fig6": ("kin40k", "sarcos"),
    "fig7": ("secstr", "acoustic"),
    "table6": ("random",),
} | {
    table: tuple(name for name, entry in CATALOGUE.items() if entry.table == table)
    for table in LABEL_RATES
}
PAPER_ALPHA = 1e-3
"""The paper lists α and gives no value. On real sets we take the ridge that tunes the bases."""
N_LABELED = 100  # in Figs. 6 and 7
_UNLABELED_COUNTS = tuple(250 * 2**doubling for doubling in range(10))
_MEDIUM_ROWS, _LARGE_ROWS = 2000, 20_000


class Reading(NamedTuple):
    """Settings for Figs. 2 and 3, for which the paper gives none."""

    words: str
    alpha: float
    lambda2: float
    is_share_of_limit: bool = False
    tunes_bases: bool = True


LAMBDA1 = 0.5
READINGS = {
    "printed": Reading("λ2 = 0.3, α = 1e−8", 1e-8, 0.3),
    "stable": Reading("λ2 at 0.9 of its limit, α = 0.001", 1e-3, 0.9, is_share_of_limit=True),
    "untuned": Reading("λ2 at 0.9 of its limit, α = 0.001, untuned bases", 1e-3, 0.9, True, False),
    "agreeing": Reading("λ2 = −0.1 (our extension), α = 1e−6", 1e-6, -0.1),
}


class Task(NamedTuple):
    """One run. Its result depends on nothing else but the data."""

    item: str
    dataset: str
    method: str  # in Figs. 2 and 3, a reading
    level: float  # the label rate, or the number of unlabeled rows
    seed: int


@dataclass(frozen=True)
class Protocol:
    name: str
    synthetic: int  # seeds of Figs. 2 and 3
    table2: tuple[int, int, int]  # splits of small, medium and large sets
    table4: int
    growth: int  # splits of Figs. 6 and 7, and timings of Table VI
    slow: int  # the most repeats of a slow method
    most_unlabeled: int = _UNLABELED_COUNTS[-1]
    most_rows: int | None = None  # Larger sets in the tables are sampled down to this.


PROTOCOLS = {
    "quick": Protocol("quick", 6, (1, 1, 1), 1, 6, 1, most_unlabeled=1000, most_rows=1200),
    "standard": Protocol("standard", 30, (10, 5, 2), 10, 10, 1),
    "full": Protocol("full", 100, (100, 100, 100), 20, 20, 100),
}


def source_of(item: str) -> str:
    """The item whose runs this one is drawn from."""
    return RANKED_TABLE.get(item, item)


def real_sets(item: str) -> tuple[str, ...]:
    return tuple(name for name in SETS[source_of(item)] if name in CATALOGUE)


def tasks(item: str, protocol: Protocol, seed: int, n_rows: Mapping[str, int]) -> Iterator[Task]:
    """The runs of an item on the real sets in `n_rows`. More repeats extend fewer."""
    item = source_of(item)
    names = [name for name in SETS[item] if name in n_rows or name not in CATALOGUE]
    for name, method in product(names, METHODS.get(item, READINGS)):
        rows = n_rows.get(name, 0)
        for level in _levels(item, name, method, protocol, rows):
            for repeat in range(_repeats(item, name, method, level, protocol, rows)):
                yield Task(item, name, method, level, 1000 * seed + repeat)


def _levels(item: str, name: str, method: str, protocol: Protocol, rows: int) -> tuple[float, ...]:
    if item in LABEL_RATES:
        # As in the paper, which has no such cells for its four largest sets.
        too_large = method in PAIRWISE and CATALOGUE[name].n_rows > _LARGE_ROWS
        return () if too_large else LABEL_RATES[item]
    if item not in METHODS:
        return (0,)
    most = protocol.most_unlabeled
    if name in CATALOGUE:
        most = min(most, n_training_rows(name, rows) - N_LABELED)
    elif method not in PAIRWISE:
        most = min(32 * most, _UNLABELED_COUNTS[-1])  # On fewer, fixed costs are all one sees.
    counts = [count for count in _UNLABELED_COUNTS if 1.2 * count < most]
    return (*counts, most) if most > 0 else ()


def _repeats(item: str, name: str, method: str, level: float, protocol: Protocol, rows: int) -> int:
    if item not in METHODS:
        return protocol.synthetic
    if item in LABEL_RATES:
        size = (rows > _MEDIUM_ROWS) + (rows > _LARGE_ROWS)
        usual = protocol.table2[size] if item == "table2" else protocol.table4
        is_slow = (name, method) in (("delta", "Manifold"), ("adult", "COREG"))
        return min(usual, protocol.slow) if is_slow else usual
    is_slow = item != "table6" and method not in (SEMINCL, DEFAULTS, NCL)
    # A curve needs a few splits to mean anything, however slow its method.
    return min(protocol.growth, 2 * protocol.slow) if is_slow else protocol.growth
