from semincl_core.data.sinc import DOMAIN, sinc
from semincl_core.experiments.demo import Demo
from semincl_core.experiments.generators import from_truth

DEMO = Demo(
    title="Sinc, no gap",
    description="Labeled and unlabeled points both cover the whole curve.",
    position=6,
    has_classes=False,
    x_range=DOMAIN,
    y_range=(-1.0, 1.5),
    generate=from_truth,
    truth=lambda _, X: sinc(X[:, 0]),
)
