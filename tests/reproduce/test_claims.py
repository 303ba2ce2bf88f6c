"""Each claim is judged on made-up runs in which it is true, and on runs in which it is false."""

import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from semincl_core.experiments.intervals import Estimate
from semincl_core.paper import claims, plan
from semincl_core.paper.contents import (
    FIG_2,
    FIG_3,
    FIG_6,
    FIG_7,
    OVERVIEW,
    TABLE_2,
    TABLE_4,
    TABLE_6,
)
from semincl_core.paper.plan import DEFAULTS, NCL, NCL_DEFAULTS, PRINTED, SEMINCL, Task
from semincl_core.paper.results import Results, recorded
from semincl_core.paper.verdicts import (
    CONDITIONAL,
    HOLDS,
    NOT_REPRODUCED,
    UNMEASURED,
    Check,
    Finding,
)

ROOT = Path(__file__).parents[2]
COUNTS = (250, 500, 1000, 2000)


def runs(items, values, levels=(0,), where=lambda task: True, otherwise=None):
    """Six seeds of every set and method. `values` is a dict, or makes one from a task."""
    made = []
    for item in items:
        for cell in product(item.sets, item.methods, levels, range(6)):
            task = Task(item.name, *cell)
            own = values if where(task) else otherwise
            made.append(task._asdict() | (own(task) if callable(own) else own))
    return made


def examples(where=lambda task: True, **changes):
    """All claims about the examples are true, except for these changes."""
    true = {"errors": [0.9, 0.4, 0.3, 0.2], "ncl_error": 0.25, "descent_gap": 0.009}
    true |= {"minima_past_bound": 0.0, "minima_inside_rule": 1.0, "is_saddle": False}
    return runs([FIG_2, FIG_3], true | changes, where=where, otherwise=true)


def tables(where=lambda task: True, **errors):
    """SemiNCL and its version with our defaults beat all others, except for these changes."""
    true = {SEMINCL: 0.19, DEFAULTS: 0.19}
    return runs(
        [TABLE_2, TABLE_4],
        lambda task: {"error": (true | errors if where(task) else true).get(task.method, 0.2)},
        levels=[0.1],
    )


def large_sets(rises_on):
    def error(task):
        falls = task.method == SEMINCL and task.dataset not in rises_on
        return {"error": 1 / task.level if falls else task.level}

    return runs([FIG_6, FIG_7], error, COUNTS)


def costs(time=1.19, memory=1.19):
    def cost(task):
        rows, powers = task.level + 100, (2, 2) if task.method in plan.PAIRWISE else (time, memory)
        return {"fit_seconds": rows ** powers[0], "peak_megabytes": rows ** powers[1]}

    return runs([TABLE_6], cost, COUNTS)


def printed(task):
    return task.method == PRINTED


def one_seed(task):
    return task.seed == 0


def one_fit(task):
    return task[1:] == ("hooks", PRINTED, 0, 0)


def regression(task):
    return task.item == TABLE_2.name


LEVEL = [0.25] * 4  # equal to NCL's error at every number of unlabeled points
BOTH_LOSE = {SEMINCL: 0.21, DEFAULTS: 0.21}
CASES = {
    claims.helps_on_sinc: [
        (examples(), HOLDS),
        (examples(ncl_error=0.19), CONDITIONAL),  # It still beats λ2 = 0.
        (examples(printed, errors=LEVEL), CONDITIONAL),
        (examples(errors=LEVEL), NOT_REPRODUCED),
        (examples(errors=[0.3, 0.1, 0.1, 0.4]), NOT_REPRODUCED),
        (examples(one_seed, errors=LEVEL), NOT_REPRODUCED),  # The interval reaches 1.
    ],
    claims.error_falls_on_sinc: [
        (examples(errors=[0.1, 0.4, 0.3, 0.2]), HOLDS),
        (examples(printed, errors=LEVEL), CONDITIONAL),
        (examples(errors=[0.9, 0.2, 0.2, 0.2]), NOT_REPRODUCED),
        (examples(errors=[0.9, 0.2, 0.3, 0.4]), NOT_REPRODUCED),
    ],
    claims.boundary_improves: [
        (examples(lambda task: task.dataset == "crossed", errors=LEVEL), HOLDS),
        (examples(lambda task: task[1:3] != ("rows", PRINTED), errors=LEVEL), CONDITIONAL),
        (examples(printed, errors=LEVEL), CONDITIONAL),
        (examples(lambda task: task.dataset != "crossed", errors=LEVEL), NOT_REPRODUCED),
        (examples(ncl_error=0.19), NOT_REPRODUCED),
    ],
    claims.no_minimum_past_bound: [
        (examples(), HOLDS),
        (examples(one_fit, minima_past_bound=0.1), NOT_REPRODUCED),
    ],
    claims.working_rule_is_safe: [
        (examples(), HOLDS),
        (examples(one_fit, minima_inside_rule=34 / 35), NOT_REPRODUCED),
    ],
    claims.descent_converges: [
        (examples(), HOLDS),
        (examples(printed, descent_gap=np.nan), CONDITIONAL),
        (examples(one_seed, descent_gap=0.011), NOT_REPRODUCED),
    ],
    claims.beats_ncl: [
        (tables(Manifold=0.1), HOLDS),
        (tables(regression, **{NCL: 0.1, NCL_DEFAULTS: 0.1}), CONDITIONAL),
        (tables(**{NCL: 0.1}), CONDITIONAL),  # Our defaults have a baseline of their own.
        (tables(**{NCL: 0.19, NCL_DEFAULTS: 0.19}), NOT_REPRODUCED),
        (tables(**BOTH_LOSE), NOT_REPRODUCED),
    ],
    claims.beats_rivals: [
        (tables(NCL=0.1), HOLDS),
        (tables(regression, Manifold=0.1), CONDITIONAL),
        (tables(SemiNCL=0.21), CONDITIONAL),
        (tables(Manifold=0.1), NOT_REPRODUCED),  # Beating all but the best rival is not enough.
        (tables(Manifold=0.19), NOT_REPRODUCED),
        (tables(lambda task: task.dataset < "o", Manifold=0.1), NOT_REPRODUCED),
        (tables(**BOTH_LOSE), NOT_REPRODUCED),
    ],
    claims.error_falls_on_large_sets: [
        (large_sets(rises_on=["acoustic"]), HOLDS),
        (large_sets(rises_on=["secstr"]), CONDITIONAL),
        (large_sets(rises_on=["kin40k", "sarcos", "secstr"]), NOT_REPRODUCED),
    ],
    claims.cost_is_linear: [
        (costs(), HOLDS),
        (costs(time=1.21), NOT_REPRODUCED),
        (costs(memory=1.21), NOT_REPRODUCED),
    ],
}


@pytest.mark.parametrize("claim", CASES, ids=lambda claim: claim.make_checks.__name__)
def test_verdicts_follow_the_runs(claim):
    items = [item for item in OVERVIEW.items if claim in item.claims]
    verdicts = [claim.judge(Results({}, made), items).verdict for made, _ in CASES[claim]]
    assert verdicts == [expected for _, expected in CASES[claim]]


def test_every_claim_has_a_true_and_a_false_case_and_needs_runs():
    for finding in OVERVIEW.findings(Results({}, [])):
        assert {HOLDS, NOT_REPRODUCED} <= {verdict for _, verdict in CASES[finding.claim]}
        assert finding.verdict == UNMEASURED


def test_a_check_without_an_interval_gives_no_verdict():
    clear, unclear = Estimate(0.4, 0.3, 0.5, 9), Estimate(0.4, n=5)
    checks = [Check("paper", "", clear), Check("paper", "", unclear), Check("condition", "", clear)]
    assert Finding(claims.beats_ncl, checks).verdict == UNMEASURED


@pytest.fixture(scope="module")
def recorded_verdicts():
    return {found.claim.title: found.verdict for found in OVERVIEW.findings(recorded())}


def test_the_manual_gives_the_recorded_verdicts(recorded_verdicts):
    text = (ROOT / "docs" / "reproduce.md").read_text("utf-8")
    rows = re.findall(r"^\| (.+?) \| \*\*(.+?)\*\* \|", text, re.MULTILINE)
    assert {title: verdict.lower() for title, verdict in rows} == recorded_verdicts


def test_the_readme_gives_the_recorded_verdicts(recorded_verdicts):
    """The README has a bullet for each verdict, which quotes the titles of its claims."""
    text = (ROOT / "README.md").read_text("utf-8")
    bullets = re.findall(r"^- \*\*(.+?):\*\*(.*(?:\n  .*)*)", text, re.MULTILINE)
    stated = [
        (title, verdict.lower())
        for verdict, words in bullets
        for title in re.findall("“(.+?)”", " ".join(words.split()))
        if verdict.lower() in (HOLDS, CONDITIONAL, NOT_REPRODUCED)
    ]
    assert sorted(stated) == sorted(recorded_verdicts.items())
