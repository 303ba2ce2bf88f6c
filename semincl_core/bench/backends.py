"""Worker processes for joblib, on this machine or on a Dask cluster."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import Pipe
from multiprocessing.connection import Connection, wait
from threading import Thread

from joblib import Parallel, delayed, effective_n_jobs, parallel_config

LOCAL_CLUSTER = "local"
# Only this process can write to the pipe, so the workers see it close when this process dies.
_WORKER_END, _PARENT_END = Pipe(duplex=False)


@contextmanager
def process_workers(jobs: int) -> Iterator[None]:
    """Makes joblib use worker processes that end when this process does, even if it is killed."""
    with parallel_config("loky", n_jobs=jobs, initializer=_watch_parent, initargs=(_WORKER_END,)):
        with _ignoring_ctrl_c():
            started = Parallel(return_as="generator")([delayed(os.getpid)()])
        list(started)
        yield


@contextmanager
def dask_workers(address: str, jobs: int) -> Iterator[None]:
    try:
        from dask.distributed import Client
    except ImportError:
        sys.exit('--dask needs Dask. In a clone, run pip install ".[dask]".')
    local = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    try:
        if address == LOCAL_CLUSTER:
            with _ignoring_ctrl_c():
                client = Client(n_workers=effective_n_jobs(jobs), **local)
        else:
            client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        sys.exit(f"Cannot reach a Dask scheduler at {address}: {error}")
    with client, parallel_config("dask", n_jobs=-1):
        yield


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """Workers that start in this block inherit the setting, so they print no traceback."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _watch_parent(pipe: Connection) -> None:
    def exit_when_closed() -> None:
        wait([pipe])
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent stops its workers on Ctrl-C.
    Thread(target=exit_when_closed, daemon=True).start()
