"""What a page's title and headings say of the parts below them."""

import re
from functools import cached_property
from itertools import islice

from sigcrawl.miner.regions import Anchors, upwards
from sigcrawl.miner.styles import HEADINGS, HIDDEN
from sigcrawl.offers.listing.landmarks import WORDS, Placement, size
from sigcrawl.page import Element, Page
from sigcrawl.text import fold

ANY_HEADING = ", ".join(sorted(HEADINGS))

_MINOR = HEADINGS - {"h1", "h2"}
_SORTING = re.compile(r"順|並び?べ?替|\bsort|\border\b|\bfilter|ワード", re.IGNORECASE)
_OF_GOODS = re.compile("価格|一覧|price|products", re.IGNORECASE)
_TITLE_BREAK = re.compile(r"\s[-–/]\s|[|｜:：>＞]")
_OVERLAY = (
    f"aside, footer, dialog, [role=dialog], {HIDDEN}, "
    "div:is([class*=modal], [class*=drawer], [class*=popup], [class*=mini][class*=cart], [class*=dropdown])"
)
# A box of its own, whose heading is for what it holds, or for what a script will put in it.
_OWN_CONTENT = "ul, ol, dl, div[id]:empty, :is(h1, h2, h3, h4, h5, h6) ~ div"
_UNREAD = "script, style, select"
_LONGEST = 50
_LONGEST_INTRODUCTION = 200  # characters, from the page's heading to its listing
_SIBLINGS = 6
_REACH = 2  # how many things may stand between a heading and what it counts against


class Headings:
    def __init__(self, page: Page, anchors: Anchors) -> None:
        self._page = page
        self._anchors = anchors
        self._said: dict[tuple[Element, int], Placement] = {}
        self._latest: dict[Element, Placement] = {}

    def over(self, element: Element, passed: int = 0) -> Placement:
        """What the nearest heading before the element says. `passed` counts what lies between already."""
        if (element, passed) not in self._said:
            self._said[element, passed] = self._latest[element] = self._find(element, passed)
        return self._said[element, passed]

    def _find(self, element: Element, passed: int) -> Placement:
        parent = element.parent
        if element is self._page.root or not isinstance(parent, Element):
            return Placement.UNMARKED
        # What leads up to the first of several prices in a list is the list's own, and parts it from nothing.
        priced = self._anchors.branches.get(parent, ())
        is_listed = len(priced) > 1 and priced[1].tag == element.tag
        passed = 0 if is_listed else passed
        for sibling in _before(element):
            if sibling in self._anchors.branches and sibling.tag not in HEADINGS:
                return self._latest.get(sibling, Placement.UNMARKED)
            said = None if sibling.tag == "td" else self.says(sibling)
            if said is Placement.UNMARKED and sibling.tag in _MINOR:
                break
            if said:
                reach = _REACH if sibling.tag in HEADINGS else _REACH - 1
                return said if said is Placement.MAIN or passed < reach else Placement.UNMARKED
            passed = min(_REACH, passed + _is_content(sibling, is_listed))
        return self.over(parent, passed)

    def leads_to(self, row: Element) -> bool:
        """Whether the row follows the page's own heading, with few words and no heading or price between."""
        subject, words = self.plain_first_rank, 0
        for sibling in (sibling for node in upwards(row) if subject for sibling in _before(node)):
            words += size(sibling) - sum(map(size, sibling.select(_UNREAD)))
            if sibling in self._anchors.branches or words > _LONGEST_INTRODUCTION:
                return False
            if headings := [sibling] if sibling.tag in HEADINGS else sibling.select(ANY_HEADING):
                return headings[-1] is subject
        return False

    def says(self, element: Element) -> Placement | None:
        """What an element says of those after it, if it is a heading or holds little but one."""
        if element.tag in ("aside", "nav", "footer"):
            return None
        heading = element if element.tag in HEADINGS else element.select_one(ANY_HEADING)
        words = _short_text(heading or element)
        if words and heading and self._is_the_subject(heading, words):
            return Placement.MAIN
        if not words or not _is_only_a_heading(element, heading) or _SORTING.search(words):
            return None
        for placement, pattern in WORDS.items():
            if pattern.search(words) and (heading or placement is not Placement.FEES):
                return Placement.MAIN if self._is_the_subject(element, words) else placement
        return Placement.UNMARKED if heading else None

    def _is_the_subject(self, heading: Element, words: str) -> bool:
        """Whether it says what the whole page is about: a ranking's own page lists a ranking."""
        if heading.select_one("a") or heading.closest("a"):
            return False
        return heading is self.first_rank or (len(words) > 1 and fold(words) in self._title_parts)

    @cached_property
    def first_rank(self) -> Element | None:
        """The page's own `<h1>`, which comes after the one that the shop's name may have."""
        found = [heading for heading in self._page.root.select("h1") if not heading.closest(_OVERLAY)]
        return found[-1] if 0 < len(found) < 3 else None

    @property
    def plain_first_rank(self) -> Element | None:
        """The same, unless it is a link or a picture, as the shop's name is."""
        heading = self.first_rank
        return None if not heading or heading.closest("a") or heading.select_one("a, img") else heading

    @cached_property
    def guide_subject(self) -> str:
        """The page's subject, if that is postage, payment, the cart or the like."""
        subjects = (
            _TITLE_BREAK.split(self._page.title)[0],
            _short_text(self.first_rank) if self.first_rank else "",
        )
        return next(
            (each for each in subjects if WORDS[Placement.FEES].search(each) and not _OF_GOODS.search(each)),
            "",
        )

    @cached_property
    def _title_parts(self) -> set[str]:
        return {fold(part) for part in _TITLE_BREAK.split(self._page.title)} - {""}


def _before(element: Element) -> list[Element]:
    siblings = islice(element.previous_siblings, 3 * _SIBLINGS)
    found = (node for node in siblings if type(node) is Element and node.tag not in ("script", "style"))
    return list(islice(found, _SIBLINGS))


def _is_only_a_heading(element: Element, heading: Element | None) -> bool:
    controls = len(element.find_all(["a", "select", "button", "input"], limit=3)) + (element.tag == "a")
    texts = len(list(islice(element.stripped_strings, 5)))
    if element is heading:
        return controls < 3
    return (
        controls <= (2 if heading else 0)
        and texts < 4 + bool(heading)
        and not element.select_one(_OWN_CONTENT)
    )


def _is_content(element: Element, is_listed: bool) -> int:
    """An empty list or box is one that a script fills, and so ends its heading's reach."""
    if any(element.stripped_strings):
        return not is_listed and element.tag not in ("thead", "caption")
    return _REACH * element.matches("ul, ol, div[id]")


def _short_text(element: Element) -> str:
    """The element's text, or its picture's, if there is little."""
    text = " ".join(islice(element.stripped_strings, 12))
    if not text and (picture := element if element.tag == "img" else element.select_one("img[alt]")):
        text = picture.attr("alt") or ""
    return text if len(text) <= _LONGEST else ""
