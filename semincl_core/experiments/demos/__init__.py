"""The app's data sets. Each module here defines one, as `DEMO`, and the pages find it."""

from importlib import import_module
from pkgutil import iter_modules

from semincl_core.experiments.demo import Demo

_FOUND = {
    each.name: import_module(f"{__name__}.{each.name}").DEMO for each in iter_modules(__path__)
}
DEMOS: dict[str, Demo] = dict(sorted(_FOUND.items(), key=lambda named: named[1].position))
"""By the name of their module, which is also their name in a link."""
