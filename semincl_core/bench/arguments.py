"""Checks of the methods and label rates of a comparison, made before anything is fitted."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, get_args

import numpy as np
from sklearn.base import is_classifier, is_regressor

from semincl_core.bench.trials import Unlabeled, how_unlabeled_rows_enter
from semincl_core.estimators.parameters import check_choice


def ways_to_give_unlabeled_rows(
    methods: Mapping[str, Any], chosen: Mapping[str, Unlabeled]
) -> dict[str, Unlabeled]:
    if not isinstance(methods, Mapping) or not methods:
        raise ValueError('methods must map names to estimators, such as {"ridge": Ridge()}.')
    for name, way in chosen.items():
        check_choice("A name in unlabeled", name, methods)
        check_choice(f"unlabeled[{name!r}]", way, get_args(Unlabeled))
    ways = {}
    for name, model in methods.items():
        is_instance = hasattr(model, "__sklearn_tags__") and not isinstance(model, type)
        if not (is_instance and (is_classifier(model) or is_regressor(model))):
            raise ValueError(
                f"{name!r} must be an instance of a scikit-learn classifier or regressor. Your own "
                "class must inherit from ClassifierMixin or RegressorMixin, and then BaseEstimator."
            )
        if (found := chosen.get(name) or how_unlabeled_rows_enter(model)) is None:
            raise ValueError(
                f"{name!r} wraps a semi-supervised estimator, and the wrapper may read the mark of "
                f"an unlabeled row as a label. Say what to do, with unlabeled={{{name!r}: way}}, "
                f"where way is one of {get_args(Unlabeled)}."
            )
        ways[name] = found
    return ways


def check_rates(label_rates: float | Sequence[float]) -> list[float]:
    rates = np.ravel(label_rates).tolist()
    if not rates or not all(isinstance(rate, Real) and 0 < float(rate) <= 1 for rate in rates):
        raise ValueError(f"label_rates must be above 0 and at most 1; got {label_rates!r}.")
    # np.arange can give 0.30000000000000004, and that must match the paper's 0.3.
    return list(dict.fromkeys(round(float(rate), 10) for rate in rates))
