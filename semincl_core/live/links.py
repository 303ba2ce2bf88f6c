"""The parts of a link that are not settings, and what to tell a visitor about a faulty link."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from semincl_core.experiments.fields import Declared, SettingsError

HIDE, PRESENT = "hide", "present"
HIDEABLE_GROUPS = {
    "nav": "Navigation",
    "presets": "Scenes",
    "more": "More settings",
    "tools": "Tools",
}


class Notice(NamedTuple):
    sentence: str
    details: list[str]  # They may hold a stranger's text.

    @property
    def short_details(self) -> list[str]:
        return [" ".join(detail.split())[:150] for detail in self.details[:5]]


def hidden_by(link: Mapping[str, str]) -> list[str]:
    """The controls that a link hides."""
    return [name.strip() for name in link.get(HIDE, "").split(",") if name.strip()]


def presents(link: Mapping[str, str]) -> bool:
    """Whether a link asks for large type and thick lines, for a projector."""
    return link.get(PRESENT, "").lower() in ("true", "1")


def hideable(base: Declared, shown: Iterable[str]) -> dict[str, str]:
    """What a link can hide on a page with these controls, and a short label for each."""
    declared = base.declarations()
    return HIDEABLE_GROUPS | {name: declared[name].label.partition(" · ")[0] for name in shown}


def check_hidden(link: Mapping[str, str], base: Declared) -> list[Notice]:
    unknown = sorted(set(hidden_by(link)) - {*base.declarations(), *HIDEABLE_GROUPS})
    sentence = "This link hides controls that the page does not have."
    return [Notice(sentence, unknown)] if unknown else []


def check_settings(
    link: Mapping[str, str], base: Declared, fixed: Mapping[str, str]
) -> tuple[dict[str, str], list[Notice]]:
    """The texts that can be used, and what was wrong with the others."""
    known = {
        name: text for name, text in base.migrated(link).items() if name in base.declarations()
    }
    try:
        base.updated(known | dict(fixed))
    except SettingsError as error:
        sentence = "This link is malformed, so the page opens with its defaults."
        return {}, [Notice(sentence, error.problems)]
    # Sites add tracking parameters to links, which should not cost the visitor the settings.
    unknown = [name for name in link if name not in known]
    sentence = "This link has parts that are not settings of this page. They are ignored."
    return known, [Notice(sentence, unknown)] if unknown else []


def refusal(error: SettingsError) -> Notice:
    return Notice("That change cannot be used.", error.problems)
