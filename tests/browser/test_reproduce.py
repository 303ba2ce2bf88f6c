from playwright.sync_api import expect


def test_the_verdicts_open_on_a_chart_and_lead_to_a_table(visit):
    visitor = visit("reproduce")
    expect(visitor.chart()).to_be_in_viewport(ratio=1)
    assert len(visitor.trace("for the claim")) >= 20
    claim = visitor.page.locator(".claim").first
    expect(visitor.page.get_by_text("Verdict: holds under some readings")).to_be_in_viewport()
    claim.locator("summary").click()
    expect(claim.get_by_text("The paper says")).to_be_visible()

    visitor.page.get_by_role("combobox").click()
    visitor.page.get_by_role("option", name="avoids instability").click()
    expect(visitor.page.get_by_text("Verdict: contradicted")).to_be_visible()
    assert len(visitor.settle().trace("against it")) == 12

    visitor.page.get_by_text("Table IV", exact=True).click()
    visitor.expect_in_link("item=table4")
    expect(visitor.page.locator(".sheet").first).to_contain_text("15.9±3.7")  # as published
    saved = visitor.download(visitor.page.get_by_role("button", name="LaTeX"))
    assert r"\toprule" in saved.read_text("utf-8")


def test_a_live_rerun_replaces_the_figure_and_gives_it_back(visit):
    visitor = visit("reproduce?item=fig2&alpha=0.02")
    before = visitor.trace("SemiNCL")
    visitor.page.get_by_text("Rerun it under any reading").click()
    visitor.press("Rerun")
    expect(visitor.page.get_by_role("progressbar")).to_be_visible()
    expect(visitor.page.get_by_text("one reading of the paper: α = 0.02")).to_be_visible(
        timeout=60_000
    )
    assert visitor.settle().trace("SemiNCL") != before
    visitor.press("Back to the recorded results")
    expect(visitor.page.get_by_text("This is a live rerun of")).to_have_count(0)
    assert visitor.settle().trace("SemiNCL") == before
