from semincl_core.experiments.settings import Settings
from semincl_core.figures import diversity
from semincl_core.figures.fit import fit_chart
from semincl_core.figures.unlabeled import error_against_unlabeled
from semincl_core.live.verdict import objective, verdict
from semincl_core.ui import toolbar
from semincl_core.ui.controls import semincl_controls
from semincl_core.ui.page import Page

page = Page("eight-gaussians", Settings(), dataset="gaussians")
controls, results = page.columns(
    "Eight Gaussians", "Four for each class, and the last of each has no labels."
)

with controls:
    semincl_controls(page, "layout", "show_members", "member")

with results:
    page.panel(verdict)
    page.chart(fit_chart, main=True, height=480, on_pointer=toolbar.pen(page, "gaussians_drawing"))
    with toolbar.toolbar():
        toolbar.drawing_tools(page, "gaussians_drawing", page.settings.demo.tools)
        toolbar.pin(page)
        toolbar.share(page)
        toolbar.animate(page, fit_chart)
    page.panel(objective)
    page.charts(
        diversity.diversity_map,
        error_against_unlabeled,
        diversity.totals_against_lambda1,
        diversity.totals_against_lambda2,
    )
