"""Using an estimator or a transformer that a user hands us, with all the parts inside it."""

from inspect import signature
from typing import Any

from sklearn.base import clone
from sklearn.feature_selection import SelectorMixin, VarianceThreshold
from sklearn.utils import get_tags


def is_estimator(value: object) -> bool:
    return hasattr(value, "fit") and hasattr(value, "get_params") and not isinstance(value, type)


def parts_of(model: Any) -> list[Any]:
    """The estimators inside this one, at any depth."""
    return [part for part in model.get_params().values() if is_estimator(part)]


def reads_targets(transformer: Any) -> bool:
    return any(map(_reads_targets_itself, [transformer, *parts_of(transformer)]))


def seeded_copy(model: Any, seed: int, override: bool = False) -> Any:
    """An unfitted copy. The seed replaces each `random_state` of None, or all with `override`."""
    model = clone(model)
    names = [name for name, value in model.get_params().items() if override or value is None]
    model.set_params(**{name: seed for name in names if name.split("__")[-1] == "random_state"})
    return model


def _reads_targets_itself(part: Any) -> bool:
    # The tags of PLS and of most feature selectors say that they need no targets.
    y = signature(part.fit).parameters.get("y")
    selects = isinstance(part, SelectorMixin) and not isinstance(part, VarianceThreshold)
    return selects or get_tags(part).target_tags.required or bool(y and y.default is y.empty)
