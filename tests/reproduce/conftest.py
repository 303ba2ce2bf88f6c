from urllib.error import URLError

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """No test reaches OpenML. One that needs it puts its own stand-in here."""

    def refuse(**_):
        raise URLError("no network")

    monkeypatch.setattr("sklearn.datasets.fetch_openml", refuse)
    monkeypatch.delenv("SEMINCL_DATA_DIR", raising=False)


@pytest.fixture(scope="session")
def data_dir(tmp_path_factory):
    """Small made-up sets under the paper's names."""
    folder, rng = tmp_path_factory.mktemp("sets"), np.random.default_rng(0)
    for name, rows in {"autompg": 100, "kin40k": 300, "secstr": 300}.items():
        table = pd.DataFrame(rng.integers(4, size=(rows, 3)), columns=["a", "b", "c"])
        target = table["a"] + table["b"] + rng.normal(size=rows)
        table["target"] = (target > 3).astype(int) if name == "secstr" else target
        table.to_csv(folder / f"{name}.csv", index=False)
    return folder
