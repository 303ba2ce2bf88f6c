"""What surrounds every page."""

import sys
from collections.abc import Sequence
from functools import cache

import scipy.linalg  # noqa: F401  (SciPy has its own BLAS, which must be loaded to be limited.)
import streamlit as st
from streamlit.navigation.page import StreamlitPage
from threadpoolctl import threadpool_limits

from semincl_core.live.routes import STATIC
from semincl_core.ui import state


def run(pages: Sequence[StreamlitPage]) -> None:
    _tune_process()
    page = st.navigation(pages, position="hidden" if "nav" in state.hidden() else "top")
    st.set_page_config(page_title=f"{page.title} · SemiNCL", layout="wide")
    for styles in ("live.css", "teaching.css"):
        st.html(STATIC / styles)
    page.run()


@cache
def _tune_process() -> None:
    # At these sizes one BLAS thread is quicker than two, and leaves a core for the browser.
    threadpool_limits(1)
    # NumPy releases the interpreter lock at every call. While a page script runs, taking the lock
    # back would otherwise cost 5 ms each time.
    sys.setswitchinterval(0.0005)
