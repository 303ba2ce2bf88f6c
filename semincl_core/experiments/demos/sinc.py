import numpy as np

from semincl_core.data import Dataset
from semincl_core.data.sinc import DOMAIN, GAP_WIDTH, make_sinc, sinc
from semincl_core.experiments.demo import MAX_UNLABELED, Demo, Range, Sample, Scene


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
    scenes=[Scene("Default", "The page's opening settings.", {})],
)
