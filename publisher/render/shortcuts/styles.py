"""Most properties of most elements are set by no rule, and need none of the cascade's work."""

import re
from copy import copy
from functools import lru_cache
from typing import Any

from weasyprint.css import ComputedStyle, computed_values
from weasyprint.css.computed_values import PHYSICAL_FUNCTIONS
from weasyprint.css.properties import INHERITED, INITIAL_NOT_COMPUTED, INITIAL_VALUES
from weasyprint.html import UA_STYLESHEET

_compute = ComputedStyle.__missing__

_PLAIN = {name for name in INITIAL_VALUES if not name.startswith("text_decoration_")}
_PLAIN -= {"page", "position", "float", "display"}
_INHERITED = _PLAIN & INHERITED
_INITIAL = {name: INITIAL_VALUES[name] for name in _PLAIN - INHERITED - INITIAL_NOT_COMPUTED}
# Such as margin-inline-start, which sets margin-left without naming it.
_LOGICAL = {name(block="ttb", inline=way) for name in PHYSICAL_FUNCTIONS.values() for way in ("ltr", "rtl")}
# What can give any element a marker or a note's call, or bring in rules that do.
_MAY_MARK = re.compile(r"(?i)footnote(?![s-])|note\(|list-item|@import|<link")


def take() -> None:
    ComputedStyle.__missing__ = _look_up
    computed_values.parse_color = lru_cache(256)(computed_values.parse_color)


def _look_up(style: Any, name: str) -> Any:
    if name not in style.cascaded and style.parent_style is not None:
        if name in _INHERITED:
            return style.setdefault(name, style.parent_style[name])
        if name in _INITIAL and _LOGICAL.isdisjoint(style.cascaded):
            return style.setdefault(name, _INITIAL[name])
    return _compute(style, name)


def trim_defaults(source: Any, text: str) -> None:
    """WeasyPrint's defaults style six pseudo-elements of every element. Unless `text` asks, only `li` needs any."""
    if not _MAY_MARK.search(text):
        sheet = copy(UA_STYLESHEET)
        matcher = sheet.matcher = copy(sheet.matcher)
        by_tag, general = matcher.lower_local_name_selectors, matcher.other_selectors
        matcher.lower_local_name_selectors = by_tag | {"li": by_tag["li"] + [rule for rule in general if rule[3]]}
        matcher.other_selectors = [rule for rule in general if not rule[3]]
        source._ua_stylesheets = lambda _forms: [sheet]
