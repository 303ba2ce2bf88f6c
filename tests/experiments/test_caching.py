import time
from weakref import ref

import numpy as np

from semincl_core.experiments.caching import IDLE_SECONDS, cached, drop_results


class Large:
    pass


def test_a_cache_is_bounded_by_count_and_by_size():
    make = cached(3, megabytes=1, size=lambda array: array.nbytes)(np.zeros)

    def survivors(lengths):
        arrays = [ref(make(n)) for n in lengths]
        return [len(array()) for array in arrays if array() is not None]

    assert survivors([1, 2, 3, 4]) == [2, 3, 4]
    assert survivors([60_000, 60_001, 60_002]) == [60_001, 60_002]
    assert survivors([900_000]) == [900_000]  # The latest stays, whatever its size.


def test_a_result_neither_keeps_its_input_nor_passes_to_the_next_at_that_address():
    calls = iter(range(100))
    number = cached(100)(lambda _: next(calls))
    for expected in range(20):
        large = Large()
        assert (number(large), number(large)) == (expected, expected)
        large = ref(large)
        assert large() is None


def test_idle_results_are_dropped_but_one_in_use_is_found_again(monkeypatch):
    now = 0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    make = cached(10)(lambda name: Large())
    held, idle, busy = make("held"), ref(make("idle")), ref(make("busy"))
    now += IDLE_SECONDS - 1
    make("busy")
    now += 2
    drop_results(idle_only=True)
    assert idle() is None
    assert busy() is not None
    assert make("held") is held
