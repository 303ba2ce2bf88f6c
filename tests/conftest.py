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
