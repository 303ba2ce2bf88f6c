"""The SSL-ELM page, without a browser."""

import numpy as np
import pytest

from semincl_core.experiments.elm_settings import ElmSettings
from semincl_core.ui import ssl_elm
from tests.app.harness import draw_all, press, random_texts, run_page


@pytest.mark.parametrize("shape", ElmSettings.declarations()["shape"].options)
def test_ssl_elm_presets_and_random_controls(shape):
    app, rng = run_page("ssl_elm", shape=shape, show_kernel=True), np.random.default_rng(1)
    for preset in ssl_elm.PRESETS:
        assert draw_all(press(app, preset.label))["ssl_elm_chart"].to_plotly().data
    for _ in range(8):
        changes = random_texts(ElmSettings, rng) | {"shape": shape, "show_kernel": False}
        assert draw_all(app, **changes)
