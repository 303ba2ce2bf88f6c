"""What a visitor has set.

Only that is kept, as text. It follows them from page to page, while everything untouched takes each
page's own default. What belongs to one data set waits there for their return.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from semincl_core.experiments.fields import Declared
from semincl_core.live.links import Notice, check_settings

S = TypeVar("S", bound=Declared)


@dataclass
class Memory:
    """Several pages can share one. `base` holds a page's defaults, and `fixed` what cannot vary."""

    texts: dict[str, str] = field(default_factory=dict)
    data: str = ""  # the data set that these texts apply to
    # Texts that came from a scene, or that a link only spelled out. They do not follow either.
    local: dict[str, str] = field(default_factory=dict)
    set_aside: dict[str, dict[str, str]] = field(default_factory=dict)  # by data set

    def settings(self, base: S) -> S:
        return base.updated({k: self.texts[k] for k in base.declarations() if k in self.texts})

    def link(self, base: Declared, fixed: Mapping[str, str]) -> dict[str, str]:
        """The texts that belong in this page's link."""
        known = base.declarations()
        return {k: text for k, text in self.texts.items() if k in known and k not in fixed}

    def change(self, base: Declared, texts: Mapping[str, str], forget: Iterable[str] = ()) -> None:
        """Set some settings, and return others to their defaults. A SettingsError changes none."""
        forget = set(forget)
        effects = self.settings(base).side_effects({*texts, *forget})
        changed = {name: text for name, text in self.texts.items() if name not in forget}
        changed |= effects | dict(texts)
        trial = replace(self, texts=changed, set_aside=dict(self.set_aside))
        trial._follow_data(base, texts)
        trial.settings(base)
        vars(self).update(vars(trial))

    def edit(self, base: Declared, texts: Mapping[str, str]) -> None:
        """A change from the browser. A cleared text leaves the link, if the default is empty."""
        defaults = base.texts()
        cleared = [name for name, text in texts.items() if text == defaults.get(name) == ""]
        self.change(base, {k: text for k, text in texts.items() if k not in cleared}, cleared)

    def keep_with_data(self, names: Iterable[str]) -> None:
        """These settings, as they are now, will not follow the visitor to another data set."""
        self.local |= {name: self.texts[name] for name in names if name in self.texts}

    def return_to(self, base: Declared, options: Collection[str]) -> None:
        """Unless the data set is one of these, go to the latest of them, or else to `base`'s."""
        if self.data not in ("", *options):
            visited = [data for data in self.set_aside if data in options]
            latest = visited[-1] if visited else base.texts()[base.DATA_SETTING]
            self.change(base, {base.DATA_SETTING: latest})

    def open_link(
        self, link: Mapping[str, str], base: Declared, fixed: Mapping[str, str]
    ) -> list[Notice]:
        """Replace what was set by what a link says."""
        texts, notices = check_settings(link, base, fixed)
        self.texts, self.data = texts | dict(fixed), ""
        self.local = self._spelled_out_defaults(base)
        return notices

    def show_on(self, base: Declared, fixed: Mapping[str, str], is_other_page: bool) -> None:
        """Adapt to the page that is shown. On the way to another page, the data set follows too."""
        if is_other_page and self.data:
            self.texts.setdefault(base.DATA_SETTING, self.data)
        self.texts |= fixed
        self._follow_data(base, fixed)

    def _follow_data(self, base: Declared, given: Collection[str]) -> None:
        """If the data set has changed, exchange its texts, except for those just `given`."""
        data = self.texts.get(base.DATA_SETTING) or base.texts().get(base.DATA_SETTING, "")
        if self.data not in ("", data):
            staying = {
                name
                for name, text in self.texts.items()
                if name not in given
                and (name in base.KEPT_PER_DATA or self.local.get(name) == text)
            }
            self.set_aside[self.data] = {name: self.texts.pop(name) for name in staying}
            self.local = self.set_aside.pop(data, {})
            self.texts |= {name: text for name, text in self.local.items() if name not in given}
        self.data = data

    def _spelled_out_defaults(self, base: Declared) -> dict[str, str]:
        """A shared link names every setting, even those that nobody chose."""
        texts, settings = self.texts, self.settings(base)
        defaults = base.updated({name: texts[name] for name in texts if name == base.DATA_SETTING})
        return {
            name: text
            for name, text in texts.items()
            if name != base.DATA_SETTING and getattr(settings, name) == getattr(defaults, name)
        }
