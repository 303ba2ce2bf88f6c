"""What each SemiNCL page shows. A host, such as the Streamlit app, lays it out."""

from dataclasses import dataclass

from semincl_core.experiments.demo import Demo
from semincl_core.experiments.demos import DEMOS
from semincl_core.experiments.settings import DemoSettings, Settings
from semincl_core.live.charts import CHARTS

MAIN_SLIDERS = ("lambda1", "lambda2", "n_members", "n_unlabeled")
# A scene starts from the defaults, but never discards the points that a visitor has drawn.
SCENE_RESETS = {
    name for name in DemoSettings.declarations() if name != "dataset" and "drawing" not in name
}
_FOLDED = (
    *("alpha", "noise", "n_labeled", "layout"),
    *("centres", "min_centres", "max_centres", "tune_bases", "data_seed", "network_seed"),
)


@dataclass(frozen=True)
class Row:
    """Charts side by side, under sliders of their own. A chart that does not suit is left out."""

    charts: tuple[str, ...]
    sliders: tuple[str, ...] = ()
    height: int = 300

    def charts_for(self, demo: Demo) -> list[str]:
        return [name for name in self.charts if CHARTS[name].suits(demo)]


@dataclass(frozen=True)
class Explorer:
    path: str
    short_title: str  # for the navigation
    title: str
    intro: str  # HTML
    dataset: str  # that it opens on
    main: Row
    controls: tuple[str, ...]
    rows: tuple[Row, ...]
    gallery: tuple[str, ...] = ()  # data sets to choose from by picture

    @property
    def start(self) -> Settings:
        return Settings.of(dataset=self.dataset)

    @property
    def fixed(self) -> dict[str, str]:
        """The settings that this page does not let vary."""
        return {} if self.gallery or "dataset" in self.controls else {"dataset": self.dataset}

    @property
    def shows_points(self) -> bool:
        """Whether the main chart is the one to draw on and to pin a fit to."""
        return self.main.charts[0] == "fit"

    def intro_for(self, demo: Demo) -> str:
        return demo.description if self.gallery else self.intro

    def controls_for(self, demo: Demo) -> list[str]:
        return [name for name in self.controls if applies(name, demo)]

    def folded_for(self, demo: Demo) -> list[str]:
        return [name for name in folded_settings(demo) if name not in self.controls]


def folded_settings(demo: Demo) -> list[str]:
    return [name for name in _FOLDED if applies(name, demo)]


def applies(name: str, demo: Demo) -> bool:
    needs = {"layout": demo.layouts, "show_members": demo.has_classes}
    return bool(needs.get(name, True)) and name not in demo.unused


_LESSONS = '<a href="./lessons">Start with the lessons.</a>'
_DIVERSITY_ROWS = (
    Row(("error_along_x", "diversity_map", "error_against_unlabeled")),
    Row(("diversity_against_lambda1", "diversity_against_lambda2")),
)
SINC = Explorer(
    "sinc",
    "Sinc",
    "SemiNCL on sinc",
    "SemiNCL (Chen, Jiang and Yao, 2018) averages small networks, and rewards them for differing "
    f"from each other, even on points that have no label. {_LESSONS}",
    "sinc",
    Row(("fit",), height=380),
    ("member",),
    _DIVERSITY_ROWS,
)
GAUSSIANS = Explorer(
    "eight-gaussians",
    "Eight Gaussians",
    DEMOS["gaussians"].title,
    DEMOS["gaussians"].description,
    "gaussians",
    Row(("fit",), height=380),
    ("layout", "show_members", "member"),
    _DIVERSITY_ROWS,
)
PLAYGROUND = Explorer(
    "playground",
    "Playground",
    "Playground",
    "Choose some data, or draw your own.",
    "spirals",
    Row(("fit", "members"), height=400),
    ("show_members", "member"),
    _DIVERSITY_ROWS,
    gallery=tuple(name for name, demo in DEMOS.items() if demo.page == "playground"),
)
HESSIAN = Explorer(
    "hessian-bound",
    "Hessian bound",
    "The Hessian bound",
    "Too large a reward for diversity turns the objective's minimum into a saddle point.",
    "sinc",
    Row(("map",), height=470),
    ("dataset", "map_value", "map_scale"),
    (
        Row(("surface", "stepped_members"), ("bowl_step",), height=340),
        Row(("bowl", "seeds")),
        Row(("error_against_lambda2", "limit_against_members")),
        Row(("eigenvalues", "solver_objective")),
        Row(("descent", "solver_gradient"), ("descent_step",)),
    ),
)
EXPLORERS = (SINC, GAUSSIANS, PLAYGROUND, HESSIAN)
