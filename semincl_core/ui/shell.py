"""What surrounds every page."""

import sys
from collections.abc import Sequence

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
    st.html(STATIC / "live.css")
    page.run()


@st.cache_resource(show_spinner=False)
def _tune_process() -> None:
    # At these sizes one BLAS thread is quicker than two, and leaves a core for the browser.
    threadpool_limits(1)
    # NumPy gives up the interpreter at every call. Behind a page run, each wait would last 5 ms.
    sys.setswitchinterval(0.0005)
