"""Traces for two classes in the plane. Boundaries are traced here; a browser only draws lines."""

import numpy as np
from contourpy import contour_generator

from semincl_core.figures import style
from semincl_core.figures.chart import CLOUD, Trace, area, dots, joined, lines
from semincl_core.numerics import Floats

Axes = tuple[Floats, Floats]


def class_dots(X: Floats, y: Floats, **marker: object) -> list[Trace]:
    looks = zip((-1, 1), style.CLASS_COLOURS, style.CLASS_SYMBOLS, strict=True)
    return [
        dots(
            f"class {sign:+}".replace("-", "−"),
            X[y == sign, 0],
            X[y == sign, 1],
            {"color": colour, "symbol": symbol} | marker,
        )
        for sign, colour, symbol in looks
    ]


def cloud(X_unlabeled: Floats) -> Trace:
    return dots("unlabeled", X_unlabeled[:, 0], X_unlabeled[:, 1], style.UNLABELED, meta=CLOUD)


def boundary(name: str, axes: Axes, scores: Floats, look: style.Line, **options: object) -> Trace:
    """Where each column of `scores`, on the grid of these axes, crosses zero."""
    pieces = [piece for column in scores.T for piece in _zero_lines(axes, _as_image(axes, column))]
    return lines(name, pieces, look, **options)


def positive_region(axes: Axes, scores: Floats, colour: str = style.CLASS_SHADE) -> Trace:
    # A negative frame along the edge of the plot closes every line.
    x, y = (np.pad(axis, 1, "edge") for axis in axes)
    image = np.pad(np.nan_to_num(_as_image(axes, scores), nan=-1), 1, constant_values=-1)
    return area("", *joined(_zero_lines((x, y), image)), colour)


def _as_image(axes: Axes, scores: Floats) -> Floats:
    return scores.reshape(len(axes[1]), len(axes[0]))


def _zero_lines(axes: Axes, image: Floats) -> list[Floats]:
    return [np.asarray(piece) for piece in contour_generator(*axes, image).lines(0.0)]
