"""Each claim is judged on made-up runs in which it is true, and on runs in which it is false."""

import re
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from semincl_core.paper import claims, plan
from semincl_core.paper.contents import FIG_7, OVERVIEW, TABLE_4
from semincl_core.paper.plan import NCL, SEMINCL
from semincl_core.paper.readings import DEFAULT, ON_REAL_SETS, Reading, grid
from semincl_core.paper.report.findings import details, headline
from semincl_core.paper.results import Results, recorded
from semincl_core.paper.verdicts import CONTRADICTED, HOLDS, INCONCLUSIVE, SOMETIMES, Finding

ROOT = Path(__file__).parents[2]
SMALL = plan.Protocol("standard", 12, (1, 1, 1), (1, 1, 1), 12, 1, 1, most_unlabeled=1000)
SETTINGS = {"protocol": asdict(SMALL)}
FALLING, RISING = [7, 6, 5, 4, 3, 2, 1], [1, 2, 3, 4, 5, 6, 7]


@cache
def tasks(item):
    return item.tasks(SMALL, 0, dict.fromkeys(item.real_sets, 5000))


def judge(name, measure, settings=SETTINGS):
    """`measure` makes the measurements of a task."""
    claim = OVERVIEW.all_claims[name]
    items = [item for item in OVERVIEW.items if claim in item.claims]
    runs = [task._asdict() | measure(task) for item in items for task in tasks(item)]
    return Finding(claim, Results(settings, runs), items)


def errors(ours, **others):
    return lambda task: {"error": ({SEMINCL: ours} | others).get(task.method, 0.2)}


def growing(power):
    return lambda task: {"error": 0.1 * (task.level / 250) ** power, "chance_error": 1.0}


def costs(time, memory):
    def cost(task):
        rows, powers = task.level + 100, (2, 2) if task.method in plan.PAIRWISE else (time, memory)
        return {"fit_seconds": rows ** powers[0], "peak_megabytes": rows ** powers[1]}

    return cost


def fixed(**values):
    return lambda task: values


def where(condition, then, otherwise):
    return lambda task: (then if condition(task) else otherwise)(task)


TRUE_AND_FALSE = {
    "sinc": (fixed(errors=[2, 9, 9, 9, 9, 9, 1.9]), fixed(errors=[2, 1, 1, 1, 1, 1, 2.1])),
    "sinc-trend": (fixed(errors=FALLING), fixed(errors=RISING)),
    "boundary": (fixed(error=0.19, ncl_error=0.2), fixed(error=0.21, ncl_error=0.2)),
    "bound": (fixed(minima_past_bound=0.0), fixed(minima_past_bound=0.1)),
    "rule": (fixed(minima_inside_rule=1.0), fixed(minima_inside_rule=34 / 35)),
    "descent": (fixed(descent_gap=0.009), fixed(descent_gap=0.011)),
    "ncl-regression": (errors(0.19, Manifold=0.1), errors(0.19, NCL=0.18)),
    "ncl-classification": (errors(0.19), errors(0.21)),
    "rivals-regression": (errors(0.19, NCL=0.1), errors(0.19, Manifold=0.1)),
    "rivals-classification": (errors(0.19), errors(0.19, RegBoost=0.1)),
    "large-sets": (growing(-0.1), growing(0.1)),
    "cost": (costs(1.19, 1.19), costs(1.21, 1)),
}


@pytest.mark.parametrize("name", OVERVIEW.all_claims)
def test_verdicts_follow_the_runs(name):
    true, false = TRUE_AND_FALSE[name]
    assert [judge(name, made).verdict for made in (true, false)] == [HOLDS, CONTRADICTED]


@pytest.mark.parametrize(
    ("name", "measure", "verdict"),
    [
        ("sinc", fixed(errors=[1] * 7), INCONCLUSIVE),
        ("sinc-trend", fixed(errors=[1] * 7), INCONCLUSIVE),
        ("sinc-trend", fixed(errors=[90, 9, 1, 1, 1, 1, 1]), SOMETIMES),  # It depends on the range.
        ("boundary", where(lambda task: task.seed % 2, *TRUE_AND_FALSE["boundary"]), INCONCLUSIVE),
        ("rule", where(lambda task: task.seed, *TRUE_AND_FALSE["rule"]), CONTRADICTED),
        ("descent", where(lambda task: task.reading, *TRUE_AND_FALSE["descent"]), SOMETIMES),
        ("descent", fixed(descent_gap=np.nan), CONTRADICTED),
        ("rivals-regression", errors(0.19, Manifold=0.19), INCONCLUSIVE),
        ("cost", costs(1, 1.21), CONTRADICTED),
    ],
)
def test_cases_between_true_and_false(name, measure, verdict):
    assert judge(name, measure).verdict == verdict


@pytest.mark.parametrize(("n_lucky", "verdict"), [(0, SOMETIMES), (2, INCONCLUSIVE)])
def test_one_reading_among_many_needs_more_than_luck(n_lucky, verdict):
    """With 10 wins on 12 sets a reading's own interval passes, as it would by chance among 24."""
    lost = TABLE_4.sets[:n_lucky]
    found = judge(
        "ncl-classification",
        where(lambda task: task.reading or task.dataset in lost, errors(0.21), errors(0.19)),
    )
    assert found.with_outcome("supports") == [DEFAULT]
    assert found.verdict == verdict


def test_a_weak_run_is_inconclusive_however_clear_it_looks():
    quick = {"protocol": asdict(replace(SMALL, grid_splits=0))}
    for made in TRUE_AND_FALSE["bound"]:
        assert judge("bound", made, quick).verdict == INCONCLUSIVE
        few = where(lambda task: task.seed < 2, made, fixed(refused=True))
        assert judge("bound", few).verdict == INCONCLUSIVE
        part = where(lambda task: task.reading, made, fixed(refused=True))
        assert judge("bound", part).verdict == INCONCLUSIVE
    assert {found.verdict for found in OVERVIEW.findings(Results(SETTINGS, []))} == {INCONCLUSIVE}


@pytest.mark.parametrize(("chance", "verdict"), [(0.104, HOLDS), (0.2, CONTRADICTED)])
def test_a_set_on_which_nothing_beats_guessing_does_not_count(chance, verdict):
    def worsening(task):
        return growing(1)(task) | {"chance_error": chance}

    found = judge("large-sets", where(lambda t: t.dataset == "secstr", worsening, growing(-0.1)))
    assert found.verdict == verdict
    assert any(FIG_7.chance_notes(found.results)) == (verdict == HOLDS)


def test_the_first_sentence_says_who_did_better_and_by_how_much():
    for ours, words in {0.16: "20% lower than", 0.21: "5.0% higher than", 0.6: "3.0 times"}.items():
        assert f"SemiNCL's error was {words}" in headline(judge("ncl-regression", errors(ours)))
    found = judge("rivals-regression", errors(0.19, RF=0.1))
    assert "1.0 places behind its best rival" in headline(found)
    assert claims.COST_IS_LINEAR.in_words(1) == "twice as many rows cost 2.0 times as much"


def test_the_closest_reading_is_named_as_one_of_many():
    closest = Reading(alpha=0.02, tune_bases=False, centres="labeled")
    printed = TABLE_4.published.set_index(["dataset", "label_rate", "method"])["mean"]

    def measure(task):
        factor = 1.1 if task.reading == plan.reading_key(closest, task.method) else 2
        is_ours = task.method in (SEMINCL, NCL)
        return {
            "error": factor * printed[task.dataset, task.level, task.method] / 100 if is_ours else 1
        }

    text = " ".join(details(judge("ncl-classification", measure)))
    assert f"has {closest.describe(ON_REAL_SETS)}. Its errors differ" in text
    assert f"factor of 1.10. It is only one of {len(grid(ON_REAL_SETS))} readings" in text


@pytest.fixture(scope="module")
def recorded_findings():
    return {found.claim.title: found for found in OVERVIEW.findings(recorded())}


def test_the_manual_gives_the_recorded_verdicts_and_counts(recorded_findings):
    text = (ROOT / "docs" / "reproduce.md").read_text("utf-8")
    rows = re.findall(r"^\| (.+?) \| \*\*(.+?)\*\* \| (\d+) / (\d+) / (\d+) \|", text, re.MULTILINE)
    assert {title: (verdict.lower(), *map(int, counts)) for title, verdict, *counts in rows} == {
        title: (f.verdict, *(len(f.with_outcome(o)) for o in ("supports", "unclear", "opposes")))
        for title, f in recorded_findings.items()
    }


def test_the_readme_gives_the_recorded_verdicts(recorded_findings):
    """The README has a bullet for each verdict, which quotes the titles of its claims."""
    text = (ROOT / "README.md").read_text("utf-8")
    bullets = re.findall(r"^- \*\*(.+?):\*\*(.*(?:\n  .*)*)", text, re.MULTILINE)
    stated = [
        (title, verdict.lower())
        for verdict, words in bullets
        for title in re.findall("“(.+?)”", " ".join(words.split()))
        if verdict.lower() in (HOLDS, SOMETIMES, INCONCLUSIVE, CONTRADICTED)
    ]
    assert sorted(stated) == sorted((title, f.verdict) for title, f in recorded_findings.items())
