"""A solid border on one side of a box, as under each cell of a table, is drawn as one rectangle.

WeasyPrint fills between two outlines under a clipping path, which is far more to write and to digest.
"""

from typing import Any

from weasyprint.draw import border
from weasyprint.draw.color import get_color


def draw_border(stream: Any, box: Any) -> None:
    widths = {
        "top": box.border_top_width,
        "right": box.border_right_width,
        "bottom": box.border_bottom_width,
        "left": box.border_left_width,
    }
    sides = [side for side, width in widths.items() if width]
    if len(sides) != 1 or not _is_plain(box, side := sides[0]):
        border.draw_border(stream, box)
        return
    x, y, width, height = box.border_box_x(), box.border_box_y(), box.border_width(), box.border_height()
    thick = widths[side]
    rectangles = {
        "top": (x, y, width, thick),
        "right": (x + width - thick, y, thick, height),
        "bottom": (x, y + height - thick, width, thick),
        "left": (x, y, thick, height),
    }
    with stream.artifact(), stream.stacked():
        stream.set_color(get_color(box.style, f"border_{side}_color"))
        stream.rectangle(*rectangles[side])
        stream.fill()


def _is_plain(box: Any, side: str) -> bool:
    style = box.style
    corners = ("top_left", "top_right", "bottom_right", "bottom_left")
    return (
        (style[f"border_{side}_style"], style["visibility"], style["border_image_source"][0])
        == ("solid", "visible", "none")
        and not style["column_rule_width"]
        and not any(any(getattr(box, f"border_{corner}_radius")) for corner in corners)
    )
