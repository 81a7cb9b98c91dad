"""Whether a part of a page is its main content, or a side bar, a ranking or a recommendation."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise, takewhile

from sigcrawl.miner.records import Layout, children
from sigcrawl.miner.regions import Anchors, Region, common_ancestor, upwards
from sigcrawl.miner.styles import HIDDEN
from sigcrawl.offers.listing import landmarks
from sigcrawl.offers.listing.headings import ANY_HEADING, Headings
from sigcrawl.offers.listing.landmarks import Placement, size
from sigcrawl.offers.paging.addresses import href_of, is_paged
from sigcrawl.offers.paging.next_link import next_page
from sigcrawl.offers.paging.next_marks import names_of
from sigcrawl.page import Element, Page

_AFTER_A_HEADING = f":scope > :is({ANY_HEADING}) + *"
_CARD_EDGE = ":is(article, li, main) :is(header, footer), :is(li, a) :is([class*=header], [class*=footer])"
_MAIN = "main, [role=main]"
_CONTENT = re.compile(r"main|content|cent(?:er|re)|primary", re.IGNORECASE)
_RANKING = re.compile(r"ランキング|売れ筋|ranking|best ?sell|top \d", re.IGNORECASE)
_BY_PRICE = re.compile(
    r"[安高低]い順|価格順|"
    r"^\s*(?:(?:sort )?by )?(?:price|preis|prix|precio|preço)\W*(?:$|low|asc|auf|croi)|lowest price",
    re.IGNORECASE,
)
_FEW_OPTIONS = "select:not(:has(> :nth-child(25))) option"
_NOT_CONTENT = "a, label, button, select, script, style, noscript, template, svg, nav, aside, footer"
_MOST_OF_THE_PAGE = 0.7
_MOST_OF_THE_WORDS = 0.5
_MOST_IN_A_SIDE_BAR = 10
_FEWEST_IN_A_LIST = 3
MOST_SUGGESTIONS = 20


class Placements:
    def __init__(self, page: Page, anchors: Anchors) -> None:
        self.headings = Headings(page, anchors)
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
        is_long = bool(frames) and len(rows) > _MOST_IN_A_SIDE_BAR
        if placement is Placement.ASIDE and (is_long or self.headings.leads_to(rows[0])):
            return True
        return bool(self.sort_options) or self.are_the_content(rows)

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

    def lies_apart_from_the_controls(self, rows: list[Element]) -> bool:
        """Whether the pager and the choice of order are in another part, and most prices are too."""
        part, anchors = self._own_part(rows), self._anchors
        if part is self._page.root or 2 * len(anchors.under(part)) >= len(anchors.held):
            return False
        following = next_page(self._page) or ""
        controls = self.sort_options + [
            link
            for link in self._page.root.select("a[href]")
            if len(href := href_of(link)) > 3
            and (following.endswith(href) or (link.text.strip().isdecimal() and is_paged(href)))
        ]
        return bool(controls) and not any(part in control.ancestors for control in controls)

    def _own_part(self, rows: list[Element]) -> Element:
        """The largest element around the rows that holds no other list of prices."""
        part, others = common_ancestor(rows[0], rows[-1]), 0
        while part is not self._page.root:
            beside = (each for each in self._anchors.branches[self._parent(part)] if each is not part)
            others += sum(len(self._anchors.under(each)) for each in beside)
            if others >= _FEWEST_IN_A_LIST:
                break
            part = self._parent(part)
        return part

    @cached_property
    def sort_options(self) -> list[Element]:
        """A choice of order by price is offered for a listing, and never for suggestions."""
        return [option for option in self._page.root.select(_FEW_OPTIONS) if _BY_PRICE.search(option.text)]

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
        if landmarks.is_a_narrow_column(element):
            return Placement.ASIDE
        placement = landmarks.named_placement(element)
        if element.matches(HIDDEN):
            placement = placement.joined(Placement.SHOWCASE)
        is_marked = placement in (Placement.ASIDE, Placement.SHOWCASE)
        return Placement.UNMARKED if is_marked and element.select_one("main, h1") else placement

    def _holds_the_content(self, element: Element) -> bool:
        """A wrapper may be named for the frame around it, and the right-hand column may be the main one."""
        if self._main and self._main not in element.ancestors:
            return element is self._main or element in self._main.ancestors
        if self.share_of([element]) > _MOST_OF_THE_PAGE and not self._has_a_rival(element):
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


def _is_named_the_content(element: Element) -> bool:
    return bool(_CONTENT.search(f"{element.tag} {names_of([element])}"))
