import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cross_decomposition import PLSRegression
from sklearn.datasets import load_iris, make_moons
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomTreesEmbedding
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.kernel_approximation import RBFSampler
from sklearn.preprocessing import FunctionTransformer, SplineTransformer

from semincl_core import SemiNCLClassifier, SemiNCLRegressor, SSLELMRegressor
from semincl_core.data.sinc import make_sinc
from semincl_core.numerics.bases import Networks, draw_networks
from semincl_core.numerics.tuning import tune_networks
from tests import reference

DATA = make_sinc(60, 100)
FIXED = {"n_members": 5, "lambda1": 0.5, "lambda2": -0.01, "alpha": 1e-3, "random_state": 0}
BASES = [
    "tanh",
    "polynomial",
    RBFSampler(n_components=8, random_state=0),
    SplineTransformer(n_knots=12),
    RandomTreesEmbedding(2, max_depth=3),
]


def fit(networks=None, **changes):
    model = SemiNCLRegressor(**FIXED | changes)
    return model.fit(DATA.X, DATA.y, DATA.X_unlabeled, networks=networks)


@pytest.mark.parametrize("basis", BASES, ids=lambda basis: str(basis)[:10])
def test_any_basis_gives_equation_6_with_members_that_differ(basis):
    model = fit(basis=basis)
    L, U = ([H.T for H in model.hidden_outputs(X)] for X in (DATA.X, DATA.X_unlabeled))
    w = reference.equation_6(L, U, DATA.y - DATA.y.mean(), 0.5, -0.01, 1e-3)
    expected = np.column_stack([w_i @ L_i for w_i, L_i in zip(w, L, strict=True)]) + DATA.y.mean()
    assert_allclose(model.predict_members(DATA.X), expected, atol=1e-8)
    assert model.terms_.labeled_diversity > 1e-8
    assert_array_equal(fit(basis=basis, tune_bases=False).weights_, model.weights_)
    descent = SemiNCLRegressor(**FIXED, basis=basis, solver="block_descent").fit(DATA.X, DATA.y)
    assert descent.history_.status == "converged"


def test_a_polynomial_network_is_cubic_and_a_tanh_layer_learns_the_moons():
    x = np.linspace(-1, 1, 30)
    outputs = fit(basis="polynomial").predict(x[:, None])
    assert_allclose(np.polyval(np.polyfit(x, outputs, 3), x), outputs, atol=1e-9)
    X, y = make_moons(200, noise=0.1, random_state=0)
    model = SemiNCLClassifier(10, basis="tanh", random_state=0).fit(X[:60], y[:60], X[60:])
    assert model.score(X[60:], y[60:]) > 0.95


def test_networks_with_another_hidden_layer_are_not_tuned_as_gaussians():
    class Cones(Networks):
        def hidden(self, X):
            return np.abs(self.standardized(X) - self.centres.T)

    cones = Cones(**vars(draw_networks(DATA.X, DATA.X_unlabeled, 5, (4, 10), seed=0)))
    assert_array_equal(fit(cones).networks_.centres, cones.centres)
    with pytest.raises(ValueError, match="Only Gaussian"):
        tune_networks(cones, DATA.X, DATA.y[:, None])


def test_a_transformer_that_reads_labels_never_sees_those_of_its_fold():
    rng = np.random.default_rng(0)
    X, noise = rng.normal(size=(40, 1000)), rng.normal(size=40)
    selecting = {"basis": SelectKBest(f_regression), "alpha": [1e-3, 1e-2], "n_centres": 10}
    assert SemiNCLRegressor(**FIXED | selecting).fit(X, noise).validation_error_ > 0.9
    selecting["basis"] = PLSRegression(2)
    assert SemiNCLRegressor(**FIXED | selecting).fit(X, noise).validation_error_ > 0.9
    X, y = load_iris(return_X_y=True)
    assert (
        SemiNCLClassifier(**FIXED, basis=LinearDiscriminantAnalysis()).fit(X, y).score(X, y) > 0.8
    )


@pytest.mark.parametrize(
    ("basis", "cause"),
    [
        ("mlp", "basis must be one of"),
        (RBFSampler, "an instance of"),
        (RBFSampler(n_components=1000), "more than 3,000 units"),
        (FunctionTransformer(lambda X: np.where(X > 0, X, np.nan)), "finite numbers"),
    ],
)
def test_a_bad_basis_names_the_cause(basis, cause):
    with pytest.raises(ValueError, match=cause):
        fit(basis=basis)


def test_cv_results_hold_the_error_of_every_candidate():
    results = fit(lambda1=[0.0, 0.5, 5.0]).cv_results_
    alone = fit(lambda1=[0.0, 0.0]).validation_error_
    assert_array_equal(results["param_lambda1"], [0.0, 0.5, 5.0])
    assert results["mean_test_score"][0] == -alone
    assert np.isnan(results["mean_test_score"][2])
    assert results["rank_test_score"][2] == 3
    assert fit().cv_results_ is None

    elm = SSLELMRegressor(20, random_state=0).fit(DATA.X, DATA.y, DATA.X_unlabeled)
    best = elm.cv_results_["rank_test_score"].argmin()
    assert elm.cv_results_["params"][best]["alpha"] == elm.alpha_
    assert_allclose(elm.cv_results_["mean_test_score"][best], -elm.validation_error_)
