"""The one way to cache results. All visitors share the caches, and their memory is bounded."""

import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from threading import Condition
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary, ref

import cachetools

F = TypeVar("F", bound=Callable[..., Any])
IDLE_SECONDS = 120
"""A result that nobody has asked for in this time is dropped."""


def cached(
    entries: int, megabytes: int = 100, size: Callable[[Any], int] = lambda _: 0
) -> Callable[[F], F]:
    """Keep the latest results, and fewer of them if their sizes in bytes pass the budget.

    Callers that ask for the same result at once share one computation. An object that a caller
    still holds, such as an unfinished job, is found again even after it has left the cache.
    """
    budget = megabytes * 10**6

    def weight(result: object) -> int:
        return min(max(size(result), budget // entries), budget)

    def decorate(function: F) -> F:
        _CACHES.append(cache := _Cache(budget, weight))
        return cast(F, cachetools.cached(cast(Any, cache), _key, condition=cache.lock)(function))

    return decorate


def drop_results(idle_only: bool = False) -> None:
    """Empty every cache, or drop only the results that have been idle for too long."""
    for cache in _CACHES:
        with cache.lock:
            if idle_only:
                cache.recent.expire()
            else:
                cache.recent.clear()


class _Cache:
    def __init__(self, budget: int, weight: Callable[[Any], int]) -> None:
        self.recent: cachetools.TTLCache[Hashable, Any] = cachetools.TTLCache(
            budget, IDLE_SECONDS, time.monotonic, weight
        )
        self.in_use: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self.lock = Condition()

    def __getitem__(self, key: Hashable) -> Any:
        result = self.recent[key] if key in self.recent else self.in_use[key]
        self.recent[key] = result  # Its idle time starts again.
        return result

    def __setitem__(self, key: Hashable, result: Any) -> None:
        self.recent[key] = result
        with suppress(TypeError):  # Numbers, tuples and lists have no weak references.
            self.in_use[key] = result

    def clear(self) -> None:
        self.recent.clear()
        self.in_use.clear()


_CACHES: list[_Cache] = []


def _key(*arguments: Hashable, **keywords: Hashable) -> Hashable:
    """An object that equals only itself is held weakly, so a small result keeps no large input."""
    weak = (ref(a) if type(a).__hash__ is object.__hash__ else a for a in arguments)
    return (*weak, *keywords.items())
