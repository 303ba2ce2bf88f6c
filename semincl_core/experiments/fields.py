"""Declaring a setting once. Its control, its place in a link and its checks all follow."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, ClassVar, Self
from urllib.parse import urlencode

import numpy as np


class SettingsError(ValueError):
    """Some settings cannot be used; `problems` has a sentence for each."""

    def __init__(self, problems: list[str]) -> None:
        super().__init__(" ".join(problems))
        self.problems = problems


@dataclass(frozen=True)
class Field:
    label: str
    help: str

    def parse(self, text: str) -> Any:
        """The value of `text`, or a ValueError that completes "<name> ..."."""
        raise NotImplementedError


@dataclass(frozen=True)
class Number(Field):
    """A slider visits the stops; any value between the first and the last can be typed."""

    stops: tuple[float, ...]
    at_most: str | None = None  # another setting, whose value ends this slider

    def parse(self, text: str) -> float:
        low, high = self.stops[0], self.stops[-1]
        try:
            value = float(text.replace("−", "-"))
        except ValueError:
            value = float("nan")
        if not low <= value <= high or (self.is_whole and not value.is_integer()):
            kind = "a whole number" if self.is_whole else "a number"
            raise ValueError(f"must be {kind} from {low:g} to {high:g}")
        return int(value) if self.is_whole else value

    @property
    def is_whole(self) -> bool:
        return isinstance(self.stops[0], int)


@dataclass(frozen=True)
class Choice(Field):
    options: Mapping[str, str]  # from the value in a link to the words on screen

    def parse(self, text: str) -> str:
        if text not in self.options:
            raise ValueError(f"must be one of {', '.join(self.options)}")
        return text


@dataclass(frozen=True)
class Flag(Field):
    def parse(self, text: str) -> bool:
        if text.lower() not in ("true", "false", "1", "0"):
            raise ValueError("must be true or false")
        return text.lower() in ("true", "1")


@dataclass(frozen=True)
class Text(Field):
    check: Callable[[str], object]

    def parse(self, text: str) -> str:
        self.check(text)
        return text


def setting(default: Any, declaration: Field) -> Any:
    return field(default=default, metadata={"field": declaration})


def as_text(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)


def as_texts(values: Mapping[str, object]) -> dict[str, str]:
    return {name: as_text(value) for name, value in values.items()}


def steps(low: float, high: float, step: float) -> tuple[float, ...]:
    return tuple(round(low + i * step, 10) for i in range(round((high - low) / step) + 1))


def decades(low: int, high: int, digits: Iterable[float] = (1, 2, 3, 5, 7)) -> tuple[float, ...]:
    """Round numbers from 10**low to 10**high."""
    return (*(float(f"{d}e{e}") for e in range(low, high) for d in digits), 10.0**high)


@dataclass(frozen=True)
class Declared:
    """A frozen group of settings that converts to and from the texts of a link."""

    DATA_SETTING: ClassVar[str] = ""  # the setting that chooses the data, and so the defaults
    KEPT_PER_DATA: ClassVar[tuple[str, ...]] = ()  # what does not follow a visitor to other data

    def __post_init__(self) -> None:
        """Hold values given in Python to the same rules as those in a link."""
        vars(self).update(self._parsed(self.texts()))
        for name, declared in self.declarations().items():
            if isinstance(declared, Number) and declared.at_most:
                vars(self)[name] = min(getattr(self, name), getattr(self, declared.at_most))

    @classmethod
    @cache
    def declarations(cls) -> dict[str, Field]:
        return {f.name: f.metadata["field"] for f in fields(cls) if "field" in f.metadata}

    @classmethod
    def of(cls, **values: Any) -> Self:
        """Settings with these values, and otherwise the defaults of their data set."""
        return cls().updated(as_texts(values))

    @classmethod
    def migrated(cls, link: Mapping[str, str]) -> dict[str, str]:
        """The texts of a link, with what an earlier format left unsaid."""
        return dict(link)

    def side_effects(self, names: set[str]) -> dict[str, str]:
        """What else changes when a visitor sets these settings."""
        return {}

    def updated(self, texts: Mapping[str, str]) -> Self:
        values = self._parsed(texts)
        return replace(self, **self._defaults_given(values) | values)

    def _parsed(self, texts: Mapping[str, str]) -> dict[str, Any]:
        values, problems = {}, []
        for name, text in texts.items():
            try:
                if name not in self.declarations():
                    raise ValueError("is not a setting")
                values[name] = self.declarations()[name].parse(text)
            except ValueError as error:
                shown = text if len(text) <= 40 else text[:40] + "…"
                problems.append(f"{name[:40]} {error} (got {shown!r}).")
        if problems:
            raise SettingsError(problems)
        return values

    def link(self, *omitted: str) -> str:
        """The query of a link that restores these settings."""
        return urlencode({k: text for k, text in self.texts().items() if text and k not in omitted})

    def texts(self) -> dict[str, str]:
        return {name: as_text(getattr(self, name)) for name in self.declarations()}

    def _defaults_given(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {}
