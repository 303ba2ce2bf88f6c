"""The static site: the explorers and the lessons, with Python running in the visitor's browser.

`build` and `runtime` run when the site is written. `session`, `pages` and `controls` run then too,
and again in the browser, so they import only NumPy, contourpy and pure Python.
"""


class SiteError(Exception):
    """The site cannot be written. The message says why."""
