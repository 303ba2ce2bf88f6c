"""A chart that was reached with the controls looks like the same link opened afresh."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import uniform_filter

# Controls and charts are found on the page. The small sizes only keep the test quick.
SMALL = "n_members=4&n_labeled=40&n_unlabeled=50"
PATHS = [
    f"?{SMALL}&member=1",
    f"eight-gaussians?{SMALL}&lambda2=0&show_members=true",
    f"playground?{SMALL}",
    f"hessian-bound?{SMALL}",
    "ssl-elm",
    "lessons?step=4",
    f"sweep?{SMALL}&n_seeds=2&values=-0.1,0,0.1&vary2=n_members&values2=2,3",
    "your-data",
]
N_MAIN_SLIDERS = 4  # The others are moved without waiting for their charts.
WHOLE_PAGE = {"width": 1200, "height": 3000}


def show_charts(visitor):
    if "your-data" in visitor.page.url:
        visitor.page.get_by_text("Live sliders").click()
        visitor.slider("lambda1").wait_for()
    return visitor


def pictures(visitor):
    visitor.page.mouse.move(0, 0)
    return on_screen(visitor.settle())


def on_screen(visitor):
    screen = visitor.page.screenshot(animations="disabled")
    pixels = np.asarray(Image.open(BytesIO(screen)).convert("RGB"), dtype=int)
    found = {}
    for chart in visitor.page.locator(".live-chart").all():
        x, y, width, height = (round(chart.bounding_box()[k]) for k in ("x", "y", *WHOLE_PAGE))
        assert y + height < WHOLE_PAGE["height"]
        found[chart.get_attribute("data-name")] = pixels[y : y + height, x : x + width]
    return found


def assert_looks_fresh(visitor):
    reached = pictures(visitor.expect_link_written())
    settings = visitor.ask_hub("texts")
    visitor.page.reload()
    fresh = pictures(show_charts(visitor.settle()))
    assert visitor.ask_hub("texts") == settings
    assert reached.keys() == fresh.keys()
    # The edges of lines may be smoothed a little differently.
    wrong = {name: (np.abs(reached[name] - fresh[name]).max(axis=2) > 40).sum() for name in fresh}
    assert {name: n for name, n in wrong.items() if n > 5} == {}


def step(slider):
    is_at_end = slider.input_value() == slider.get_attribute("max")
    slider.press("ArrowLeft" if is_at_end else "ArrowRight")


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.partition("?")[0] or "sinc")
def test_charts_after_every_control_look_fresh(visit, path):
    visitor = show_charts(visit(path, viewport=WHOLE_PAGE))
    page = visitor.page
    for folded in page.get_by_text("More settings", exact=True).all():
        folded.click()
    for switch in visitor.settle().page.locator(".st-key-controls .stCheckbox:visible").all():
        switch.click()
        visitor.settle()
    # A full redraw would repair what a partial one has spoiled. The main sliders cause the partial
    # ones and stand first on the page, so the walk goes backwards and ends with them.
    sliders = page.locator(".live-slider input[type=range]:visible").all()
    for place, slider in reversed(list(enumerate(sliders))):
        step(slider)
        if place <= N_MAIN_SLIDERS:
            visitor.charts_drawn()
    assert_looks_fresh(visitor)


@pytest.mark.parametrize(
    ("path", "names"),
    [
        (f"?{SMALL}&member=1", ["n_labeled", "n_members", "lambda1"]),
        (f"eight-gaussians?{SMALL}&show_members=true", ["n_unlabeled", "lambda1"]),
        (f"hessian-bound?{SMALL}", ["lambda1"]),
    ],
    ids=["sinc", "eight-gaussians", "hessian-bound"],
)
def test_charts_under_a_held_thumb_look_as_plotly_draws_them(visit, path, names):
    visitor = visit(path, viewport=WHOLE_PAGE)
    visitor.page.get_by_text("More settings", exact=True).first.click()
    before = pictures(visitor)
    visitor.page.mouse.down()
    visitor.page.evaluate("async () => (await import('/live/static/hub.js')).hold(true)")
    for name in names:
        visitor.slider(name).evaluate(
            "(slider) => { slider.stepUp(8); slider.dispatchEvent(new Event('input')); }"
        )
        visitor.charts_drawn()
    assert visitor.chart().evaluate("(plot) => plot.matches('.sketched')")
    held = on_screen(visitor)
    visitor.page.mouse.up()
    released = pictures(visitor)

    def n_unlike(first, second):
        # The two leave out different points of a line, which moves its dashes a little.
        return (np.abs(uniform_filter(first - second, (5, 5, 1))).max(axis=2) > 50).sum()

    assert {name: n for name in held if (n := n_unlike(held[name], released[name])) > 20} == {}
    main = next(iter(held))
    assert n_unlike(before[main], released[main]) > 100


def test_maps_keep_their_colours_when_only_lines_move(visit):
    visitor = visit(f"eight-gaussians?{SMALL}&lambda2=0", viewport=WHOLE_PAGE)
    step(visitor.slider("n_unlabeled"))
    assert_looks_fresh(visitor)
    visitor.switch_to("Hessian bound").click(0.4, 0)
    assert_looks_fresh(visitor.expect_in_link("lambda1=0.4"))
