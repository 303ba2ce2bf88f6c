"""Traces for two classes in the plane. Boundaries are traced here, so a browser only draws lines."""

import numpy as np
from contourpy import contour_generator

from semincl_core.figures import style
from semincl_core.figures.chart import Trace, area, dots, joined, line
from semincl_core.numerics import Floats

Axes = tuple[Floats, Floats]


def class_dots(X: Floats, y: Floats, **marker: object) -> list[Trace]:
    looks = zip((-1, 1), style.CLASS_COLOURS, style.CLASS_SYMBOLS, strict=True)
    return [
        dots(
            f"class {sign:+}".replace("-", "−"),
            *X[y == sign].T,
            {"color": colour, "symbol": symbol} | marker,
        )
        for sign, colour, symbol in looks
    ]


def boundary(name: str, axes: Axes, scores: Floats, look: style.Line, **options: object) -> Trace:
    """Where each column of `scores`, on the grid of these axes, crosses zero."""
    pieces = [piece for column in scores.T for piece in _zero_lines(axes, _as_image(axes, column))]
    return line(name, *joined(pieces), look, **options)


def positive_region(axes: Axes, scores: Floats) -> Trace:
    # A negative frame, just outside the plot, closes every line.
    x, y = (np.pad(axis, 1, "reflect", reflect_type="odd") for axis in axes)
    image = np.pad(_as_image(axes, scores), 1, constant_values=-1e-9)
    return area("", *joined(_zero_lines((x, y), image)), style.CLASS_SHADE)


def _as_image(axes: Axes, scores: Floats) -> Floats:
    return scores.reshape(len(axes[1]), len(axes[0]))


def _zero_lines(axes: Axes, image: Floats) -> list[Floats]:
    return [np.asarray(piece) for piece in contour_generator(*axes, image).lines(0.0)]
