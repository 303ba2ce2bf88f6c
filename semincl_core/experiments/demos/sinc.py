import numpy as np

from semincl_core.data import Dataset
from semincl_core.data.sinc import DOMAIN, GAP_WIDTH, make_sinc, sinc
from semincl_core.experiments.demo import MAX_UNLABELED, Demo, Range, Sample, Scene

_FIG_2 = {"lambda1": 0.5, "alpha": 1e-8, "centres": "all", "tune_bases": True}


def _gap(sample: Sample) -> Range:
    start = np.pi
    if (middle := sample.moved_gap) is not None:
        start = float(np.clip(middle[0] - GAP_WIDTH / 2, DOMAIN[0], DOMAIN[1] - GAP_WIDTH))
    return start, start + GAP_WIDTH


def _generate(sample: Sample) -> Dataset:
    return make_sinc(sample.n_labeled, MAX_UNLABELED, sample.noise, sample.seed, _gap(sample)[0])


DEMO = Demo(
    title="Sinc",
    description="The paper's curve has a gap where the points have no labels.",
    position=0,
    has_classes=False,
    x_range=DOMAIN,
    y_range=(-1.0, 1.5),
    generate=_generate,
    truth=lambda _, X: sinc(X[:, 0]),
    gap=_gap,
    can_move_gap=True,
    drawing_setting="sinc_drawing",
    page="",
    # benchmarks/choose_defaults.py has the rule that chose these.
    defaults={"lambda1": 0.3, "lambda2": 0.07, "alpha": 3e-3, "n_unlabeled": 2000},
    scenes=[
        Scene(
            "The paper's method",
            "Unlabeled points reward the members for differing, and the error falls below NCL's. "
            "Drag λ2 or V to 0 to get NCL back.",
            {},
        ),
        Scene(
            "Raise λ1 instead",
            "With λ1 near 1, plain NCL does even better than the paper's method did, and it needs "
            "no unlabeled points.",
            {"lambda1": 0.99, "lambda2": 0.0},
        ),
        Scene(
            "Paper's Fig. 2(a)",
            "With λ2 = 0, nothing holds the members in the gap, so they fly apart there. The paper "
            "gives no values for this figure, so these are our reading.",
            _FIG_2 | {"lambda2": 0.0},
        ),
        Scene(
            "Paper's Fig. 2(b)",
            "λ2 = 0.3 brings the same networks together, but this fit is a saddle point. Try "
            "other network seeds under More settings: some fits are much worse.",
            _FIG_2 | {"lambda2": 0.3},
            free=("network_seed",),
        ),
        Scene(
            "Agree in the gap",
            "A negative λ2 also brings the networks of Fig. 2(a) together, at a true minimum. "
            "This is our extension of the paper.",
            _FIG_2 | {"lambda2": -0.1},
            free=("network_seed",),
        ),
    ],
)
