"""A reading changes the fits as it says, and the quick code for the examples is the estimator's."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from semincl_core import SemiNCLRegressor
from semincl_core.numerics.bases import draw_networks
from semincl_core.paper import example_data, plan, readings
from semincl_core.paper.contents import FIG_2, TABLE_4
from semincl_core.paper.fitting.runs import parameters, run_task
from semincl_core.paper.plan import Task, reading_key
from semincl_core.paper.readings import DEFAULT, Reading

STABLE = Reading(alpha=0.02, lambda1=0.4, lambda2=0.02, tune_bases=False)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"tune_bases": True, "centres": "labeled"},
        {"networks": "fixed"},
        {"solver": "block_descent", "sweeps": 2, "lambda1": 0.9},
    ],
    ids=str,
)
def test_a_curve_is_what_the_estimator_gives(changes, monkeypatch):
    monkeypatch.setattr("semincl_core.estimators.semincl.draw_seed", lambda seed: seed)
    reading, data = replace(STABLE, **changes), example_data.generate("sinc", 3)
    run = run_task(Task("fig2", "sinc", plan.CURVE, 0, 3, reading_key(reading, plan.CURVE)))
    names = ["alpha", "lambda1", "lambda2", "tune_bases", "centres", "solver"]
    model = SemiNCLRegressor(**reading.choices(names), max_iter=reading.sweeps, random_state=3)
    fixed = draw_networks(data.X, data.X_unlabeled, 25, (4, 10), 3)
    shared = {"networks": fixed} if reading.networks == "fixed" else {}
    errors = [
        data.test_error(
            model.fit(data.X, data.y, data.X_unlabeled[:n], **shared).predict(data.X_test)
        )
        for n in example_data.UNLABELED_COUNTS["sinc"]
    ]
    assert_allclose(run["errors"], errors, rtol=1e-4)
    ncl = model.set_params(lambda2=0.0).fit(data.X, data.y)
    assert_allclose(run["ncl_error"], data.test_error(ncl.predict(data.X_test)), rtol=1e-4)


def test_a_reading_reaches_semincl_and_ncl_on_real_sets_and_no_other_method():
    reading = Reading(
        alpha=0.5, centres="labeled", tune_bases=False, solver="block_descent", sweeps=7
    )
    tasks = TABLE_4.tasks(plan.PROTOCOLS["quick"], 0, {"wdbc": 569}, reading)
    changed = {task.method: parameters(task) for task in tasks if task.reading}
    assert set(changed) == {plan.SEMINCL, plan.NCL}
    for own in changed.values():
        assert [own[name] for name in ("alpha", "tune_bases", "max_iter")] == [0.5, False, 7]
    assert changed[plan.SEMINCL]["centres"] == "labeled"


def test_the_grid_has_every_combination_once():
    assert len(readings.grid(readings.ON_REAL_SETS)) == 3 * 2 * 2 * 2
    # With centres from labeled rows, fixed and redrawn networks are the same reading.
    assert len(set(readings.grid(("centres", "networks")))) == 3
    assert all(getattr(DEFAULT, name) in values for name, values in readings.GRID.items())


def test_choosing_another_reading_adds_runs_and_leaves_the_grid_alone():
    protocol = replace(plan.PROTOCOLS["standard"], example_seeds=1)
    usual, other = (set(FIG_2.tasks(protocol, 0, {}, r)) for r in (DEFAULT, Reading(alpha=0.5)))
    assert [task.method for task in usual - other] == [plan.PICTURE]
    assert np.unique([task.reading for task in other - usual]).tolist() == ["alpha=0.5"]
