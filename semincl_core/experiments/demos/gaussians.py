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
    # benchmarks/choose_defaults.py has the rule that chose the first three.
    defaults={
        "lambda1": 0.3,
        "lambda2": 0.15,
        "alpha": 0.03,
        "n_labeled": 1104,
        "n_unlabeled": 368,
        "noise": 0.4,
    },
    scenes=[
        Scene(
            "The paper's method",
            "The boundary shifts a little near the unlabeled clusters, and the error falls below "
            "NCL's. Drag λ2 or V to 0 to get NCL back.",
            {},
        ),
        Scene(
            "Centres everywhere",
            "Unlabeled points may now be centres too. Here that helps much more than λ2 does.",
            {"centres": "all", "lambda2": 0.02},
        ),
        Scene(
            "Paper's Fig. 3",
            "The paper gives no values for this figure. These come from its grid, with almost no "
            "ridge penalty, and they lead to a saddle point.",
            {"lambda1": 0.5, "lambda2": 0.3, "alpha": 1e-8, "centres": "all", "tune_bases": True},
        ),
        Scene(
            "No help",
            "Each unlabeled cluster lies beside the clusters of the other class. "
            "Nothing in the points "
            "says so, and no slider can repair that.",
            {"layout": "crossed"},
            free=("lambda1", "lambda2", "n_members", "n_unlabeled"),
        ),
    ],
)
