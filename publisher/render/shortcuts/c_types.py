"""CFFI runs a whole C parser for each type that it meets, and each length of an array is another type."""

import re
from typing import Any

from cffi import model
from weasyprint.text.ffi import ffi

_parse = ffi._parser.parse_type
_POINTER_OR_ARRAY = re.compile(r"(?P<item>\w[\w ]*?) ?(?:\*|\[(?P<length>[0-9]*)\])")


def take() -> None:
    ffi._parser.parse_type = _read


def _read(declaration: str) -> Any:
    match = _POINTER_OR_ARRAY.fullmatch(declaration)
    if (item := _named(match["item"] if match else declaration)) is None:
        return _parse(declaration)
    if match is None:
        return item
    if match["length"] is None:
        return model.PointerType(item)
    return model.ArrayType(item, int(match["length"]) if match["length"] else None)


def _named(name: str) -> Any:
    if name in model.PrimitiveType.ALL_PRIMITIVE_TYPES:
        return model.PrimitiveType(name)
    return ffi._parser._declarations.get(f"typedef {name}", (None,))[0]
