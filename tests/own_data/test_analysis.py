import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_moons
from sklearn.metrics import confusion_matrix, root_mean_squared_error

from semincl_core import SemiNCLClassifier
from semincl_core.experiments import fits
from semincl_core.experiments.own_data import analysis, validation, wording
from semincl_core.experiments.own_data.analysis import AUTOMATIC, FOREST, Analysis, analysis_of
from semincl_core.experiments.own_data.live import OwnDataSettings
from semincl_core.experiments.own_data.study import Study
from semincl_core.figures.own_data import predicted_against_actual
from tests.own_data.samples import csv, customers, study

TABLE = customers()


def test_validation_never_sees_the_labels_that_it_scores():
    noise = np.random.default_rng(1).normal(size=40)
    found = Analysis(study(csv(TABLE.assign(plan=noise))))
    scores = found.scores()
    scored = np.concatenate([draw.scored for draw in found.draws])
    assert sorted(scored) == list(range(40))
    for method in (AUTOMATIC, FOREST):
        error = root_mean_squared_error(noise[scored], np.concatenate(found.held_out[method]))
        assert scores[method].error == pytest.approx(error)
        assert error > 0.9 * noise.std()  # A forest would reach 0.4 on rows that it has seen.
        assert 0.05 < scores[method].spread / error < 0.25  # 1 / √(2n) for the rows alone


@pytest.mark.parametrize("hide", [0, 0.3, 0.8])
def test_copies_of_a_row_are_held_out_together(hide):
    found = study(csv(pd.concat([TABLE] * 3).drop(columns="id")), hide=hide)
    draws = validation.draw_labels(found)
    live = OwnDataSettings.starting_on(found).source.rows()[::2]
    assert len({frozenset(draw.labeled) for draw in draws}) == 5
    for labeled, scored in [*draws, live]:
        assert len(labeled) * len(scored) > 0
        assert not set(labeled % 40) & set(scored % 40)


@pytest.mark.parametrize("hide", [0, 0.5])
def test_no_result_depends_on_the_order_of_the_rows(hide):
    table = TABLE.assign(plan=(TABLE.balance + TABLE.age).where(TABLE.plan.notna()), n=range(40))
    first, second = (Analysis(study(csv(t), hide=hide)) for t in (table, table.sort_values("age")))
    assert first.scores() == second.scores()
    assert wording.verdict(first) == wording.verdict(second)
    by_id = (each.output().sort_values("id", ignore_index=True) for each in (first, second))
    pd.testing.assert_frame_equal(*by_id)


def verdict_on(errors, rivals):
    """For (draw, row) losses on the same rows."""
    return validation.compare(
        list(errors), list(rivals), [np.arange(errors.shape[1])] * len(errors)
    )


def test_a_difference_must_be_clear_over_both_rows_and_draws():
    none = np.zeros((5, 200))
    four_rows, forty_rows, one_draw = none.copy(), none.copy(), none.copy()
    four_rows[:, :4] = forty_rows[:, :40] = one_draw[0, :150] = 1
    assert [verdict_on(none, rivals) for rivals in (four_rows, forty_rows, one_draw)] == [0, 1, 0]
    assert verdict_on(forty_rows, none) == -1
    assert verdict_on(none + 1, none + 1.001) == 0


@pytest.mark.parametrize(("by_draw", "by_row"), [(1, 0), (0, 1), (0.1, 1), (0, 0)])
def test_equally_good_methods_are_seldom_told_apart(by_draw, by_row):
    rng = np.random.default_rng(0)

    def losses():
        shared = by_draw * rng.normal(size=(5, 1)) + by_row * rng.normal(size=100)
        return np.exp(0.5 * (shared + rng.normal(size=(5, 100))))

    assert np.mean([verdict_on(losses(), losses()) == 1 for _ in range(300)]) <= 0.05


def test_the_verdict_says_when_unlabeled_rows_help():
    X, y = make_moons(400, noise=0.05, random_state=0)
    found = Analysis(study(csv(pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "plan": y})), hide=0.97))
    said = wording.verdict(found)
    assert said.startswith("The unlabeled rows helped. The automatic learner beats the")
    assert "unlabeled" not in wording.what_was_used(found)


def test_work_carries_on_after_pickling():
    whole = Analysis(study(csv(TABLE), hide=0.5))
    stepped = Analysis(whole.study)
    while not stepped.is_finished:
        stepped.advance(0)
        stepped = pickle.loads(pickle.dumps(stepped))
    assert stepped.scores() == whole.scores()


def test_hidden_labels_change_no_prediction():
    table = TABLE.assign(plan=TABLE.balance + TABLE.age)
    honest = Analysis(study(csv(table), hide=0.5))
    table.loc[honest.study.hidden, "plan"] *= -1
    spoiled = Analysis(study(csv(table), hide=0.5))
    assert spoiled.output().predicted_plan.equals(honest.output().predicted_plan)
    assert honest.output().label_status.value_counts().to_dict() == {"labeled": 20, "hidden": 20}


def test_one_label_a_class_is_fitted_but_not_scored():
    found = Analysis(study("x,plan\n0,a\n10,b\n0.5,\n9.5,\n"))
    assert found.output().predicted_plan.tolist() == ["a", "b", "a", "b"]
    assert "too few labels" in wording.verdict(found)


def test_rows_beyond_the_samples_are_predicted_in_order(monkeypatch):
    for name in ("MOST_LABELED", "MOST_UNLABELED", "_BLOCK_ROWS"):
        monkeypatch.setattr(analysis, name, 30)
    monkeypatch.setattr(wording, "MOST_LABELED", 30)
    table = customers(200)
    found = Analysis(study(csv(table)))
    assert np.mean((found.output().predicted_plan == "gold") == (table.balance > 0)) > 0.95
    assert "30 of the 134 labels" in wording.what_was_used(found)


def test_the_confusion_matrix_is_scikit_learns():
    wine = Study.of_example("wine", target="cultivar", hide=0.95)
    chart, found = predicted_against_actual(OwnDataSettings(data=wine)), analysis_of(wine)
    expected = confusion_matrix(wine.y[wine.hidden], found.predictions[wine.hidden])
    np.testing.assert_array_equal(chart.traces[0]["customdata"], expected)


def test_live_fits_are_the_estimators_on_rows_kept_apart():
    wine = Study.of_example("wine", target="cultivar", hide=0.8)
    settings = OwnDataSettings.starting_on(wine)
    labeled, unlabeled, test = settings.source.rows()
    assert sorted([*labeled, *unlabeled, *test]) == list(range(178))
    assert set(test) != set(settings.updated({"data_seed": "1"}).source.rows()[2])

    fit, X = fits.semincl(settings), wine.encode(wine.inputs)
    model = SemiNCLClassifier(**settings.penalties._asdict(), n_members=25, tune_bases=False)
    model.fit(X[labeled], wine.y[labeled], X[unlabeled], networks=fit.networks)
    assert fit.test_error == pytest.approx(100 - 100 * model.score(X[test], wine.y[test]))


def test_a_sweep_ends_at_the_number_of_rows():
    settings = OwnDataSettings.starting_on(study(csv(TABLE)))
    assert settings.updated({"vary": "n_labeled"}).variations()[0].values == (10, 19)
    assert settings.updated({"vary": "n_unlabeled"}).variations()[0].values[-1] == 13
