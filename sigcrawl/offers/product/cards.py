"""The parts of a page that speak of other products than its own."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise

from sigcrawl.miner.regions import upwards
from sigcrawl.offers.listing.rows import leads_to_a_product
from sigcrawl.offers.product.lines import ShownLine
from sigcrawl.offers.stock import availability_in
from sigcrawl.page import Element

FRAME = "nav, footer, dialog, [class*=filter i], [id*=filter i], [class*=facet i], [class*=refine i]"
_WORD = re.compile(r"[^\W\d]{2}")
_LONGEST_CARD = 400  # characters, for a card that stands alone
_OPENING = 80  # characters
_FEWEST_LISTED = 3


class OtherProducts:
    """A card holds one of several prices that are set alike, with a link, a picture or a heading."""

    def __init__(self, lines: list[ShownLine]) -> None:
        alike = defaultdict(list)
        for line in lines:
            if line.amounts or availability_in(line.text[:_OPENING]) == "out_of_stock":
                alike[line.look].append(upwards(line.element))
        self._priced = {node for chains in alike.values() for chain in chains for node in chain}
        self._rows: dict[object, set[Element]] = defaultdict(set)  # the cards in each parent
        for chains in alike.values():
            for one, other in pairwise(chains):
                pair = _where_they_part(one, other)
                if pair and _opening(pair[0]) != _opening(pair[1]) and all(map(_shows_a_product, pair)):
                    self._rows[pair[0].parent].update(pair)

    def lists(self, name: Element) -> bool:
        """Whether this names one product of a listing."""
        rows = [row for node in upwards(name) if node in (row := self._rows.get(node.parent, set()))]
        if name.closest("h1") and not name.closest("a"):  # the page's heading, unless each card has one
            rows = [{card for card in row if card.select_one("h1")} for row in rows]
        return any(len(row) >= _FEWEST_LISTED for row in rows)

    def is_elsewhere(self, element: Element, name: Element) -> bool:
        """Whether the element is in the page's frame or in a card, and the name is not."""
        around_the_name = set(upwards(name))
        return any(
            _is_frame(node)
            or node in self._rows.get(node.parent, ())
            or (node.tag in ("li", "tr") and node.parent in self._rows and _shows_a_product(node))
            or (node in self._priced and _is_a_linked_card(node))
            for node in upwards(element)
            if node not in around_the_name
        )


def _where_they_part(one: list[Element], other: list[Element]) -> tuple[Element, Element] | None:
    pairs = zip(reversed(one), reversed(other), strict=False)
    return next((pair for pair in pairs if pair[0] != pair[1]), None)


def _opening(node: Element) -> str:
    """Enough to tell two cards apart, and to know one block that is repeated for narrow screens."""
    return "".join(node.text.split())[:_OPENING]


def _shows_a_product(node: Element) -> bool:
    """A heading may be the price itself."""
    headings = (heading.text for heading in node.select("h2, h3, h4"))
    return any(_links(node)) or bool(node.select_one("img")) or any(map(_WORD.search, headings))


def _is_frame(node: Element) -> bool:
    """A product's own buy box may be an aside or a header too."""
    return node.matches(FRAME) or (node.tag in ("aside", "header") and not node.select_one("form, button"))


def _is_a_linked_card(node: Element) -> bool:
    """Whether it is a link, or a short block that opens with a linked heading or picture and name."""
    if len("".join(islice(node.stripped_strings, _LONGEST_CARD))) > _LONGEST_CARD:
        return False
    links = list(_links(node))
    worded = {
        link.attr("href") for link in links if (words := _opening(link)[:10]) and words in _opening(node)
    }
    return any(
        link == node
        or (link.attr("href") in worded and link.matches(":is(h2, h3, h4, h5) a, a:has(h2, h3, h4, h5, img)"))
        for link in links
    )


def _links(node: Element) -> Iterator[Element]:
    links = [node] if node.tag == "a" else node.select("a[href]")
    return (link for link in links if leads_to_a_product(link.attr("href") or ""))
