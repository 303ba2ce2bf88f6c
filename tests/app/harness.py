"""Running a page without a browser, and drawing its views as the browser would ask for them."""

import json
from pathlib import Path

import numpy as np
from streamlit.testing.v1 import AppTest

from semincl_core.experiments.fields import Choice, Flag, Number
from semincl_core.figures.chart import Chart
from semincl_core.figures.encoding import dumps
from semincl_core.live.wire import encode

PAGES = Path(__file__).parents[2] / "pages"


def run_page(name, **link):
    app = AppTest.from_file(str(PAGES / f"{name}.py"), default_timeout=60)
    app.query_params.update({key: str(value) for key, value in link.items()})
    return checked(app.run())


def checked(app):
    assert [error.value for error in app.exception] == []
    return app


def press(app, label):
    return checked(next(button for button in app.button if button.label == label).click().run())


def random_texts(kind, rng):
    """A position for every slider, list and switch. The ends of a slider are favoured."""
    texts = {}
    for name, field in kind.declarations().items():
        if isinstance(field, Number):
            texts[name] = rng.choice([field.stops[0], field.stops[-1], *rng.choice(field.stops, 3)])
        elif isinstance(field, Choice | Flag):
            texts[name] = rng.choice(list(getattr(field, "options", ["true", "false"])))
    return texts


def board(app):
    return app.session_state[f"board:{app.session_state['written'][0]}"]


def draw_all(app, **changes):
    """Every view of the page, after checking that each can be sent and shows something."""
    texts, shown = {name: str(value) for name, value in changes.items()}, board(app)
    if shown.work:
        shown.jobs = shown.work.jobs(shown.base.updated(texts))
        for job in shown.jobs:
            job.advance(0)
    drawn = {}
    for name, view in shown.views.items():
        content = drawn[name] = view.draw(settings := shown.settings_for(name, texts))
        json.loads(dumps(encode(content)), parse_constant=_refuse)
        if isinstance(content, Chart):
            assert any(_is_in_sight(content, trace) for trace in content.traces), (name, settings)
        else:
            assert "nan" not in content.html.lower(), settings
    return drawn


def _refuse(constant):
    raise AssertionError(f"{constant} is not JSON")


def _is_in_sight(chart, trace):
    if "z" in trace:
        assert np.isfinite(trace["z"]).any()
    low, high = chart.y.range or (-np.inf, np.inf)
    y = np.asarray(trace["y"], dtype=float)
    return bool(trace["name"]) and np.any((low <= y) & (y <= high))
