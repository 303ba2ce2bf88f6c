"""Worker processes for long work, so that no visitor's job can stall another visitor's slider.

A thread would not do: some LAPACK calls hold Python's interpreter lock for a second or more.
Jobs take short turns in their worker, in the order in which they asked.
"""

import os
import pickle
import signal
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from threading import Thread
from typing import Any, TypeVar

from cachetools import LRUCache
from joblib.externals.loky import ProcessPoolExecutor

from semincl_core.experiments.caching import drop_results
from semincl_core.experiments.jobs import Job

T = TypeVar("T")
TURN_SECONDS = 0.25
_IDLE_SECONDS = 60  # Then a worker exits, and all its memory is returned.
_NICENESS = 19
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


def take_turn(job: Job, seconds: float = TURN_SECONDS) -> Future[None]:
    """Advance the job in its worker, after the turns that are already waiting."""
    worker = _workers[job.WORKER]

    def turn() -> None:
        with job.lock:
            if job.is_finished:
                return
            n_steps, pickled = job.n_steps, pickle.dumps(job)
        snapshot = worker.call(_advance, (job.identity, n_steps), pickled, seconds)
        with job.lock:
            if job.n_steps == n_steps:  # Otherwise this process has advanced it meanwhile.
                job.restore(snapshot)

    return worker.queue.submit(turn)


def submit(function: Callable[..., T], *arguments: Any) -> Future[T]:
    """Make one long call in a worker."""
    worker = _workers[Job.WORKER]
    return worker.queue.submit(worker.call, _call_and_forget, function, *arguments)


def shut_down() -> None:
    """End the worker processes, without waiting for their work."""
    while _workers:
        _workers.popitem()[1].shut_down()


class _Worker:
    def __init__(self) -> None:
        self.queue = ThreadPoolExecutor(1)
        self._process = self._start()

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        try:
            return self._process.submit(function, *arguments).result()
        except BrokenExecutor:  # The process was killed, perhaps for its memory.
            self._process = self._start()
            return self._process.submit(function, *arguments).result()

    def shut_down(self) -> None:
        self.queue.shutdown(wait=False, cancel_futures=True)
        self._process.shutdown(kill_workers=True)

    @staticmethod
    def _start() -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, timeout=_IDLE_SECONDS, initializer=_set_up, env=_ONE_THREAD)


_workers: defaultdict[str, _Worker] = defaultdict(_Worker)  # A process starts on its first call.


# The rest runs in a worker.

_paused: LRUCache[tuple[str, int], Job] = LRUCache(2)
"""The latest jobs, whose steps can go on without preparing their networks again."""


def _set_up() -> None:
    if hasattr(os, "nice"):  # Windows has no such call.
        os.nice(_NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends us.
    Thread(target=_exit_with, args=[os.getppid()], daemon=True).start()


def _exit_with(server: int) -> None:
    while os.getppid() == server:
        time.sleep(1)
    os._exit(0)


def _advance(key: tuple[str, int], pickled: bytes, seconds: float) -> dict[str, Any]:
    job = _paused.pop(key, None) or pickle.loads(pickled)
    _call_and_forget(job.advance, seconds)
    if not job.is_finished:
        _paused[job.identity, job.n_steps] = job
    return job.snapshot()


def _call_and_forget(function: Callable[..., T], *arguments: Any) -> T:
    try:
        return function(*arguments)
    finally:
        drop_results()  # The server's caches are large enough without a second set here.
