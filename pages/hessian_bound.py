from semincl_core.experiments.settings import Settings
from semincl_core.figures import solvers, stability
from semincl_core.figures.fit import descent_chart
from semincl_core.live.verdict import verdict
from semincl_core.ui import toolbar
from semincl_core.ui.controls import semincl_controls
from semincl_core.ui.page import Page
from semincl_core.ui.plane import stability_map

page = Page("hessian-bound", Settings())
controls, results = page.columns(
    "The Hessian bound", "Where does the objective have a minimum? Click or drag on the map."
)

with controls:
    semincl_controls(page, "dataset", "map_value", "map_scale")

with results:
    page.panel(verdict)
    stability_map(page)
    with toolbar.toolbar():
        toolbar.share(page)
        toolbar.animate(page, stability.stability_map)
    page.charts(
        solvers.objective_history,
        solvers.gradient_history,
        stability.spectrum_chart,
        stability.bound_against_members,
    )
    page.controls("descent_step")
    page.chart(descent_chart, height=360)
