"""SemiNCL (Chen, Jiang and Yao, 2018) as scikit-learn estimators."""

import warnings
from collections.abc import Callable
from functools import partial
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_consistent_length

from semincl_core.estimators.base import (
    SemiSupervised,
    SemiSupervisedClassifier,
    SemiSupervisedRegressor,
    Training,
    draw_seed,
    drop_single_column,
)
from semincl_core.estimators.basis import check_basis, make_layers
from semincl_core.estimators.cv_results import cv_results
from semincl_core.estimators.parameters import Searchable, candidates, check_choice
from semincl_core.estimators.threads import one_thread
from semincl_core.numerics import Floats, Ints, stability
from semincl_core.numerics.bases import (
    CENTRES,
    HiddenLayers,
    Networks,
    draw_networks,
    member_outputs,
    member_slices,
)
from semincl_core.numerics.decomposition import Decomposition, decompose
from semincl_core.numerics.definite import gram
from semincl_core.numerics.ensemble import depends_on_labels, trained
from semincl_core.numerics.factored import (
    MOST_DENSE_MEMBERS,
    FactoredObjective,
    Gram,
    factored_folds,
)
from semincl_core.numerics.iterative import SOLVERS, History, RowProblem, iterate
from semincl_core.numerics.objective import Moments, Objective, Penalties
from semincl_core.numerics.selection import (
    ALPHA_GRID,
    LAMBDA1_GRID,
    PAPER_GRID,
    Candidate,
    Fold,
    Grids,
    Validation,
    retuned_folds,
    subtracted_folds,
)


class _SemiNCL(SemiSupervised):
    def __init__(
        self,
        n_members: int = 25,
        *,
        lambda1: Searchable = "auto",
        lambda2: Searchable = "auto",
        alpha: Searchable = "auto",
        solver: str = "closed_form",
        basis: Any = "rbf",
        tune_bases: bool = True,
        n_centres: int | tuple[int, int] = (4, 10),
        centres: str = "all",
        allow_saddle: bool = False,
        max_iter: int = 10_000,
        tol: float = 1e-9,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_members = n_members
        self.lambda1 = lambda1
        self.lambda2 = lambda2
        self.alpha = alpha
        self.solver = solver
        self.basis = basis
        self.tune_bases = tune_bases
        self.n_centres = n_centres
        self.centres = centres
        self.allow_saddle = allow_saddle
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    @one_thread()
    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        X_unlabeled: ArrayLike | None = None,
        *,
        networks: Networks | None = None,
    ) -> Self:
        """Fit on labeled and unlabeled rows.

        Parameters
        ----------
        X : (n_rows, n_features)
        y : (n_rows,)
            NaN or None marks an unlabeled row. For classes, so does -1 (see `minus_one`).
        X_unlabeled : (n_unlabeled, n_features), optional
            More unlabeled rows. A Pipeline does not transform these; mark rows in `y` there.
        networks : Networks, optional
            Untuned bases from `draw_networks`, of which the first `n_members` are used. This
            lets fits on different rows share their networks.
        """
        vars(self).pop("weights_", None)  # A failed refit must not pass for a fitted model.
        grids, n_centres = self._check_parameters()
        training = self._read_training(X, y, X_unlabeled)
        seed = draw_seed(self.random_state)
        drawn = self._draw(training, n_centres, seed, networks)
        self.networks_ = trained(drawn, training.X, training.y, self.tune_bases)

        L = self.networks_.hidden(training.X)
        objective, make_folds = self._objective(drawn, L, training)
        chosen, self.cv_results_ = None, None
        if any(grid is None or len(grid) > 1 for grid in grids):
            folds = make_folds(training.folds(seed))
            chosen = self._search(validation := Validation(objective, folds, training.y), grids)
            tried = [each._asdict() for each in validation.errors]
            self.cv_results_ = cv_results(tried, list(validation.errors.values()))
        # If the search found no minimum, the most stable corner of the grids is used.
        safest = Penalties(min(grids.lambda1), min(grids.lambda2 or [0.0]), max(grids.alpha))
        penalties = chosen.penalties if chosen else safest

        weights, self.is_minimum_ = objective.solve(penalties)
        if not (self.is_minimum_ or self.allow_saddle):
            raise stability.not_convex_error(objective, penalties)
        self.history_, self.n_iter_ = None, 1
        if self.solver != "closed_form":
            self.history_ = self._iterate(L, training, penalties)
            weights, self.n_iter_ = self.history_.weights, self.history_.n_iter

        self.lambda1_, self.lambda2_, self.alpha_ = penalties
        self.lambda2_limit_ = stability.lambda2_limit(objective, penalties)
        self.degrees_of_freedom_ = objective.degrees_of_freedom(penalties)
        self.objective_, self.terms_ = objective, objective.terms(weights)
        self.validation_error_ = chosen.error if chosen else None
        outputs = chosen.predictions if chosen else L @ weights / self.n_members
        self._calibrate(outputs, training.strata)
        self.weights_ = weights
        return self

    def predict_members(self, X: ArrayLike) -> Floats:
        """Each member's output, (n_rows, n_members), whose mean is the ensemble's.

        For classes these are scores, with a last axis of classes if there are more than two.
        """
        return drop_single_column(self._members(X))

    def hidden_outputs(self, X: ArrayLike) -> list[Floats]:
        """Each member's (n_rows, n_units) matrix, exactly as the solver sees it."""
        rows = self._read_inputs(X)
        hidden = self.networks_.hidden(rows)
        return [hidden[:, units] for units in member_slices(self.networks_.sizes)]

    def decompose(self, X: ArrayLike, y: ArrayLike | None = None) -> Decomposition:
        """Member error, diversity and ensemble error at each row. Errors are NaN without labels."""
        members = self._members(X)
        targets = np.full_like(members[:, 0], np.nan)
        if y is not None:
            labeled, labels = self._read_test_labels(y)
            check_consistent_length(members, labeled)
            targets[labeled] = self._targets(labels)
        return decompose(members, targets)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "weights_")

    def _draw(
        self, training: Training, n_centres: tuple[int, int], seed: int, given: Networks | None
    ) -> HiddenLayers:
        X, X_unlabeled = training.X, training.X_unlabeled
        if given is None:
            drawn = draw_networks(X, X_unlabeled, self.n_members, n_centres, seed, self.centres)
        else:
            drawn = self._first_members(given)
        usable = X_unlabeled if self.centres == "all" else X_unlabeled[:0]
        return make_layers(self.basis, drawn, X, usable, seed, is_classifier(self))

    def _objective(
        self, drawn: HiddenLayers, L: Floats, training: Training
    ) -> tuple[Objective, Callable[[list[Ints]], list[Fold]]]:
        """E on all rows, and a function that makes the folds for these held-out rows."""
        networks, rows = self.networks_, (training.X, training.y, training.X_unlabeled)
        X, y, X_unlabeled = rows
        if self.n_members > MOST_DENSE_MEMBERS:
            whole = FactoredObjective(networks, X, y, Gram(networks, X_unlabeled))
            if whole.is_worthwhile:
                return whole, partial(factored_folds, whole, drawn, self.tune_bases, *rows)
            B = gram(whole.unlabeled.factor())
        else:
            B = networks.mean_gram(X_unlabeled)
        objective = Objective(networks.sizes, labeled := Moments.of(L, y), B)
        if depends_on_labels(drawn, self.tune_bases):
            return objective, partial(retuned_folds, drawn, *rows)
        return objective, partial(subtracted_folds, drawn.sizes, L, y, labeled, B)

    def _first_members(self, networks: Networks) -> Networks:
        n_members, n_features = len(networks.sizes), networks.centres.shape[1]
        if n_members < self.n_members or n_features != self.n_features_in_:
            raise ValueError(
                f"networks has {n_members} members on {n_features} features, but this fit needs "
                f"{self.n_members} on {self.n_features_in_}."
            )
        return networks.first(self.n_members)

    def _members(self, X: ArrayLike) -> Floats:
        rows = self._read_inputs(X)
        networks: HiddenLayers = self.networks_
        blocks = networks.hidden_blocks(rows)
        outputs = [member_outputs(hidden, self.weights_, networks.sizes) for hidden in blocks]
        return self._target_scaling.undo(np.concatenate(outputs))

    def _outputs(self, X: Floats) -> Floats:
        weights = self.weights_ / len(self.networks_.sizes)
        return np.vstack([hidden @ weights for hidden in self.networks_.hidden_blocks(X)])

    def _search(self, validation: Validation, grids: Grids) -> Candidate | None:
        # An automatic λ2 accepts a saddle point only if no candidate is a minimum.
        if self.allow_saddle and grids.lambda2 is not None:
            return validation.select(*grids, saddles=True)
        chosen = validation.select(*grids, saddles=False)
        if chosen is None and self.allow_saddle:
            return validation.select(grids.lambda1, [0.0], grids.alpha, saddles=True)
        return chosen

    def _iterate(self, L: Floats, training: Training, penalties: Penalties) -> History:
        U = self.networks_.hidden(training.X_unlabeled)
        problem = RowProblem(L, U, training.y, self.networks_.sizes, penalties)
        history = iterate(self.solver, problem, self.max_iter, self.tol)
        if history.status != "converged":
            outcome = "diverged" if history.status == "diverged" else "had not converged"
            warnings.warn(
                f"solver={self.solver!r} {outcome} after {history.n_iter} iterations (relative "
                f"gradient {history.gradient_norm[-1]:.2g}); see history_. "
                "solver='closed_form' gives the exact stationary point.",
                ConvergenceWarning,
                stacklevel=3,
            )
        return history

    def _check_parameters(self) -> tuple[Grids, tuple[int, int]]:
        check_scalar(self.n_members, "n_members", Integral, min_val=1)
        check_scalar(self.max_iter, "max_iter", Integral, min_val=1)
        check_scalar(self.tol, "tol", Real, min_val=0)
        check_choice("solver", self.solver, ["closed_form", *SOLVERS])
        check_basis(self.basis)
        check_choice("tune_bases", self.tune_bases, [True, False])
        check_choice("centres", self.centres, CENTRES)
        check_choice("allow_saddle", self.allow_saddle, [True, False])
        counts = np.ravel(self.n_centres)
        if (
            counts.dtype.kind != "i"
            or len(counts) not in (1, 2)
            or not 1 <= counts[0] <= counts[-1]
        ):
            raise ValueError(
                "n_centres must be a positive integer or a pair (fewest, most); "
                f"got {self.n_centres!r}."
            )
        grids = Grids(
            candidates("lambda1", self.lambda1, {"auto": LAMBDA1_GRID, "paper": PAPER_GRID}),
            candidates("lambda2", self.lambda2, {"auto": None, "paper": PAPER_GRID}),
            candidates("alpha", self.alpha, {"auto": ALPHA_GRID}, minimum=0),
        )
        return grids, (int(counts[0]), int(counts[-1]))


_REFERENCE = """

    Parameters
    ----------
    n_members : int
        M, the number of networks.
    lambda1, lambda2 : float, list of float, "auto" or "paper"
        Rewards for diversity on labeled and on unlabeled rows. A negative `lambda2` asks for
        agreement instead, which is our extension. Anything but a number is searched by five-fold
        validation on the labeled rows; "paper" is the grid 0, 0.1, ..., 0.5.
    alpha : float, list of float or "auto"
        The ridge: α‖w‖² / M is added to the objective.
    solver : "closed_form", "block_descent" or "scg"
        Equation 6, Fig. 1, or scaled conjugate gradient. Only the first streams unlabeled rows.
    basis : "rbf", "tanh", "polynomial" or a scikit-learn transformer
        The hidden units of a member. Each member gets a copy of a transformer with its own seed.
        If the seed changes nothing, each member takes `n_centres` of its outputs at random.
    tune_bases : bool
        Tune each member's centres and widths by gradient descent. It applies only to "rbf".
    n_centres : int or (int, int)
        Hidden units of each member, or the range that their number is drawn from.
    centres : "all" or "labeled"
        Which rows may become centres. With "labeled", unlabeled rows act only through λ2, so
        λ2 = 0 is exactly NCL.
    allow_saddle : bool
        Past the exact limit, return the paper's stationary point instead of raising
        `NotConvexError`. Saddle points then also compete in a search, unless `lambda2` is "auto".
    max_iter, tol : int, float
        An iterative solver stops when its gradient is `tol` times its first size.
    random_state : int, RandomState or None
        Seeds the networks and the folds.

    Attributes
    ----------
    lambda1_, lambda2_, alpha_ : float
        The values used.
    lambda2_limit_ : float
        There is a minimum for every λ2 below it: +inf if any λ2 will do, −inf if none will.
    is_minimum_ : bool
    degrees_of_freedom_ : float
    terms_ : Terms
        Member error, labeled and unlabeled diversity, and ‖w‖² / M, on standardized targets.
    validation_error_ : float or None
        Mean squared error on standardized targets, if anything was searched.
    cv_results_ : dict or None
        Every candidate of the search, as in `GridSearchCV`. Its score is minus that error.
    objective_ : Objective
        The quadratic form on the training rows, for any λ1, λ2 and α.
    history_ : History or None
        An iterative solver's objective, gradient norm and status.
    networks_, weights_ : HiddenLayers, (n_units, n_outputs)
"""


class SemiNCLRegressor(_SemiNCL, SemiSupervisedRegressor):
    __doc__ = (
        """An ensemble of RBF networks whose diversity is managed on unlabeled rows too.

    >>> from semincl_core.data.sinc import make_sinc
    >>> data = make_sinc()
    >>> model = SemiNCLRegressor(random_state=0).fit(data.X, data.y, data.X_unlabeled)
    >>> model.is_minimum_, model.score(data.X_test, data.y_test) > 0.8
    (True, True)"""
        + _REFERENCE
    )


class SemiNCLClassifier(_SemiNCL, SemiSupervisedClassifier):
    __doc__ = (
        """SemiNCL on targets of ±1, for two classes or more.

    By default -1 in `y` marks an unlabeled row, unless the labels are exactly -1 and +1.
    `minus_one="unlabeled"` or `"class"` overrides that."""
        + _REFERENCE
    )

    # scikit-learn reads parameters from the signature, so the shared ones are spelled out again.
    def __init__(
        self,
        n_members: int = 25,
        *,
        lambda1: Searchable = "auto",
        lambda2: Searchable = "auto",
        alpha: Searchable = "auto",
        solver: str = "closed_form",
        basis: Any = "rbf",
        tune_bases: bool = True,
        n_centres: int | tuple[int, int] = (4, 10),
        centres: str = "all",
        allow_saddle: bool = False,
        max_iter: int = 10_000,
        tol: float = 1e-9,
        minus_one: str = "auto",
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        super().__init__(
            n_members,
            lambda1=lambda1,
            lambda2=lambda2,
            alpha=alpha,
            solver=solver,
            basis=basis,
            tune_bases=tune_bases,
            n_centres=n_centres,
            centres=centres,
            allow_saddle=allow_saddle,
            max_iter=max_iter,
            tol=tol,
            random_state=random_state,
        )
        self.minus_one = minus_one
