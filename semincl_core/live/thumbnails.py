"""A small picture of a demo's points, for the gallery."""

from base64 import b64encode
from functools import cache

import numpy as np

from semincl_core.experiments.settings import Settings
from semincl_core.figures import style

_SIZE = 48


@cache
def thumbnail(dataset: str) -> str:
    """An SVG image, as a data URL."""
    settings = Settings.of(dataset=dataset)
    data, demo = settings.load(), settings.demo
    x, y = np.column_stack([data.X, data.y]).T[:2]
    x, y = np.interp(x, demo.x_range, (0, _SIZE)), np.interp(y, demo.y_range, (_SIZE, 0))
    is_positive = (data.y > 0) & demo.has_classes
    paths = [
        f'<path stroke="{colour}" d="'
        + "".join(f"M{a:.1f} {b:.1f}h0" for a, b in zip(x[rows], y[rows], strict=True))
        + '"/>'
        for colour, rows in zip(style.CLASS_COLOURS, (~is_positive, is_positive), strict=True)
    ]
    look = f'viewBox="0 0 {_SIZE} {_SIZE}" stroke-width="2.6" stroke-linecap="round"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {look}>{"".join(paths)}</svg>'
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
