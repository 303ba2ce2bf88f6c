"""Gradient tuning of centres and widths (section IV-A).

Each member is tuned alone, on its own regularized error

    J = min over w of  mean((Φw − y)²) + RIDGE · ‖w‖²

so the result depends neither on λ1, λ2 and α nor on the other members.
"""

from dataclasses import replace

import numpy as np

from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.bases import Networks, gaussians, is_gaussian, sample_rows

RIDGE = 1e-3
STEPS = 20
MAX_ROWS = 2000
_RATE = 0.1
_BATCH_VALUES = 60_000  # hidden outputs, which then stay in the processor's cache
_NOWHERE = 1e8
# In units of √d, the radius of standardized data. Unbounded widths overflow or collapse.
_WIDTH_BOUNDS = np.array([0.01, 10.0])


def tune_networks(networks: Networks, X: Floats, y: Floats) -> Networks:
    """Tune on raw inputs X (N, d) and standardized targets y (N, C)."""
    if not is_gaussian(networks):
        raise ValueError(f"Only Gaussian bases can be tuned, and not {type(networks).__name__}.")
    rows = np.hstack([networks.scaling.apply(X), y])
    rows, y = np.hsplit(sample_rows(rows, MAX_ROWS, np.random.default_rng(0)), [X.shape[1]])
    # Members are tuned in batches, filled up to one size with a last unit that no row is near.
    centres = np.vstack([networks.centres, np.full(X.shape[1], _NOWHERE)])
    widths, sizes = np.append(networks.widths, 1.0), networks.sizes
    starts = np.cumsum(sizes) - sizes
    n_batches = min(1 + len(rows) * len(widths) // _BATCH_VALUES, len(sizes))
    for batch in np.array_split(np.argsort(sizes, kind="stable"), n_batches):
        slots = np.arange(sizes[batch].max())
        units: Ints = np.where(slots < sizes[batch, None], starts[batch, None] + slots, -1)
        centres[units], widths[units] = _descend(rows, y, centres[units], widths[units])
    return replace(networks, centres=centres[:-1], widths=widths[:-1])


def loss_and_gradients(
    rows: Floats, y: Floats, centres: Floats, widths: Floats
) -> tuple[Floats, Floats, Floats]:
    """J (M,) and its gradients for centres (M, K, d) and the logarithms of widths (M, K)."""
    (M, K, d), N = centres.shape, len(rows)
    phi = gaussians(rows, centres.reshape(-1, d), widths.ravel(), order="F").T.reshape(M, K, N)
    weights = np.linalg.solve(phi @ phi.mT / N + RIDGE * np.eye(K), phi @ y / N)
    residuals = weights.mT @ phi - y.T
    loss = np.sum(residuals**2, axis=(1, 2)) / N + RIDGE * np.sum(weights**2, axis=(1, 2))

    # w is optimal, so its own dependence on the bases adds nothing to the gradient.
    phi *= np.einsum("mkc,mcn->mkn", weights, residuals)
    sums = phi @ np.column_stack([np.ones(N), np.sum(rows**2, axis=1), rows])
    sums *= 2 / (N * widths[..., None] ** 2)
    total, squares, first = sums[..., :1], sums[..., 1], sums[..., 2:]
    to_centres = first - total * centres
    to_widths = squares - np.sum((first + to_centres) * centres, axis=2)
    return loss, to_centres, to_widths


def _descend(rows: Floats, y: Floats, centres: Floats, widths: Floats) -> tuple[Floats, Floats]:
    """Steepest descent, where a member lengthens a step that helped and retracts one that hurt."""
    bounds = _WIDTH_BOUNDS * np.sqrt(rows.shape[1])
    state = [centres, widths, *loss_and_gradients(rows, y, centres, widths)]
    step = np.full(len(centres), _RATE)
    for _ in range(STEPS):
        centres, widths, loss, to_centres, to_widths = state
        # A centre moves in units of its width, so narrow and wide bases learn at the same pace.
        to_centres = to_centres * widths[..., None]
        norm = np.sqrt(np.sum(to_centres**2, axis=(1, 2)) + np.sum(to_widths**2, axis=1))
        length = (step / (norm + 1e-12))[:, None]
        moved = centres - (length * widths)[..., None] * to_centres
        resized = np.clip(widths * np.exp(-length * to_widths), *bounds)
        trial = [moved, resized, *loss_and_gradients(rows, y, moved, resized)]
        helped = trial[2] < loss
        for kept, tried in zip(state, trial, strict=True):
            kept[helped] = tried[helped]
        step = np.minimum(step * np.where(helped, 1.3, 0.4), 1.0)
    return state[0], state[1]
