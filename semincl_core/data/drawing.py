"""Strokes drawn on a plot, as text that fits in a link, and their effect on a data set.

A stroke is a tool's letter and its points, `U1.5x0.2~1.6x0.3`. Strokes are joined by `_`.
"""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from semincl_core.data import Dataset
from semincl_core.numerics import Floats

MAX_POINTS = 400
LABELED, PLUS, MINUS, UNLABELED, ERASE, GAP, MUST_LINK, CANNOT_LINK = "LPMUEGSD"
_NUMBER = r"-?[0-9]{1,2}(?:\.[0-9]{1,3})?"
_STROKE = re.compile(rf"[A-Z]{_NUMBER}x{_NUMBER}(?:~{_NUMBER}x{_NUMBER})*")


class Stroke(NamedTuple):
    tool: str
    points: Floats  # (n, 2), in the plot's coordinates


def parse_drawing(text: str, tools: str) -> list[Stroke]:
    if text.count("x") > MAX_POINTS:
        raise ValueError(f"may hold at most {MAX_POINTS} points")
    strokes = []
    for part in text.split("_") if text else []:
        if not _STROKE.fullmatch(part) or part[0] not in tools:
            raise ValueError("is not a drawing")
        points = [point.split("x") for point in part[1:].split("~")]
        strokes.append(Stroke(part[0], np.array(points, dtype=float)))
    return strokes


def add_point(text: str, tool: str, x: float, y: float, new_stroke: bool) -> str:
    """The drawing with one more point, or unchanged if it is full."""
    if is_full(text):
        return text
    point = "{:.2f}x{:.2f}".format(*np.clip([x, y], -99, 99))
    if new_stroke or not text.rpartition("_")[2].startswith(tool):
        return f"{text}_{tool}{point}".lstrip("_")
    return f"{text}~{point}"


def is_full(text: str) -> bool:
    return text.count("x") >= MAX_POINTS


def undo(text: str) -> str:
    return text.rpartition("_")[0]


def without_tool(text: str, tool: str) -> str:
    return "_".join(stroke for stroke in text.split("_") if not stroke.startswith(tool))


def apply_drawing(
    data: Dataset, strokes: list[Stroke], reach: tuple[float, float], floor: float
) -> Dataset:
    """Add and erase training points. `reach` is the eraser's radius along each axis.

    With one input the plot's height is the target, and unlabeled points lie on its `floor`.
    """
    d = data.X.shape[1]
    labeled, unlabeled = np.column_stack([data.X, data.y]), data.X_unlabeled
    for tool, points in strokes:
        if tool == LABELED:
            labeled = np.vstack([labeled, points])
        elif tool in (PLUS, MINUS):
            classes = np.full((len(points), 1), 1.0 if tool == PLUS else -1.0)
            labeled = np.vstack([labeled, np.hstack([points, classes])])
        elif tool == UNLABELED:
            unlabeled = np.vstack([unlabeled, points[:, :d]])
        elif tool == ERASE:
            left = _erased(labeled, labeled[:, :2], points, reach)
            # A fit needs two different targets, so the eraser must leave them.
            labeled = left if len(np.unique(left[:, d])) > 1 else labeled
            places = np.column_stack([unlabeled, np.full(len(unlabeled), floor)])[:, :2]
            unlabeled = _erased(unlabeled, places, points, reach)
    return replace(data, X=labeled[:, :d], y=labeled[:, d], X_unlabeled=unlabeled)


def _erased(rows: Floats, places: Floats, points: Floats, reach: tuple[float, float]) -> Floats:
    """The last rows replace the erased ones. Others keep their numbers, and so their centres."""
    stays = np.all(np.sum(((places[:, None] - points) / reach) ** 2, axis=2) > 1, axis=1)
    n_left = stays.sum()
    left = rows[:n_left].copy()
    left[~stays[:n_left]] = rows[n_left:][stays[n_left:]]
    return left
