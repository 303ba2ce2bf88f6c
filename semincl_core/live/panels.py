"""Pieces of HTML for panels."""

import json
from collections.abc import Mapping
from html import escape

from semincl_core.experiments.fields import as_text
from semincl_core.figures import style


def badge(is_minimum: bool) -> str:
    if is_minimum:
        return '<span class="badge">✓ Minimum</span>'
    return '<span class="badge saddle">✕ Saddle point</span>'


def status(is_minimum: bool, sentence: str, scores: list[str]) -> str:
    return (
        f'<div class="status">{badge(is_minimum)} {sentence}</div>'
        f'<div class="scores">{"".join(scores)}</div>'
    )


def score(
    name: str,
    look: style.Line,
    error: float,
    has_classes: bool,
    is_minimum: bool = True,
    measure: str = "test error",
) -> str:
    value = style.error_text(error, has_classes)
    unit = measure.removesuffix(" (%)") + ("" if is_minimum else ", saddle")
    border = f"border-color:{look['color']}"
    return f'<div class="score" style="{border}">{name}<b>{value}</b>{unit}</div>'


def button(label: str, changes: Mapping[str, object]) -> str:
    """A button that changes settings."""
    texts = json.dumps({name: as_text(value) for name, value in changes.items()})
    return f'<button type="button" data-set="{escape(texts)}">{label}</button>'


def term(words: str, meaning: str) -> str:
    return f'<abbr title="{escape(meaning)}">{words}</abbr>'
