"""SVG, PDF and PNG files, through Kaleido and an installed Chromium (the extra `images`)."""

import asyncio
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import plotly.graph_objects as go

from semincl_core.data.files import check_writable, replace_file

FORMATS = ("svg", "pdf", "png")
_LEAST_PNG_WIDTH = 2150  # pixels, which is 300 to the inch across the page of a journal


class NoImagesError(RuntimeError):
    """Kaleido or its browser is missing. The message says which."""


def save_figure(figure: go.Figure, path: Path | str) -> None:
    """Write the figure as SVG, PDF or PNG, according to the end of the file's name."""
    path = Path(path)
    if (kind := path.suffix[1:].lower()) not in FORMATS:
        raise ValueError(f"The name of the file must end in .svg, .pdf or .png; got {path.name!r}.")
    check_writable(path)
    with ThreadPoolExecutor(1) as thread:  # A notebook's own thread already runs an event loop.
        (image,) = thread.submit(_render, [(figure, kind)]).result()
    replace_file(path, lambda file: file.write(image))


def write_images(figures: Mapping[str, go.Figure], folder: Path) -> str | None:
    """Write every figure in every format, or return the reason why that cannot be done."""
    wanted = {f"{name}.{kind}": (each, kind) for name, each in figures.items() for kind in FORMATS}
    try:
        images = _render(list(wanted.values()))
    except NoImagesError as error:
        return str(error)
    for name, image in zip(wanted, images, strict=True):
        (folder / name).write_bytes(image)
    return None


def _render(wanted: Sequence[tuple[go.Figure, str]]) -> list[bytes]:
    try:
        from choreographer.browsers import Chromium
        from choreographer.errors import BrowserFailedError, ChromeNotFoundError
        from kaleido import Kaleido, PageGenerator
    except ImportError:
        advice = 'Images need Kaleido. In a clone, run pip install ".[images]".'
        raise NoImagesError(advice) from None

    class QuietChromium(Chromium):
        def get_cli(self) -> Sequence[str]:
            return [*super().get_cli(), "--disable-background-networking"]

    async def render() -> list[bytes]:
        page = PageGenerator(mathjax=False)  # It would fetch MathJax from the network.
        # Kaleido's margins would shrink a PDF's text, and cut off the foot of a low figure.
        page.header += "<style>@page { margin: 0 } img { display: block }</style>"
        async with Kaleido(page_generator=page, browser_cls=QuietChromium) as browser:
            return [
                await browser.calc_fig(each, opts=_options(each, kind)) for each, kind in wanted
            ]

    try:
        return asyncio.run(render())
    except (BrowserFailedError, ChromeNotFoundError, TimeoutError) as error:
        cause = f"Images need Chrome or Chromium, which did not start ({type(error).__name__})."
        raise NoImagesError(cause) from None


def _options(figure: go.Figure, kind: str) -> dict[str, object]:
    scale = max(2, _LEAST_PNG_WIDTH / (figure.layout.width or 700))
    return {"format": kind, "scale": scale if kind == "png" else 1}
