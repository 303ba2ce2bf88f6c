"""Each column of the tables as an unfitted estimator, set up as in section IV-C."""

from typing import Any

from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier, RandomForestRegressor

from semincl_core.estimators import comparison
from semincl_core.estimators.auto import AutoSSLClassifier, AutoSSLRegressor
from semincl_core.estimators.semincl import SemiNCLClassifier, SemiNCLRegressor
from semincl_core.paper import plan
from semincl_core.paper.readings import DEFAULT, ON_REAL_SETS, Reading

SUPERVISED = (plan.NCL, plan.NCL_DEFAULTS, "RF", "RBF", "AdaBoost")
"""These never see an unlabeled row."""

TIMED_SWEEPS = 20
_NCL_GRID = [step / 10 for step in range(11)]


def make_method(method: str, classifies: bool, reading: Reading = DEFAULT) -> Any:
    ensemble = SemiNCLClassifier if classifies else SemiNCLRegressor
    as_printed: dict[str, Any] = reading.choices(ON_REAL_SETS) | {"allow_saddle": True}
    if "sweeps" in as_printed:
        as_printed["max_iter"] = as_printed.pop("sweeps")
    models = {
        plan.SEMINCL: ensemble(lambda1="paper", lambda2="paper", **as_printed),
        plan.NCL: ensemble(lambda1=_NCL_GRID, lambda2=0.0, **as_printed),
        plan.DEFAULTS: ensemble(),
        plan.NCL_DEFAULTS: ensemble(),
        plan.AUTOMATIC: AutoSSLClassifier() if classifies else AutoSSLRegressor(),
        "RBF": ensemble(1, lambda1=0.0, lambda2=0.0, n_centres=10),
        "RF": RandomForestClassifier() if classifies else RandomForestRegressor(),
        "AdaBoost": AdaBoostClassifier(n_estimators=25),
        "Manifold": comparison.LapRLSClassifier() if classifies else comparison.LapRLSRegressor(),
        "SS-ELM": comparison.SSELMClassifier(),
        "COREG": comparison.COREGRegressor(),
        "CoRLSR": comparison.CoRLSRRegressor(),
        "UDEED": comparison.UDEEDClassifier(),
        "SemiBoost": comparison.SemiBoostClassifier(),
        "MeanS3VM": comparison.MeanS3VMClassifier(),
        "ClusterReg": comparison.ClusterRegClassifier(),
        "RegBoost": comparison.RegBoostClassifier(),
        "MCSSB": comparison.MCSSBClassifier(),
    }
    return models[method]


def make_single_fit(method: str) -> Any:
    """For Table VI: a fit with fixed parameters, because a search would hide the growth."""
    fixed: dict[str, Any] = {"lambda1": 0.5, "lambda2": -0.1, "alpha": DEFAULT.alpha}
    descent: dict[str, Any] = {"solver": "block_descent", "max_iter": TIMED_SWEEPS, "tol": 0.0}
    models = {
        plan.CLOSED_FORM: SemiNCLClassifier(**fixed),
        plan.BLOCK_DESCENT: SemiNCLClassifier(**fixed, **descent),
        "MCSSB": comparison.MCSSBClassifier(base="linear", width=0.15),
        "RegBoost": comparison.RegBoostClassifier(base="linear", n_neighbors=5, sampled_share=0.25),
        "ClusterReg": comparison.ClusterRegClassifier(
            clustering="kmeans", clusters_per_class=2, n_neighbors=10, steepness=5
        ),
    }
    return models[method]
