"""Each scene shows what its sentence says, and no seed was chosen to make it so."""

from dataclasses import replace

import numpy as np
import pytest

from semincl_core.experiments import fits
from semincl_core.experiments.bowl import bowl
from semincl_core.experiments.demos import DEMOS
from semincl_core.experiments.settings import Settings
from semincl_core.figures.seeds import fits_by_seed
from semincl_core.live.verdict import scene_notice


def scene(dataset, label, **changes):
    values = next(each.values for each in DEMOS[dataset].scenes if each.label == label)
    return Settings.of(dataset=dataset, **values | changes)


def error(*arguments, **changes):
    return fits.semincl(scene(*arguments, **changes)).test_error


@pytest.mark.parametrize("dataset", ["sinc", "gaussians"])
def test_the_papers_pages_open_on_a_minimum_that_beats_ncl(dataset):
    start, wins = Settings.of(dataset=dataset), []
    assert start.lambda2 > 0
    assert start.data_seed == start.network_seed == 0
    for seed in (0, *range(900, 1000)):
        settings = replace(start, data_seed=seed, network_seed=seed)
        fit = fits.semincl(settings)
        wins.append(fit.is_minimum and fit.test_error < fits.ncl(settings).test_error)
    assert wins[0]
    assert np.mean(wins[1:]) >= 0.85


def test_the_sinc_scenes():
    assert error("sinc", "Raise λ1 instead") < error("sinc", "The paper's method")
    labels = "Paper's Fig. 2(a)", "Paper's Fig. 2(b)", "Agree in the gap"
    wild, saddle, agreeing = (fits.semincl(scene("sinc", label)) for label in labels)
    assert [fit.is_minimum for fit in (wild, saddle, agreeing)] == [True, False, True]
    assert max(saddle.test_error, agreeing.test_error) < wild.test_error / 2
    errors = [fit.test_error for fit in fits_by_seed(scene("sinc", labels[1]))]
    assert max(errors) > 5 * min(errors)


def test_the_gaussians_scenes():
    opening = scene("gaussians", "The paper's method")
    ncl = fits.ncl(opening).test_error
    gain = ncl - fits.semincl(opening).test_error
    assert ncl - error("gaussians", "Centres everywhere") > 2 * gain
    assert not fits.semincl(scene("gaussians", "Paper's Fig. 3")).is_minimum
    assert min(error("gaussians", "No help"), error("gaussians", "No help", n_unlabeled=5000)) > 23


@pytest.mark.parametrize("dataset", ["spirals", "chessboard", "moons", "whole_sinc", "wiggle"])
def test_the_playground_scenes(dataset):
    alone, team, unlabeled = (scene(dataset, each.label) for each in DEMOS[dataset].scenes)
    assert all(fits.semincl(each).is_minimum for each in (alone, team, unlabeled))
    assert fits.semincl(team).test_error < fits.semincl(alone).test_error / 2
    assert fits.semincl(unlabeled).test_error < fits.ncl(unlabeled).test_error


def test_on_spirals_lambda1_takes_the_error_below_one_percent():
    seeds = [{"data_seed": seed, "network_seed": seed} for seed in range(10)]
    alone, team = (
        [error("spirals", s, **seed) for seed in seeds] for s in ("Members alone", "One team")
    )
    assert np.median(alone) > 14
    assert max(team) < 1


def test_a_scenes_sentence_goes_when_it_may_no_longer_be_true():
    assert "saddle point" in scene_notice(scene("sinc", "Paper's Fig. 2(b)", network_seed=3)).html
    assert scene_notice(scene("sinc", "Paper's Fig. 2(b)", lambda2=0.2)).html == ""
    assert scene_notice(Settings.of(sinc_drawing="L7x1")).html == ""


@pytest.mark.parametrize(
    "changes", [{}, {"lambda2": 0.3}, {"n_unlabeled": 0}, {"lambda1": 2}], ids=str
)
def test_the_bowl_is_the_objective_and_flips_with_the_verdict(changes):
    settings = Settings.of(n_members=6, **changes)
    fit, shape = fits.semincl(settings), bowl(settings)
    here, stepped = (
        fit.objective.terms(fit.weights + step * shape.direction).objective(fit.penalties)
        for step in (0, 0.5)
    )
    assert stepped - here == pytest.approx(0.25 * shape.curvature, rel=1e-5)
    assert (shape.curvature > 0) == fit.is_minimum


def test_the_bowl_is_flat_at_the_limit():
    shape = bowl(Settings.of(lambda2=fits.semincl(Settings.of()).lambda2_limit))
    assert abs(shape.curvature) < 1e-8 * shape.plain_curvature
