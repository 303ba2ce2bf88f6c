"""The results that ship are complete, and are what this code computes."""

import pytest
from numpy.testing import assert_allclose

from semincl_core.paper import plan, rerun
from semincl_core.paper.contents import ITEMS, OVERVIEW, TABLE_4
from semincl_core.paper.fitting.runs import run_task
from semincl_core.paper.plan import Task
from semincl_core.paper.results import recorded
from semincl_core.paper.sets import load_set

STALE = "The recorded results are stale. Run `semincl reproduce --record`."


@pytest.fixture(scope="module")
def runs():
    return {Task(*(run[field] for field in Task._fields)): run for run in recorded().runs}


def test_they_hold_every_run_of_their_protocol(runs):
    settings = recorded().settings
    rows = {name: data["rows"] for name, data in settings["data"].items()}
    protocol = plan.PROTOCOLS[settings["protocol"]["name"]]
    planned = {task for item in ITEMS.values() for task in item.tasks(protocol, 0, rows)}
    assert set(runs) == planned, STALE
    assert not any(found.is_weak for found in OVERVIEW.findings(recorded()))


# Only minima are recomputed: near a pole, a saddle point magnifies any change of rounding.
@pytest.mark.parametrize(
    ("item", "dataset", "method"),
    [("fig2", "sinc", plan.CURVE), ("fig3", "gaussians", plan.FINAL_FIT)],
)
def test_the_examples_recompute(runs, item, dataset, method):
    own = [task for task in runs if task[:5] == (item, dataset, method, 0, 0)]
    sample = [task for task in own if "alpha=0.02" in task.reading and not runs[task]["is_saddle"]]
    assert len(sample) > 10
    for task in sample:
        again = run_task(task)
        for name in again.keys() & {"errors", "error", "ncl_error"}:
            assert_allclose(again[name], runs[task][name], rtol=0.02, err_msg=STALE)


@pytest.mark.parametrize(
    ("method", "reading"),
    [(method, "") for method in TABLE_4.methods]
    + [
        (plan.SEMINCL, "alpha=0.02 centres=labeled"),
        (plan.NCL, "tune_bases=false solver=block_descent"),
    ],
)
def test_table_iv_recomputes_on_the_set_that_needs_no_download(runs, method, reading):
    data = load_set("wdbc")
    tasks = (Task("table4", "wdbc", method, 0.1, seed, reading) for seed in range(10))
    sample = [task for task in tasks if task in runs and not runs[task].get("is_saddle")][:2]
    assert sample
    for task in sample:
        again = run_task(task, data.X, data.y)
        # One of the 114 test rows may lie on the boundary.
        assert again["error"] == pytest.approx(runs[task]["error"], abs=0.009), STALE


def test_a_live_rerun_is_alone_and_stops_at_its_limit():
    messages = rerun.rerun("table6", "random", 0, seconds=0.05)
    assert next(messages) == {"problem": "The rerun was stopped after 0.05 seconds."}
    with pytest.raises(rerun.BusyError):
        next(rerun.rerun("fig2", "sinc", 0))
    messages.close()
    assert len(list(rerun.rerun("table6", "random", 0, seconds=0.05))) == 1
