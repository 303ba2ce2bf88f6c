"""scikit-learn's alternatives to the automatic learner, each on standardized inputs."""

import warnings

import numpy as np
from sklearn.ensemble import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.linear_model import RidgeClassifierCV, RidgeCV
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier
from sklearn.svm import SVC, SVR

from semincl_core.numerics import Floats

RIDGES = np.logspace(-3, 3, 13)


def baseline_predictions(
    X: Floats, y: Floats, X_unlabeled: Floats, X_test: Floats, classes: bool
) -> dict[str, Floats]:
    scaler = StandardScaler().fit(np.vstack([X, X_unlabeled]))
    X, X_unlabeled, X_test = map(scaler.transform, (X, X_unlabeled, X_test))
    grid = {"C": [0.1, 1, 10, 100], "gamma": np.array([0.03, 0.2, 1, 5]) / X.shape[1]}
    folds = KFold(min(5, len(X)), shuffle=True, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        if not classes:
            models = {
                "random forest": RandomForestRegressor(random_state=0),
                "extra trees": ExtraTreesRegressor(random_state=0),
                "SVM": GridSearchCV(SVR(), grid, cv=folds, scoring="neg_mean_squared_error"),
                "ridge": RidgeCV(RIDGES),
            }
            return {
                name: model.fit(X, (y - y.mean()) / y.std()).predict(X_test) * y.std() + y.mean()
                for name, model in models.items()
            }
        models = {
            "random forest": RandomForestClassifier(random_state=0),
            "extra trees": ExtraTreesClassifier(random_state=0),
            "SVM": GridSearchCV(SVC(), grid, cv=folds),
            "ridge": RidgeClassifierCV(RIDGES),
        }
        # The neighbour kernel: the default one, γ = 20, underflows on standardized columns.
        semi_supervised = {
            "LabelSpreading": LabelSpreading(kernel="knn"),
            "self-training": SelfTrainingClassifier(SVC(probability=True, random_state=0)),
        }
        rows, marked = np.vstack([X, X_unlabeled]), np.append(y, np.full(len(X_unlabeled), -1))
        fitted = {name: model.fit(X, y) for name, model in models.items()}
        fitted |= {name: model.fit(rows, marked) for name, model in semi_supervised.items()}
        return {name: model.predict(X_test) for name, model in fitted.items()}
