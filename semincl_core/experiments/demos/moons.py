from semincl_core.experiments.demo import Demo
from semincl_core.experiments.generators import from_shape

DEMO = Demo(
    title="Moons",
    description="Two half circles reach into each other.",
    position=4,
    has_classes=True,
    x_range=(-1.9, 1.9),
    y_range=(-1.5, 1.5),
    generate=from_shape("moons"),
    defaults={"noise": 0.12},
)
