"""Moving between lessons. The step is part of the link."""

from collections.abc import Sequence

import streamlit as st

from semincl_core.ui import state

STEP = "step"


def choose_step(titles: Sequence[str]) -> int:
    steps = range(1, len(titles) + 1)
    text = st.query_params.get(STEP, str(st.session_state.get("last-step", 1)))
    with st.container(key="steps"):
        if text not in map(str, steps):
            st.warning(f"This link's step must be from 1 to {len(titles)}, so here is the first.")
            text = "1"
        st.query_params.update({} if st.query_params.get(STEP) == text else {STEP: text})
        st.session_state["last-step"] = st.session_state[STEP] = int(text)
        if "nav" not in state.hidden():
            st.segmented_control(
                "Lesson",
                steps,
                format_func=lambda step: f"{step} · {titles[step - 1]}",
                key=STEP,
                required=True,
                on_change=lambda: _go_to(st.session_state[STEP]),
                label_visibility="collapsed",
            )
    return int(text)


def step_buttons(step: int, n_steps: int) -> None:
    if "nav" not in state.hidden():
        st.button("Previous", disabled=step == 1, on_click=_go_to, args=(step - 1,))
        st.button(
            "Next", type="primary", disabled=step == n_steps, on_click=_go_to, args=(step + 1,)
        )
        st.space("stretch")


def _go_to(step: int) -> None:
    hide = {state.HIDE: ",".join(state.hidden())} if state.hidden() else {}
    st.query_params.from_dict({STEP: str(step)} | hide)
