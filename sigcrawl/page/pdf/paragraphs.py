"""Lines that were wrapped because the next word did not fit, joined again."""

import re
from dataclasses import dataclass

from sigcrawl.page.pdf.fragments import Box, Font, Fragment, Sheet

# In ems.
_FARTHEST_LINE = 1.9
_HANGING_INDENT = 7
_SAME_EDGE = 0.5
_NEAR_MARGIN = 5
_LONG_LINE = 15
_SLACK = 1.2

_STARTS_ITEM = re.compile(r"[○〇◯●◎■□◆◇・•]|\d{1,2}[:：.]\d\d|(?:\d\d?[.．]|[(（\[]\d\d?[)）\]])\s")
_IS_TIME_RANGE = re.compile(r"\d\d?[:：]\d\d\s?[-–－~～〜]\s?\d\d?[:：]\d\d\s*").fullmatch
_UNFINISHED = re.compile(r"(?:[,;:&-]|\s[a-z]{1,4}|[^\x00-\u2e7f])$")


@dataclass(slots=True, eq=False)
class Paragraph:
    lines: list[Fragment]
    raised_by: float = 0.0  # to the top of its row

    @property
    def box(self) -> Box:
        left, right = min(line.left for line in self.lines), max(line.right for line in self.lines)
        top, bottom = self.lines[0].box.top, self.lines[-1].box.bottom
        return Box(left, top - self.raised_by, right, bottom - self.raised_by)


def paragraphs_of(sheet: Sheet) -> list[Paragraph]:
    """In the order of the file, where a paragraph's lines follow one another."""
    paragraphs: list[Paragraph] = []
    for line in sheet.fragments:
        if paragraphs and _goes_on(sheet, paragraphs[-1].lines[-1], line):
            paragraphs[-1].lines.append(line)
        else:
            paragraphs.append(Paragraph([line]))
    return paragraphs


def _goes_on(sheet: Sheet, above: Fragment, line: Fragment) -> bool:
    em = above.size
    if not 0.5 * em < line.baseline - above.baseline < _FARTHEST_LINE * em:
        return False
    if (
        abs(line.left - above.left) > _HANGING_INDENT * em
        or line.right < above.left
        or line.left > above.right
    ):
        return False
    last, first = above.spans[-1], line.spans[0]
    if first.is_raised or not (last.is_raised or last.font == first.font):
        return False
    if any(
        above.baseline < rule.middle < line.box.top + 1 and rule.left < line.left < rule.right
        for rule in sheet.horizontal_rules
    ):
        return False
    before, after = above.text.rstrip(), line.text
    if before.endswith("\xad") or _IS_TIME_RANGE(before + after):
        return True
    if after[0].islower() and _is_long(above):
        return True
    if _STARTS_ITEM.match(after) or (after[0].isupper() and not _leads_into_capital(before, first.font)):
        return False
    first_word = (line.first_word_right or line.right) - line.left
    edge = _right_edge(sheet, above)
    return edge is not None and above.right + first_word + _SLACK * em > edge


def _is_long(line: Fragment) -> bool:
    return line.right - line.left > _LONG_LINE * line.size


def _leads_into_capital(before: str, font: Font) -> bool:
    """A title and its authors may share a plain font, and the first may fill its line by chance."""
    return (
        font.bold or font.italic or before.count("(") > before.count(")") or bool(_UNFINISHED.search(before))
    )


def _right_edge(sheet: Sheet, line: Fragment) -> float | None:
    """How far the line could have run: to its cell's rule, or as far as the lines of its column do."""
    rules = [rule.left for rule in sheet.vertical_rules if rule.top < line.baseline < rule.bottom]
    if beyond := [left for left in rules if left > line.right - 1]:
        return min(beyond) - 0.5 * line.size
    beside = [
        other.left
        for other in sheet.fragments
        if other.left > line.right and abs(other.baseline - line.baseline) < 2 * line.size
    ]
    bound = min(beside, default=sheet.width)
    ends = sorted(
        (
            other.right
            for other in sheet.fragments
            if other.left < line.right and line.right <= other.right <= bound
        ),
        reverse=True,
    )
    # A line that is merely the longest on its sheet shows no edge: it must reach a margin, or have equals.
    margin = bound if beside else sheet.width - min(other.left for other in sheet.fragments)
    if ends and ends[0] > margin - _NEAR_MARGIN * line.size:
        return ends[0]
    if not (beside or _is_long(line)):
        return None  # short lines of kanji are often equals by chance
    justified = (
        end for end, third in zip(ends, ends[2:], strict=False) if end - third < _SAME_EDGE * line.size
    )
    return next(justified, None)
