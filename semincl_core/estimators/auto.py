"""The automatic learner: SemiNCL and SSL-ELM candidates, weighted by validation."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import is_classifier
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from semincl_core.estimators.base import (
    SemiSupervised,
    SemiSupervisedClassifier,
    SemiSupervisedRegressor,
    draw_seed,
)
from semincl_core.estimators.encoder import TableEncoder, read_table
from semincl_core.estimators.folds import N_FOLDS, deal_folds, first_rows, group_copies
from semincl_core.estimators.parameters import Seed
from semincl_core.estimators.threads import one_thread
from semincl_core.numerics import Floats, Ints, Mask
from semincl_core.numerics.auto import stacking
from semincl_core.numerics.auto.candidates import list_candidates
from semincl_core.numerics.auto.kernels import outputs
from semincl_core.numerics.auto.stacking import Stack
from semincl_core.numerics.auto.targets import LogScale, is_skewed
from semincl_core.numerics.bases import row_blocks
from semincl_core.numerics.elm import group_means
from semincl_core.numerics.elm_layers import MAX_GRAPH_ROWS
from semincl_core.numerics.elm_selection import can_validate
from semincl_core.numerics.scaling import Scaling, wild_values

# With more labels than this, candidates compete on a sample, and the best ones are refitted.
_MAX_LABELS, _SAMPLED_LABELS = 400, 300


@dataclass(eq=False, repr=False, kw_only=True)
class _AutoSSL(SemiSupervised):
    random_state: Seed = None

    _stretch = 1.0

    @one_thread()
    def fit(self, X: ArrayLike, y: ArrayLike, X_unlabeled: ArrayLike | None = None) -> Self:
        """Fit on labeled and unlabeled rows.

        Parameters
        ----------
        X : (n_rows, n_features)
            Values may be missing. A DataFrame may also have text, categorical and date columns.
        y : (n_rows,)
            NaN or None marks an unlabeled row. For classes, so does -1 (see `minus_one`).
        X_unlabeled : (n_unlabeled, n_features), optional
            More unlabeled rows. A Pipeline does not transform these; mark rows in `y` there.
        """
        vars(self).pop("terms_", None)  # If this fit fails, the model must count as unfitted.
        table = self._read_rows(X, reset=True)
        has_label, labels = self._read_training_labels(table, y)
        if len(more := self._read_unlabeled(X_unlabeled, table)):
            table = pd.concat([table, more])
        self.encoder_ = TableEncoder().fit(table)
        is_wild = self.encoder_.has_wild_value(table.iloc[np.flatnonzero(has_label)])
        has_label, labels = self._set_aside(has_label, labels, is_wild)
        self.n_unlabeled_ = len(table) - len(labels)
        seed = draw_seed(self.random_state)
        rng = np.random.default_rng([seed, 6])

        # All copies of a row become one row, so they are held out together.
        labeled = self.encoder_.transform(table.iloc[np.flatnonzero(has_label)])
        groups = group_copies(labeled, labels)
        targets, strata = self._learn_targets(labels)
        distinct = rng.permutation(first_rows(groups))
        targets = group_means(targets, groups)[distinct]
        rows, strata = labeled[distinct], strata[distinct]

        # Only a sample of the unlabeled rows is used, so only that sample is encoded.
        unlabeled = np.delete(np.arange(len(table)), np.flatnonzero(has_label))
        if n_used := min(len(unlabeled), MAX_GRAPH_ROWS - _n_competing(len(rows))):
            sample = table.iloc[rng.choice(unlabeled, n_used, replace=False)]
            rows = np.vstack([rows, self.encoder_.transform(sample)])
        self._input_scaling = Scaling.plain(rows)
        fit_stack = partial(self._fit_stack, self._input_scaling.apply(rows), strata, seed)
        stack = self._fit_targets(fit_stack, targets, strata)
        self._report(stack)
        self.terms_ = stack.terms()
        return self

    def summary(self) -> str:
        """What the fit used, and whether the unlabeled rows helped, in two sentences."""
        check_is_fitted(self)
        used = self.candidates_.query("weight > 0")["weight"]
        leaders = ", ".join(f"{name} ({weight:.0%})" for name, weight in used.head(3).items())
        if self.n_unlabeled_ == 0:
            verdict = "There were no unlabeled rows."
        elif self.unlabeled_gain_ is None:
            verdict = "There are too few labels to tell whether the unlabeled rows helped."
        else:
            share, spread = self.unlabeled_gain_
            effect = "helped" if self.unlabeled_helped_ else "did not clearly help"
            change = f"{-share:+.0%} ± {spread:.0%}"
            verdict = f"The unlabeled rows {effect}: validation error changed by {change}."
        return f"Used {len(used)} of the candidates, led by {leaders}. {verdict}"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "terms_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _read_rows(self, X: ArrayLike, reset: bool = False) -> pd.DataFrame:
        return read_table(self, X, reset)

    def _fit_stack(self, rows: Floats, strata: Ints, seed: int, y: Floats) -> Stack:
        """Fit and weigh the candidates. The first `len(y)` rows have the standardized targets y."""
        n, (labeled, unlabeled) = _n_competing(len(y)), np.split(rows, [len(y)])
        # Labeled rows beyond the first n still show the shape of the inputs.
        sample = np.vstack([labeled[:n], unlabeled, labeled[n:]])[:MAX_GRAPH_ROWS]
        classes = strata[:n] if is_classifier(self) else None
        candidates = list_candidates(sample, y[:n], classes, seed)
        if can_validate(strata):
            folds = deal_folds(strata[:n], np.arange(n), N_FOLDS, seed)
            stack = stacking.validated_stack(candidates, labeled[:n], y[:n], folds)
        else:
            stack = stacking.unvalidated_stack(candidates, labeled[:n], y[:n])
        return stack if n == len(y) else stacking.refitted_stack(stack, labeled, y, n)

    def _fit_targets(
        self, fit_stack: Callable[[Floats], Stack], targets: Floats, strata: Ints
    ) -> Stack:
        """Choose the scale of the targets, and fit the stack on that scale."""
        raise NotImplementedError

    @one_thread()
    def _outputs(self, X: pd.DataFrame) -> Floats:
        blocks = (self.encoder_.transform(X.iloc[block]) for block in row_blocks(len(X)))
        found = [outputs(self.terms_, self._input_scaling.apply(block)) for block in blocks]
        return self._stretch * np.vstack(found)

    def _report(self, stack: Stack) -> None:
        self.validation_error_: float | None = None
        self.unlabeled_gain_: stacking.Gain | None = None
        self.unlabeled_helped_: bool | None = None
        errors = np.full(len(stack.weights), np.nan)
        if len(stack.validated):
            residuals = stacking.held_out_residuals(stack.residuals)
            self.validation_error_ = float(np.mean(residuals**2))
            errors = np.mean(stack.residuals**2, axis=(0, 1))
            if self.n_unlabeled_:
                self.unlabeled_gain_ = gain = stack.gain()
                self.unlabeled_helped_ = gain.is_clear
        self.candidates_ = pd.DataFrame(
            {
                "weight": stack.weights,
                "validation_error": errors,
                "semi_supervised": stack.semi_supervised,
            },
            index=[candidate.name for candidate in stack.candidates],
        ).sort_values("weight", ascending=False, kind="stable")


def _n_competing(n_labels: int) -> int:
    """How many labels the candidates first compete on."""
    return _SAMPLED_LABELS if n_labels > _MAX_LABELS else n_labels


_REFERENCE = """

    Parameters
    ----------
    random_state : int, RandomState or None
        Seeds the samples, the folds and the random starts.

    Attributes
    ----------
    candidates_ : DataFrame
        Each candidate's weight, validation error and whether it is semi-supervised, by name.
    validation_error_ : float or None
        Held-out mean squared error on standardized targets, if there were enough labels.
    unlabeled_gain_ : (share, standard_error) or None
        How much of the supervised candidates' validation error the semi-supervised ones removed.
    unlabeled_helped_ : bool or None
        Whether that share exceeds both 1% and two standard errors. None if it was not measured.
    n_unlabeled_ : int
    encoder_ : TableEncoder
        What turns the columns of X into numbers.
"""


class AutoSSLRegressor(_AutoSSL, SemiSupervisedRegressor):
    __doc__ = (
        """Regression from a few labeled and many unlabeled rows, with nothing to set.

    A label far outside all others, such as -999, counts as missing. Skewed targets are also fitted
    on a logarithmic scale, and `log_scale_` says whether that fit was kept. If no label is
    negative, then no prediction is negative.

    >>> from sklearn.datasets import make_friedman1
    >>> X, y = make_friedman1(600, random_state=0)
    >>> model = AutoSSLRegressor(random_state=0).fit(X[:80], y[:80], X[80:])
    >>> model.score(X[80:], y[80:]) > 0.9
    True"""
        + _REFERENCE
    )

    def predict(self, X: ArrayLike) -> Floats:
        """Predicted targets, (n_rows,)."""
        return np.maximum(super().predict(X), self._floor)

    def _read_training_labels(self, rows: Any, y: ArrayLike | None) -> tuple[Mask, NDArray[Any]]:
        labeled, labels = super()._read_training_labels(rows, y)
        return self._set_aside(labeled, labels, wild_values(labels))

    def _fit_targets(
        self, fit_stack: Callable[[Floats], Stack], targets: Floats, strata: Ints
    ) -> Stack:
        self._floor = 0.0 if targets.min() >= 0 else -np.inf
        self._target_scaling = scaling = Scaling.plain(targets)
        stack, self.log_scale_ = fit_stack(y := scaling.apply(targets)), False
        if not (len(stack.validated) and is_skewed(targets)):
            return stack
        log_scale = LogScale.of(targets)
        log_stack = fit_stack(logs := log_scale.apply(targets))
        held_out = log_stack.held_out_outputs(logs)
        log_scale = log_scale.with_smearing(held_out - logs[stack.validated])
        # We compare absolute errors, because a few large targets would dominate squared ones.
        plain_error, log_error = (
            np.mean(np.abs(predictions - targets[stack.validated]))
            for predictions in (scaling.undo(stack.held_out_outputs(y)), log_scale.undo(held_out))
        )
        if log_error < plain_error:
            self._target_scaling, stack, self.log_scale_ = log_scale, log_stack, True
        return stack


@dataclass(eq=False, repr=False, kw_only=True)
class AutoSSLClassifier(_AutoSSL, SemiSupervisedClassifier):
    __doc__ = (
        """Classification from a few labeled and many unlabeled rows, with nothing to set.

    By default -1 in `y` marks an unlabeled row, unless the labels are exactly -1 and +1.
    `minus_one="unlabeled"` or `"class"` overrides that."""
        + _REFERENCE
    )

    minus_one: str = "auto"

    # A ridge penalty favours the commonest class. Enlarging the outputs a little corrects that.
    _stretch = 1.1

    def _fit_targets(
        self, fit_stack: Callable[[Floats], Stack], targets: Floats, strata: Ints
    ) -> Stack:
        self._target_scaling = Scaling.plain(targets)
        stack = fit_stack(y := self._target_scaling.apply(targets))
        if len(stack.validated):
            self._calibrate(self._stretch * stack.held_out_outputs(y), strata[stack.validated])
        else:
            self._calibrate(y, strata)
        return stack
