from semincl_core.experiments.settings import Settings
from semincl_core.figures import diversity
from semincl_core.figures.fit import fit_chart
from semincl_core.figures.unlabeled import error_against_unlabeled
from semincl_core.live.verdict import objective, verdict
from semincl_core.ui import toolbar
from semincl_core.ui.controls import semincl_controls
from semincl_core.ui.page import Page

page = Page("sinc", Settings(), dataset="sinc")
controls, results = page.columns(
    "SemiNCL on sinc", "An ensemble must cross a gap where its points have no labels."
)

with controls:
    semincl_controls(page, "member")

with results:
    page.panel(verdict)
    page.chart(fit_chart, main=True, height=480, on_pointer=toolbar.pen(page, "sinc_drawing"))
    with toolbar.toolbar():
        toolbar.drawing_tools(page, "sinc_drawing", page.settings.demo.tools)
        toolbar.pin(page)
        toolbar.share(page)
        toolbar.animate(page, fit_chart)
    page.panel(objective)
    page.charts(
        diversity.decomposition_along_x,
        error_against_unlabeled,
        diversity.totals_against_lambda1,
        diversity.totals_against_lambda2,
    )
