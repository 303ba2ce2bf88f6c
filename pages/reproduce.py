from semincl_core.ui import reproduce
from semincl_core.ui.page import Page

page = Page("reproduce", reproduce.Shown(), store="reproduce")
controls, results = page.columns(
    "Reproducing the paper",
    "Our runs beside the results of Chen, Jiang and Yao (2018), with a verdict on each claim.",
)

with controls:
    reproduce.item_picker(page)
    reproduce.tools(page)

with results:
    reproduce.show(page)
