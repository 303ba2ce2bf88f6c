"""What surrounds every page."""

from collections.abc import Sequence

import scipy.linalg  # noqa: F401  (SciPy has its own BLAS, which must be loaded to be limited.)
import streamlit as st
from streamlit.navigation.page import StreamlitPage
from threadpoolctl import threadpool_limits

from semincl_core.ui import state
from semincl_core.ui.routes import STATIC


def run(pages: Sequence[StreamlitPage]) -> None:
    _use_one_thread()
    page = st.navigation(pages, position="hidden" if "nav" in state.hidden() else "top")
    st.set_page_config(page_title=f"{page.title} · SemiNCL", layout="wide")
    st.html(STATIC / "live.css")
    page.run()


@st.cache_resource(show_spinner=False)
def _use_one_thread() -> None:
    """At these sizes one BLAS thread is quicker than two, and leaves a core for the browser."""
    threadpool_limits(1)
