"""Every member as a small picture of its own."""

import numpy as np

from semincl_core.data import grid_points
from semincl_core.experiments import fits
from semincl_core.experiments.demo import Demo
from semincl_core.experiments.settings import Settings
from semincl_core.figures import style
from semincl_core.figures.captions import captioned
from semincl_core.figures.chart import Axis, Chart, Trace, heatmap, lines
from semincl_core.numerics import Floats, Ints

_PIXELS = 120  # along each side of all the pictures together
_INSET = 0.05  # the margin around a picture, as a share of its square
_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]) * (1 - 2 * _INSET) + _INSET


@captioned()
def member_pictures(settings: Settings) -> Chart:
    """Members are numbered along the rows, from the top left."""
    M, side = settings.n_members, _side(settings.n_members)
    rows, columns = np.divmod(np.arange(M), side)
    corners = np.column_stack([columns, side - 1 - rows])
    draw = _score_maps if settings.demo.has_classes else _graphs
    frames = corners[:, None] + _SQUARE
    inspected = frames[[settings.member - 1] if settings.member else []]
    traces = [
        *draw(settings, corners, side),
        lines("", frames, style.GRAPH, hoverinfo="skip"),
        lines("", inspected, style.EXACT_LIMIT, hoverinfo="skip"),
    ]
    bare = {"visible": False, "fixedrange": True}
    x, y = Axis("column", (0, side), options=bare), Axis("row", (0, side), options=bare)
    layout = {"showlegend": False, "margin": {"l": 0, "r": 0, "t": 4, "b": 0}}
    return Chart("The members", x, y, traces, layout)


def member_at(settings: Settings, x: float, y: float) -> int:
    """The number of the member whose picture is there, or 0."""
    side = _side(settings.n_members)
    number = int(side - y) * side + int(x) + 1
    return number if 1 <= number <= settings.n_members else 0


def _side(n_members: int) -> int:
    return int(np.ceil(np.sqrt(n_members)))


def _score_maps(settings: Settings, corners: Ints, side: int) -> list[Trace]:
    n = _PIXELS // side
    scores = fits.semincl(settings).members(_coarse_grid(settings.demo, n - 2))[:, :, 0]
    tiles = np.full((side, side, n, n), np.nan)
    tiles[corners[:, 1], corners[:, 0], 1:-1, 1:-1] = scores.T.reshape(-1, n - 2, n - 2)
    image = tiles.swapaxes(1, 2).reshape(side * n, side * n)
    places = (np.arange(side * n) + 0.5) / n
    scale = Axis("score", (-12, 12), linear_within=0.5)
    maps = heatmap("members' scores", places, places, image, scale, style.CLASS_SCORES)
    del maps["customdata"], maps["hovertemplate"]
    return [maps | {"showscale": False, "hoverinfo": "skip"}]


def _coarse_grid(demo: Demo, n: int) -> Floats:
    return grid_points([np.linspace(*demo.x_range, n), np.linspace(*demo.y_range, n)])


def _graphs(settings: Settings, corners: Ints, side: int) -> list[Trace]:
    demo, grid = settings.demo, settings.demo.grid[::4]
    members = fits.semincl(settings).members(grid)[:, :, 0].T
    middle, reach = np.mean(demo.y_range), np.ptp(demo.y_range)
    inside = _INSET, 1 - _INSET

    def placed(outputs: Floats) -> Floats:
        across = np.interp(grid[:, 0], demo.x_range, inside)
        up = np.interp(outputs, (middle - reach, middle + reach), inside)
        return corners[:, None] + np.stack(np.broadcast_arrays(across, up), axis=-1)

    return [
        lines("ensemble", placed(members.mean(axis=0)), style.SURFACE, hoverinfo="skip"),
        lines("members", placed(members), style.SEMINCL | {"width": 1.6}, hoverinfo="skip"),
    ]
