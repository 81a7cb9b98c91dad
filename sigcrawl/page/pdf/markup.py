"""Rows of paragraphs as HTML: preformatted text, with its type and indents kept."""

import re
import unicodedata
from collections import Counter
from html import escape
from itertools import groupby, pairwise

from sigcrawl.page.pdf.fragments import Fragment, StyledText, is_japanese
from sigcrawl.page.pdf.order import Row
from sigcrawl.page.pdf.paragraphs import Paragraph

_PARAGRAPH_GAP = 0.35  # in ems, over the usual space between lines
_HEADING_SIZE = 1.25
_WIDEST_INDENT = 400
_MAY_LIST_PEOPLE = re.compile(r"[一-鿿]{1,3}\s?\w{1,4}\s?[(（,，、]").match
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "¯": "\u0304"}
_ACCENTED = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-zı])")


def as_html(rows: list[Row]) -> str:
    sizes = Counter(round(each.lines[0].size) for row in rows for cell in row for each in cell)
    [(usual_size, _)] = sizes.most_common(1)
    gaps = [0, *(_top(below) - _bottom(above) for above, below in pairwise(rows))]
    downward = sorted(gap for gap in gaps if gap >= 0)
    line_gap = downward[len(downward) // 4]
    lines = []
    for row, gap in zip(rows, gaps, strict=True):
        if gap > line_gap + _PARAGRAPH_GAP * usual_size:
            lines.append("")
        lines += [_line(paragraph, usual_size) for cell in row for paragraph in cell]
    return "<!doctype html><html><body><pre>\n" + "\n".join(lines) + "</pre></body></html>"


def _line(paragraph: Paragraph, usual_size: int) -> str:
    first = paragraph.lines[0]
    if first.size > _HEADING_SIZE * usual_size:
        return f"</pre><h2>{_paragraph(paragraph).strip()}</h2><pre>"
    return " " * min(round(2 * first.left / usual_size), _WIDEST_INDENT) + _paragraph(paragraph).strip()


def _top(row: Row) -> float:
    return min(cell[0].box.top for cell in row)


def _bottom(row: Row) -> float:
    return max(cell[-1].box.bottom for cell in row)


def _paragraph(paragraph: Paragraph) -> str:
    """A title may fill its line by chance. A span lets the miner cut it from the people after it."""
    lines = paragraph.lines
    for at in range(1, len(lines)):
        if is_japanese(lines[at - 1].text[-1]) and _MAY_LIST_PEOPLE(lines[at].text):
            return f"{_lines(lines[:at])}<span>{_lines(lines[at:])}</span>"
    return _lines(lines)


def _lines(lines: list[Fragment]) -> str:
    spans: list[StyledText] = []
    for line in lines:
        if spans:
            spans[-1].text = _before_next_line(spans[-1].text, line.spans[0].text[0])
        spans += line.spans
    return "".join(
        _span(StyledText("".join(span.text for span in alike), *look))
        for look, alike in groupby(spans, lambda span: (span.font, span.is_raised))
    )


def _before_next_line(text: str, following: str) -> str:
    if text.endswith("\xad"):
        return text[:-1] if following.islower() else f"{text[:-1]}-"
    return text if is_japanese(text[-1]) or is_japanese(following) or text[-1] in "- " else f"{text} "


def _span(span: StyledText) -> str:
    text = _ACCENTED.sub(_with_accent, span.text.replace("\xad", "-"))
    tags = ["sup"] if span.is_raised else ["b"] * span.font.bold + ["i"] * span.font.italic
    return "".join(
        [*(f"<{tag}>" for tag in tags), escape(text, quote=False), *(f"</{tag}>" for tag in tags[::-1])]
    )


def _with_accent(match: re.Match[str]) -> str:
    """TeX draws an accent and then its letter."""
    return unicodedata.normalize("NFC", match[2].replace("ı", "i") + _ACCENTS[match[1]])
