"""What a page's pager and choice of order say of which list is the listing."""

import re
from functools import cached_property
from itertools import takewhile

from sigcrawl.miner.regions import Anchors, common_ancestor, upwards
from sigcrawl.offers.listing.landmarks import MOST_IN_A_SIDE_BAR, MOST_SUGGESTIONS
from sigcrawl.offers.paging.addresses import href_of, is_paged
from sigcrawl.offers.paging.next_link import next_page
from sigcrawl.page import Element, Page

_BY_PRICE = re.compile(
    r"[安高低]い順|価格順|"
    r"^\s*(?:(?:sort )?by )?(?:price|preis|prix|precio|preço)\W*(?:$|low|asc|auf|croi)|lowest price",
    re.IGNORECASE,
)
_FEW_OPTIONS = "select:not(:has(> :nth-child(25))) option"
# A control's address or value is in English whatever the page's language.
_SORTS_BY_PRICE = re.compile(r"(?:sort|order)\w*[=/][^&]*price|price\W?_?(?:asc|desc)", re.IGNORECASE)
_SORTING = "select:is([name*=sort i], [id*=sort i], [name*=orderby i])"
_MENUS = "header, nav, footer"  # which lead to other listings
_FEWEST_IN_A_LIST = 3


class Controls:
    def __init__(self, page: Page, anchors: Anchors) -> None:
        self._page = page
        self._anchors = anchors

    @cached_property
    def sorting(self) -> list[Element]:
        """A choice of order by price is offered for a listing, and never for suggestions."""
        root = self._page.root
        return [option for option in root.select(_FEW_OPTIONS) if _BY_PRICE.search(option.text)] or [
            each
            for each in root.select("a[href*=rice], option[value*=rice]")
            if _SORTS_BY_PRICE.search(href_of(each) or each.attr("value") or "") and not each.closest(_MENUS)
        ]

    def page_through(self, element: Element) -> bool:
        """Whether it holds many prices and the pager. No side bar does, but a header left unclosed may."""
        held = len(self._anchors.under(element)) if element in self._anchors.branches else 0
        return held > MOST_IN_A_SIDE_BAR and element in self._pagers

    def are_elsewhere(self, rows: list[Element]) -> bool:
        """Whether they go with another list. A choice of order is above its list, a pager on either side."""
        part, total = common_ancestor(rows[0], rows[-1]), len(self._anchors.held)
        own = len(self._anchors.under(part))
        if own == total or (len(rows) > MOST_SUGGESTIONS and 2 * own >= total):
            return False
        part = self._widened(part)
        if part is self._page.root or not (self._toolbars or self._pagers):
            return False
        above = {part, *takewhile(self._is_no_list, part.previous_siblings)}
        below = set(takewhile(self._is_no_list, part.next_siblings))
        return above.isdisjoint(self._toolbars | self._pagers) and below.isdisjoint(self._pagers)

    @cached_property
    def _toolbars(self) -> set[Element]:
        """The choices of order, and the elements around them."""
        return {node for each in self.sorting or self._page.root.select(_SORTING) for node in upwards(each)}

    @cached_property
    def _pagers(self) -> set[Element]:
        """The links to other pages, and the elements around them."""
        following = next_page(self._page) or ""
        return {
            node
            for link in self._page.root.select("a[href]")
            if len(href := href_of(link)) > 3
            and (following.endswith(href) or (link.text.strip().isdecimal() and is_paged(href)))
            for node in upwards(link)
        }

    def _widened(self, part: Element) -> Element:
        """The largest element around it that holds no other list of prices."""
        while part is not self._page.root and isinstance(parent := part.parent, Element):
            if not all(each is part or self._is_no_list(each) for each in self._anchors.branches[parent]):
                break
            part = parent
        return part

    def _is_no_list(self, element: object) -> bool:
        """A stray amount is none, but one that has a linked picture may be a category's only product."""
        if not isinstance(element, Element) or element not in self._anchors.branches:
            return True
        return len(self._anchors.under(element)) < _FEWEST_IN_A_LIST and not element.select_one("a img")
