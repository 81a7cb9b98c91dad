"""Whether a part of a page is its main content, or a side bar, a ranking or a recommendation."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise, takewhile

from sigcrawl.miner.records import Layout, children
from sigcrawl.miner.regions import Anchors, Region, are_alike, shape_of, upwards
from sigcrawl.miner.styles import HIDDEN
from sigcrawl.offers.listing import landmarks
from sigcrawl.offers.listing.controls import Controls
from sigcrawl.offers.listing.headings import ANY_HEADING, Headings
from sigcrawl.offers.listing.landmarks import MOST_IN_A_SIDE_BAR, MOST_SUGGESTIONS, Placement, size
from sigcrawl.offers.paging.next_link import next_page
from sigcrawl.offers.paging.next_marks import names_of
from sigcrawl.page import Element, Page
from sigcrawl.page.runs import UNSEEN

_AFTER_A_HEADING = f":scope > :is({ANY_HEADING}) + *"
_CARD_EDGE = ":is(article, li, main) :is(header, footer), :is(li, a) :is([class*=header], [class*=footer])"
_MAIN = "main, [role=main]"
_CONTENT = re.compile(r"main|content|cent(?:er|re)|primary", re.IGNORECASE)
_RANKING = re.compile(r"ランキング|売れ筋|ranking|best ?sell|top \d", re.IGNORECASE)
_NOT_CONTENT = "a, label, button, select, script, style, noscript, template, svg, nav, aside, footer"
_MOST_COLUMNS = 4
_LIKE_A_CARD = 0.7
_MOST_OF_THE_PAGE = 0.7
_MOST_OF_THE_WORDS = 0.5


class Placements:
    def __init__(self, page: Page, anchors: Anchors) -> None:
        self.headings = Headings(page, anchors)
        self.controls = Controls(page, anchors)
        self._page = page
        self._anchors = anchors
        self._by_name: dict[Element, Placement] = {page.root: Placement.UNMARKED}
        self._widest: dict[Element, Element | None] = {}

    def of(self, row: Element, alone: bool) -> Placement:
        """Among other rows, a row's own classes (such as "featured") say nothing of the list."""
        return self._named(row if alone else self._parent(row)).joined(self.headings.over(row))

    def sort(self, region: Region, layout: Layout) -> dict[Placement, list[Element]]:
        """A region's rows by their placement, in page order."""
        placed: list[tuple[Placement, list[Element]]] = []
        for parent, rows in region.blocks.items():
            headed = set(parent.select(_AFTER_A_HEADING)) if layout is Layout.ELEMENTS else ()
            starts = [0, *(at for at, row in enumerate(rows) if at and row in headed)] if headed else [0]
            alone = len(region.rows) == 1 or rows[0] is parent
            placed += [(self.of(rows[at], alone), rows[at:end]) for at, end in pairwise([*starts, len(rows)])]
        # Later sections of the main content have headings of their own, which mark nothing.
        unmarked = min(Placement.UNMARKED, *(placement for placement, _ in placed))
        parts: dict[Placement, list[Element]] = {}
        for placement, rows in placed:
            parts.setdefault(unmarked if placement is Placement.UNMARKED else placement, []).extend(rows)
        return parts

    def may_stand_alone(self, name: Element, price: Element) -> bool:
        """Whether a lone name and price are a product, and not a heading or a side bar's first entry."""
        heading = name.closest(ANY_HEADING)
        said = heading and not heading.select_one("a") and self.headings.says(heading)
        if said and said is not Placement.UNMARKED:
            return False
        fields = (
            self._parent(edge) if (edge := field.closest(_CARD_EDGE)) else field for field in (name, price)
        )
        return all(self._named(field) is not Placement.ASIDE for field in fields)

    def are_page_columns(self, rows: list[Element]) -> bool:
        """A side bar and the content each hold prices too, and repeat as records do."""
        if not 1 < len(rows) <= _MOST_COLUMNS:
            return False
        if any(map(landmarks.is_plainly_a_frame, rows)):
            return True
        headed = [row for row in rows if self.headings.plain_first_rank and row.select_one("h1")]
        content = headed or [row for row in rows if _CONTENT.search(row.attr("id") or "")]
        return len(content) == 1 and not all(
            are_alike(shape_of(row), shape_of(content[0]), _LIKE_A_CARD) for row in rows
        )

    def may_be_mismarked(self, rows: list[Element], placement: Placement) -> bool:
        """Whether records that are marked as a side bar or a ranking are what the page is for."""
        frames = self._frames_around(rows[0])
        if self.is_outside_main(rows[0]) and (frames or len(rows) <= MOST_SUGGESTIONS):
            return False
        if any(map(self._has_a_rival, frames)):
            return False
        if next_page(self._page) or _RANKING.search(self._page.title):
            return True
        if self.share_of(rows) > (0.3 if placement is Placement.ASIDE else 0.6):
            return True
        if len(rows) > (2 if frames else 1) * MOST_SUGGESTIONS:
            return True
        if any(frame.tag in landmarks.FRAME_TAGS or landmarks.is_named_a_side_bar(frame) for frame in frames):
            return False
        # A name such as "right-col" is given to the content as often as to a side bar, which is seldom long.
        is_long = bool(frames) and len(rows) > MOST_IN_A_SIDE_BAR
        if placement is Placement.ASIDE and (is_long or self.headings.leads_to(rows[0])):
            return True
        return bool(self.controls.sorting) or self.are_the_content(rows)

    @cached_property
    def unpriced_cards(self) -> int:
        """How many like cards the content shows with no price, as when a script is to fill those in."""
        alike: Counter[tuple[str, str | None, int]] = Counter()
        for link in self._page.root.select("a[href]:has(img)"):
            card = next((node for node in upwards(link)[:4] if node.text.strip()), None)
            if card and card not in self._anchors.branches:
                is_content = self.of(card, alone=False) <= Placement.UNMARKED
                alike[card.tag, card.attr("class"), len(list(card.ancestors))] += is_content
        return max(alike.values(), default=0)

    def are_the_content(self, rows: list[Element]) -> bool:
        """Whether, menus apart, the page says little else. Long menus make any listing's share small."""
        inside = {*rows, *(inner for row in rows for inner in row.iter_elements())}
        menus = self._page.root.select(_NOT_CONTENT)
        outermost = (
            menu for menu in menus if menu not in inside and not self._parent(menu).closest(_NOT_CONTENT)
        )
        return sum(map(size, rows)) > _MOST_OF_THE_WORDS * (size(self._page.root) - sum(map(size, outermost)))

    def is_outside_main(self, element: Element) -> bool:
        main = None if element.closest(_MAIN) else self._main
        return bool(main and main not in upwards(element) and element not in main.ancestors)

    def is_in_the_frame(self, element: Element) -> bool:
        return any(not self._holds_the_content(frame) for frame in self._frames_around(element))

    def _frames_around(self, element: Element) -> list[Element]:
        around = takewhile(lambda node: node is not self._page.root, upwards(element)[1:])
        return list(filter(landmarks.is_named_for_the_frame, around))

    def share_of(self, elements: list[Element]) -> float:
        return sum(map(size, elements)) / self.page_size

    @cached_property
    def page_size(self) -> int:
        root = self._page.root
        return max(1, size(root) - sum(map(size, root.select("script, style, select"))))

    @cached_property
    def _main(self) -> Element | None:
        found = self._page.root.select(f"{_MAIN}, #main")
        stated = next((each for each in found if each.matches(_MAIN)), None)
        return stated or next((each for each in found[:1] if self.share_of([each]) > 0.1), None)

    def _parent(self, element: Element) -> Element:
        parent = element.parent
        return parent if isinstance(parent, Element) and element is not self._page.root else self._page.root

    def _named(self, element: Element) -> Placement:
        if element not in self._by_name:
            self._by_name[element] = self._named(self._parent(element)).joined(self._own_name(element))
        return self._by_name[element]

    def _own_name(self, element: Element) -> Placement:
        if landmarks.is_named_for_the_frame(element) and not self._holds_the_content(element):
            return Placement.ASIDE
        placement = landmarks.named_placement(element)
        if element.matches(HIDDEN):
            placement = placement.joined(Placement.SHOWCASE)
        is_marked = placement in (Placement.ASIDE, Placement.SHOWCASE)
        is_the_content = is_marked and (element.select_one("main, h1") or self.controls.page_through(element))
        return Placement.UNMARKED if is_the_content else placement

    def _holds_the_content(self, element: Element) -> bool:
        """A wrapper may be named for the frame around it, and the right-hand column may be the main one."""
        if self.controls.page_through(element):
            return True
        if self._main and self._main not in element.ancestors:
            return element is self._main or element in self._main.ancestors
        is_most = self.share_of([element]) > _MOST_OF_THE_PAGE
        if is_most and (not self._has_a_rival(element) or _is_left_open(element)):
            return True
        if element.tag in landmarks.FRAME_TAGS:
            return False
        if (heading := self.headings.plain_first_rank) and element in heading.ancestors:
            return True
        is_by_place = not landmarks.is_named_a_side_bar(element)
        return is_by_place and element is self._widest_child(self._parent(element))

    def _has_a_rival(self, element: Element) -> bool:
        """A side bar is still one when the content beside it is nearly empty."""
        widest = self._widest_child(self._parent(element))
        return bool(widest and widest is not element and _is_named_the_content(widest))

    def _widest_child(self, parent: Element) -> Element | None:
        """The one that is named as the content, or else holds the most text. None for an only child."""
        if parent not in self._widest:
            found = [child for child in children(parent) if child.tag not in ("script", "style")]
            named = list(filter(_is_named_the_content, found))
            self._widest[parent] = max(named or found, key=size) if len(found) > 1 else None
        return self._widest[parent]


def _is_left_open(element: Element) -> bool:
    """A header with no closing tag takes in the rest of the page. A side bar may come last by design."""
    if element.tag in ("aside", "footer") or landmarks.is_named_a_side_bar(element):
        return False
    following = (node for each in upwards(element) for node in each.next_siblings if type(node) is Element)
    return not any(node.tag not in UNSEEN and size(node) for node in following)


def _is_named_the_content(element: Element) -> bool:
    return bool(_CONTENT.search(f"{element.tag} {names_of([element])}"))
