import os
import shutil

import numpy as np
import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture(autouse=True, scope="session")
def one_thread():
    """The matrices are small, so more threads only wait for each other."""
    with threadpool_limits(1):
        yield


@pytest.fixture(params=range(8))
def rng(request):
    """Turns a test into a seeded property test."""
    return np.random.default_rng(request.param)


@pytest.fixture(scope="session")
def chromium():
    """The browser on PATH. Without one a test skips, unless CI requires it."""
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    if (path := next(found, None)) is None:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)("no Chromium on PATH")
    return path
