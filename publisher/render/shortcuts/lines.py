"""Most lines of text are in one font that has been used before."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

from weasyprint.css.properties import INITIAL_VALUES
from weasyprint.draw import text
from weasyprint.layout import inline
from weasyprint.text.ffi import FROM_UNITS, ffi, gobject, pango
from weasyprint.text.line_break import Layout, strut

_set_up, _draw = Layout.setup, text.draw_first_line

_font_of = itemgetter(*(name for name in INITIAL_VALUES if name.startswith("font_")), "direction", "lang")
_models: dict[object, Any] = {}


def take() -> None:
    ffi.cdef("PangoLayout *pango_layout_copy(PangoLayout *layout);")
    Layout.setup, text.draw_first_line = _copy_layout, _draw_line
    inline.strut = _once(strut)


def _once(work: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Keeps its result with the style. WeasyPrint changes a font only in a fresh copy of one."""
    name = f"_{work.__name__}"
    return lambda style: vars(style).get(name) or vars(style).setdefault(name, work(style))


@_once
def _model(style: Any) -> Any:
    font = (style.font_config, repr(_font_of(style)), style["text_decoration_line"] == "none")
    if font not in _models:
        _set_up(model := Layout.__new__(Layout), style)
        del model.style
        _models[font] = model
    return _models[font]


def _copy_layout(layout: Any, style: Any) -> None:
    """Pango is set up once for each font, and not twice for each line."""
    model = _model(style)
    vars(layout).update(vars(model), style=style)
    layout.layout = ffi.gc(pango.pango_layout_copy(model.layout), gobject.g_object_unref)


def _draw_line(stream: Any, box: Any, overflow: str, ellipsis: Any, matrix: Any) -> Any:
    whole = overflow != "ellipsis" and ellipsis == "none" and box.text.strip() and box.style["font_size"] >= 1
    if whole and _draw_known_glyphs(stream, box.pango_layout, matrix):
        return []
    return _draw(stream, box, overflow, ellipsis, matrix)


def _draw_known_glyphs(stream: Any, layout: Any, matrix: Any) -> bool:
    """Reads Pango's glyphs as one array, and not field by field. Draws nothing when it returns false."""
    pango.pango_layout_set_single_paragraph_mode(layout.layout, True)
    run = layout.get_first_line()[0].runs[0]
    # Older Pango gives a wrong size of font, which WeasyPrint corrects.
    if run.next != ffi.NULL or pango.pango_version() < 14802:
        return False
    font, size = stream.add_font(run.data.item.analysis.font)
    shaped = run.data.glyphs
    numbers = memoryview(ffi.buffer(shaped.glyphs, shaped.num_glyphs * ffi.sizeof("PangoGlyphInfo"))).cast("i")
    glyphs, widths, across, up = (numbers[field::5].tolist() for field in range(4))
    pictorial = font.svg or font.png or font.colr or font.bitmap
    if pictorial or any(across) or any(up) or not font.to_unicode.keys() >= set(glyphs):
        return False
    shown = [
        f"{glyph:04x}>{kerning}<"
        if (kerning := int(font.widths[glyph] - width * 1000 * FROM_UNITS / size))
        else f"{glyph:04x}"
        for glyph, width in zip(glyphs, widths, strict=True)
    ]
    stream.set_text_matrix(*matrix.values)
    stream.set_font_size(font.hash, size)
    stream.show_text(f"<{''.join(shown)}>".removesuffix("<>"))
    return True
