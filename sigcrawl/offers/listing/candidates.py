"""The readings of a page that are worth trying, each with a cheap guess at how many records it holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise

from sigcrawl.miner.records import Layout, children, rows_beside
from sigcrawl.miner.regions import Anchors, Region, nested_records
from sigcrawl.miner.styles import TYPE_TAGS
from sigcrawl.page import Element
from sigcrawl.page.runs import UNSEEN

_AMOUNTS = re.compile(r"[$¥￥£€₹\\][ \d,.]*|\d[\d,.]*(?= ?(?:[円%％€]|pt|ポイント))|\d+[,.]\d[\d,.]*")
_LETTER = re.compile(r"[^\W\d円]")
_SAMPLE = 6
_LONGEST_LONE_RECORD = 1_500


@dataclass(frozen=True, slots=True)
class CandidateRegion:
    region: Region
    layout: Layout
    count: float  # about how many records it may hold
    priority: float  # the higher, the sooner it is tried
    as_blocks: bool = False  # the rows to cut are the lines inside each element, not the elements

    @property
    def blocks(self) -> Region:
        return self.region.as_blocks() if self.as_blocks else self.region

    @property
    def looks_like_cards(self) -> bool:
        """Whether its elements have links or pictures."""
        return self.layout is Layout.ELEMENTS and self.priority > self.count


def may_repeat(region: Region) -> CandidateRegion | None:
    """The usual case, and so the first to try: each of the region's elements is a record."""
    if not region.repeats:
        return None
    sample = _sample(region.rows)
    count = len(region.rows) * _variety(sample)
    card_parts = sum(
        bool(row.select_one("img")) + bool(row.select_one("a") or row.tag == "a") for row in sample
    )
    priority = count * (0.1 + card_parts / len(sample)) ** 2
    return CandidateRegion(region, Layout.ELEMENTS, count, priority) if count else None


def nested(regions: list[Region], anchors: Anchors) -> Iterator[CandidateRegion]:
    for chain in nested_records(regions, anchors):
        yield CandidateRegion(chain, Layout.NESTED, len(chain.rows), len(chain.rows))


def other_layouts(region: Region, anchors: Anchors) -> Iterator[CandidateRegion]:
    """The other ways in which the region could hold records. Of equals, the plainer is tried first."""
    rows, count = region.rows, len(region.rows)
    if count == 1:
        yield CandidateRegion(region, Layout.ELEMENTS, 1, 1)
    yield from larger_records(region)
    if _may_be_columns(region, anchors):
        yield CandidateRegion(region, Layout.COLUMNS, count, count - 0.1)
    if rows[0].tag not in TYPE_TAGS and any(_has_lines(row, anchors) for row in _sample(rows)[:4]):
        lines = sum(_loose_anchors(row, anchors) for row in rows)
        if lines > count:
            yield CandidateRegion(region, Layout.LINES, lines, lines)
            yield CandidateRegion(region, Layout.ROWS, lines, lines, as_blocks=True)


def larger_records(region: Region, least_parted: float = 0) -> Iterator[CandidateRegion]:
    """Where words stand between the region's elements, each may be only a part of its record."""
    if region.repeats and _share_parted(region) > least_parted:
        yield CandidateRegion(region, Layout.ROWS, len(region.rows), len(region.rows) - 0.2)


def may_be_a_lone_record(element: Element, anchors: Anchors) -> bool:
    """Unless it is the page or long, or the element inside it has all its words, links and pictures."""
    sizes = accumulate(map(len, element.stripped_strings))
    if element is anchors.root or any(size > _LONGEST_LONE_RECORD for size in sizes):
        return False
    inner = anchors.branches[element]
    return (
        len(inner) != 1
        or element.tag in ("a", "tr")
        or inner[0].text.strip() != element.text.strip()
        or len(inner[0].select("a, img")) + (inner[0].tag == "a") != len(element.select("a, img"))
    )


def _sample(rows: list[Element]) -> list[Element]:
    return rows[:: max(1, len(rows) // _SAMPLE)][:_SAMPLE]


def _variety(rows: list[Element]) -> float:
    """How far rows differ in more than their amounts. Products do, and price tags do not."""
    texts = "\n".join([" ".join(islice(row.stripped_strings, 10))[:80].replace("\n", "") for row in rows])
    words = set(_AMOUNTS.sub("", texts).split("\n"))
    if len(words) > 1 and _LETTER.search("".join(words)):
        return float((len(words) / len(rows)) ** 0.5)
    marks = {
        tuple(mark.attr("href") or mark.attr("alt") for mark in found)
        for row in rows
        if (found := row.select("a[href], img[alt]"))
    }
    is_a_name = any(len(_LETTER.findall(word)) > 1 for word in words)  # the same for all, at different prices
    return max(0.9 * len(marks) / len(rows), 0.3 * is_a_name)


def _has_lines(element: Element, anchors: Anchors) -> bool:
    if (
        element not in anchors.held
        and len(branches := anchors.branches[element]) == 1
        and branches[0].tag not in TYPE_TAGS
    ):
        return False
    return element.tag == "pre" or any(
        child.tag == "br" or (child.tag in TYPE_TAGS and child.select_one("br"))
        for child in children(element)
    )


def _loose_anchors(element: Element, anchors: Anchors) -> int:
    """The anchors in an element's running text, however many type styles were left open around them."""
    count, waiting = 0, [element]
    for inner in waiting:
        styled = [branch for branch in anchors.branches[inner] if branch.tag in TYPE_TAGS]
        count += anchors.held.get(inner, 0) + len(anchors.branches[inner]) - len(styled)
        waiting += styled
    return count


def _share_parted(region: Region) -> float:
    """How often words stand between one row and the next."""
    pairs = [
        pair for block in islice(region.blocks.values(), _SAMPLE) for pair in pairwise(block[: 2 * _SAMPLE])
    ]
    return sum(_is_parted(*pair) for pair in pairs) / max(1, len(pairs))


def _is_parted(one: Element, other: Element) -> bool:
    for node in islice(one.next_siblings, 40):
        if node is other:
            break
        if node.text.strip() and not (type(node) is Element and node.tag in UNSEEN):
            return True
    return False


def _has_words(cell: Element) -> bool:
    return bool(cell.text.strip() or cell.select_one("img[alt]:not([alt=''])"))


def _may_be_columns(region: Region, anchors: Anchors) -> bool:
    """Whether a row of several cells and no price stands above or below a row with prices."""
    if not region.repeats and region.rows[0].tag != "td":
        return False
    return any(
        neighbour not in anchors.branches
        and neighbour.tag == row.tag
        and (row.tag == "tr" or len(children(neighbour)) == len(children(row)))
        and sum(cell.tag != "th" and _has_words(cell) for cell in children(neighbour)) > 1
        for row in islice(region.blocks, 3)
        for neighbour in rows_beside(row)
    )
