from playwright.sync_api import expect

from semincl_core.live.panels import button


def test_inspect_member_ends_at_m_even_during_a_drag(visit):
    visitor = visit("?n_members=6&n_unlabeled=50")
    visitor.slider("member").press("End")
    expect(visitor.box("member")).to_have_value("6")
    box, mouse = visitor.slider("n_members").bounding_box(), visitor.page.mouse
    mouse.move(box["x"] + 2, box["y"] + box["height"] / 2)
    mouse.down()
    expect(visitor.box("member")).to_have_value("1")
    mouse.up()
    visitor.type("member", 2)
    message = visitor.box("member").evaluate("box => box.validationMessage")
    assert message == "Type a whole number from 0 to 1."


def test_a_panels_button_can_clear_a_drawing_and_the_link_follows(visit):
    visitor = visit("?n_members=6&n_labeled=20&sinc_drawing=L7x1")
    assert len(visitor.trace("labeled")) == 21
    html = button("Remove it", {"sinc_drawing": ""})
    visitor.page.locator(".live-panel").first.evaluate("(e, html) => (e.innerHTML = html)", html)
    visitor.press("Remove it")
    assert len(visitor.expect_link_written().trace("labeled")) == 20
    assert "sinc_drawing" not in visitor.page.url


def test_the_projector_switch_enlarges_type_and_lines_and_enters_the_link(visit):
    visitor = visit("?n_members=6&n_unlabeled=50")

    def sizes():
        parts = [(".live-slider label", "fontSize"), (".xtick text", "fontSize")]
        parts.append((".scatterlayer .trace:last-child .js-line", "strokeWidth"))
        size = "(element, name) => parseFloat(getComputedStyle(element)[name])"
        return [visitor.page.locator(part).first.evaluate(size, name) for part, name in parts]

    before = sizes()
    visitor.press("Share")
    visitor.page.get_by_text("for a projector").click()
    visitor.expect_in_link("present=true")
    assert all(large > 1.2 * small for large, small in zip(sizes(), before, strict=True))
    assert "present=true" in visitor.page.get_by_label("Link", exact=True).input_value()
