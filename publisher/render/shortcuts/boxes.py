"""Most boxes are in the normal flow, and have the margins and sizes of an earlier box."""

from operator import itemgetter
from types import SimpleNamespace
from typing import Any

from weasyprint.formatting_structure.boxes import Box, PageBox
from weasyprint.layout import block, inline, page, table
from weasyprint.layout.percent import resolve_percentages

_in_normal_flow = Box.is_in_normal_flow

_SIDES = ("top", "right", "bottom", "left")
_LENGTHS = [name.format(side) for name in ("margin_{}", "padding_{}", "border_{}_width") for side in _SIDES]
_LENGTHS += [bound + size for bound in ("", "min_", "max_") for size in ("width", "height")]
_lengths_of = itemgetter(*_LENGTHS, "box_sizing")


def take() -> None:
    Box.is_in_normal_flow = _in_flow
    for module in (block, inline, page, table):
        vars(module)["resolve_percentages"] = _resolve_once


def _in_flow(box: Any) -> Any:
    return (box.style["float"] == "none" and box.style["position"] == "static") or _in_normal_flow(box)


def _resolve_once(box: Any, containing_block: Any) -> None:
    style = box.style
    if style["border_collapse"] == "collapse" or isinstance(box, PageBox):
        resolve_percentages(box, containing_block)
        return
    room = (containing_block.width, containing_block.height) if isinstance(containing_block, Box) else containing_block
    lengths = _lengths_of(style)
    # The styles of one document share this cache.
    if (used := style.cache.get((lengths, *room))) is None:
        resolve_percentages(blank := SimpleNamespace(style=style), room)
        used = vars(blank)
        # A calc() that is still open depends on the rest of the style.
        if all(isinstance(length, str | int | float | tuple) for length in lengths):
            style.cache[lengths, *room] = used
    vars(box).update(used, style=style)
