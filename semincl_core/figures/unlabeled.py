"""What more unlabeled points do (Figs. 2c and 3b)."""

from dataclasses import replace

import numpy as np

from semincl_core.experiments import fits
from semincl_core.experiments.curves import errors_against_unlabeled
from semincl_core.experiments.settings import FitSettings
from semincl_core.figures import style
from semincl_core.figures.axes import fitted_error_axis
from semincl_core.figures.captions import captioned
from semincl_core.figures.chart import Axis, Chart, dots, line


@captioned("n_unlabeled")
def error_against_unlabeled(settings: FitSettings) -> Chart:
    fit, ncl = fits.semincl(settings), fits.ncl(settings).test_error
    counts, errors, is_minimum = errors_against_unlabeled(settings)
    traces = [line("SemiNCL", counts, errors, style.SEMINCL)]
    shown = [ncl, fit.test_error, np.median(errors)]
    if settings.centres == "all":
        _, without, _ = errors_against_unlabeled(replace(settings, lambda2=0.0))
        traces.append(line("λ2 = 0", counts, without, style.WITHOUT_LAMBDA2))
        shown.append(np.median(without))
    traces += [
        line("NCL", counts[[0, -1]], [ncl, ncl], style.NCL),
        dots("saddle point", counts[~is_minimum], errors[~is_minimum], style.SADDLE_MARK),
        dots("", [settings.n_unlabeled], [fit.test_error], style.CURRENT),
    ]
    x = Axis("unlabeled points, V", (0, 6000), linear_within=1)
    y = fitted_error_axis(fit.data, shown)
    return Chart("How the error changes with V", x, y, traces)
