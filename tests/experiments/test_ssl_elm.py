"""The SSL-ELM page's marks, and its numbers against the estimators."""

import json
import re
from html import unescape

import numpy as np
import pytest

from semincl_core import SemiNCLClassifier, SSLELMClassifier
from semincl_core.experiments import elm_fits
from semincl_core.experiments.elm_scene import Marked
from semincl_core.experiments.elm_settings import ElmSettings
from semincl_core.figures.ssl_elm import ssl_elm_chart
from semincl_core.ui.ssl_elm import verdict


def place(row):
    return "{:.3f}x{:.3f}".format(*Marked.of(ElmSettings()).scene.X[row])


def test_clicks_label_and_link_the_nearest_points():
    marks = f"M{place(3)}_S{place(4)}~{place(6)}_D{place(8)}"
    scene = Marked.of(ElmSettings.of(n_links=0, marks=marks)).scene
    assert (scene.y[3], scene.links.must.tolist(), scene.pending) == (-1, [[4, 6]], [8])


@pytest.mark.parametrize(
    ("mark", "cause"),
    [
        (f"S{place(0)}~{place(1)}", "are in different classes"),
        (f"D{place(0)}~{place(2)}", "are in the same class"),
        (f"S{place(5)}~{place(5)}", "two different points"),
        (f"P{place(1)}", "Each class must keep"),
    ],
)
def test_a_refused_mark_is_explained_and_its_button_removes_only_that_mark(mark, cause):
    before, after = f"P{place(2)}", f"M{place(3)}"
    settings, good = (ElmSettings.of(marks=f"{before}_{own}{after}") for own in (f"{mark}_", ""))
    html = verdict(settings).html
    assert cause in html
    assert json.loads(unescape(re.search('data-set="(.*?)"', html)[1])) == {"marks": good.marks}
    assert elm_fits.ssl_elm(settings).test_error == elm_fits.ssl_elm(good).test_error


@pytest.mark.parametrize(
    "values",
    [
        {"n_unlabeled": 100, "n_neighbors": 2, "width": 1, "marks": f"P{place(2)}_P{place(8)}"},
        {"n_unlabeled": 0, "n_labeled": 5, "network_seed": 2},
        {"shape": "gaussians", "features": "sigmoid", "n_unlabeled": 60, "data_seed": 1},
    ],
)
def test_every_score_is_an_estimator_on_the_visible_points(values):
    s = ElmSettings.of(**values)
    scene, data, fit = Marked.of(s).scene, Marked.of(s).points.data, elm_fits.ssl_elm(s)
    shared = {"features": s.features, "width": s.width, "n_neighbors": s.n_neighbors}
    shared |= {"random_state": s.network_seed}
    semincl = SemiNCLClassifier(
        lambda1=0.9, lambda2=-0.01, alpha=1e-4, tune_bases=False, random_state=s.network_seed
    )
    models = [
        SSLELMClassifier(**shared, **fit.strengths._asdict()).fit(
            scene.X, scene.y, must_link=scene.links.must, cannot_link=scene.links.cannot
        ),
        SSLELMClassifier(**shared, alpha=s.alpha, graph_weight=0).fit(scene.X, scene.y),
        semincl.fit(scene.X, scene.y),
    ]
    errors = [100 * np.mean(model.predict(data.X_test) != data.y_test) for model in models]
    assert re.findall(r"<b>([\d.]+)%</b>", verdict(s).html) == [f"{e:.1f}" for e in errors]


def test_the_caption_names_what_was_changed():
    caption = ssl_elm_chart(ElmSettings.of(n_neighbors=2, noise=0.1, marks="P0x0")).caption
    assert all(words in caption for words in ("Neighbours = 2", "Noise = 0.1", "with your marks"))
