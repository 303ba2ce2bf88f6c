"""A short Python script that rebuilds a chart, and the fit behind it with the estimators."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import singledispatch
from typing import Any

from semincl_core.experiments.elm_fits import ssl_elm
from semincl_core.experiments.elm_scene import Marked
from semincl_core.experiments.elm_settings import ElmSettings
from semincl_core.experiments.fields import Declared
from semincl_core.experiments.settings import DemoSettings
from semincl_core.experiments.sweep_settings import SweepSettings
from semincl_core.figures.chart import Chart

_PRINT_MSE = 'print("test MSE:", ((model.predict(data.X_test) - data.y_test) ** 2).mean())'
_PRINT_ERROR = 'print("test error (%):", 100 * (1 - model.score(data.X_test, data.y_test)))'


def script(draw: Callable[[Any], Chart], settings: Declared, view: Mapping[str, Any] = {}) -> str:
    kind = type(settings)
    # Every value is written out, so that the script does not depend on the defaults.
    values = {f.name: value for f in fields(kind) if (value := getattr(settings, f.name)) != ""}
    imports, fit = fit_code(settings)
    imports += [
        f"from {kind.__module__} import {kind.__name__}",
        f"from {draw.__module__} import {draw.__name__}",
    ]
    return "\n".join(
        [
            *sorted(imports),
            "",
            f"settings = {call(kind.__name__, **values)}",
            "",
            *fit,
            f"chart = {draw.__name__}(settings)  # chart.to_frame() has its numbers",
            *([f"chart = {call('chart.view', **view)}"] if view else []),
            f'chart.to_plotly().write_html("{draw.__name__}.html")',
            "",
        ]
    )


def call(function: str, *arguments: str, **keywords: object) -> str:
    parts = [*arguments, *(f"{name}={value!r}" for name, value in keywords.items())]
    text = f"{function}({', '.join(parts)})"
    return text if len(text) < 85 else f"{function}(\n    " + ",\n    ".join(parts) + ",\n)"


@singledispatch
def fit_code(settings: Declared) -> tuple[list[str], list[str]]:
    """Imports, and lines that leave the fitted estimator in `model` and its rows in `data`."""
    return [], []


@fit_code.register
def _(settings: DemoSettings) -> tuple[list[str], list[str]]:
    has_classes = settings.demo.has_classes
    estimator = "SemiNCLClassifier" if has_classes else "SemiNCLRegressor"
    names = ("n_members", "lambda1", "lambda2", "alpha", "centres", "n_centres", "tune_bases")
    parameters = {name: getattr(settings, name) for name in names}
    parameters |= {"allow_saddle": True, "random_state": settings.network_seed}
    return [f"from semincl_core import {estimator}"], [
        "data = settings.load()  # the points on the plot, with any that you drew",
        f"model = {call(estimator, **parameters)}",
        "model.fit(data.X, data.y, data.X_unlabeled)",
        _PRINT_ERROR if has_classes else _PRINT_MSE,
        "",
    ]


@fit_code.register
def _(settings: SweepSettings) -> tuple[list[str], list[str]]:
    return [], []  # A sweep is many fits, and the chart's function runs them.


@fit_code.register
def _(settings: ElmSettings) -> tuple[list[str], list[str]]:
    names = ("n_hidden", "features", "width", "n_neighbors")
    parameters = {name: getattr(settings, name) for name in names}
    parameters |= ssl_elm(settings).strengths._asdict() | {"random_state": settings.network_seed}
    imports = [
        "from semincl_core import SSLELMClassifier",
        f"from {Marked.__module__} import Marked",
    ]
    return imports, [
        "marked = Marked.of(settings)  # the points, with your labels and links",
        "data, scene = marked.points.data, marked.scene",
        f"model = {call('SSLELMClassifier', **parameters)}",
        "model.fit(scene.X, scene.y, must_link=scene.links.must, cannot_link=scene.links.cannot)",
        _PRINT_ERROR,
        "",
    ]
