"""The objective of a large ensemble, solved without forming a W × W matrix.

    G = [(1 − λ1) D(A) − λ2 D(B) + αI] + (λ1 A + λ2 B) / M

The bracket has one small block for each member, and A = RᵀR has few rows in R. So Woodbury's
identity inverts all but the last term, and conjugate gradient adds that one in a few steps.
"""

from collections.abc import Callable, Iterable
from functools import cached_property, partial

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve, qr
from scipy.sparse.linalg import LinearOperator, cg, eigsh

from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.bases import HiddenLayers, member_slices
from semincl_core.numerics.definite import cholesky, gram, root, substitute
from semincl_core.numerics.ensemble import depends_on_labels, trained
from semincl_core.numerics.objective import Objective, Penalties
from semincl_core.numerics.quadratic import Stationary
from semincl_core.numerics.selection import Fold, fold_sample

MOST_DENSE_MEMBERS = 100
MOST_ROWS = 5000
"""More rows than this are streamed into their Gram matrix."""
_SKETCH_ROWS = 48
_ROUNDING = 1e-14
_MOST_STEPS = 500


class Gram:
    """HᵀH / n for the hidden outputs H of n rows, as its members' blocks and a factor."""

    def __init__(self, networks: HiddenLayers, X: Floats, keep: bool = True) -> None:
        """Unless it is to `keep` it, a factor that cannot be shortened is computed at each use."""
        self._make: Callable[[], Floats] = partial(_scaled_outputs, networks, X)
        factor = root(networks.mean_gram(X)).T if len(X) > MOST_ROWS else self._make()
        # The blocks of smaller members are filled up with zeros.
        self.blocks = np.zeros((len(networks.sizes), *[networks.sizes.max()] * 2))
        for block, units in zip(self.blocks, member_slices(networks.sizes), strict=True):
            own = factor[:, units]
            block[: own.shape[1], : own.shape[1]] = own.T @ own
        short = _shortened(factor)
        if keep or short is not factor:
            self._make = short.view

    def factor(self) -> Floats:
        """R, with RᵀR = HᵀH / n."""
        return self._make()


class FactoredObjective(Objective):
    """The same E. Where the quick way does not apply, as at a saddle point, it forms G."""

    def __init__(self, networks: HiddenLayers, X: Floats, y: Floats, B: Gram) -> None:
        sizes, L = networks.sizes, networks.hidden(X)
        self.sizes, self.n_members, self.n_units = sizes, len(sizes), int(sizes.sum())
        self.b, self._mean_square = L.T @ y / len(y), float(np.sum(y**2)) / len(y)
        self.labeled, self.unlabeled = Gram(networks, X), B
        self._limits: dict[Penalties, float] = {}
        is_unit = np.arange(sizes.max()) < sizes[:, None]
        self._is_entry = is_unit[:, :, None] & is_unit[:, None, :]
        member, row, column = np.nonzero(self._is_entry)
        start = (np.cumsum(sizes) - sizes)[member]
        self._pattern = sparse.csr_array((np.ones(len(row)), (start + row, start + column)))

    @property
    def is_worthwhile(self) -> bool:
        """With a longer factor of A, Woodbury's identity costs more than G's Cholesky factor."""
        return 2 * len(self.labeled.factor()) <= self.n_units

    @cached_property
    def A(self) -> Floats:  # type: ignore[override]
        return gram(self.labeled.factor())

    @cached_property
    def _forms(self) -> Floats:  # type: ignore[override]
        return self._stack_forms(self.sizes, self.A, gram(self.unlabeled.factor()))

    def hessian(self, penalties: Penalties) -> Floats:
        lambda1, lambda2, _ = penalties
        G = np.zeros((self.n_units, self.n_units))
        for reward, S in ((lambda1, self.labeled), (lambda2, self.unlabeled)):
            if reward:
                term = gram(S.factor())
                G += np.multiply(term, reward / self.n_members, out=term)
                del term
        own = self._sparse(self._blocks(penalties)).tocoo()
        G[own.row, own.col] += own.data
        return G

    def minimum(self, penalties: Penalties) -> Floats | None:
        if not _is_plain(penalties):
            return super().minimum(penalties)
        if penalties.lambda2 > 0 and penalties.lambda2 >= self.lambda2_limit(penalties):
            return None
        G, inverse = self._product(penalties), self._inverse(penalties)
        solved = [cg(G, b, rtol=_ROUNDING, maxiter=_MOST_STEPS, M=inverse) for b in self.b.T]
        if any(failed for _, failed in solved):
            return super().minimum(penalties)
        return np.column_stack([weights for weights, _ in solved])

    def solve(self, penalties: Penalties) -> Stationary:
        if _is_plain(penalties) and (weights := self.minimum(penalties)) is not None:
            return Stationary(weights, True)
        return super().solve(penalties)

    def lambda2_limit(self, penalties: Penalties) -> float:
        if not _is_plain(penalties):
            return super().lambda2_limit(penalties)
        if not self.unlabeled.blocks.any():
            return np.inf
        if (base := penalties._replace(lambda2=0.0)) not in self._limits:
            (rate,) = eigsh(
                self._operator(self._diversity(self.unlabeled)),
                k=1,
                M=self._product(base),
                Minv=self._inverse(base),
                which="LA",
                v0=np.random.default_rng(0).normal(size=self.n_units),
                tol=np.sqrt(_ROUNDING),  # of the vector. The value's error is its square.
                return_eigenvectors=False,
            )
            self._limits[base] = 1 / float(rate) if rate > 0 else np.inf
        return self._limits[base]

    def degrees_of_freedom(self, penalties: Penalties) -> float:
        if (factor := cholesky(self.hessian(penalties))) is None:
            return super().degrees_of_freedom(penalties)
        return float(np.sum(substitute(factor, self.labeled.factor().T) ** 2)) / self.n_members

    def _form_products(self, weights: Floats) -> Floats:
        diversities = [self._diversity(S)(weights) for S in (self.labeled, self.unlabeled)]
        return np.stack([self._sparse(self.labeled.blocks) @ weights, *diversities])

    def _blocks(self, penalties: Penalties) -> Floats:
        lambda1, lambda2, alpha = penalties
        ridge = alpha * np.eye(self.sizes.max())
        return (1 - lambda1) * self.labeled.blocks - lambda2 * self.unlabeled.blocks + ridge

    def _diversity(self, S: Gram) -> Callable[[Floats], Floats]:
        """w → P(S)w."""
        own, R = self._sparse(S.blocks), S.factor()
        return lambda w: own @ w - R.T @ (R @ w) / self.n_members

    def _product(self, penalties: Penalties) -> LinearOperator:
        """w → Gw."""
        own = self._sparse(self._blocks(penalties))
        rewards = ((penalties.lambda1, self.labeled), (penalties.lambda2, self.unlabeled))
        terms = [(reward / self.n_members, S.factor()) for reward, S in rewards if reward]
        return self._operator(lambda w: own @ w + sum(R.T @ (c * (R @ w)) for c, R in terms))

    def _inverse(self, penalties: Penalties) -> LinearOperator:
        """G⁻¹ if λ2 = 0, and otherwise a positive definite matrix that is near it."""
        blocks = self._blocks(penalties._replace(lambda2=min(penalties.lambda2, 0.0)))
        whiten = self._sparse(_inverse_factors(blocks))
        back = whiten.T
        if not penalties.lambda1:
            return self._operator(lambda w: back @ (whiten @ w))
        Z = (whiten * np.sqrt(penalties.lambda1 / self.n_members)) @ self.labeled.factor().T
        small = cho_factor(np.eye(Z.shape[1]) + Z.T @ Z, check_finite=False)

        def apply(w: Floats) -> Floats:
            white = whiten @ w
            return back @ (white - Z @ cho_solve(small, Z.T @ white, check_finite=False))

        return self._operator(apply)

    def _operator(self, apply: Callable[[Floats], Floats]) -> LinearOperator:
        return LinearOperator((self.n_units, self.n_units), apply, dtype=float)

    def _sparse(self, blocks: Floats) -> sparse.csr_array:
        """The block diagonal matrix, without the blocks' filling."""
        return sparse.csr_array(
            (blocks[self._is_entry], self._pattern.indices, self._pattern.indptr)
        )


def factored_folds(
    whole: FactoredObjective,
    drawn: HiddenLayers,
    tune: bool,
    X: Floats,
    y: Floats,
    X_unlabeled: Floats,
    held_out: Iterable[Ints],
) -> list[Fold]:
    """Folds of either kind, for a large ensemble."""
    unlabeled, folds = fold_sample(X_unlabeled), []
    for rows in held_out:
        X_kept, y_kept = np.delete(X, rows, axis=0), np.delete(y, rows, axis=0)
        networks, B = trained(drawn, X_kept, y_kept, tune), whole.unlabeled
        if depends_on_labels(drawn, tune):
            B = Gram(networks, unlabeled, keep=False)
        objective = FactoredObjective(networks, X_kept, y_kept, B)
        folds.append(Fold(objective, rows, networks.hidden(X[rows])))
    return folds


def _is_plain(penalties: Penalties) -> bool:
    """Whether there is certainly a minimum at λ2 = 0, whose blocks are well above rounding."""
    return 0 <= penalties.lambda1 <= 1 and penalties.alpha >= 1e-10


def _inverse_factors(blocks: Floats) -> Floats:
    """The inverse of each block's Cholesky factor. A general inverse is slower."""
    factors, inverses = np.linalg.cholesky(blocks), np.zeros_like(blocks)
    for i, unit in enumerate(np.eye(blocks.shape[1])):
        known = np.einsum("mj,mjk->mk", factors[:, i, :i], inverses[:, :i])
        inverses[:, i] = (unit - known) / factors[:, i, i, None]
    return inverses


def _scaled_outputs(networks: HiddenLayers, X: Floats) -> Floats:
    if not len(X):
        return np.zeros((0, networks.sizes.sum()))
    hidden = networks.hidden(X)
    hidden /= np.sqrt(len(X))
    return hidden


def _shortened(factor: Floats) -> Floats:
    """A factor with fewer rows whose Gram matrix is equal to rounding, or else the same one.

    Smooth functions of few inputs span few directions, which random mixtures of them find (Halko,
    Martinsson and Tropp, 2011).
    """
    rng, (n_rows, n_units) = np.random.default_rng(0), factor.shape
    basis, short = np.empty((n_rows, 0)), np.empty((0, n_units))
    missing = np.einsum("ij,ij->j", factor, factor)
    total, largest = missing.sum(), missing.max()
    while missing.max() > _ROUNDING * largest:
        is_slow = missing.sum() > total * 0.01 ** (len(short) / _SKETCH_ROWS) * 1.001
        if is_slow or len(short) + _SKETCH_ROWS > 0.7 * n_rows:
            return factor
        new = factor @ rng.normal(size=(n_units, _SKETCH_ROWS))
        for _ in range(2):  # Once is not enough, because what remains is tiny.
            new = qr(new - basis @ (basis.T @ new), mode="economic", check_finite=False)[0]
        rows = new.T @ factor
        basis, short = np.hstack([basis, new]), np.vstack([short, rows])
        missing -= np.einsum("ij,ij->j", rows, rows)
    return short
