import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, root_mean_squared_error

from semincl_core import SemiNCLClassifier
from semincl_core.experiments import fits
from semincl_core.experiments.own_data import analysis, wording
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
    assert sorted(found.scored) == list(range(40))
    for method in (AUTOMATIC, FOREST):
        error = root_mean_squared_error(noise[found.scored], found.held_out[method])
        assert scores[method].error == pytest.approx(error)
        assert error > 0.9 * noise.std()  # A forest would reach 0.4 on rows that it has seen.
        assert 0.05 < scores[method].spread / error < 0.2  # about 1 / √(2n)


def test_hidden_labels_change_the_score_and_no_prediction():
    table = TABLE.assign(plan=TABLE.balance + TABLE.age)
    honest = Analysis(study(csv(table), hide=0.5))
    table.loc[honest.study.hidden, "plan"] *= -1
    spoiled = Analysis(study(csv(table), hide=0.5))
    assert spoiled.scores()[AUTOMATIC].error > 10 * honest.scores()[AUTOMATIC].error
    np.testing.assert_array_equal(honest.predictions, spoiled.predictions)
    assert honest.output().label_status.value_counts().to_dict() == {"labeled": 20, "hidden": 20}


def test_one_label_a_class_is_fitted_but_not_scored():
    found = Analysis(study("x,plan\n0,a\n10,b\n0.5,\n9.5,\n"))
    assert found.output().predicted_plan.tolist() == ["a", "b", "a", "b"]
    assert "too few labels" in wording.verdict(found)


def test_rows_beyond_the_samples_are_predicted_in_order(monkeypatch):
    for name in ("MOST_LABELED", "MOST_UNLABELED", "_BLOCK_ROWS", "_ONE_FOLD_FROM"):
        monkeypatch.setattr(analysis, name, 30)
    table = customers(200)
    found = Analysis(study(csv(table)))
    assert np.mean((found.output().predicted_plan == "gold") == (table.balance > 0)) > 0.95
    assert "30 of the 134 labels" in wording.what_was_used(found)


def test_the_confusion_matrix_is_scikit_learns():
    wine = Study.of_example("wine", target="cultivar", hide=0.95)
    chart, found = predicted_against_actual(OwnDataSettings(data=wine)), analysis_of(wine)
    expected = confusion_matrix(wine.y[found.scored], found.held_out[AUTOMATIC])
    np.testing.assert_array_equal(chart.traces[0]["customdata"], expected)
    assert found.scores()[AUTOMATIC].error == pytest.approx(100 - 100 * expected.trace() / 169)


def test_live_fits_are_the_estimators_on_rows_kept_apart():
    wine = Study.of_example("wine", target="cultivar", hide=0.8)
    settings = OwnDataSettings.starting_on(wine)
    labeled, unlabeled, test = settings.source.rows()
    assert sorted([*labeled, *unlabeled, *test]) == list(range(178))
    assert set(test) != set(settings.updated({"data_seed": "1"}).source.rows()[2])

    fit, inputs = fits.semincl(settings), wine.inputs.of
    model = SemiNCLClassifier(**settings.penalties._asdict(), n_members=25, tune_bases=False)
    model.fit(inputs(labeled), wine.y[labeled], inputs(unlabeled), networks=fit.networks)
    assert fit.test_error == pytest.approx(100 - 100 * model.score(inputs(test), wine.y[test]))


def test_a_sweep_stops_at_the_rows_there_are():
    settings = OwnDataSettings.starting_on(study(csv(TABLE)))
    assert settings.updated({"vary": "n_labeled"}).variations()[0].values == (10, 19)
    assert settings.updated({"vary": "n_unlabeled"}).variations()[0].values[-1] == 13
