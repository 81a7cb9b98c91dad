"""The text of each sheet of a PDF, as fragments: stretches of one line with no wide gap in them."""

import ctypes
import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from sigcrawl import limits
from sigcrawl.errors import UnreadablePageError
from sigcrawl.text import without_pdf_glyphs

# In ems.
_WIDE_GAP = 1.6
_TOUCHING = 0.1
_WORD_GAP = 0.29  # typesetters put a quarter of an em between Japanese and Latin letters
_RAISED = 0.15
_OTHER_LINE = 0.6

_USUAL_SIZE, _LEAST_SIZE = 10.0, 2.0
_RULE_POINTS = 2.5  # the thickest line that is a table's rule
_LEAST_LETTERS = 20  # a scan may carry a stamp or a page number as text
_PDFIUM = threading.Lock()  # it is not thread-safe
_LINE_END_HYPHEN = 2
_BOLD = re.compile(r"bold|black|heavy|demi|bx\d", re.IGNORECASE)
_ITALIC = re.compile(r"ital|obli|ti\d", re.IGNORECASE)
# TeX's bitmap fonts say nothing of their characters, and have these at the places of ASCII's.
_TEX_CHARACTERS = {
    "{": "–",
    "|": "—",
    "\\": "“",
    "\v": "ff",
    "\f": "fi",
    "\r": "fl",
    "\x0e": "ffi",
    "\x0f": "ffl",
}


class Font(NamedTuple):
    size: int
    bold: bool
    italic: bool


class Box(NamedTuple):
    """In points, with `top` above `bottom` and so the smaller."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


@dataclass(slots=True)
class StyledText:
    text: str
    font: Font
    is_raised: bool = False


@dataclass(slots=True, eq=False)
class Fragment:
    spans: list[StyledText]
    left: float
    right: float
    baseline: float
    size: float
    first_word_right: float = 0.0  # where the line could first have been broken

    @property
    def box(self) -> Box:
        return Box(self.left, self.baseline - 0.8 * self.size, self.right, self.baseline + 0.1 * self.size)

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


@dataclass(slots=True)
class Sheet:
    width: float
    vertical_rules: list[Box]
    horizontal_rules: list[Box]
    fragments: list[Fragment] = field(default_factory=list)  # in the order of the file


class _Character(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: Font
    is_spaced: bool  # PDFium takes the gap before it for a space


def is_japanese(character: str) -> bool:
    return "\u2e80" <= character <= "\ufaff" or "\uff00" <= character <= "\uffef"


def read_sheets(body: bytes) -> list[Sheet]:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(body)) as document:
            if len(document) > limits.PDF_PAGES:
                raise UnreadablePageError(
                    f"a PDF of {len(document):,} pages, past the limit of {limits.PDF_PAGES}"
                )
            sheets = list(_sheets(document))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadablePageError("an encrypted PDF: save a copy with no password") from None
        raise UnreadablePageError("a broken PDF: it is damaged or cut short") from None
    text = "".join(fragment.text for sheet in sheets for fragment in sheet.fragments)
    if sum(map(str.isalpha, text)) < _LEAST_LETTERS:
        raise UnreadablePageError(
            "a scanned PDF, or one with no text: put it through OCR, and import the result"
        )
    return sheets


def _sheets(document: pypdfium2.PdfDocument) -> Iterator[Sheet]:
    characters = 0
    for page in document:
        with closing(page), closing(page.get_textpage()) as text:
            characters += text.count_chars()
            if characters > limits.PDF_CHARACTERS:
                raise UnreadablePageError(f"a PDF past the limit of {limits.PDF_CHARACTERS:,} characters")
            upright = _upright(page)
            boxes = [
                upright.on_rect(*path.get_bounds()) for path in page.get_objects([raw.FPDF_PAGEOBJ_PATH], 1)
            ]
            rules = [Box(left, top, right, bottom) for left, top, right, bottom in boxes]
            sheet = Sheet(
                page.get_width(),
                [rule for rule in rules if rule.right - rule.left < _RULE_POINTS < rule.bottom - rule.top],
                [rule for rule in rules if rule.bottom - rule.top < _RULE_POINTS < rule.right - rule.left],
            )
            for character in _characters(text, upright):
                _add(sheet, character)
        sheet.fragments = [fragment for fragment in sheet.fragments if fragment.text.strip()]
        yield sheet


def _upright(page: pypdfium2.PdfPage) -> pypdfium2.PdfMatrix:
    """From the file's coordinates to those of the sheet as it is shown, measured from its top left corner."""
    turned = pypdfium2.PdfMatrix().rotate(page.get_rotation()).scale(1, -1)
    left, top, _, _ = turned.on_rect(*page.get_bbox())
    return turned.translate(-left, -top)


def _characters(text: pypdfium2.PdfTextPage, upright: pypdfium2.PdfMatrix) -> Iterator[_Character]:
    """Those that the file holds, and not the spaces and line ends that PDFium adds."""
    a, b, c, d, e, f = upright.get()
    box, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    handle, last_object, high_surrogate = text.raw, b"", ""
    size, is_spaced = _USUAL_SIZE, False
    for index in range(text.count_chars()):
        if raw.FPDFText_IsGenerated(handle, index):
            is_spaced = True
            continue
        if (text_object := bytes(raw.FPDFText_GetTextObject(handle, index))) != last_object:
            last_object = text_object
            size, font, is_tex = _font(handle, index, size)
        code = raw.FPDFText_GetUnicode(handle, index)
        letter = "\xad" if code == _LINE_END_HYPHEN else chr(min(code, 0x10FFFF))
        if 0xD800 <= code < 0xDC00:
            high_surrogate = letter
            continue
        if 0xDC00 <= code < 0xE000:
            letter = (high_surrogate + letter).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if letter := _plain(letter, is_tex):
            raw.FPDFText_GetLooseCharBox(handle, index, box)
            raw.FPDFText_GetCharOrigin(handle, index, x, y)
            ends = (a * box.left + c * box.top + e, a * box.right + c * box.bottom + e)
            yield _Character(
                letter, min(ends), max(ends), b * x.value + d * y.value + f, size, font, is_spaced
            )
            is_spaced = False


def _font(handle: object, index: int, size_before: float) -> tuple[float, Font, bool]:
    """A character's size as drawn, its font, and whether that is a nameless bitmap font, as TeX's are."""
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(handle, index, matrix)
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), ctypes.c_int())
    size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
    if size < _LEAST_SIZE:  # a bitmap font states no size
        size = size_before
    family = name.value.decode("latin-1")
    return size, Font(round(size), bool(_BOLD.search(family)), bool(_ITALIC.search(family))), not family


def _plain(letter: str, is_tex: bool) -> str:
    if is_tex and letter in _TEX_CHARACTERS:
        return _TEX_CHARACTERS[letter]
    return " " if letter in "\t\xa0" else "" if letter < " " else without_pdf_glyphs(letter)


def _add(sheet: Sheet, character: _Character) -> None:
    text, left, right, baseline, size, font, is_spaced = character
    line = sheet.fragments[-1] if sheet.fragments else None
    if line is None or _starts_anew(sheet, line, character):
        if not text.isspace():
            sheet.fragments.append(Fragment([StyledText(text, font)], left, right, baseline, size))
        return
    span = line.spans[-1]
    if text.isspace():
        span.text += text
        return
    has_japanese = is_japanese(text[0]) or is_japanese(span.text[-1])
    gap = (left - line.right) / max(size, line.size)
    if not span.text[-1].isspace() and (
        gap > _WORD_GAP or (is_spaced and gap > _TOUCHING and not has_japanese)
    ):
        span.text += " "
    if not line.first_word_right and (has_japanese or span.text[-1].isspace()):
        line.first_word_right = line.right
    if size > line.size and len(line.spans) == 1 and baseline - line.baseline > _RAISED * size:
        span.is_raised, line.baseline = True, baseline  # the line begins with a footnote's mark
    is_raised = size < line.size and line.baseline - baseline > _RAISED * line.size
    if (font, is_raised) == (span.font, span.is_raised):
        span.text += text
    else:
        line.spans.append(StyledText(text, font, is_raised))
    line.right, line.size = max(line.right, right), max(line.size, size)


def _starts_anew(sheet: Sheet, line: Fragment, character: _Character) -> bool:
    em = max(line.size, character.size)
    gap = character.left - line.right
    if abs(character.baseline - line.baseline) > _OTHER_LINE * em:
        return True
    if character.text.isspace() or -em < gap < _TOUCHING * em:
        return False
    return not -2 * em < gap < _WIDE_GAP * em or any(
        line.right - 1 < rule.left < character.left + 1 and rule.top < line.baseline < rule.bottom
        for rule in sheet.vertical_rules
    )
