from playwright.sync_api import expect


def swipe(visitor, start, offset):
    device = visitor.page.context.new_cdp_session(visitor.page)
    for kind, share in [("touchStart", 0), *(("touchMove", i / 10) for i in range(1, 11))]:
        point = {"x": start[0] + share * offset[0], "y": start[1] + share * offset[1]}
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    visitor.page.wait_for_timeout(150)  # A finger that has come to rest flings nothing.
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_on_a_phone_a_swipe_scrolls_and_only_a_tap_adds_a_label(visit):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    visitor = visit("ssl-elm?n_links=0", **phone)
    labels, start = visitor.trace("class +1"), visitor.pixel(0, 0)
    swipe(visitor, start, (10, -80))
    visitor.expect_link_written()
    assert visitor.pixel(0, 0)[1] < start[1] - 30
    assert (visitor.link(), visitor.trace("class +1")) == ({"n_links": "0"}, labels)

    visitor.page.touchscreen.tap(*visitor.pixel(0, 0))
    assert len(visitor.expect_in_link("marks=P").trace("class +1")) == len(labels) + 1
    expect(visitor.page.get_by_role("button", name="Undo")).to_be_enabled()
