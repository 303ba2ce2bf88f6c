from playwright.sync_api import expect

from semincl_core.experiments.elm_scene import Marked
from semincl_core.experiments.elm_settings import ElmSettings


def test_clicks_label_and_link_points_and_a_refused_mark_can_be_removed(visit):
    visitor = visit("ssl-elm?n_links=0&graph_weight=0")
    X, before = Marked.of(ElmSettings()).scene.X, visitor.trace("SSL-ELM")
    status = visitor.page.locator(".status")
    visitor.click(*X[1])  # the only label of class −1
    expect(status).to_contain_text("Each class must keep")
    assert len(visitor.settle().trace("mark not used")) == 1
    visitor.click(*X[2])
    visitor.expect_in_link("marks=P").press("Remove this mark")
    expect(status).to_contain_text("Labels: 3")
    assert visitor.settle().trace("SSL-ELM") != before

    visitor.page.locator(".st-key-tools").get_by_text("Must-link", exact=True).click()
    expect(visitor.page.locator(".takes-pointer")).to_have_count(1)
    visitor.settle().click(*X[1])
    expect(status).to_contain_text("Now click the other end")
    visitor.click(*X[5])
    expect(status).to_contain_text("Must-links: 1")
    visitor.press("Clear your marks")
    expect(status).to_contain_text("Labels: 2. Must-links: 0")
