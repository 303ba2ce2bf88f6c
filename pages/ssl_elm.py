import streamlit as st

from semincl_core.data.drawing import PLUS
from semincl_core.experiments.elm_settings import TOOLS, ElmSettings
from semincl_core.figures.ssl_elm import SEMINCL_CAPTION, elm_chart, semincl_chart, ssl_elm_chart
from semincl_core.ui import toolbar
from semincl_core.ui.controls import folded, presets, sliders
from semincl_core.ui.page import Page
from semincl_core.ui.ssl_elm import PRESETS, RESET, marker, verdict

page = Page("ssl-elm", ElmSettings(), store="ssl-elm")
controls, results = page.columns(
    "SSL-ELM", "Labels spread along a graph. Click a point to label it, or two to link them."
)

with controls:
    sliders(page, "graph_weight", "n_unlabeled", "must_link_weight", "cannot_link_share")
    presets(page, PRESETS, RESET)
    page.controls("shape")
    page.controls("n_links", "show_graph", "show_kernel")
    layer = ("features", "n_hidden", "width", "alpha")
    folded(page, "n_labeled", "n_neighbors", *layer, "noise", "data_seed", "network_seed")

with results:
    page.panel(verdict)
    main, beside = st.columns([2, 1])
    with main:
        on_pointer = marker(toolbar.chosen_tool(page, PLUS))
        page.chart(ssl_elm_chart, main=True, height=500, on_pointer=on_pointer)
    with beside:
        page.chart(elm_chart, height=230)
        page.chart(semincl_chart, height=230)
    page.notice("The thick lines are the boundaries. Only SSL-ELM uses the graph and the links.")
    with toolbar.toolbar():
        toolbar.drawing_tools(page, "marks", TOOLS, PLUS)
        toolbar.share(page)
        toolbar.animate(page, ssl_elm_chart)
    st.caption(SEMINCL_CAPTION)
