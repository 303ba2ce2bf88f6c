"""SSL-ELM (Zhou, Liu, Xia and Liu, 2015) as scikit-learn estimators."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.utils import check_scalar

from semincl_core.estimators.base import (
    SemiSupervised,
    SemiSupervisedClassifier,
    SemiSupervisedRegressor,
    draw_seed,
)
from semincl_core.estimators.cv_results import cv_results
from semincl_core.estimators.folds import first_rows
from semincl_core.estimators.inputs import is_cross_validating
from semincl_core.estimators.parameters import Searchable, Seed, candidates, check_choice
from semincl_core.estimators.threads import one_thread
from semincl_core.numerics import Floats
from semincl_core.numerics.elm import Problem
from semincl_core.numerics.elm_layers import FEATURES, Geometry
from semincl_core.numerics.elm_selection import (
    ALPHAS,
    GRAPH_WEIGHTS,
    MUST_LINK_WEIGHTS,
    WIDTHS,
    Grids,
    can_validate,
    select,
)
from semincl_core.numerics.links import read_links
from semincl_core.numerics.scaling import Scaling


@dataclass(eq=False, repr=False)
class _SSLELM(SemiSupervised):
    n_hidden: int = 200
    _: KW_ONLY
    features: str = "rbf"
    width: Searchable = "auto"
    alpha: Searchable = "auto"
    graph_weight: Searchable = "auto"
    must_link_weight: Searchable = "auto"
    cannot_link_weight: Searchable = "auto"
    n_neighbors: int = 7
    random_state: Seed = None

    @one_thread()
    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        X_unlabeled: ArrayLike | None = None,
        *,
        must_link: ArrayLike | None = None,
        cannot_link: ArrayLike | None = None,
    ) -> Self:
        """Fit on labeled rows, unlabeled rows and links.

        Parameters
        ----------
        X : (n_rows, n_features)
        y : (n_rows,)
            NaN or None marks an unlabeled row. For classes, so does -1 (see `minus_one`).
        X_unlabeled : (n_unlabeled, n_features), optional
            More unlabeled rows. Their row numbers follow those of X.
        must_link, cannot_link : (n_pairs, 2), optional
            Numbers of rows whose outputs should be alike, or should differ.
        """
        vars(self).pop("weights_", None)  # If this fit fails, the model must count as unfitted.
        widths, grids = self._check_parameters()
        training = self._read_training(X, y, X_unlabeled)
        has_links = any(
            pairs is not None and np.size(np.array(pairs, dtype=object))
            for pairs in (must_link, cannot_link)
        )
        if has_links and is_cross_validating():
            raise ValueError(
                "Cross-validation renumbers the rows, so must_link and cannot_link would join "
                "other rows. Keep all rows in X, and hide each fold's labels in y instead."
            )
        rows, labeled = training.all_rows(), np.flatnonzero(training.labeled)
        classes = training.strata.astype(float) if is_classifier(self) else None
        links = read_links(must_link, cannot_link, len(rows), labeled, classes)
        if len(links.must) == 0:
            grids = grids._replace(must_link_weight=grids.must_link_weight[:1])
        validate = can_validate(training.strata[first_rows(training.groups)])

        seed = draw_seed(self.random_state)
        geometry = Geometry(rows, self.features, self.n_hidden, self.n_neighbors, seed)
        problems = {
            width: Problem(geometry.space(width), rows, labeled, training.y, links, training.groups)
            for width in (widths if validate else widths[:1])
        }
        self.width_, strengths, held_out, errors = select(problems, grids, validate)
        problem = problems[self.width_]
        weights = problem.solve(strengths)

        self.alpha_, self.graph_weight_, self.must_link_weight_, self.cannot_link_weight_ = (
            strengths
        )
        self.cannot_link_limit_ = problem.cannot_link_limit(strengths)
        self.layer_ = problem.space.layer
        self.edges_, self.edge_weights_ = geometry.edges, geometry.graph.weights
        tried = [{"width": width, **each._asdict()} for width, each in errors]
        self.cv_results_ = cv_results(tried, list(errors.values())) if tried else None
        self.validation_error_ = None
        if held_out is None:
            self._calibrate(self.layer_.outputs(training.X, weights), training.strata)
        else:
            self.validation_error_ = float(np.mean((held_out - problem.y) ** 2))
            self._calibrate(held_out, training.strata[problem.validated])
        self.weights_ = weights
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "weights_")

    def _outputs(self, X: Floats) -> Floats:
        return self.layer_.outputs(X, self.weights_)

    def _check_parameters(self) -> tuple[Sequence[float], Grids]:
        check_scalar(self.n_hidden, "n_hidden", Integral, min_val=1)
        check_scalar(self.n_neighbors, "n_neighbors", Integral, min_val=1)
        check_choice("features", self.features, FEATURES)
        return candidates("width", self.width, {"auto": WIDTHS}, minimum=0.01), Grids(
            candidates("alpha", self.alpha, {"auto": ALPHAS}, 0),
            candidates("graph_weight", self.graph_weight, {"auto": GRAPH_WEIGHTS}, 0),
            candidates("must_link_weight", self.must_link_weight, {"auto": MUST_LINK_WEIGHTS}, 0),
            candidates("cannot_link_weight", self.cannot_link_weight, {"auto": None}, 0),
        )


_REFERENCE = """

    Parameters
    ----------
    n_hidden : int
        Hidden units. "rbf" uses fewer if they already cover the rows. "kernel" ignores it.
    features : "rbf", "sigmoid" or "kernel"
        "kernel" is the exact Gaussian kernel form that the other two approximate. It refuses more
        than 2,000 rows.
    width : float, list of float or "auto"
        The hidden units' width, in units of the mean distance to the nearest of 50 random rows.
    alpha, graph_weight, must_link_weight, cannot_link_weight : float, list of float or "auto"
        α, γ, μm and μc. A list or "auto" is searched by leave-one-out error. If there are too few
        labels for that, the first value is taken. `graph_weight=0` without links is plain ELM.
        An automatic μc is a share of its exact limit. A μc past the limit raises `NotConvexError`.
    n_neighbors : int
        How many rows each row is joined to. The graph is built on at most 2,000 distinct rows.
    random_state : int, RandomState or None

    Attributes
    ----------
    width_, alpha_, graph_weight_, must_link_weight_, cannot_link_weight_ : float
        The values used.
    cannot_link_limit_ : float
        There is a minimum for every μc below it; +inf without cannot-links.
    validation_error_ : float or None
        Leave-one-out mean squared error on ±1 or standardized numbers, or None with few labels.
    cv_results_ : dict or None
        Every candidate that was tried, as in `GridSearchCV`. Its score is minus that error.
    edges_, edge_weights_ : (n_edges, 2), (n_edges,)
        The graph, by row number.
    layer_, weights_ : Layer, (n_units, n_outputs)
"""


class SSLELMRegressor(_SSLELM, SemiSupervisedRegressor):
    __doc__ = (
        """An extreme learning machine that is smooth along a neighbour graph and follows links."""
        + _REFERENCE
    )


@dataclass(eq=False, repr=False, kw_only=True)
class SSLELMClassifier(_SSLELM, SemiSupervisedClassifier):
    __doc__ = (
        """SSL-ELM on targets of ±1, for two classes or more.

    By default -1 in `y` marks an unlabeled row, unless the labels are exactly -1 and +1.
    `minus_one="unlabeled"` or `"class"` overrides that.

    >>> from semincl_core.data.shapes import make_shape
    >>> data = make_shape("spirals", n_labeled=2)
    >>> model = SSLELMClassifier(random_state=0).fit(data.X, data.y, data.X_unlabeled)
    >>> model.score(data.X_test, data.y_test) > 0.95
    True"""
        + _REFERENCE
    )

    minus_one: str = "auto"

    def _scale_targets(self, targets: Floats) -> Scaling:
        return Scaling(mean=np.zeros(1), deviation=np.ones(1))  # `Problem` takes ±1 as they are.
