import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect


def choose(visitor, tool):
    visitor.page.locator(".st-key-tools").get_by_text(tool, exact=True).click()
    expect(visitor.page.locator(".live-chart").first).to_contain_class("takes-pointer")
    visitor.settle()


def test_draw_erase_move_the_gap_and_undo(visit):
    visitor = visit("?n_members=8")
    before = visitor.trace("SemiNCL")
    choose(visitor, "Labeled")
    visitor.page.mouse.move(*visitor.pixel(6, 1))
    visitor.page.mouse.down()
    visitor.page.mouse.move(*visitor.pixel(8, 1), steps=5)
    visitor.settle().page.mouse.up()
    visitor.expect_in_link("sinc_drawing=L")
    assert len(visitor.trace("labeled")) > 401
    assert visitor.trace("SemiNCL") != before
    visitor.press("Undo")
    expect(visitor.page.get_by_role("button", name="Undo")).to_be_disabled()
    assert visitor.settle().trace("SemiNCL") == before

    choose(visitor, "Erase")
    visitor.click(0, 1)
    assert len(visitor.expect_in_link("sinc_drawing=E").trace("labeled")) < 400
    choose(visitor, "Move gap")
    visitor.click(-6, 0)
    expect(visitor.page).to_have_url(re.compile("_G-"))
    assert np.mean(visitor.settle().trace("unlabeled", axis="x")) == pytest.approx(-6, abs=0.3)


def test_pin_inspect_and_share_restore_what_is_on_screen(visit):
    visitor = visit("?n_members=8&member=2", permissions=["clipboard-read"])
    page, pinned = visitor.page, visitor.trace("SemiNCL")
    assert visitor.trace("its basis functions")
    visitor.type("lambda1", 0.2)
    visitor.expect_in_link("lambda1=0.2").box("lambda1").fill("0.3")  # Not even confirmed.
    visitor.press("Pin fit")
    visitor.expect_in_link("pin=").type("lambda2", 0)
    assert visitor.expect_in_link("lambda2=0").trace("pinned") == pinned != visitor.trace("SemiNCL")
    page.mouse.move(*visitor.pixel(0, 1))
    page.mouse.down()
    page.mouse.move(*visitor.pixel(9, -0.5), steps=3)
    page.mouse.up()

    page.locator(".legend .traces", has_text="members").first.click()
    page.wait_for_function("document.querySelector('.live-chart').hiddenLines.length")
    visitor.press("Share")
    for words in ("Navigation", "λ1"):
        page.get_by_test_id("stPopoverBody").get_by_text(words, exact=True).click()
        expect(page.get_by_label("Link", exact=True)).to_have_value(re.compile("hide=nav"))
    expect(page.get_by_label("Link", exact=True)).to_have_value(re.compile("hide=nav%2Clambda1"))
    visitor.press("Copy link")
    student = visit(page.evaluate("navigator.clipboard.readText()").removeprefix(f"{visitor.url}/"))
    for name in ("SemiNCL", "pinned", "this member"):
        assert student.trace(name) == visitor.trace(name)
    assert student.chart().evaluate("plot => plot.parentElement.hiddenLines") == ["members"]
    zoom = "plot => plot._fullLayout.xaxis.range"
    assert student.chart().evaluate(zoom) == pytest.approx([0, 9], abs=0.2)
    expect(student.slider("lambda1")).to_have_count(0)
    expect(student.page.get_by_role("link", name="Eight Gaussians")).to_have_count(0)
    expect(student.page.locator(".score")).to_have_count(3)
    student.page.mouse.dblclick(*student.pixel(4, 0.5), delay=30)
    student.page.wait_for_function("document.querySelector('.plot').layout.xaxis.range[0] < -12")


def test_play_steps_through_block_descent(visit):
    visitor = visit("hessian-bound?n_members=4&descent_step=0")
    visitor.chart("descent_chart").scroll_into_view_if_needed()
    assert np.ptp(visitor.trace("ensemble so far", "descent_chart")) == 0
    visitor.press("Play Member updates")
    expect(visitor.box("descent_step")).to_have_value(re.compile(r"^[3-9]\d$"), timeout=40_000)
    visitor.press("Play Member updates")
    expect(visitor.page).to_have_url(re.compile(r"descent_step=[1-9]"))
    so_far, exact = (
        visitor.settle().trace(n, "descent_chart") for n in ("ensemble so far", "closed form")
    )
    assert_allclose(so_far, exact, atol=0.01)


def test_a_lesson_asks_first_computes_its_numbers_and_opens_the_full_page(visit):
    visitor = visit("lessons")
    visitor.press("Next")
    page = visitor.page
    expect(page.get_by_role("heading")).to_contain_text("worse members")
    expect(page.locator(".prose math").first).to_be_visible()
    expect(page.get_by_text("learn to cancel")).to_be_hidden()
    page.get_by_text("both get worse").click()
    expect(page.locator(".because")).to_have_text(re.compile("^Not quite"), use_inner_text=True)
    visitor.expect_in_link("step=2").type("lambda1", 0.9)
    expect(page.locator(".lesson_text")).to_contain_text("At λ1 = 0.9")
    curve = visitor.expect_in_link("lambda1=0.9").trace("ensemble")
    page.get_by_text("Open the full page").click()
    expect(page).to_have_title("Playground · SemiNCL")
    assert_allclose(visitor.settle().trace("SemiNCL"), curve, atol=1e-6)


def test_on_a_phone_a_lessons_slider_sentence_and_charts_are_in_view_together(visit):
    visitor = visit("lessons?step=4", viewport={"width": 390, "height": 780})
    visitor.page.locator(".live-slider").first.evaluate(
        "slider => (slider.style.scrollMarginTop = '60px', slider.scrollIntoView())"
    )
    for part in visitor.page.locator(".live-slider, .lesson_text, .live-chart").all():
        expect(part).to_be_in_viewport(ratio=0.99)


def test_the_gallery_and_the_members_pictures(visit):
    visitor = visit("playground")
    visitor.click(1.5, 3.5, "member_pictures")
    assert visitor.expect_in_link("member=7").trace("this member")
    visitor.press("Wiggly curve")
    assert len(visitor.expect_in_link("dataset=wiggle").trace("labeled")) == 400
    visitor.press("Blank sheet")
    expect(visitor.page.locator(".score").first).to_contain_text("training error")
    choose(visitor.settle(), "Class +1")
    visitor.click(-1, 1)
    assert len(visitor.expect_in_link("drawing=P").trace("class +1")) == 2
    assert "drawing" not in visitor.switch_to("Sinc").link()
    assert len(visitor.switch_to("Playground").trace("class +1")) == 2


def test_whatever_changes_a_result_is_shown_and_can_be_cleared(visit):
    visitor = visit("?n_members=3&sinc_drawing=L7x1&pin=n_members%3D2")
    page, notice = visitor.page, visitor.page.locator(".drawing_notice")
    visitor.switch_to("Eight Gaussians").press("Pin fit")
    expect(notice).to_be_empty()
    choose(visitor.expect_in_link("pin="), "Move gap")
    visitor.click(3, 2)
    expect(notice).to_contain_text("You have moved the region")
    visitor.expect_in_link("gaussians_drawing=G").press("No help")
    expect(page.locator(".scene_notice")).to_contain_text("No help")
    expect(notice).to_be_empty()

    assert visitor.switch_to("Sinc").trace("pinned")
    visitor.switch_to("Hessian bound")
    expect(notice).to_contain_text("You have drawn")
    visitor.press("Clear the drawing")
    expect(page).not_to_have_url(re.compile("sinc_drawing"))
