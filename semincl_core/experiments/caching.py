"""Caches with room for a class of visitors and a bound on their memory."""

from collections.abc import Callable, Hashable
from threading import Condition
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary, ref

from cachetools import LRUCache, cached

F = TypeVar("F", bound=Callable[..., Any])


def kept(
    entries: int, megabytes: int = 100, size: Callable[[Any], int] = lambda _: 0
) -> Callable[[F], F]:
    """Keep the latest results, and fewer of them if their sizes in bytes pass the budget.

    Callers that ask for the same result at once share one computation.
    """
    budget = megabytes * 10**6

    def weight(result: object) -> int:
        return min(max(size(result), budget // entries), budget)

    def decorate(function: F) -> F:
        cache: LRUCache[Hashable, Any] = LRUCache(budget, weight)
        return cast(F, cached(cache, _key, condition=Condition())(function))

    return decorate


def resumable(start: F) -> F:
    """For work in progress: the latest few stay, and so does any that somebody still holds."""
    return kept(4)(cast(F, cached(WeakValueDictionary(), condition=Condition())(start)))


def _key(*arguments: Hashable) -> Hashable:
    """An object that equals only itself is held weakly, so a small result keeps no large input."""
    return tuple(ref(a) if type(a).__hash__ is object.__hash__ else a for a in arguments)
