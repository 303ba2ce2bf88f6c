"""A network that a clustering regularizes, after Soares, Chen and Yao (2012).

    loss = mean over labeled i of CE(yᵢ, fᵢ) + λ · mean over unlabeled i of max(qᵢ) CE(tᵢ, fᵢ)

CE is the cross-entropy, and qᵢ holds row i's memberships of the clusters. The target tᵢ is a
weighted mean of the labels or outputs of the rows with the most similar memberships.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import normalize

from semincl_core.estimators.base import Training
from semincl_core.estimators.comparison.stepwise import StepwiseComparison
from semincl_core.estimators.parameters import Searchable
from semincl_core.numerics import Floats, Ints

CLUSTERINGS = ("kmeans", "mixture")
CLUSTERS_PER_CLASS = (2, 1, 3)
NEIGHBOURS = (10, 1, 30)
STEEPNESSES = (5, 2, 9, 12)
UNLABELED_WEIGHT = 0.2
N_HIDDEN = 15
PRETRAINING_EPOCHS, EPOCHS = 10, 50
STEP, MOMENTUM = 0.3, 0.8
_LEAST_VARIANCE = 0.1  # Otherwise a column with few values decides every membership alone.


def memberships(rows: Floats, clustering: str, n_clusters: int, seed: int) -> Floats:
    """q, (n, n_clusters). For k-means it falls with the squared distance, as in fuzzy c-means."""
    n_clusters = min(n_clusters, len(np.unique(rows, axis=0)))
    if clustering == "mixture":
        mixture = GaussianMixture(n_clusters, reg_covar=_LEAST_VARIANCE, random_state=seed)
        return mixture.set_params(tol=0.01).fit(rows).predict_proba(rows)
    distances = KMeans(n_clusters, random_state=seed).fit_transform(rows)
    return normalize(1 / (distances**2 + 1e-12), "l1")


def most_similar(q: Floats, count: int) -> tuple[Ints, Floats]:
    """Each row's most similar other rows, best first, and their similarities, both (n, count)."""
    count, centred = min(count, len(q) - 1), normalize(q - q.mean(axis=1, keepdims=True))
    dissimilarity = cdist(q, q)
    dissimilarity /= dissimilarity.max() or 1.0
    dissimilarity -= 1
    dissimilarity *= centred @ centred.T  # Pearson's correlation
    np.fill_diagonal(dissimilarity, np.inf)
    nearest = np.argpartition(dissimilarity, count - 1)[:, :count]
    values = np.take_along_axis(dissimilarity, nearest, axis=1)
    order = np.arange(len(q))[:, None], np.argsort(values)
    return nearest[order], np.maximum(-values[order], 0)


def neighbour_mean(nearest: Ints, similarities: Floats, steepness: float) -> csr_array:
    """The matrix that turns every row's label or output into the targets t, (n, n)."""
    weights = np.sin(np.pi / 2 * similarities**steepness)
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    starts = np.arange(len(nearest) + 1) * nearest.shape[1]
    return csr_array((weights.ravel(), nearest.ravel(), starts), shape=(len(nearest),) * 2)


@dataclass
class Network:
    """A tanh layer and a softmax. Its arrays have a column for each data row, for speed."""

    weights: list[Floats]  # hidden weights, hidden biases, output weights, output biases

    def layers(self, X: Floats) -> tuple[Floats, Floats]:
        W1, b1, W2, b2 = self.weights
        hidden = np.tanh(W1 @ X.T + b1)
        return hidden, softmax(W2 @ hidden + b2, axis=0)

    def gradients(
        self, X: Floats, hidden: Floats, outputs: Floats, targets: Floats
    ) -> list[Floats]:
        """The gradients of −Σ targets · ln(outputs). The targets include each row's weight."""
        errors = outputs * targets.sum(axis=0) - targets
        back = self.weights[2].T @ errors * (1 - hidden**2)
        return [back @ X, back.sum(axis=1)[:, None], errors @ hidden.T, errors.sum(axis=1)[:, None]]

    def __call__(self, X: Floats) -> Floats:
        return self.layers(X)[1].T


def train_network(
    rows: Floats, labels: Floats, n_labeled: int, q: Floats, mean: csr_array, seed: int
) -> Network:
    """`labels` is one-hot, (n, n_classes), with zeros for a row that is unlabeled or held out."""
    has_label, d, C = labels.any(axis=1, keepdims=True), rows.shape[1], labels.shape[1]
    shares = UNLABELED_WEIGHT * q.max(axis=1, keepdims=True) / max(len(rows) - n_labeled, 1)
    shares[:n_labeled] = 0
    supervised = labels / has_label.sum()
    clusters = np.eye(q.shape[1])[q.argmax(axis=1)]
    class_mix = normalize(clusters @ (clusters.T @ labels), "l1")

    rng = np.random.default_rng([seed, 13])
    shapes = (N_HIDDEN, d), (N_HIDDEN, 1), (C, N_HIDDEN), (C, 1)
    network = Network([rng.normal(0, 0.1, shape) for shape in shapes])
    velocities = [np.zeros(shape) for shape in shapes]
    for epoch in range(PRETRAINING_EPOCHS + EPOCHS):
        hidden, outputs = network.layers(rows)
        is_pretraining = epoch < PRETRAINING_EPOCHS
        guesses = class_mix if is_pretraining else mean @ np.where(has_label, labels, outputs.T)
        targets = np.ascontiguousarray((supervised + shares * guesses).T)
        gradients = network.gradients(rows, hidden, outputs, targets)
        for weights, velocity, gradient in zip(network.weights, velocities, gradients, strict=True):
            velocity[:] = MOMENTUM * velocity - STEP * gradient
            weights += velocity
    return network


@dataclass(eq=False, repr=False, kw_only=True)
class ClusterRegClassifier(StepwiseComparison):
    """After ClusterReg: a small network whose outputs should agree within soft clusters.

    `clustering` is "kmeans", "mixture" (of Gaussians) or "auto". `steepness` is the paper's κ.

    The formulas are recalled from the article and were not checked against it. The paper also
    tries spectral and Gustafson–Kessel clustering. Its grids are searched one after the other,
    not in all combinations. We chose how k-means gives memberships, and that an epoch is one step
    of gradient descent with momentum.
    """

    clustering: str = "auto"
    clusters_per_class: Searchable = "auto"
    n_neighbors: Searchable = "auto"
    steepness: Searchable = "auto"

    _holds_all_pairs = True

    def _learn(self, training: Training, seed: int) -> None:
        grids: dict[str, Any] = {
            "clustering": self._options("clustering", CLUSTERINGS),
            "clusters_per_class": self._whole_grid("clusters_per_class", CLUSTERS_PER_CLASS),
            "n_neighbors": self._whole_grid("n_neighbors", NEIGHBOURS),
            "steepness": self._grid("steepness", STEEPNESSES),
        }
        rows, C = np.vstack([training.X, training.X_unlabeled]), len(self.classes_)

        @cache
        def cluster(clustering: str, n_clusters: int) -> tuple[Floats, Ints, Floats]:
            q = memberships(rows, clustering, n_clusters, seed)
            return q, *most_similar(q, max(grids["n_neighbors"]))

        def train(
            kept: Ints, clustering: str, clusters_per_class: int, n_neighbors: int, steepness: float
        ) -> Network:
            q, nearest, similarities = cluster(clustering, clusters_per_class * C)
            mean = neighbour_mean(
                nearest[:, :n_neighbors], similarities[:, :n_neighbors], steepness
            )
            labels = np.zeros((len(rows), C))
            labels[kept, training.strata[kept]] = 1
            return train_network(rows, labels, len(training.X), q, mean, seed)

        self._tune_and_train(train, training, seed, **grids)
