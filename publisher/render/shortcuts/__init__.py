"""Shortcuts through WeasyPrint's busiest functions. They change no byte of a PDF, and a test keeps that.

Each serves the common case, and hands any other to WeasyPrint's own function.
"""

import re
from typing import Any

from tinyhtml5 import inputstream

from publisher.render.shortcuts import boxes, c_types, lines, styles
from publisher.render.shortcuts.styles import trim_defaults

__all__ = ["take", "trim_defaults"]


def take() -> None:
    for module in (styles, boxes, lines, c_types):
        module.take()
    inputstream.characters_until_regex = _Patterns()


class _Patterns(dict[tuple[Any, bool], re.Pattern[str]]):
    """The HTML parser stores each of these under a wrong key, and so builds it again for every use."""

    def __missing__(self, key: tuple[Any, bool]) -> re.Pattern[str]:
        characters, opposite = key
        return self.setdefault(key, re.compile(f"[{'' if opposite else '^'}{re.escape(''.join(characters))}]+"))
