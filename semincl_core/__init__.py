"""Semi-supervised negative correlation learning, in the style of scikit-learn."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from semincl_core.comparing import compare as compare
    from semincl_core.estimators.auto import AutoSSLClassifier as AutoSSLClassifier
    from semincl_core.estimators.auto import AutoSSLRegressor as AutoSSLRegressor
    from semincl_core.estimators.semincl import SemiNCLClassifier as SemiNCLClassifier
    from semincl_core.estimators.semincl import SemiNCLRegressor as SemiNCLRegressor
    from semincl_core.estimators.splitter import LabeledKFold as LabeledKFold
    from semincl_core.estimators.sslelm import SSLELMClassifier as SSLELMClassifier
    from semincl_core.estimators.sslelm import SSLELMRegressor as SSLELMRegressor
    from semincl_core.numerics.quadratic import NotConvexError as NotConvexError

# Loaded on first use, so that the app's first chart does not wait for scikit-learn.
_HOMES = {
    "AutoSSLClassifier": "estimators.auto",
    "AutoSSLRegressor": "estimators.auto",
    "LabeledKFold": "estimators.splitter",
    "NotConvexError": "numerics.quadratic",
    "SemiNCLClassifier": "estimators.semincl",
    "SemiNCLRegressor": "estimators.semincl",
    "SSLELMClassifier": "estimators.sslelm",
    "SSLELMRegressor": "estimators.sslelm",
    "compare": "comparing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "plots":
        return import_module(f"{__name__}.plots")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
