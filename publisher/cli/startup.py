"""A cheaper start and exit. These change the whole interpreter, so the `publish` program takes them, never the API."""

import atexit
import gc
import re
import sys
from typing import Any

_compile = re.compile
# Each compiles many patterns as it loads, of which a build uses few.
_EAGER = {
    "publisher",
    "yaml",
    "markdown_it",
    "mdurl",
    "jinja2",
    "pikepdf",
    "platform",
    "textwrap",
    "logging",
    "gettext",
}
# inspect.CO_OPTIMIZED: the code is a function's, and not the body of a module or a class.
_IN_FUNCTION = 1


def hasten() -> None:
    # Loading makes many objects and no garbage, and the default of 700 would look through them again and again.
    gc.set_threshold(100_000)
    # Collecting every module's objects on the way out is waste that a short build feels.
    atexit.register(gc.freeze)
    re.compile = _compile_on_use


def _compile_on_use(pattern: Any, flags: Any = 0) -> Any:
    caller = sys._getframe(1)
    if caller.f_code.co_flags & _IN_FUNCTION or caller.f_globals.get("__name__", "").partition(".")[0] not in _EAGER:
        return _compile(pattern, flags)
    return _Pattern(pattern, flags)


class _Pattern:
    """Compiled at its first use, after which its methods are the real pattern's."""

    # So that `re.sub(pattern, ...)` and the like take it.
    __class__: Any = re.Pattern

    def __init__(self, pattern: Any, flags: Any) -> None:
        self._source = pattern, flags

    def __getattr__(self, name: str) -> Any:
        return vars(self).setdefault(name, getattr(_compile(*self._source), name))
