"""The methods that the paper compares SemiNCL with.

Each takes `fit(X, y, X_unlabeled)` like the SemiNCL estimators, standardizes its inputs, and tunes
whatever is given as a list by five-fold validation on the labeled rows.
"""

from semincl_core.estimators.comparison.base import TooManyRowsError
from semincl_core.estimators.comparison.clusterreg import ClusterRegClassifier
from semincl_core.estimators.comparison.coreg import COREGRegressor
from semincl_core.estimators.comparison.corlsr import CoRLSRRegressor
from semincl_core.estimators.comparison.manifold import (
    LapRLSClassifier,
    LapRLSRegressor,
    SSELMClassifier,
)
from semincl_core.estimators.comparison.mcssb import MCSSBClassifier
from semincl_core.estimators.comparison.means3vm import MeanS3VMClassifier
from semincl_core.estimators.comparison.regboost import RegBoostClassifier
from semincl_core.estimators.comparison.semiboost import SemiBoostClassifier
from semincl_core.estimators.comparison.udeed import UDEEDClassifier

__all__ = [
    "COREGRegressor",
    "ClusterRegClassifier",
    "CoRLSRRegressor",
    "LapRLSClassifier",
    "LapRLSRegressor",
    "MCSSBClassifier",
    "MeanS3VMClassifier",
    "RegBoostClassifier",
    "SSELMClassifier",
    "SemiBoostClassifier",
    "TooManyRowsError",
    "UDEEDClassifier",
]
