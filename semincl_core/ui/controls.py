"""The control column of the SemiNCL pages."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import streamlit as st

from semincl_core.experiments.settings import DemoSettings
from semincl_core.ui.page import Page

MAIN_SLIDERS = ("lambda1", "lambda2", "n_members", "n_unlabeled")
BASES = ("centres", "min_centres", "max_centres", "tune_bases")
FOLDED = ("alpha", "noise", "n_labeled", *BASES, "data_seed", "network_seed")


class Preset(NamedTuple):
    label: str
    help: str
    values: dict[str, Any]


def _paper(figure: str) -> Preset:
    return Preset(
        f"Paper's {figure}",
        "The paper gives no values for this figure. These are M = 25, λ1 = 0.5 and λ2 = 0.3 from "
        "its grid, tuned bases, and almost no ridge (α = 1e-8).",
        {"lambda1": 0.5, "lambda2": 0.3, "alpha": 1e-8, "tune_bases": True},
    )


_DEFAULT = Preset("Default", "A true minimum, chosen by the median over 20 seeds.", {})
_INDEPENDENT = Preset(
    "Independent", "No penalties: each member learns alone.", {"lambda1": 0, "lambda2": 0}
)
PRESETS = {
    "sinc": [
        _paper("Fig. 2"),
        _DEFAULT,
        _INDEPENDENT,
        Preset(
            "Ridge instead",
            "A larger α calms the gap too, with no help from unlabeled points.",
            {"lambda2": 0, "alpha": 1e-3},
        ),
    ],
    "gaussians": [
        _paper("Fig. 3"),
        _DEFAULT,
        _INDEPENDENT,
        Preset(
            "No help",
            "The unlabeled Gaussians sit among the other class, and nothing in them says so.",
            {"layout": "crossed"},
        ),
    ],
}
# A preset starts from the defaults, but never discards what a visitor has drawn.
RESET = set(DemoSettings.declarations()) - {"dataset", "sinc_drawing", "gaussians_drawing"}


def semincl_controls(page: Page[Any], *shown: str) -> None:
    """The four sliders, presets, the page's own controls, and the rest folded away."""
    sliders(page, *MAIN_SLIDERS)
    offered = PRESETS[page.settings.dataset]
    presets(page, offered)
    with st.container(key="note"):
        paper = DemoSettings.of(dataset=page.settings.dataset, **offered[0].values)
        if page.settings.as_pin() == paper.as_pin():
            st.caption(offered[0].help)
    page.controls(*shown)
    has_layout = page.settings.dataset == "gaussians" and "layout" not in shown
    folded(page, *FOLDED, *["layout"] * has_layout)


def sliders(page: Page[Any], *names: str) -> None:
    with st.container(key="sliders"):
        page.controls(*names)


def presets(page: Page[Any], offered: Sequence[Preset], reset: Iterable[str] = RESET) -> None:
    if "presets" not in page.hidden:
        with st.container(key="presets", horizontal=True):
            for label, meaning, values in offered:
                st.button(label, help=meaning, on_click=page.change, args=(values, reset))


def folded(page: Page[Any], *names: str) -> None:
    if "more" not in page.hidden:
        with st.expander("More settings", key=f"{page.name}-more"):
            page.controls(*names)
