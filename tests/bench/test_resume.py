import importlib
import os
import subprocess
import sys

import pytest
from sklearn.datasets import make_regression
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import semincl_core
from semincl_core import SemiNCLRegressor, compare
from semincl_core.bench.fingerprint import fingerprint
from semincl_core.estimators import comparison

X, Y = make_regression(60, 3, noise=5, random_state=0)
CELL = """
import numpy as np
from functools import cache
from sklearn.base import BaseEstimator, RegressorMixin

SCALE = 1.0
SKIPPED = {"a", "b", "c"}

@cache
def shift(by=2.0):
    return by * SCALE

class Parent(RegressorMixin, BaseEstimator):
    weight = 3.0

    @property
    def centre(self):
        return self.mean_ + 4.0

    @staticmethod
    def squash(values):
        return np.array([value / 5.0 for value in values if value not in SKIPPED])

class Mine(Parent):
    def fit(self, X, y):
        self.mean_ = np.mean(y) + 6.0
        return self

    def predict(self, X):
        return self.centre + shift() + self.weight * self.squash(X[:, 0])
"""


def defined(cell):
    exec(cell, names := {"__name__": "__main__"})
    return names["Mine"]()


@pytest.fixture
def run(tmp_path):
    def run(model, X=X, y=Y, **options):
        options = {"label_rates": 0.5, "n_splits": 1, "folder": tmp_path / "runs"} | options
        return compare({"m": model}, {"s": (X, y)}, **options).runs

    return run


@pytest.mark.parametrize("edit", ["1.0", "2.0", "3.0", "4.0", "5.0", "6.0", '"c"', "np.mean"])
def test_every_edit_in_a_notebook_is_noticed(edit):
    edited = CELL.replace(edit, "np.median" if edit == "np.mean" else "9.0")
    first, again, other = (fingerprint(defined(cell)) for cell in (CELL, f"\n\n{CELL}", edited))
    assert first == again != other


def test_only_an_unchanged_run_is_resumed(run):
    def source(model, **changes):
        return run(model, **changes)["source"][0]

    first = run(defined(CELL))
    resumed = run(defined(CELL), n_splits=2)
    assert resumed["source"].tolist() == ["resumed", "computed"]
    assert resumed["error"][0] == first["error"][0]
    assert [source(Ridge()), source(Ridge())] == ["computed", "resumed"]
    others = [
        source(Ridge(alpha=2)),
        source(Ridge(), X=X + 1),
        source(Ridge(), y=-Y),
        source(Ridge(), seed=1),
        source(Ridge(), label_rates=0.4),
        source(Ridge(), preprocess=False),
        source(make_pipeline(FunctionTransformer(lambda X: X * 2), Ridge())),
        source(make_pipeline(FunctionTransformer(lambda X: X * 3), Ridge())),
        source(FrozenEstimator(Ridge().fit(X, Y))),
        source(FrozenEstimator(Ridge().fit(X, -Y))),
    ]
    assert set(others) == {"computed"}


def test_a_change_to_our_own_code_in_memory_is_noticed(monkeypatch):
    before = fingerprint(SemiNCLRegressor())
    SemiNCLRegressor(3).fit(X, Y)
    assert fingerprint(SemiNCLRegressor()) == before
    monkeypatch.setattr("semincl_core.numerics.tuning.STEPS", 5)
    assert fingerprint(SemiNCLRegressor()) != before


def test_all_our_estimators_can_be_resumed():
    classes = [getattr(home, name) for home in (semincl_core, comparison) for name in home.__all__]
    models = [each() for each in classes if hasattr(each, "fit")]
    assert len({fingerprint(model).digest for model in models}) == len(models) > 10


def test_another_session_resumes(tmp_path):
    ending = """
import semincl_core
from semincl_core.estimators import comparison
from semincl_core import SemiNCLRegressor, compare
X = np.random.default_rng(0).normal(size=(40, 2))
methods = {"mine": Mine(), "ours": SemiNCLRegressor(2)}
result = compare(methods, {"s": (X, X[:, 0])}, label_rates=0.5, n_splits=1, folder=".")
print(*result.runs["source"])
"""
    for hash_seed, source in enumerate(["computed", "resumed"]):
        paths = os.pathsep.join(map(os.path.abspath, sys.path))
        env = os.environ | {"PYTHONHASHSEED": str(hash_seed), "PYTHONPATH": paths}
        command = [sys.executable, "-c", CELL + ending]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.stdout.split() == [source] * 2, done.stderr


def test_workers_run_a_module_as_it_is_after_an_edit(run, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "my_variant.py").write_text(CELL)
    module = importlib.import_module("my_variant")
    before = run(module.Mine(), n_jobs=2)["error"][0]
    (tmp_path / "my_variant.py").write_text(CELL.replace("6.0", "600.0"))
    edited = importlib.reload(module).Mine()
    assert before != run(edited, n_jobs=2)["error"][0] == run(edited, folder=None)["error"][0]
    del sys.modules["my_variant"]


def test_a_failed_run_is_tried_again(run):
    for _ in range(2):
        with pytest.warns(UserWarning, match="failed in 1 of 1 runs"):
            assert run(Ridge(alpha=-1))["source"][0] == "computed"
