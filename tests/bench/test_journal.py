import asyncio
import re
import shutil
from pathlib import Path

import pytest

from semincl_core.experiments.settings import Settings
from semincl_core.figures import images
from semincl_core.figures.chart import Axis, Chart, line
from semincl_core.figures.fit import fit_chart
from semincl_core.figures.journal import journal_figure
from semincl_core.figures.stability import stability_map

SETTINGS = Settings.of(n_members=3)
needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="no Chromium on PATH")


def test_panels_share_one_legend_and_keep_their_own_shapes():
    chart = fit_chart(SETTINGS)
    figure = journal_figure(chart, chart.to_plotly(), columns=2)
    names = [trace.name for trace in figure.data if trace.showlegend]
    assert sorted(names) == sorted(set(names))
    assert "SemiNCL" in names
    assert [(shape.xref, shape.yref) for shape in figure.layout.shapes] == [
        ("x", "y domain"),
        ("x2", "y2 domain"),
    ]
    assert [each.text for each in figure.layout.annotations if each.text] == ["The fit"] * 2


def test_one_panel_has_a_title_only_if_it_is_given():
    for title, expected in {"": [], "At λ2 = 0": ["At λ₂ = 0"]}.items():
        labels = journal_figure(fit_chart(SETTINGS), title=title).layout.annotations
        assert [each.text for each in labels if each.text] == expected


@needs_chromium
@pytest.mark.usefixtures("chromium")
def test_a_saved_figure_is_a_column_wide_and_has_no_small_text(tmp_path):
    powers = Chart(
        "", Axis("x", log=True), Axis("y", log=True), [line("", [1, 30], [1e-9, 9e-9], {})]
    )

    async def in_a_notebook():
        images.save_figure(journal_figure(stability_map(SETTINGS), powers), tmp_path / "a.svg")

    asyncio.run(in_a_notebook())
    svg = (tmp_path / "a.svg").read_text("utf-8")
    assert re.search(r'width="(\d+)"', svg)[1] == f"{3.5 * 96:.0f}"
    assert set(re.findall(r"font-size: ?([\d.]+\w*%?)", svg)) == {"11px"}
    assert "λ₂" in svg
    assert "λ2" not in svg


@needs_chromium
@pytest.mark.usefixtures("chromium")
def test_the_worked_example_runs(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/research.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names := {"__name__": "__main__"})
    assert names["result"].runs["error"].count() == 4 * 5 * 3
    assert r"\textbf" in names["latex"]
    width = re.search(rb"/MediaBox \[0 0 ([\d.]+)", (tmp_path / "variant.pdf").read_bytes())[1]
    assert float(width) / 72 == pytest.approx(7.16, abs=0.01)
