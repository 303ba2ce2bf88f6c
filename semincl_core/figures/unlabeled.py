"""What more unlabeled points do (Figs. 2c and 3b)."""

import numpy as np

from semincl_core.experiments import fits
from semincl_core.experiments.curves import UNLABELED_COUNTS, errors_against_unlabeled
from semincl_core.experiments.settings import FitSettings
from semincl_core.figures import style
from semincl_core.figures.axes import error_axis_showing
from semincl_core.figures.captions import captioned
from semincl_core.figures.chart import Axis, Chart, dots, line


@captioned("n_unlabeled")
def error_against_unlabeled(settings: FitSettings) -> Chart:
    fit, counts = fits.semincl(settings), np.array(UNLABELED_COUNTS)
    errors, is_minimum = errors_against_unlabeled(settings)
    zero, ncl = fits.without_lambda2(settings).test_error, fits.ncl(settings).test_error
    ends = counts[[0, -1]]
    traces = [
        line("SemiNCL", counts, errors, style.SEMINCL),
        line("λ2 = 0", ends, [zero, zero], style.WITHOUT_LAMBDA2),
        line("NCL", ends, [ncl, ncl], style.NCL),
        dots("saddle point", counts[~is_minimum], errors[~is_minimum], style.SADDLE_MARK),
        dots("", [settings.n_unlabeled], [fit.test_error], style.CURRENT),
    ]
    x = Axis("unlabeled points", (0, 6000), linear_within=1)
    y = error_axis_showing(fit.bench.data, [zero, ncl, fit.test_error, np.median(errors)])
    return Chart("Test error against unlabeled points", x, y, traces)
