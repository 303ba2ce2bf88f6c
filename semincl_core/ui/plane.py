from typing import Any  # TEMPORARY file

from semincl_core.live.charts import CHARTS
from semincl_core.ui.explorer import figure
from semincl_core.ui.page import Page


def stability_map(page: Page[Any], main: bool = True) -> None:
    figure(page, CHARTS["map"], 500, main)
