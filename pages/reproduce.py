from semincl_core.ui import reproduce
from semincl_core.ui.page import Page

page = Page("reproduce", reproduce.Shown(), store="reproduce")
controls, results = page.columns(
    "Reproducing the paper",
    "We repeat the experiments of Chen, Jiang and Yao (2018), and give a verdict on each claim.",
)

with controls:
    reproduce.item_picker(page)
    reproduce.tools(page)

with results:
    reproduce.show(page)
