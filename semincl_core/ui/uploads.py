"""Bounds the memory that uploads take, and frees an upload when its visitor has left."""

import gc
from collections.abc import Callable
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from semincl_core.data.tables import TableError
from semincl_core.experiments.caching import drop_results

T = TypeVar("T")
BUDGET_BYTES = 1000 * 10**6
"""For all visitors' files, and for the tables that were read from them."""

_sizes: WeakKeyDictionary[Any, int] = WeakKeyDictionary()
_reading = Lock()  # Reading needs several times a file's size, so files are read one at a time.


class ServerFull(TableError):
    pass


def within_budget(make: Callable[[], T], nbytes: Callable[[T], int]) -> T:
    """Make something from this visitor's upload, and count its bytes for as long as it lives."""
    with _reading:
        _require_room(0)
        made = make()
        _require_room(size := nbytes(made))
        _sizes[made] = size
    return made


def free_abandoned() -> None:
    """Call this regularly, on the server's event loop."""
    drop_results(idle_only=True)
    # Streamlit drops an expired session only when another visitor comes or goes.
    server: Any = runtime.get_instance()
    server._session_mgr._session_storage._cache.expire()
    if _sizes or _file_bytes():
        gc.collect()  # A session refers to itself, so only a full collection frees it.
        _return_arrow_memory()


def _require_room(size: int) -> None:
    if _bytes_in_use() + size > BUDGET_BYTES:
        drop_results()  # The caches may hold tables that their visitors have replaced.
        gc.collect()
    if _bytes_in_use() + size > BUDGET_BYTES:
        _discard_file()
        raise ServerFull(
            "This server has no room for your file, because it holds other visitors' files. "
            "Upload it again in a few minutes, or use `semincl fit` on your own computer."
        )


def _discard_file() -> None:
    """Streamlit holds this visitor's file in its store, and again as the widget's value."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)
        for key, value in st.session_state.to_dict().items():
            if isinstance(value, UploadedFile):
                del st.session_state[key]


def _bytes_in_use() -> int:
    return sum(_sizes.values()) + _file_bytes()


def _file_bytes() -> int:
    server: Any = runtime.get_instance() if runtime.exists() else None
    return int(server.uploaded_file_mgr._total_bytes) if server else 0


def _return_arrow_memory() -> None:
    """Arrow's allocator keeps freed memory until it is asked for it."""
    import pyarrow  # type: ignore[import-untyped]

    pyarrow.default_memory_pool().release_unused()
