import csv

import numpy as np

from semincl_core.figures.chart import Axis, Chart, dots, line, numbered


def rows(chart):
    return list(csv.reader(chart.to_csv().splitlines()))


def test_members_have_numbers():
    members = numbered([line("members", [0, 1], [k, -k], {}) for k in (5, 6)])
    chart = Chart("", Axis("x"), Axis("y"), [members, line("mean", [0], [-2.5], {})])
    assert rows(chart)[0] == ["series", "x", "y", "member"]
    assert [row[3] for row in rows(chart)[1:]] == ["1", "1", "2", "2", ""]
    assert float(rows(chart)[-1][2]) == -2.5
    assert len(chart.to_plotly().data) == 2


def test_names_stand_for_positions_as_plain_text_that_is_no_formula():
    names = {"tickvals": [0, 1, 2], "ticktext": ["NCL", "&lt;b&gt;5", "=1+1"]}
    points = dots("class &lt;50K", [3, 4, 5], np.arange(3) - 0.24, {})
    chart = Chart("", Axis("@x &amp; y"), Axis("method", options=names), [points])
    assert rows(chart) == [
        ["series", "'@x & y", "method"],
        ["class <50K", "3", "NCL"],
        ["class <50K", "4", "<b>5"],
        ["class <50K", "5", "'=1+1"],
    ]
