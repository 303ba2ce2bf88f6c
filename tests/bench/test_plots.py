import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from semincl_core import SemiNCLClassifier, SemiNCLRegressor, plots
from semincl_core.data.sinc import make_sinc

SINC = make_sinc(60, 40)
FIXED = {"n_members": 4, "lambda1": 0.0, "lambda2": -0.01, "alpha": 1e-3, "random_state": 0}
IRIS, CODES = load_iris(return_X_y=True, as_frame=True)
PETALS = IRIS.iloc[:, 2:]


def points(figure, name):
    (trace,) = figure.select_traces({"name": name})
    return np.column_stack([trace.x, trace.y])[~np.isnan(trace.x)]


@pytest.fixture(scope="module")
def ensemble():
    return SemiNCLRegressor(**FIXED).fit(SINC.X, SINC.y, SINC.X_unlabeled)


def test_a_boundary_lies_where_the_model_changes_its_mind():
    X, y = PETALS.to_numpy(), np.where(CODES == 2, "<b>", "other")
    model = FixedThresholdClassifier(LogisticRegression(), threshold=0.9).fit(X, y)
    figure = plots.boundary(model, X, [None, *y[1:]])
    assert_allclose(model.predict_proba(points(figure, "FixedThreshold"))[:, 1], 0.9, atol=0.01)
    assert_allclose(points(figure, "class &lt;b&gt;"), X[100:])
    assert_allclose(points(figure, "unlabeled"), X[:1])


def test_three_classes_from_a_table_through_a_pipeline():
    model = make_pipeline(StandardScaler(), SemiNCLClassifier(**FIXED)).fit(PETALS, CODES)
    figure = plots.members(model, PETALS, CODES)
    edge = pd.DataFrame(points(figure, "SemiNCL"), columns=PETALS.columns)
    second, first = np.sort(model.decision_function(edge))[:, -2:].T
    assert np.median(first - second) < 1e-3
    assert figure.layout.xaxis.title.text == "petal length (cm)"
    assert len(points(figure, "members")) > len(edge)


def test_a_curve_and_its_members_are_the_models_outputs(ensemble):
    figure = plots.members(ensemble, SINC.X, SINC.y)
    x, y = points(figure, "SemiNCL").T
    assert_allclose(y, ensemble.predict(x[:, None]))
    assert_allclose(points(figure, "members")[:, 1], ensemble.predict_members(x[:, None]).T.ravel())
    x, y = points(
        plots.curve(LinearRegression().fit(SINC.X, SINC.X[:, 0]), SINC.X, SINC.y),
        "LinearRegression",
    ).T
    assert_allclose(x, y)


def test_the_decomposition_ends_at_the_test_error(ensemble):
    bar = points(plots.decomposition(ensemble, SINC.X_test, SINC.y_test), "= ensemble error")
    assert_allclose(bar[:, 1].max(), np.mean((ensemble.predict(SINC.X_test) - SINC.y_test) ** 2))


def test_the_stability_map_shows_the_models_own_limit(ensemble):
    (edge,) = plots.stability(ensemble).select_traces({"name": "exact limit"})
    assert_allclose(edge.customdata[0], [0, ensemble.lambda2_limit_])


def test_a_model_that_does_not_suit_the_plot_is_refused(ensemble):
    wide = LogisticRegression(max_iter=1000).fit(IRIS, CODES)
    with pytest.raises(ValueError, match="two columns, but X has 4"):
        plots.boundary(wide, IRIS, CODES)
    with pytest.raises(ValueError, match="curve for a regressor"):
        plots.boundary(ensemble, SINC.X, SINC.y)
    with pytest.raises(ValueError, match="needs a SemiNCL estimator"):
        plots.stability(wide)
    with pytest.raises(NotFittedError):
        plots.stability(SemiNCLRegressor())
