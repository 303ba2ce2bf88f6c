"""The methods that the paper compares SemiNCL with.

Each takes `fit(X, y, X_unlabeled)` like the SemiNCL estimators, standardizes its inputs, and tunes
whatever is given as a list by five-fold validation on the labeled rows.
"""

from semincl_core.estimators.comparison.base import TooManyRowsError
from semincl_core.estimators.comparison.coreg import COREGRegressor
from semincl_core.estimators.comparison.corlsr import CoRLSRRegressor
from semincl_core.estimators.comparison.manifold import (
    LapRLSClassifier,
    LapRLSRegressor,
    SSELMClassifier,
)
from semincl_core.estimators.comparison.semiboost import SemiBoostClassifier
from semincl_core.estimators.comparison.udeed import UDEEDClassifier

__all__ = [
    "COREGRegressor",
    "CoRLSRRegressor",
    "LapRLSClassifier",
    "LapRLSRegressor",
    "SSELMClassifier",
    "SemiBoostClassifier",
    "TooManyRowsError",
    "UDEEDClassifier",
]
