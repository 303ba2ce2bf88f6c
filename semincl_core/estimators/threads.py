"""Keeping BLAS to one thread while any fit runs."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

_thread_pools = cache(ThreadpoolController)
_lock, _limit = Lock(), ExitStack()
_n_users = 0


@contextmanager
def one_thread() -> Iterator[None]:
    """On many small matrices, BLAS threads only wait for each other.

    The limit holds for the whole process, so the first user sets it and the last one lifts it.
    """
    global _n_users
    with _lock:
        if _n_users == 0:
            _limit.enter_context(_thread_pools().limit(limits=1, user_api="blas"))
        _n_users += 1
    try:
        yield
    finally:
        with _lock:
            _n_users -= 1
            if _n_users == 0:
                _limit.close()
