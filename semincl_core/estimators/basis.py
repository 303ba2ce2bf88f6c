"""The `basis` of the SemiNCL estimators: a name, or a scikit-learn transformer for each member."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from semincl_core.estimators.inputs import as_dense
from semincl_core.estimators.wrappers import is_estimator, reads_targets, seeded_copy
from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.bases import HiddenLayers, Networks, sample_rows
from semincl_core.numerics.projections import polynomial_layers, tanh_layers
from semincl_core.numerics.scaling import Scaling

_NAMED: dict[str, Callable[[Networks], HiddenLayers]] = {
    "rbf": lambda drawn: drawn,
    "tanh": tanh_layers,
    "polynomial": polynomial_layers,
}
_MOST_UNLABELED = 2000  # rows that a transformer learns from
MAX_UNITS = 3000  # A search holds about 25 matrices of this size squared, which is 1.8 GB.


def check_basis(basis: object) -> None:
    is_transformer = is_estimator(basis) and hasattr(basis, "transform")
    if not (basis in _NAMED if isinstance(basis, str) else is_transformer):
        raise ValueError(
            f"basis must be one of {', '.join(map(repr, _NAMED))}, or an instance of a "
            f"scikit-learn transformer; got {basis!r}."
        )


def make_layers(
    basis: Any, drawn: Networks, X: Floats, X_unlabeled: Floats, seed: int, classifies: bool
) -> HiddenLayers:
    """Hidden layers with this basis, built from the RBF networks that were drawn."""
    if isinstance(basis, str):
        return _NAMED[basis](drawn)
    layers = TransformerLayers(drawn.scaling, basis, drawn.sizes, seed, classifies)
    if layers.reads_labels:  # Each fold of a search must then fit it again.
        return layers
    unlabeled = sample_rows(X_unlabeled, _MOST_UNLABELED, np.random.default_rng(seed))
    return layers.fitted_on(np.vstack([X, unlabeled]), None)


@dataclass(frozen=True)
class TransformerLayers(HiddenLayers):
    """Each member has its own copy of the transformer, with its own seed.

    If the seed changes nothing, the members would all be equal. They then share one copy, and each
    takes as many of its outputs as it would have had centres.
    """

    scaling: Scaling
    basis: Any
    n_centres: Ints  # of each member
    seed: int
    classifies: bool
    copies: Sequence[Any] = ()
    columns: Sequence[Ints] = ()  # of each member, among the outputs of all copies side by side

    @cached_property
    def sizes(self) -> Ints:  # type: ignore[override]
        return np.array([len(own) for own in self.columns])

    @property
    def reads_labels(self) -> bool:
        return reads_targets(self.basis)

    def hidden(self, X: Floats) -> Floats:
        if len(X) == 0:  # Transformers refuse an empty array.
            return np.empty((0, self.sizes.sum()))
        rows = self.standardized(X)
        outputs = np.hstack([_outputs(copy, rows) for copy in self.copies])
        return outputs[:, np.concatenate(self.columns)]

    def fitted_to_labels(self, X: Floats, y: Floats) -> "TransformerLayers":
        if not self.classifies:
            return self.fitted_on(X, y[:, 0])
        return self.fitted_on(X, y.argmax(axis=1) if y.shape[1] > 1 else (y[:, 0] > 0).astype(int))

    def fitted_on(self, X: Floats, y: np.ndarray | None) -> "TransformerLayers":
        rows, n_members = self.standardized(X), len(self.n_centres)
        rng = np.random.default_rng([self.seed, 0, 3])
        seeds = rng.integers(2**31, size=n_members).tolist()
        fits = (seeded_copy(self.basis, seed, override=True).fit(rows.copy(), y) for seed in seeds)
        copies = [next(fits) for _ in range(min(n_members, 2))]
        first, last = _outputs(copies[0], rows), _outputs(copies[-1], rows)
        if n_members > 1 and first.shape == last.shape and np.allclose(first, last):
            columns = [rng.permutation(first.shape[1])[:size] for size in self.n_centres]
            return replace(self, copies=copies[:1], columns=columns)
        if first.shape[1] * n_members > MAX_UNITS:
            raise ValueError(
                f"{n_members} members with {first.shape[1]:,} outputs of the basis each are more "
                f"than {MAX_UNITS:,} units. Use fewer members, or a basis with fewer outputs."
            )
        copies += fits
        ends = np.cumsum([_outputs(copy, rows[:1]).shape[1] for copy in copies])
        return replace(self, copies=copies, columns=np.split(np.arange(ends[-1]), ends[:-1]))


def _outputs(transformer: Any, rows: Floats) -> Floats:
    outputs = np.asarray(as_dense(transformer.transform(rows.copy())), dtype=float)
    if outputs.ndim != 2 or len(outputs) != len(rows) or not np.isfinite(outputs).all():
        raise ValueError(
            "basis must give a matrix of finite numbers, with one row for each row of X. It gets "
            "standardized inputs, which can be negative."
        )
    return outputs
