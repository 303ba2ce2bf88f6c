"""MeanS3VM, ClusterReg, RegBoost and MCSSB against their objectives, written slowly and plainly."""

from itertools import combinations, permutations, product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime, minimize, minimize_scalar
from scipy.spatial.distance import cdist, pdist
from scipy.special import softmax
from sklearn.base import clone
from sklearn.datasets import make_blobs, make_moons
from sklearn.linear_model import RidgeClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from semincl_core.estimators import comparison
from semincl_core.estimators.comparison import clusterreg, mcssb, means3vm, regboost, voting
from semincl_core.estimators.comparison.base import MAX_PAIRWISE_ROWS
from semincl_core.estimators.comparison.stepwise import StepwiseComparison

N, V = 12, 20
# Nothing to search, which keeps scikit-learn's many fits quick.
FIXED = MEANS3VM, CLUSTERREG, REGBOOST, MCSSB = [
    comparison.MeanS3VMClassifier(labeled_weight=1, means_weight=0.1),
    comparison.ClusterRegClassifier(
        clustering="kmeans", clusters_per_class=2, n_neighbors=3, steepness=2
    ),
    comparison.RegBoostClassifier(5, base="linear", n_neighbors=3, sampled_share=0.5),
    comparison.MCSSBClassifier(5, base="linear", width=0.15),
]


def name(model):
    return type(model).__name__


def problem(rng, n_classes=2):
    """Standardized rows of overlapping classes, and the classes of the first N."""
    classes = np.arange(N + V) % n_classes
    rows = rng.normal(size=(N + V, 3)) + 1.5 * np.eye(3)[classes]
    return (rows - rows.mean(axis=0)) / rows.std(axis=0), classes[:N]


@pytest.mark.parametrize(("C1", "C2"), [(0.01, 100), (1, 1), (100, 0.01), (10, 100)])
def test_means3vm_minimizes_its_cost_for_the_split_that_it_ends_on(rng, C1, C2):
    rows, classes = problem(rng)
    classes[0] = 1  # Unequal classes show whether the split follows their shares.
    model = comparison.MeanS3VMClassifier(labeled_weight=C1, means_weight=C2)
    z = model.fit(rows[:N], classes, rows[N:]).weights_
    rows = np.column_stack([rows, np.ones(N + V)])
    ranked = rows[N:][np.argsort(-rows[N:] @ z)]
    plus, minus = (part.mean(axis=0) for part in np.split(ranked, [round(V * classes.mean())]))
    signed = rows[:N] * (2 * classes[:, None] - 1)
    hinges = np.maximum(0, 1 - signed @ z)
    cost = z[:3] @ z[:3] / 2 + C1 * hinges.sum() - C2 * min(plus @ z, -minus @ z)

    # The dual has the two means as extra points. Its maximum equals the least cost.
    points = np.vstack([signed, plus, -minus])
    dual = minimize(
        lambda a: np.sum((a @ points[:, :3]) ** 2) / 2 - a[:N].sum(),
        np.zeros(N + 2),
        jac=lambda a: points[:, :3] @ (a @ points[:, :3]) - (np.arange(N + 2) < N),
        bounds=[(0, C1)] * N + [(0, None)] * 2,
        constraints={"type": "eq", "fun": lambda a: [a @ points[:, 3], a[N:].sum() - C2]},
        tol=1e-10,
    )
    assert cost == pytest.approx(-dual.fun, rel=1e-4, abs=1e-4)


def test_means3vm_without_unlabeled_rows_is_an_svm(rng):
    rows, classes = problem(rng)
    X = (rows[:N] - rows[:N].mean(axis=0)) / rows[:N].std(axis=0)
    expected = SVC(kernel="linear", tol=1e-8).fit(X, classes).coef_[0]
    assert_allclose(clone(MEANS3VM).fit(X, classes).weights_[:3], expected, atol=1e-3)


def test_means3vm_solves_a_grid_as_it_solves_each_pair(rng):
    rows, classes = problem(rng)
    rows = np.column_stack([rows, np.ones(N + V)])
    data, pairs = (rows[:N], 2.0 * classes - 1, rows[N:]), [(10, 0.1), (0.1, 10), (10, 10)]
    each = [means3vm.alternate(*data, *np.transpose([pair]))[0] for pair in pairs]
    assert_allclose(means3vm.alternate(*data, *np.transpose(pairs)), each, atol=1e-6)


def test_clusterreg_targets_average_the_most_similar_rows(rng):
    q, outputs = rng.dirichlet(np.ones(4), 30), rng.random((30, 2))
    s = np.maximum(np.corrcoef(q) * (1 - cdist(q, q) / pdist(q).max()), 0)
    g = np.sin(np.pi / 2 * s**5) - np.eye(30)
    best = np.argsort(-g)[:, :3]
    expected = [np.average(outputs[js], axis=0, weights=g[i, js]) for i, js in enumerate(best)]
    nearest, similarities = clusterreg.most_similar(q, 10)
    mean = clusterreg.neighbour_mean(nearest[:, :3], similarities[:, :3], 5)
    assert_allclose(mean @ outputs, expected)


@pytest.mark.parametrize("pretraining", [1, 0])
def test_clusterreg_steps_down_the_gradient_of_its_loss(rng, monkeypatch, pretraining):
    rows, classes = problem(rng, 3)
    q = rng.dirichlet(np.ones(2), N + V)
    mean = clusterreg.neighbour_mean(*clusterreg.most_similar(q, 3), 2)
    labels = np.zeros((N + V, 3))
    labels[range(2, N), classes[2:]] = 1  # Two labeled rows are held out.

    def weights_after(early, late):
        monkeypatch.setattr(clusterreg, "PRETRAINING_EPOCHS", early)
        monkeypatch.setattr(clusterreg, "EPOCHS", late)
        network = clusterreg.train_network(rows, labels, N, q, mean, 0)
        return np.concatenate(network.weights, axis=None)

    def outputs(flat):
        W1, b1, W2, b2 = np.split(flat, [45, 60, 105])
        return softmax(np.tanh(rows @ W1.reshape(15, 3).T + b1) @ W2.reshape(3, 15).T + b2, axis=1)

    start, cluster = weights_after(0, 0), q.argmax(axis=1)
    if pretraining:
        t = [labels[2:N][cluster[2:N] == own].mean(axis=0) for own in cluster]
    else:
        t = mean @ np.vstack([outputs(start)[:2], labels[2:N], outputs(start)[N:]])

    def loss(flat):
        logs = np.log(outputs(flat))
        unlabeled = np.mean([q[i].max() * -t[i] @ logs[i] for i in range(N, N + V)])
        return np.mean([-logs[i, classes[i]] for i in range(2, N)]) + 0.2 * unlabeled

    moved = start - weights_after(pretraining, 1 - pretraining)
    assert_allclose(moved / clusterreg.STEP, approx_fprime(start, loss), atol=1e-6)


def test_regboost_pulls_along_the_gradient_of_its_cost(rng):
    F, signs, weights = rng.normal(size=7), np.array([1, -1, 1]), rng.random((4, 2))
    t = rng.choice([-1, 1], (4, 2))

    def cost(F):
        pairs = [weights[i, j] * np.exp(-t[i, j] * F[3 + i]) for i, j in np.ndindex(4, 2)]
        return np.mean(np.exp(-signs * F[:3])) + np.mean(pairs)

    costs = regboost.class_costs(F, signs, t, weights)
    assert costs.sum() == pytest.approx(cost(F))
    assert_allclose(costs[:, 0] - costs[:, 1], approx_fprime(F, cost), atol=1e-6)


def test_regboost_takes_the_best_step_in_every_round(rng):
    rows, classes = problem(rng)
    classes[0] = 1  # No line separates the classes, so that every step is finite.
    rows[0] = rows[2:N:2].mean(axis=0)
    rows = (rows - rows.mean(axis=0)) / rows.std(axis=0)
    signs, D = 2 * classes - 1, cdist(rows, rows)
    nearest = np.argsort(D)[:, 1:4]
    w = np.exp(-(D**2) / (2 * np.median(np.take_along_axis(D, nearest, axis=1)) ** 2))
    density = (w.sum(axis=1) - w.sum(axis=1).min()) / np.ptp(w.sum(axis=1))
    b = np.sin(np.pi / 2 * density**2)

    def cost(step, F, votes, t):
        F = F + step * votes
        pairs = [b[i] * w[i, j] * np.exp(-t[j] * F[i]) for i in range(N, N + V) for j in nearest[i]]
        return np.mean(np.exp(-signs * F[:N])) + np.mean(pairs)

    vote = clone(REGBOOST).set_params(random_state=0).fit(rows[:N], classes, rows[N:]).model_
    F, guesses = np.zeros(N + V), np.sign(w[:, :N] @ signs)
    assert len(vote.steps) > 1
    for member, step in zip(vote.members, vote.steps, strict=True):
        votes = 2 * member.predict(rows) - 1
        best = minimize_scalar(cost, args=(F, votes, np.append(signs, guesses[N:])))
        assert step == pytest.approx(best.x, abs=1e-5)
        F = F + step * votes
        guesses = np.sign(F)


def mcssb_cost(H, S, classes):
    b = softmax(H.reshape(V, 3), axis=1)
    pairs = sum(S[N + i, N + j] / (b[i] @ b[j]) for i, j in permutations(range(V), 2))
    labeled = sum(S[N + i, j] / b[i, classes[j]] for i, j in product(range(V), range(N)))
    return pairs + mcssb.LABELED_WEIGHT * labeled


def test_mcssb_class_costs_give_the_gradient(rng, monkeypatch):
    monkeypatch.setattr(mcssb, "LABELED_WEIGHT", 2.0)  # Both terms then matter.
    monkeypatch.setattr(mcssb, "_CACHED_PAIRS", 7 * V)
    rows, classes = problem(rng, 3)
    S, H = np.exp(-cdist(rows, rows)) - np.eye(N + V), rng.normal(size=(V, 3))
    b = softmax(H, axis=1)
    T = mcssb.class_costs(b, S[N:, :N] @ np.eye(3)[classes], S[N:, N:])
    slopes = approx_fprime(H.ravel(), mcssb_cost, 1e-7, S, classes)
    assert_allclose((b * T.sum(axis=1, keepdims=True) - T).ravel(), slopes, atol=1e-3)


@pytest.mark.parametrize("labeled_weight", [1.0, 1e4])
def test_mcssb_lowers_its_cost_in_every_round(rng, monkeypatch, labeled_weight):
    monkeypatch.setattr(mcssb, "LABELED_WEIGHT", labeled_weight)
    rows, classes = problem(rng, 3)
    S = np.exp(-((cdist(rows, rows) / (0.15 * np.ptp(pdist(rows)))) ** 2))
    vote = clone(MCSSB).set_params(random_state=0).fit(rows[:N], classes, rows[N:]).model_
    votes = np.eye(3)[[member.predict(rows[N:]) for member in vote.members]]
    scores = np.cumsum(np.reshape(vote.steps, (-1, 1, 1)) * votes, axis=0)
    costs = [mcssb_cost(H, S, classes) for H in [np.zeros((V, 3)), *scores]]
    assert len(costs) > 2
    assert all(later < earlier for earlier, later in combinations(costs, 2))


def test_mcssb_keeps_the_tiny_similarities_of_many_columns(rng):
    classes = np.arange(N + V) % 3
    rows = rng.normal(size=(N + V, 300)) + 0.2 * classes[:, None]
    rows = (rows - rows.mean(axis=0)) / rows.std(axis=0)
    S = np.exp(-((cdist(rows, rows) / (0.15 * np.ptp(pdist(rows)))) ** 2)) - np.eye(N + V)
    vote = clone(MCSSB).set_params(random_state=0).fit(rows[:N], classes[:N], rows[N:]).model_
    b = np.full((V, 3), 1 / 3)
    costs = mcssb.class_costs(b, S[N:, :N] @ np.eye(3)[classes[:N]], S[N:, N:])
    step = mcssb.safe_step(b, costs, vote.members[0].predict(rows[N:]))
    assert vote.steps[0] == pytest.approx(step)


def test_the_base_classifiers_agree_with_scikit_learn(rng):
    rows, classes = problem(rng, 3)
    X, targets = rows[:N], np.eye(3)[classes]
    ridge = RidgeClassifier(alpha=0.1 * N).fit(X, classes)
    assert_array_equal(voting.LinearClassifier(X, targets).predict(rows), ridge.predict(rows))
    stump = DecisionTreeClassifier(max_depth=1).fit(X[:, :1], classes)
    ours = voting.Stump(X[:, :1], targets)
    assert_array_equal(ours.predict(rows[:, :1]), stump.predict(rows[:, :1]))


def test_stepwise_tuning_keeps_what_predicts_held_out_rows():
    class Rigged(StepwiseComparison):
        random_state = 0

        def _learn(self, training, seed):
            def train(kept, skill, memory):
                def shares(X):
                    rows = cdist(X, training.X).argmin(axis=1)
                    right = np.where(np.isin(rows, kept), memory, skill - memory / 10)[:, None]
                    return np.where(np.eye(3)[training.strata[rows]], right, (1 - right) / 2)

                return shares

            self._tune_and_train(train, training, seed, skill=[0.2, 0.9, 0.5], memory=[1, 0.4])

    rows, classes = problem(np.random.default_rng(0), 3)
    assert Rigged().fit(rows[:N], classes).best_params_ == {"skill": 0.9, "memory": 0.4}


@pytest.mark.parametrize("model", FIXED, ids=name)
def test_tuned_methods_learn_and_repeat(model):
    X, y = make_moons(260, noise=0.15, random_state=0)
    first, second = (type(model)(random_state=0).fit(X[:60], y[:60], X[60:160]) for _ in range(2))
    assert first.score(X[160:], y[160:]) > 0.75
    assert_array_equal(first.decision_function(X), second.decision_function(X))


@pytest.mark.parametrize("model", FIXED, ids=name)
@pytest.mark.parametrize("n_unlabeled", [0, 1, 40])
def test_one_label_a_class_is_enough(model, n_unlabeled):
    X, y = make_blobs(40, centers=[(0, 0), (9, 9)], random_state=0)
    first = np.unique(y, return_index=True)[1]
    assert type(model)(random_state=0).fit(X[first], y[first], X[:n_unlabeled]).score(X, y) > 0.9


@pytest.mark.parametrize("model", FIXED, ids=name)
def test_constant_inputs_give_probabilities(model):
    tuned = type(model)(random_state=0).fit(np.ones((6, 2)), [0, 1] * 3, np.ones((9, 2)))
    assert tuned.predict_proba([[1, 1]]).sum() == pytest.approx(1)


@pytest.mark.parametrize("model", [REGBOOST, MCSSB], ids=name)
def test_boosting_stays_finite_over_many_rounds(model):
    X, y = make_blobs(60, centers=[(0, 0), (4, 1)], random_state=1)
    long = clone(model).set_params(n_rounds=3000, random_state=0).fit(X[:20], y[:20], X[20:])
    assert long.score(X, y) > 0.85


@pytest.mark.parametrize("model", FIXED, ids=name)
def test_scikit_learn_checks(model):
    check_estimator(model, on_skip=None)


@pytest.mark.parametrize("model", [CLUSTERREG, REGBOOST, MCSSB], ids=name)
def test_quadratic_methods_refuse_what_they_cannot_hold(model):
    with pytest.raises(comparison.TooManyRowsError):
        clone(model).fit([[0], [1]], [0, 1], np.zeros((MAX_PAIRWISE_ROWS, 1)))
