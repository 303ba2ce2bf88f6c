from semincl_core.experiments.demo import Demo
from semincl_core.experiments.generators import from_shape

DEMO = Demo(
    title="Spirals",
    description="Two classes wind around each other. One member is too simple to follow them.",
    position=2,
    has_classes=True,
    x_range=(-1.9, 1.9),
    y_range=(-1.9, 1.9),
    generate=from_shape("spirals"),
    defaults={"noise": 0.06, "max_centres": 7},
)
