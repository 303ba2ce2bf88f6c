import re
import runpy
import xml.etree.ElementTree as ET

import pandas as pd
from playwright.sync_api import expect


def test_a_stopped_sweep_shows_the_same_seeds_everywhere_and_restarts(visit, tmp_path, monkeypatch):
    visitor = visit("sweep?n_seeds=100&n_members=8&stopped=true")
    page, bar = visitor.page, visitor.page.locator(".live-panel.progress")
    visitor.press("Continue")
    expect(bar).to_contain_text(re.compile(r"\b([2-9]|\d\d) of 100"), timeout=60_000)
    visitor.press("Stop")
    expect(bar).to_contain_text("Continue")
    done = int(visitor.expect_link_written().page.locator("progress").get_attribute("value"))

    def saved(chart, kind):
        return visitor.download(page.locator(f"[data-name={chart}] [data-format={kind}]"))

    for chart in ("sweep_errors", "sweep_bias_variance"):
        assert f"; {done} seeds" in "".join(ET.parse(saved(chart, "svg")).getroot().itertext())
    runs = pd.read_csv(visitor.download(page.get_by_role("button", name="Every fit")))
    assert runs.seed.unique().tolist() == list(range(done))
    monkeypatch.chdir(tmp_path)
    rebuilt = runpy.run_path(str(saved("sweep_errors", "py")))["chart"].to_frame()
    pd.testing.assert_frame_equal(rebuilt, pd.read_csv(saved("sweep_errors", "csv")), rtol=1e-3)

    page.reload()
    expect(visitor.settle().page.locator("progress")).to_have_attribute("value", str(done))
    visitor.type("n_members", 9)
    expect(bar.get_by_role("button")).to_have_text("Stop")
    expect(page).not_to_have_url(re.compile("stopped"))
