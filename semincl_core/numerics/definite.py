"""Symmetric matrices: Gram products, Cholesky factors, and linear systems.

In a browser, NumPy's general solver gives the same answers. It cannot use the triangle, so it takes
two or three times as long as the LAPACK routines that are called everywhere else.
"""

import numpy as np

from semincl_core.numerics import IN_BROWSER, Floats

if not IN_BROWSER:
    from scipy.linalg import lapack, solve_triangular


def gram(H: Floats) -> Floats:
    """HᵀH."""
    if not IN_BROWSER:
        return H.T @ H
    # That NumPy has no BLAS, and its `@` neither uses the symmetry nor reads memory in order.
    columns, product = np.ascontiguousarray(H.T), np.empty((H.shape[1],) * 2)
    for i, column in enumerate(columns):
        product[i, i:] = product[i:, i] = np.einsum("jk,k->j", columns[i:], column)
    return product


def cholesky(G: Floats) -> Floats | None:
    """L with LLᵀ = G, or None unless G is positive definite."""
    if IN_BROWSER:
        try:
            return np.asarray(np.linalg.cholesky(G), float)
        except np.linalg.LinAlgError:
            return None
    # The transpose is the Fortran layout that LAPACK takes without reordering.
    factor, failed = lapack.dpotrf(G.T, lower=True)
    return None if failed else factor


def minimum(G: Floats, b: Floats) -> Floats | None:
    """Solve Gw = b if G is positive definite; otherwise return None."""
    if IN_BROWSER:
        return None if cholesky(G) is None else np.asarray(np.linalg.solve(G, b), float)
    _, weights, failed = lapack.dposv(G.T, b, lower=True)
    return None if failed else weights


def substitute(factor: Floats, b: Floats, transposed: bool = False) -> Floats:
    """L⁻¹b, or L⁻ᵀb."""
    if IN_BROWSER:
        return np.asarray(np.linalg.solve(factor.T if transposed else factor, b), float)
    return solve_triangular(factor, b, trans=int(transposed), lower=True, check_finite=False)


def whiten(factor: Floats, form: Floats) -> Floats:
    """L⁻¹ form L⁻ᵀ. Only the lower triangle of the result is valid."""
    if IN_BROWSER:
        return substitute(factor, substitute(factor, form).T)
    return lapack.dsygst(form.T, factor, lower=True)[0]


def root(form: Floats) -> Floats:
    """R with RRᵀ = form, for a semidefinite form. The number of its columns is the rank."""
    if IN_BROWSER:
        values, vectors = np.linalg.eigh(form)
        kept = values > np.finfo(float).eps * values[-1]
        return vectors[:, kept] * np.sqrt(values[kept])
    factor, pivots, rank, _ = lapack.dpstrf(form, lower=True)
    return np.tril(factor)[np.argsort(pivots), :rank]
