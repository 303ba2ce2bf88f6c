import os
import pickle

import numpy as np
from numpy.testing import assert_allclose

from semincl_core.experiments.bias_variance import BiasVarianceRun
from semincl_core.experiments.sweep import ErrorRun
from semincl_core.experiments.sweep_settings import SweepSettings
from semincl_core.live import workers

SETTINGS = SweepSettings.of(n_members=3, n_labeled=30, vary="alpha", values="0.001,0.01,0.1")


def test_jobs_that_take_turns_in_a_worker_get_the_results_of_one_straight_run():
    # Three jobs are more than a worker keeps paused, so each turn starts from a pickled job.
    jobs = [kind(SETTINGS, SETTINGS.variations(), 2) for kind in [ErrorRun, BiasVarianceRun] * 2]
    straight = pickle.loads(pickle.dumps(jobs[:2]))
    for turn in range(6):
        assert not any(job.is_finished for job in jobs)
        for job in jobs:
            workers.take_turn(job, 0).result()
            assert job.n_steps == turn + 1
    for job in straight:
        job.advance()
    assert np.isfinite(jobs[0].error).all()
    assert_allclose([jobs[0].error, jobs[0].ncl_error], [straight[0].error, straight[0].ncl_error])
    assert_allclose(jobs[1].terms(), straight[1].terms())


def test_a_worker_is_another_process():
    assert workers.submit(os.getpid).result() != os.getpid()
