from semincl_core.data import Dataset
from semincl_core.data.gaussians import LAYOUTS, Layout, bayes_score, make_eight_gaussians
from semincl_core.experiments.demo import MAX_UNLABELED, Demo, Sample, Scene


def _layout(sample: Sample) -> Layout:
    """The gap is the pair of unlabeled clusters. The one on the right is of class +1."""
    if (centre := sample.moved_gap) is None:
        return sample.layout
    x, y = (centre if centre[0] >= 0 else -centre).tolist()
    return [*LAYOUTS[sample.layout][:3], (x, y)]


def _generate(sample: Sample) -> Dataset:
    return make_eight_gaussians(
        sample.n_labeled, MAX_UNLABELED, sample.noise, sample.seed, _layout(sample)
    )


DEMO = Demo(
    title="Eight Gaussians",
    description="Each class is four Gaussian clusters. One cluster of each class has no labels.",
    position=1,
    has_classes=True,
    x_range=(-5.0, 5.0),
    y_range=(-2.6, 2.6),
    generate=_generate,
    truth=lambda sample, X: bayes_score(X, _layout(sample), sample.noise),
    layouts={
        "rows": "Two straight rows",
        "hooks": "The ends turn inward",
        "crossed": "The ends cross over",
    },
    can_move_gap=True,
    drawing_setting="gaussians_drawing",
    page="eight-gaussians",
    defaults={
        "lambda1": 0.7,
        "lambda2": 0.02,
        "alpha": 0.01,
        "n_labeled": 1104,
        "n_unlabeled": 368,
        "noise": 0.4,
        "tune_bases": False,
    },
    scenes=[Scene("Default", "The page's opening settings.", {})],
)
