"""Each comparison method against its definition, written slowly and plainly."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.base import clone, is_classifier
from sklearn.datasets import make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.utils.estimator_checks import check_estimator

from semincl_core.estimators import comparison
from semincl_core.estimators.comparison import coreg, regularized, semiboost, udeed
from semincl_core.estimators.comparison.base import MAX_PAIRWISE_ROWS, best_by_validation
from semincl_core.numerics.graph import neighbour_graph

N, V = 20, 30
# Nothing to search, which keeps scikit-learn's many fits quick.
FIXED = [
    comparison.LapRLSRegressor(alpha=1e-3, graph_weight=1e-3, n_neighbors=3),
    comparison.LapRLSClassifier(alpha=1e-3, graph_weight=1e-3, n_neighbors=3),
    comparison.SSELMClassifier(alpha=1e-3, graph_weight=1e-3, n_neighbors=3),
    comparison.CoRLSRRegressor(alpha=1e-4, agreement=1e-3),
    comparison.COREGRegressor(n_neighbors=2),
    comparison.UDEEDClassifier(3, diversity_weight=0.1),
    comparison.SemiBoostClassifier(3, base="svm", width=0.25),
]


def name(model):
    return type(model).__name__


def standardized_problem(rng):
    rows = rng.normal(size=(N + V, 4))
    rows = (rows - rows.mean(axis=0)) / rows.std(axis=0)
    y = np.sin(rows[:N, 0]) + rows[:N, 1]
    return rows, y - y.mean(), rng.normal(size=(9, 4))


def paper_kernel(A, rows):
    sigma = cdist(rows, rows, "sqeuclidean").mean()
    return np.exp(-cdist(A, rows, "sqeuclidean") / sigma)


def laplacian(rows, k):
    W = np.zeros((len(rows), len(rows)))
    for (i, j), weight in zip(*neighbour_graph(rows, k), strict=True):
        W[i, j] = W[j, i] = weight
    return np.diag(W.sum(axis=1)) - W


def test_laprls_solves_the_system_of_belkin_et_al(rng):
    rows, y, new = standardized_problem(rng)
    K, J = paper_kernel(rows, rows), np.diag(np.arange(N + V) < N)
    system = J @ K + 0.01 * N * np.eye(N + V) + 0.5 * N * laplacian(rows, 4) @ K
    expected = paper_kernel(new, rows) @ np.linalg.solve(system, np.pad(y, (0, V)))
    model = comparison.LapRLSRegressor(alpha=0.01, graph_weight=0.5, n_neighbors=4)
    assert_allclose(model.fit(rows[:N], y, rows[N:]).predict(new), expected, atol=1e-3)


def test_kernel_features_keep_their_tolerance_at_low_rank(rng):
    rows = rng.normal(size=(300, 2))
    _, features = regularized.KernelMap.of(rows)
    assert features.shape[1] < 100
    assert_allclose(features @ features.T, paper_kernel(rows, rows), atol=1e-4)


def test_sselm_solves_the_system_of_huang_et_al(rng):
    rows, y, new = standardized_problem(rng)
    signs = np.where(y > np.median(y), 1.0, -1.0)
    model = comparison.SSELMClassifier(alpha=0.01, graph_weight=0.5, n_neighbors=4)
    model.fit(rows[:N], signs, rows[N:])
    bias, *weights = model.input_weights_
    H, C = expit(rows @ weights + bias), np.diag(np.arange(N + V) < N) / (0.01 * N)
    system = np.eye(100) + H.T @ C @ H + 50 * H.T @ laplacian(rows, 4) @ H
    expected = expit(new @ weights + bias) @ np.linalg.solve(
        system, H.T @ C @ np.pad(signs, (0, V))
    )
    assert_allclose(model.decision_function(new), expected, atol=1e-8)


def test_corlsr_solves_its_block_system(rng, monkeypatch):
    monkeypatch.setattr(regularized, "KERNEL_TOLERANCE", 1e-10)
    rows, y, new = standardized_problem(rng)
    model = comparison.CoRLSRRegressor(alpha=0.01, agreement=0.5, random_state=0)
    model.fit(rows[:N], y, rows[N:])
    assert sorted(np.concatenate(model.views_)) == [0, 1, 2, 3]
    K1, K2 = (paper_kernel(rows[:, view], rows[:, view]) for view in model.views_)
    own = [K[:N].T @ K[:N] / N + 0.01 * K + 0.5 * K[N:].T @ K[N:] / V for K in (K1, K2)]
    cross = -0.5 * K1[N:].T @ K2[N:] / V
    system = np.block([[own[0], cross], [cross.T, own[1]]])
    c = np.linalg.lstsq(system, np.hstack([K1[:N], K2[:N]]).T @ y / N)[0]
    views = np.hstack([paper_kernel(new[:, view], rows[:, view]) for view in model.views_])
    assert_allclose(model.predict(new), views @ c / 2, atol=1e-4)


@pytest.mark.parametrize("shape", [(1, 15, 4), (1, 15, 40), (2, 15, 4), (2, 15, 40)])
def test_tuning_is_five_fold_validation(shape):
    rng = np.random.default_rng(0)
    Z, y, root = rng.normal(size=shape), rng.normal(size=(15, 1)), rng.normal(size=(3, shape[2]))
    folds, S = np.array_split(rng.permutation(15), 5), root.T @ root

    def error(alpha, gamma):
        squares = 0
        for held_out in folds:
            A, b = np.delete(Z, held_out, axis=1), np.delete(y, held_out, axis=0)
            G = sum(view.T @ view for view in A) / len(b) + alpha * np.eye(len(S)) + gamma * S
            w = np.linalg.solve(G, sum(view.T @ b for view in A) / len(b))
            squares += np.sum((Z[:, held_out].mean(axis=0) @ w - y[held_out]) ** 2)
        return squares / 15

    best = min((error(a, g), a, g) for a in (0.01, 1) for g in (0, 3))
    assert_allclose(regularized.tuned_minimum(Z, y, S, (0.01, 1), (0, 3), folds)[:3], best)


@pytest.mark.parametrize("order", coreg.ORDERS)
def test_coreg_gains_equal_a_refit(order):
    rows, y, _ = standardized_problem(np.random.default_rng(order))
    learner = coreg.Learner(rows, y, 3, order)
    learner.add(N, 0.7)
    X, y = rows[: N + 1], np.append(y, 0.7)
    before = KNeighborsRegressor(3, p=order).fit(X, y)
    pool = np.arange(N + 1, N + V)
    for row, guess, gain in zip(pool, *learner.gains(pool), strict=True):
        around = before.kneighbors(rows[[row]])[1][0]
        after = clone(before).fit(np.vstack([X, rows[row]]), np.append(y, guess))
        old, new = (np.sum((y[around] - h.predict(X[around])) ** 2) for h in (before, after))
        assert_allclose([guess, gain], [before.predict(rows[[row]])[0], old - new], atol=1e-12)


def test_coreg_gives_the_best_row_to_the_other_learner(rng):
    rows, y, _ = standardized_problem(rng)
    model = comparison.COREGRegressor(n_neighbors=3, n_rounds=1).fit(rows[:N], y, rows[N:])
    guesses, gains = coreg.Learner(rows, y / y.std(), 3, order=2).gains(np.arange(N, N + V))
    X, targets = model.training_sets_[1]
    assert len(X) == N + 1
    assert_allclose(X[-1], rows[N + gains.argmax()])
    assert targets[-1] == pytest.approx(guesses[gains.argmax()])


def test_udeed_terms_and_gradients(rng):
    rows, weights = rng.normal(size=(12, 3)), rng.normal(size=(3, 4))
    f = 2 * expit(rows @ weights) - 1
    pairs = np.mean([f[:, p] * f[:, q] for p, q in combinations(range(4), 2)])
    assert udeed.agreement(weights, rows)[0] == pytest.approx(pairs)
    for term in (lambda w: udeed.agreement(w, rows), lambda w: udeed.log_loss(w, rows, 0.1)):
        slopes = approx_fprime(weights.ravel(), lambda w, term=term: term(w.reshape(3, 4))[0])
        assert_allclose(term(weights)[1].ravel(), slopes, atol=1e-5)


def test_udeed_starts_from_logistic_regressions_and_makes_them_diverse():
    rows, y, _ = standardized_problem(np.random.default_rng(0))
    rows, signs = np.column_stack([rows, np.ones(N + V)]), np.sign(y)
    signed = rows[:N] * signs[:, None]
    start = comparison.UDEEDClassifier(3)._bag(signed, 0)
    counts = np.random.default_rng([0, 8]).multinomial(N, np.full(N, 1 / N))
    first = LogisticRegression().fit(rows[:N, :-1], signs, counts)
    assert_allclose(start[:, 0], [*first.coef_[0], *first.intercept_], atol=0.02)
    end = udeed.descend(start, signed, rows[N:], gamma=10.0)
    assert udeed.agreement(end, rows[N:])[0] < 0.5 * udeed.agreement(start, rows[N:])[0]


def test_semiboost_confidences_follow_their_sums(rng):
    H, signs = rng.normal(size=5), np.array([1, -1, 1])
    to_labeled, among = rng.random((5, 3)), rng.random((5, 5))
    expected = [
        [
            sum(to_labeled[i, j] * np.exp(-2 * c * H[i]) for j in range(3) if signs[j] == c)
            + 3 / 5 / 2 * sum(among[i, j] * np.exp(c * (H[j] - H[i])) for j in range(5))
            for i in range(5)
        ]
        for c in (1, -1)
    ]
    assert_allclose(semiboost.confidences(H, to_labeled, among, signs), expected)


def test_semiboost_weighs_a_member_by_its_error():
    X, y = make_moons(120, noise=0.1, random_state=0)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    model = comparison.SemiBoostClassifier(base="stump", width=0.5, random_state=0)
    step, member = model.fit(X[:20], y[:20], X[20:]).ensemble_[0]
    distances = cdist(X, X)
    S = np.exp(-((distances / (0.5 * np.percentile(distances[np.triu_indices(120, 1)], 10))) ** 2))
    p, q = semiboost.confidences(np.zeros(100), S[20:, :20], S[20:, 20:], 2 * y[:20] - 1)
    votes = member.predict(X[20:])
    error = (p[votes < 0].sum() + q[votes > 0].sum()) / (p + q).sum()
    assert step == pytest.approx(np.log((1 - error) / error) / 4)
    assert len(model.ensemble_) > 1


def test_validation_never_trains_on_the_rows_it_scores():
    signs = np.tile([1.0, -1.0], 5)

    def margins(kept, held_out):
        assert sorted([*kept, *held_out]) == list(range(10))
        return [-signs[held_out], 0.1 * signs[held_out], 0.9 * signs[held_out]]

    assert best_by_validation("abc", margins, signs, np.array_split(np.arange(10), 5)) == "c"


@pytest.mark.parametrize("model", FIXED, ids=name)
def test_tuned_methods_learn_and_repeat(model):
    X, y = make_moons(260, noise=0.15, random_state=0)
    y = y if is_classifier(model) else X[:, 0] + X[:, 0] ** 2
    X = np.tile(X, 4)  # Either of CoRLSR's views then suffices.
    tuned = type(model)(random_state=0)
    first, second = (clone(tuned).fit(X[:60], y[:60], X[60:160]) for _ in range(2))
    assert first.score(X[160:], y[160:]) > 0.75
    assert_array_equal(first.predict(X), second.predict(X))


@pytest.mark.parametrize("model", FIXED, ids=name)
def test_scikit_learn_checks(model):
    check_estimator(model, on_skip=None)


@pytest.mark.parametrize("model", [FIXED[0], FIXED[3], FIXED[6]], ids=name)
def test_quadratic_methods_refuse_what_they_cannot_hold(model):
    with pytest.raises(comparison.TooManyRowsError, match="at most 8,000 rows; got 8,002"):
        clone(model).fit([[0], [1]], [0, 1], np.zeros((MAX_PAIRWISE_ROWS, 1)))
