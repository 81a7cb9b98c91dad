"""Text that a ruled table centres in its cell, raised to the top of its row so that it is read first."""

from collections import defaultdict

from sigcrawl.page.pdf.fragments import Sheet
from sigcrawl.page.pdf.paragraphs import Paragraph


def raise_lone_paragraphs(sheet: Sheet, paragraphs: list[Paragraph]) -> None:
    """A cell of several paragraphs stays, because they may line up with those of the next cell."""
    rows = defaultdict[int, dict[int, list[Paragraph]]](dict)
    for paragraph in paragraphs if sheet.vertical_rules else ():
        if corner := _corner(sheet, paragraph):
            top, left = corner
            rows[top].setdefault(left, []).append(paragraph)
    for cells in rows.values():
        highest = min(paragraph.box.top for cell in cells.values() for paragraph in cell)
        for first, *others in cells.values():
            if not others:
                first.raised_by = first.box.top - highest


def _corner(sheet: Sheet, paragraph: Paragraph) -> tuple[int, int] | None:
    """Where the rules above it and to its left are, if it has both."""
    box = paragraph.box
    x, y = (box.left + box.right) / 2, paragraph.lines[0].box.middle
    above = [rule.top for rule in sheet.horizontal_rules if rule.left < x < rule.right and rule.top < y]
    beside = [rule.left for rule in sheet.vertical_rules if rule.top < y < rule.bottom and rule.left < x]
    return (round(max(above)), round(max(beside))) if above and beside else None
