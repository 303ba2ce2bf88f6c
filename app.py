"""The app: `streamlit run app.py` in a checkout, or `semincl` anywhere."""

from pathlib import Path

import streamlit as st

from semincl_core.ui import server, shell

PAGES = {
    "sinc": "Sinc",
    "eight-gaussians": "Eight Gaussians",
    "playground": "Playground",
    "hessian-bound": "Hessian bound",
    "ssl-elm": "SSL-ELM",
    "lessons": "Lessons",
    "sweep": "Sweep",
    "reproduce": "Reproduce",
    "your-data": "Your data",
}


def main() -> None:
    folder = Path(__file__).parent / "pages"
    shell.run(
        [
            st.Page(folder / f"{path.replace('-', '_')}.py", title=title, url_path=path)
            for path, title in PAGES.items()
        ]
    )


app = st.App(main, **server.options())
