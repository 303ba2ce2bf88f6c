"""Long work that advances in steps, so that it can be watched, stopped and taken up again."""

import math
import time
from collections.abc import Iterator, Mapping
from copy import deepcopy
from threading import RLock
from typing import Any, ClassVar
from uuid import uuid4


class Job:
    """A subclass writes `steps`, and keeps everything that it has done in its attributes.

    The app runs a job's steps in another process, so the attributes must survive pickling.
    """

    INPUTS: ClassVar[tuple[str, ...]] = ()  # the attributes that no step changes
    WORKER: ClassVar[str] = "fits"  # Jobs with the same name here take turns in one process.

    def __init__(self) -> None:
        self.is_finished = False
        self.n_steps = 0
        self.identity = uuid4().hex  # A copy in another process has the same one.
        self.lock = RLock()  # Hold it to read several results while another thread advances.
        self._steps: Iterator[None] | None = None

    def steps(self) -> Iterator[None]:
        """Yield after each step. A new call must carry on from where the attributes stand."""
        raise NotImplementedError

    def advance(self, seconds: float = math.inf) -> None:
        """Take one step, and then more until this time has passed or the job is finished."""
        deadline = time.monotonic() + seconds
        with self.lock:
            while not self.is_finished:
                # A generator that has raised an error is dead, so it is put back only on success.
                steps, self._steps = self._steps or self.steps(), None
                try:
                    next(steps)
                except StopIteration:
                    self.is_finished = True
                else:
                    self._steps = steps
                self.n_steps += 1
                if time.monotonic() >= deadline:
                    break

    def snapshot(self) -> dict[str, Any]:
        """A copy of the attributes that steps change."""
        with self.lock:
            fixed = ("identity", *self.INPUTS)
            return deepcopy({k: v for k, v in self.__getstate__().items() if k not in fixed})

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Carry on from a snapshot of this job, or of one with the same inputs."""
        with self.lock:
            vars(self).update(deepcopy(dict(snapshot)), _steps=None)

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k not in ("lock", "_steps")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, lock=RLock(), _steps=None)
