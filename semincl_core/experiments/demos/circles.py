from semincl_core.experiments.demo import Demo
from semincl_core.experiments.generators import from_shape

DEMO = Demo(
    title="Circles",
    description="One class surrounds the other.",
    position=5,
    has_classes=True,
    x_range=(-1.9, 1.9),
    y_range=(-1.9, 1.9),
    generate=from_shape("circles"),
    defaults={"noise": 0.12},
)
