import re

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from semincl_core.experiments import fits
from semincl_core.experiments.settings import Settings
from semincl_core.figures.stability import plane_axes
from tests.browser.driver import free_port, serve


def assert_shows_the_fit(visitor, **values):
    settings = Settings.of(**values)
    expected = fits.semincl(settings).predict(settings.demo.grid)[:, 0]
    assert_allclose(visitor.trace("SemiNCL"), expected, atol=1e-4)


def test_the_plot_follows_a_drag_before_release_and_keeps_its_zoom(visit):
    visitor = visit()
    page, mouse = visitor.page, visitor.page.mouse
    assert_shows_the_fit(visitor)
    mouse.move(*visitor.pixel(0, 1))
    mouse.down()
    mouse.move(*visitor.pixel(9, -0.5), steps=3)
    mouse.up()

    box = visitor.slider("lambda1").bounding_box()
    mouse.move(box["x"] + 0.5 * box["width"], box["y"] + box["height"] / 2)
    mouse.down()
    for share in (0.3, 0.1):
        mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=4)
        value = visitor.settle().box("lambda1").input_value()
        assert float(value) < 1.4 * share
        assert_shows_the_fit(visitor, lambda1=value)
    assert visitor.link() == {}
    mouse.up()
    visitor.expect_in_link(f"lambda1={value}")

    visitor.type("n_unlabeled", 10)
    visitor.expect_in_link("n_unlabeled=10")
    assert_shows_the_fit(visitor, lambda1=value, n_unlabeled=10)
    zoom = visitor.chart().evaluate("plot => plot._fullLayout.xaxis.range")
    assert zoom == pytest.approx([0, 9], abs=0.2)
    page.go_back()
    expect(visitor.box("n_unlabeled")).to_have_value("2000")


def test_clicking_the_map_moves_the_sliders_and_there_is_a_way_back(visit):
    visitor = visit("hessian-bound")
    visitor.click(0.4, plane_axes(Settings.of())[1].position(0.3))
    visitor.expect_in_link("lambda1=0.4")
    assert float(visitor.box("lambda2").input_value()) == pytest.approx(0.3, rel=0.15)
    expect(visitor.page.locator(".badge")).to_have_text("✕ Saddle point")
    expect(visitor.chart("objective_history")).to_contain_text("conjugate gradient: diverged")
    visitor.press("Back to a minimum")
    expect(visitor.page.locator(".badge")).to_have_text("✓ Minimum")


def test_a_deep_link_on_a_fresh_server_and_a_restart(visit, tmp_path):
    port = free_port()
    with serve(tmp_path, port=port, base="course") as url:
        visitor = visit("eight-gaussians?lambda1=0.25&n_members=7&show_members=true", url=url)
        expect(visitor.box("lambda1")).to_have_value("0.25")
        expect(visitor.box("n_unlabeled")).to_have_value("368")
        assert visitor.trace("members")
    visitor.type("n_members", 3)
    expect(visitor.page.locator("[data-problem]").first).to_be_visible()
    with serve(tmp_path, port=port, base="course"):
        expect(visitor.page.locator("[data-problem]")).to_have_count(0, timeout=40_000)
        visitor.expect_in_link("n_members=3")
        assert visitor.link()["lambda1"] == "0.25"


def test_settings_survive_a_page_switch_and_visitors_stay_apart(visit):
    visitor, other = visit("?n_members=12"), visit()
    visitor.slider("lambda1").press("ArrowLeft")
    visitor.expect_in_link("lambda1=0.29").switch_to("Eight Gaussians")
    assert visitor.link() == {"n_members": "12", "lambda1": "0.29"}
    expect(visitor.box("lambda2")).to_have_value("0.15")
    visitor.switch_to("Hessian bound").expect_in_link("dataset=gaussians")
    assert_shows_the_fit(visitor.switch_to("Sinc"), n_members=12, lambda1=0.29)
    other.slider("n_members").press("ArrowRight")
    assert_shows_the_fit(other.expect_in_link("n_members=26"), n_members=26)


def test_scenes_and_folded_controls_reach_the_sliders_and_the_link(visit):
    visitor = visit("?n_members=5")
    visitor.press("Paper's Fig. 2(b)")
    visitor.expect_in_link("lambda2=0.3")
    expect(visitor.box("n_members")).to_have_value("25")
    expect(visitor.page.locator(".badge")).to_have_text("✕ Saddle point")
    expect(visitor.page.locator(".st-key-controls")).to_contain_text("this fit is a saddle point")
    visitor.press("The paper's method")
    visitor.page.get_by_text("More settings", exact=True).click()
    visitor.page.get_by_text("Tune centres and widths").click()
    visitor.type("noise", 0.1)
    visitor.expect_in_link("noise=0.1")
    assert_shows_the_fit(visitor, tune_bases=True, noise=0.1)


def test_bad_links_and_bad_typing_say_what_is_wrong(visit):
    visitor = visit("?lambda1=<img src=x>&n_members=7")
    alert = visitor.page.get_by_test_id("stAlert")
    expect(alert).to_contain_text("lambda1 must be a number from 0 to 4.5 (got '<img src=x>')")
    assert_shows_the_fit(visitor)
    visitor.type("n_members", "2.5")
    message = visitor.box("n_members").evaluate("box => box.validationMessage")
    assert re.fullmatch("Type a whole number from 1 to 100.", message)


@pytest.mark.parametrize("path", ["", "eight-gaussians", "playground", "hessian-bound"])
def test_the_first_screen_has_the_sliders_and_the_main_plot(visit, path):
    visitor = visit(path)
    for name in ("lambda1", "lambda2", "n_members", "n_unlabeled"):
        expect(visitor.slider(name)).to_be_in_viewport(ratio=1)
    expect(visitor.chart()).to_be_in_viewport(ratio=1)
    expect(visitor.page.locator(".badge")).to_have_text("✓ Minimum")
