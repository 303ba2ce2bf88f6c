"""SVG, PDF and PNG files, through Kaleido and an installed Chromium (the extra `images`)."""

import asyncio
from collections.abc import Mapping, Sequence
from pathlib import Path

import plotly.graph_objects as go

FORMATS = ("svg", "pdf", "png")


def write_images(figures: Mapping[str, go.Figure], folder: Path) -> str | None:
    """Write every figure in every format, or return the reason why that cannot be done."""
    try:
        from choreographer.browsers import Chromium
        from choreographer.errors import BrowserFailedError, ChromeNotFoundError
        from kaleido import Kaleido
    except ImportError:
        return 'Images need Kaleido. In a clone, run pip install ".[images]".'

    class QuietChromium(Chromium):
        def get_cli(self) -> Sequence[str]:
            return [*super().get_cli(), "--disable-background-networking"]

    async def write() -> None:
        # Kaleido would otherwise fetch MathJax from the network.
        async with Kaleido(mathjax=False, browser_cls=QuietChromium) as browser:
            for name, figure in figures.items():
                for kind in FORMATS:
                    options = {"format": kind, "scale": 2 if kind == "png" else 1}
                    image = await browser.calc_fig(figure, opts=options)
                    (folder / f"{name}.{kind}").write_bytes(image)

    try:
        asyncio.run(write())
    except (BrowserFailedError, ChromeNotFoundError, TimeoutError) as error:
        return f"Images need Chrome or Chromium, which did not start ({type(error).__name__})."
    return None
