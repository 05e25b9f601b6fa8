"""The versions that decide the bytes of a build."""

import hashlib
import os
import platform
import sys
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

import publisher

_PACKAGES = (
    "babel", "cssselect2", "fonttools", "jinja2", "markdown_it_py", "markupsafe", "mdit_py_plugins", "pikepdf",
    "pillow", "pydyf", "pygments", "tinycss2", "tinyhtml5", "weasyprint",
)  # fmt: skip
_NATIVE = {
    "pango": ("pango_version_string", "libpango-1.0.so.0", "libpango-1.0.dylib", "libpango-1.0-0.dll"),
    "harfbuzz": ("hb_version_string", "libharfbuzz.so.0", "libharfbuzz.0.dylib", "libharfbuzz-0.dll"),
    # Without it, fontTools subsets the fonts, to other bytes.
    "harfbuzz-subset": ("hb_version_string", "libharfbuzz-subset.so.0", "libharfbuzz-subset.0.dylib"),
}


@cache
def versions(with_pdf: bool) -> dict[str, str]:
    found = {"evidence-publisher": publisher.__version__, "python": platform.python_version()}
    # The names of the installed distributions say it all; importlib.metadata takes a tenth of an idle build.
    for folder in sys.path:
        with suppress(OSError):
            for entry in os.listdir(folder or "."):  # noqa: PTH208
                name, _, version = entry.lower().removesuffix(".dist-info").partition("-")
                if entry.endswith(".dist-info") and name in _PACKAGES:
                    found.setdefault(name, version)
    found["zlib"] = zlib.ZLIB_RUNTIME_VERSION
    return dict(sorted((found | _native_versions() if with_pdf else found).items()))


def _native_versions() -> dict[str, str]:
    import ctypes

    found = {}
    for name, (function, *libraries) in _NATIVE.items():
        for library in libraries:
            with suppress(OSError, AttributeError):
                found[name] = ctypes.CFUNCTYPE(ctypes.c_char_p)((function, ctypes.CDLL(library)))().decode()
    return found


@cache
def code_digest() -> str:
    """Of our own source, so that a change in it renders everything again even under one version number."""
    digest = hashlib.sha256()
    for folder, folders, names in os.walk(publisher.__path__[0]):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(name for name in names if name.endswith(".py")):
            digest.update(Path(folder, name).read_bytes())
    return digest.hexdigest()
