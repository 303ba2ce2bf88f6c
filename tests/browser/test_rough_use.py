"""Using the app hastily, and on a bad connection. It must end up showing what its link says."""

import json
import random

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from semincl_core.experiments import fits
from semincl_core.experiments.settings import Settings

SLIDERS = ("lambda1", "lambda2", "n_members", "n_unlabeled")


def assert_agrees_with_its_link(visitor):
    visitor.page.wait_for_timeout(400)
    settings = Settings.of().updated(visitor.settle().link())
    for name in SLIDERS:
        assert float(visitor.box(name).input_value()) == getattr(settings, name)
    expected = fits.semincl(settings).predict(settings.demo.grid)[:, 0]
    assert_allclose(visitor.trace("SemiNCL"), expected, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("seed", range(2))
def test_a_random_walk_that_never_waits(visit, seed):
    rng, visitor = random.Random(seed), visit("?n_members=6&alpha=0.001")
    page = visitor.page

    def switch():
        title = rng.choice(["Sinc", "Eight Gaussians", "Hessian bound"])
        page.get_by_role("link", name=title, exact=True).click()
        expect(page).to_have_title(f"{title} · SemiNCL")

    actions = [
        lambda: visitor.slider(rng.choice(SLIDERS)).press(rng.choice(["ArrowLeft", "ArrowRight"])),
        lambda: visitor.slider(rng.choice(SLIDERS)).press("Home"),
        lambda: visitor.type("lambda2", round(rng.uniform(-1, 1), 3)),
        lambda: visitor.press("Play λ1"),
        lambda: visitor.press("The paper's method"),
        switch,
    ]
    for _ in range(16):
        rng.choice(actions)()
    visitor.switch_to("Eight Gaussians").switch_to("Sinc")
    assert_agrees_with_its_link(visitor)


def test_a_page_switch_in_the_middle_of_a_drag(visit):
    visitor = visit("?n_members=6")
    box, mouse = visitor.slider("lambda1").bounding_box(), visitor.page.mouse
    mouse.move(box["x"] + 20, box["y"] + box["height"] / 2)
    mouse.down()
    held = visitor.box("lambda1").input_value()
    visitor.page.get_by_role("link", name="Eight Gaussians").dispatch_event("click")
    expect(visitor.page).to_have_title("Eight Gaussians · SemiNCL")
    mouse.up()
    expect(visitor.settle().box("lambda1")).to_have_value(held)
    assert_agrees_with_its_link(visitor.switch_to("Sinc"))


def test_a_lost_connection_is_named_and_loses_nothing(visit):
    visitor = visit("?n_members=6")
    visitor.page.context.set_offline(True)
    visitor.type("lambda1", 0.1)
    expect(visitor.page.locator(".live-chart").first).to_have_attribute(
        "data-problem", "Waiting for the server…"
    )
    visitor.page.context.set_offline(False)
    assert_agrees_with_its_link(visitor.expect_in_link("lambda1=0.1"))


def test_a_chart_that_was_put_off_is_drawn_once_it_is_in_sight(visit):
    visitor = visit("?n_members=6")
    before = visitor.trace("SemiNCL", "error_against_unlabeled")
    visitor.page.route("**/unseen", lambda route: route.fulfill(status=503))
    visitor.type("lambda1", 0.1)
    expect(visitor.page.locator(".live-panel.stale")).to_have_count(0)
    chart = visitor.page.locator(".live-chart[data-name=error_against_unlabeled]")
    expect(chart).to_contain_class("stale")
    chart.scroll_into_view_if_needed()
    expect(chart).not_to_contain_class("stale")
    assert visitor.trace("SemiNCL", "error_against_unlabeled") != before


def test_requests_past_the_limits_are_refused(visit):
    visitor = visit("?n_members=6")
    board = visitor.page.locator(".live-chart").first.evaluate("chart => chart.views[0].board")

    def post(body, board=board):
        response = visitor.page.request.post(
            f"{visitor.url}/live/{board}/fit_chart/view", data=body
        )
        return response.status, response.text()

    assert post(json.dumps({"settings": {}}))[0] == 200
    assert post(json.dumps({"settings": {}}), board="unknown")[0] == 404
    for body, cause in [
        (json.dumps({"settings": {"n_members": 10**6}}), "from 1 to 100"),
        (json.dumps({"settings": {"pin": "x" * 70_000}}), "too long"),
        ("[]", "cannot be read"),
    ]:
        status, text = post(body)
        assert status == 400
        assert cause in text
