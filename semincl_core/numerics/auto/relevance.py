"""Which columns and directions matter, learned from labeled rows Z (N, d) with targets y (N, C)."""

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize

from semincl_core.numerics import Floats
from semincl_core.numerics.auto.views import TINY, radius, squared_distances

_EVALUATIONS = 25
# Gaussian priors on the logarithms of each column's own scale, the shared scale and the noise.
_PRIOR_MEANS, _PRIOR_DEVIATIONS = (0.0, -0.7, -2.5), (1.0, 1.5, 3.0)
_BOUNDS = [(-6, 5), (-6, 5), (-13, 4)]


def correlation_scales(Z: Floats, y: Floats, power: float) -> Floats:
    """Each column's correlation with the targets to a power, scaled to give Z a radius of one."""
    Z = Z - Z.mean(axis=0)
    shared = np.sum((Z.T @ y) ** 2, axis=1) / (np.sum(Z**2, axis=0) + TINY)
    scales = (shared / (shared.mean() + TINY) + 0.02) ** (power / 2)
    return scales / radius(Z * scales)


def likelihood_scales(Z: Floats, y: Floats) -> Floats:
    """The most probable scale of each column under a Matérn kernel."""
    counts = [Z.shape[1], 1, 1]
    means, deviations = np.repeat(_PRIOR_MEANS, counts), np.repeat(_PRIOR_DEVIATIONS, counts)

    def cost(logs: Floats) -> tuple[float, Floats]:
        value, scale_gradient, ridge_gradient = negative_log_likelihood(
            Z * np.exp(logs[:-2] + logs[-2]), y, np.exp(logs[-1])
        )
        offsets = (logs - means) / deviations
        gradient = (
            np.append(scale_gradient, [scale_gradient.sum(), ridge_gradient]) + offsets / deviations
        )
        return value + offsets @ offsets / 2, gradient

    bounds, options = np.repeat(_BOUNDS, counts, axis=0), {"maxfun": _EVALUATIONS, "ftol": 1e-4}
    logs = minimize(cost, means, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
    return np.exp(logs[:-2] + logs[-2])


def negative_log_likelihood(Z: Floats, y: Floats, ridge: float) -> tuple[float, Floats, float]:
    """The negative log marginal likelihood of y, with the signal's variance profiled out.

    It also returns the gradients for the logarithms of the columns' scales and of the ridge.
    """
    inverse, decay, half_log_determinant = _inverse_kernel(Z, ridge)
    dual = inverse @ y
    misfit = np.vdot(dual, y) + TINY
    # The columns of y are neither independent nor copies, so they count as √C.
    count = np.sqrt(y.shape[1])
    kernel_gradient = count / 2 * (inverse - len(y) / misfit * dual @ dual.T)
    weighted = kernel_gradient * decay
    scale_gradient = 6 * (np.sum(Z * (weighted @ Z), axis=0) - weighted.sum(axis=1) @ Z**2)
    value = count * (len(y) / 2 * np.log(misfit) + half_log_determinant)
    return value, scale_gradient, ridge * np.trace(kernel_gradient)


def gradient_directions(Z: Floats, y: Floats) -> Floats:
    """A matrix (d, d) that stretches the directions in which a fit to y is steep."""
    matrix = np.eye(Z.shape[1])
    for _ in range(3):
        A = Z @ matrix
        A /= 1.5 * radius(A)
        inverse, decay, _ = _inverse_kernel(A, 0.02)
        steepness = np.zeros_like(matrix)
        for dual in (inverse @ y).T:
            gradients = ((decay * dual) @ A - (decay @ dual)[:, None] * A) @ matrix.T
            steepness += gradients.T @ gradients
        values, vectors = np.linalg.eigh(steepness)
        matrix = vectors * (np.maximum(values, 0) / (values.mean() + TINY) + 1e-3) ** 0.3
    return matrix


def _inverse_kernel(Z: Floats, ridge: float) -> tuple[Floats, Floats, float]:
    """(K + 1 + ridge · I)⁻¹ for the Matérn kernel K = (1 + r)e⁻ʳ, then e⁻ʳ and ½ log det."""
    Z = Z - Z.mean(axis=0)  # Far from the origin, rounding would swamp the distances.
    r = np.sqrt(3 * squared_distances(Z, Z))
    decay = np.exp(-np.minimum(r, 100))
    factor, _ = lapack.dpotrf((1 + r) * decay + 1 + ridge * np.eye(len(Z)), lower=True)
    lower, _ = lapack.dpotri(factor, lower=True)
    return lower + np.tril(lower, -1).T, decay, float(np.log(factor.diagonal()).sum())
