"""Fitting one candidate, and predicting each labeled row without using its label."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from semincl_core.numerics import Floats, Ints
from semincl_core.numerics.auto.candidates import Candidate
from semincl_core.numerics.auto.kernels import RIDGES, Kernel, RidgePath, Term

_UNVALIDATED_RIDGE = 1e-2
_NEGLIGIBLE = 0.1  # of the leading kernel's share


class FittedCandidate(NamedTuple):
    terms: list[Term]  # the first belongs to the most probable kernel
    held_out: Floats  # (n_validated, C)


def fit_candidate(
    candidate: Candidate, rows: Floats, y: Floats, folds: Sequence[Ints]
) -> FittedCandidate:
    """Kernels that depend on labels are learned without each fold, and the fits are averaged."""
    everything = np.arange(len(y))
    if not callable(candidate.kernels):
        return average_kernels(candidate.kernels, rows, y, len(y), everything)
    terms, held_out = [], np.empty_like(y)
    for fold in folds:
        kernels = candidate.kernels(np.delete(everything, fold))
        fit = average_kernels(kernels, rows, y, len(y), everything)
        terms += weighted(fit.terms, 1 / len(folds))
        held_out[fold] = fit.held_out[fold]
    return FittedCandidate(terms, held_out)


def fit_unvalidated(candidate: Candidate, rows: Floats, y: Floats) -> FittedCandidate:
    """With too few labels to validate, all kernels get equal weights and a small ridge."""
    everything = np.arange(len(y))
    kernels = candidate.kernels(everything) if callable(candidate.kernels) else candidate.kernels
    shares = np.isclose(RIDGES, _UNVALIDATED_RIDGE) / len(kernels)
    return FittedCandidate(
        [RidgePath(k, rows, y, len(y), everything).term(shares) for k in kernels], y
    )


def average_kernels(
    kernels: list[Kernel], rows: Floats, y: Floats, n_centres: int, validated: Ints
) -> FittedCandidate:
    """The mean over kernels and ridges, weighted by their likelihoods."""
    paths = [RidgePath(kernel, rows, y, n_centres, validated) for kernel in kernels]
    shares = softmax([-path.negative_log_likelihood for path in paths])
    totals = shares.sum(axis=1)
    kept = [k for k in np.argsort(-totals) if totals[k] >= _NEGLIGIBLE * totals.max()]
    shares /= totals[kept].sum()
    held_out = np.sum([np.tensordot(shares[k], paths[k].held_out, 1) for k in kept], axis=0)
    return FittedCandidate([paths[k].term(shares[k]) for k in kept], held_out)


def weighted(terms: list[Term], share: float) -> list[Term]:
    return [term._replace(weights=share * term.weights, bias=share * term.bias) for term in terms]
