"""The automatic learner's fast pieces against slow, obvious ones."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime, minimize
from scipy.special import softmax
from scipy.stats import multivariate_normal

from semincl_core.numerics.auto import kernels, stacking
from semincl_core.numerics.auto.candidates import list_candidates
from semincl_core.numerics.auto.clusters import Mixtures
from semincl_core.numerics.auto.relevance import negative_log_likelihood
from semincl_core.numerics.auto.views import principal_axes

PROFILES = [
    kernels.linear,
    kernels.gaussian,
    kernels.matern,
    kernels.laplacian_kernel,
    kernels.additive,
]


@pytest.mark.parametrize("n_centres", [20, 8], ids=["exact", "streamed"])
@pytest.mark.parametrize("function", PROFILES)
def test_the_ridge_path_matches_refitting(rng, function, n_centres):
    rows, y, at = rng.normal(size=(20, 9)), rng.normal(size=(20, 2)), 11
    kernel = kernels.Kernel(np.asarray, function, 0.3)
    path = kernels.RidgePath(kernel, rows, y, n_centres, np.arange(20))
    H = function(0.3 * rows, 0.3 * rows[:n_centres])
    H = H / (H[:n_centres].diagonal().mean() - H[:n_centres].mean()) + 1

    def fitted(kept):
        G = H[kept].T @ H[kept] + kernels.RIDGES[at] * H[:n_centres]
        return H @ np.linalg.lstsq(G, H[kept].T @ y[kept])[0]

    term = path.term(np.eye(len(kernels.RIDGES))[at])
    assert_allclose(kernels.outputs([term], rows), fitted(np.arange(20)), atol=1e-6)
    assert_allclose(
        path.held_out[at], [fitted(np.arange(20) != i)[i] for i in range(20)], atol=1e-6
    )


def test_the_likelihood_gradient(rng):
    Z, y, logs = rng.normal(size=(15, 3)), rng.normal(size=(15, 2)), rng.normal(size=4) - 1

    def at(logs):
        return negative_log_likelihood(Z * np.exp(logs[:3]), y, np.exp(logs[3]))

    expected = approx_fprime(logs, lambda logs: at(logs)[0], 1e-6)
    assert_allclose(np.append(*at(logs)[1:]), expected, atol=1e-4)


def test_stack_weights_solve_their_problem(rng):
    residuals = rng.normal(size=(200, 1, 1)) + rng.normal(size=(200, 1, 5)) * [0.2, 0.5, 1, 2, 9]
    pull = stacking._SHRINKAGE * np.mean(residuals**2, axis=0).min() ** 2
    expected = minimize(
        lambda w: (np.sum((residuals @ w) ** 2) + pull * np.sum((w - 0.2) ** 2)) / 200,
        np.full(5, 0.2),
        bounds=[(0, 1)] * 5,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        tol=1e-12,
    )
    assert_allclose(stacking.stack_weights(residuals), expected.x, atol=1e-4)


def test_fully_labeled_clusters_are_quadratic_discriminants(rng):
    Z, classes = rng.normal(size=(40, 3)), np.arange(40) % 3
    view = Mixtures(np.asarray, Z).seeded(np.arange(40), np.eye(3)[classes])
    groups = [Z[classes == c] for c in range(3)]
    scatters = [len(g) * np.cov(g.T, bias=True) for g in groups]
    logs = [
        np.log(len(g))
        + multivariate_normal.logpdf(
            Z, g.mean(axis=0), (S + 3 * sum(scatters) / 40) / (len(g) + 3) + 0.01 * np.eye(3)
        )
        for g, S in zip(groups, scatters, strict=True)
    ]
    assert_allclose(view(Z), softmax(np.transpose(logs), axis=1), atol=1e-5)


def test_principal_axes_match_the_svd(rng):
    Z = rng.normal(size=(100, 30)) * 0.6 ** np.arange(30)
    _, singular, directions = np.linalg.svd(Z)
    variances, axes = principal_axes(Z, 4, rng)
    assert_allclose(variances, singular[:4] ** 2 / np.mean(singular[:4] ** 2), rtol=1e-6)
    assert_allclose(np.abs(directions[:4] @ axes), np.eye(4), atol=1e-5)


@pytest.mark.parametrize("has_classes", [True, False])
def test_no_learned_kernel_sees_a_held_out_label(has_classes):
    rows, classes = np.random.default_rng(0).normal(size=(60, 3)), np.arange(20) % 2
    changed = np.where(np.arange(20) < 16, classes, 1 - classes)

    def hidden_layers(classes):
        y = 2.0 * classes[:, None] - 1
        for candidate in list_candidates(rows, y, classes if has_classes else None, 0):
            found = candidate.kernels
            for kernel in found(np.arange(16)) if callable(found) else found:
                yield kernel.view(rows) * kernel.scales

    for first, second in zip(hidden_layers(classes), hidden_layers(changed), strict=True):
        assert_allclose(first, second)
