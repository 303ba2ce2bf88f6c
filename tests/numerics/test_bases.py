import tracemalloc

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist

from semincl_core.data.sinc import make_sinc
from semincl_core.numerics.bases import BLOCK_ROWS, draw_networks, member_slices
from semincl_core.numerics.dictionary import THRESHOLDS, dictionary_entries, kernel_width
from semincl_core.numerics.tuning import loss_and_gradients, tune_networks


def test_members_follow_section_4a(rng):
    X = rng.normal(size=(500, 3)) * [1, 100, 0.01]
    networks = draw_networks(X[:100], X[100:], 60, (4, 10), seed=1)
    assert set(networks.sizes) == set(range(4, 11))
    assert len(np.unique(networks.centres, axis=0)) <= 200
    rows = (X - X.mean(axis=0)) / X.std(axis=0)
    assert cdist(networks.centres, rows).min(axis=1).max() < 1e-9
    for units in member_slices(networks.sizes):
        centres = networks.centres[units]
        assert_allclose(networks.widths[units], np.sort(cdist(centres, centres))[:, 1])
    expected = np.exp(-cdist(rows, networks.centres, "sqeuclidean") / (2 * networks.widths**2))
    assert_allclose(networks.hidden(X), expected, atol=1e-12)


def test_dictionary_matches_the_plain_dependence_test(rng):
    rows = rng.normal(size=(90, 2))
    K = np.exp(-cdist(rows, rows, "sqeuclidean") / (2 * kernel_width(rows) ** 2))
    chosen = [0]
    for threshold in THRESHOLDS:
        for n in range(len(rows)):
            k = K[chosen, n]
            if 1 - k @ np.linalg.solve(K[np.ix_(chosen, chosen)], k) > threshold:
                chosen.append(n)
    assert_array_equal(dictionary_entries(rows, 70), chosen[:70])


def test_a_crowd_of_unlabeled_points_does_not_take_most_centres():
    data = make_sinc()
    networks = draw_networks(data.X, data.X_unlabeled, 100, (4, 10), seed=0)
    x = networks.scaling.undo(networks.centres)
    assert np.mean((x > np.pi) & (x < 3.5 * np.pi)) < 0.45


def test_more_members_extend_fewer_even_when_tuned():
    data = make_sinc()
    few, many = (
        tune_networks(
            draw_networks(data.X, data.X_unlabeled, M, (4, 10), 3), data.X, data.y[:, None]
        )
        for M in (5, 30)
    )
    assert_allclose(few.hidden(data.X), many.first(5).hidden(data.X), atol=1e-8)


def test_tuning_gradients_match_finite_differences(rng):
    rows, y = rng.normal(size=(50, 2)), rng.normal(size=(50, 2))
    start = np.concatenate([rng.normal(size=24), rng.uniform(-0.5, 0.5, 12)])

    def evaluate(flat):
        return loss_and_gradients(
            rows, y, flat[:24].reshape(3, 4, 2), np.exp(flat[24:]).reshape(3, 4)
        )

    _, to_centres, to_widths = evaluate(start)
    numeric = approx_fprime(start, lambda flat: evaluate(flat)[0].sum(), 1e-7)
    assert_allclose(np.concatenate([to_centres.ravel(), to_widths.ravel()]), numeric, atol=1e-5)


def test_tuning_lowers_every_members_error():
    data = make_sinc()
    drawn, y = draw_networks(data.X, data.X_unlabeled, 10, (6, 6), 0), data.y[:, None]
    before, after = (
        loss_and_gradients(
            n.scaling.apply(data.X), y, n.centres.reshape(10, 6, 1), n.widths.reshape(10, 6)
        )[0]
        for n in (drawn, tune_networks(drawn, data.X, y))
    )
    assert np.all(after < before)


def test_unlabeled_rows_are_streamed():
    X = np.random.default_rng(0).normal(size=(30 * BLOCK_ROWS + 7, 2))
    networks = draw_networks(X[:50], X, 10, (4, 10), 0)
    U = networks.hidden(X)
    tracemalloc.start()
    B = networks.mean_gram(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_allclose(B, U.T @ U / len(X))
    assert peak < U.nbytes / 10
