"""The numbers that a lesson's text can name. Each is computed from the fit on screen."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from semincl_core.experiments import curves, elm_fits, fits
from semincl_core.experiments.elm_settings import ElmSettings
from semincl_core.experiments.fields import Declared, Number
from semincl_core.experiments.settings import Settings
from semincl_core.figures import style
from semincl_core.figures.seeds import fits_by_seed
from semincl_core.numerics.stability import paper_bound

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
"""As in {error}, or {error at lambda1=0 n_members=5} for other settings than the current."""


def _unlabeled_spread(settings: Settings) -> float:
    fit = fits.semincl(settings)
    diversity = fit.objective.terms(fit.weights).unlabeled_diversity
    return float(np.sqrt(diversity) * fit.prepared.target_scaling.deviation[0])


_COMPUTED: dict[type, dict[str, Callable[[Any], float]]] = {
    Settings: {
        "error": lambda s: fits.semincl(s).test_error,
        "ncl_error": lambda s: fits.ncl(s).test_error,
        "best_seed_error": lambda s: min(fit.test_error for fit in fits_by_seed(s)),
        "worst_seed_error": lambda s: max(fit.test_error for fit in fits_by_seed(s)),
        "member_mse": lambda s: curves.totals(s).member_error[0],
        "diversity": lambda s: curves.totals(s).diversity[0],
        "ensemble_mse": lambda s: curves.totals(s).ensemble_error[0],
        "spread": _unlabeled_spread,
        "limit": lambda s: fits.semincl(s).lambda2_limit,
        "paper_limit": lambda s: paper_bound(s.n_members) - s.lambda1,
    },
    ElmSettings: {
        "error": lambda s: elm_fits.ssl_elm(s).test_error,
        "elm_error": lambda s: elm_fits.plain_elm(s).test_error,
    },
}


def value_of(expression: str, settings: Declared) -> float:
    """The value of what stands in a placeholder. A ValueError says what is wrong with it."""
    name, _, changes = (part.strip() for part in expression.partition(" at "))
    settings = settings.updated(dict(each.partition("=")[::2] for each in changes.split()))
    computed = _COMPUTED[type(settings)]
    if name in computed:
        return float(computed[name](settings))
    if isinstance(settings.declarations().get(name), Number):
        return float(getattr(settings, name))
    try:
        return float(name)
    except ValueError:
        known = ", ".join(computed)
        raise ValueError(
            f"{name!r} is not a number. Use a slider's name or one of {known}."
        ) from None


def text_of(expression: str, settings: Declared) -> str:
    name, value = expression.split()[0], value_of(expression, settings)
    if name in settings.declarations():
        return style.number(value, 4)
    has_classes = not isinstance(settings, Settings) or settings.demo.has_classes
    return style.error_text(value, has_classes and name.endswith("error"))
