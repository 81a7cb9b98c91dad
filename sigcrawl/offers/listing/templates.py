"""What the miner has learned of a site's listings, which spares it the search on the site's other pages.

A page is read by a template only where the search would come to the same rows: its prices lie in the same
places, nothing new competes with the listing, and its names stand where earlier ones did.
"""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import takewhile

from sigcrawl.miner.phrases import Slot
from sigcrawl.miner.records import Layout
from sigcrawl.miner.regions import Region, find_regions
from sigcrawl.miner.styles import steady_classes
from sigcrawl.offers.actions import is_category_address
from sigcrawl.offers.listing.landmarks import Placement
from sigcrawl.offers.listing.patterns import Patterns
from sigcrawl.offers.listing.reading import RegionReading
from sigcrawl.offers.listing.roles import priced_rows
from sigcrawl.offers.listing.rows import Row
from sigcrawl.offers.listing.search import Search
from sigcrawl.offers.listing.sold_out import FEW, has_sold_out_neighbours
from sigcrawl.offers.prices.anchors import find_prices
from sigcrawl.page import Element, Page

Address = tuple[tuple[str, ...], ...]  # each step from the root, as a tag and its first class

_MOST_TEMPLATES = 32
_MOST_RIVALS = 200


@dataclass(slots=True)
class _Template:
    placement: Placement
    name_slots: list[Slot]
    fewest: int
    patterns: Patterns
    is_sure: bool  # the name's label has won clearly on every page that was asked
    is_confirmed: bool = False  # a second page has chosen it too, so a page's own sample need not be asked
    rivals: Counter[Hashable] = field(default_factory=Counter)  # other priced parts, at their largest

    def agrees_with(self, reading: RegionReading) -> bool:
        namer = reading.roles.namer
        self.is_confirmed = namer.part_slots == self.name_slots
        self.is_sure &= self.is_confirmed and not namer.is_unsure
        return self.is_confirmed


class Templates:
    """One site's. Whoever reads its pages keeps this and passes it in; it changes only the time taken."""

    def __init__(self) -> None:
        self._known: dict[Address, _Template] = {}
        self._lettered = False  # whether the site's signs are written in letters
        self.pages_spared = 0

    def __bool__(self) -> bool:
        return bool(self._known)

    def learn(self, search: Search) -> None:
        """From a search whose rows have been read, on a page that is a listing."""
        best, lettered = search.best, search.prices.lettered
        if (
            not best
            or best.reading.layout is not Layout.ELEMENTS
            or lettered is None
            or search.is_decided_by_the_controls
        ):
            return
        reading, address = best.reading, _address(best.region)
        rows, rivals = _listing_and_rivals(search, search.regions, best.region, best.placement)
        known, namer = self._known.get(address), reading.roles.namer
        if rows != reading.region.rows or min(len(rows), reading.count) < FEW:
            return
        if known and known.placement is best.placement and known.agrees_with(reading):
            known.fewest = min(known.fewest, len(rows))
        elif known or len(self._known) < _MOST_TEMPLATES:
            is_sure = not (known or namer.is_unsure)
            known = _Template(best.placement, namer.part_slots, len(rows), reading.patterns, is_sure)
        else:
            return
        if len(known.rivals) < _MOST_RIVALS:
            known.rivals |= rivals
        self._known = self._known | {address: known}  # another thread may be reading the old one
        self._lettered = lettered

    def read(self, page: Page) -> list[Row] | None:
        """None on any doubt."""
        known, search = self._known, Search(page, find_prices(page, self._lettered))
        depths = set(map(len, known))
        regions = list(find_regions(search.prices.anchors, max(depths)))
        for region in regions:
            template = known.get(_address(region)) if region.depth in depths and region.repeats else None
            rows = template and _rows_if_alike(search, regions, region, template)
            found = _read(search, region.only(rows), template) if template and rows else None
            if found and not is_category_address(found[0].get("url", "")):  # as a category's tile has
                self.pages_spared += 1
                return found
        return None


def _address(region: Region) -> Address:
    if region.parent is None:
        return ()
    first = region.rows[0]
    return *_address(region.parent), (first.tag, *steady_classes(first.attr("class") or "")[:1])


def _listing_and_rivals(
    search: Search, regions: list[Region], listing: Region, placement: Placement
) -> tuple[list[Element], Counter[Hashable]]:
    """The listing's rows, and how many prices each other part of the page shows."""
    anchors, parts = search.prices.anchors, search.placements.sort(listing, Layout.ELEMENTS)
    own = parts.pop(placement, [])
    rivals: Counter[Hashable] = Counter({each: len(rows) for each, rows in parts.items()})
    for region in regions:
        if not region.lies_in(listing):
            if listing.lies_in(region):
                holders = [row for row in region.rows if row in anchors.held]
            elif region.parent and listing.lies_in(region.parent):
                holders = [holder for row in region.rows for holder in anchors.under(row)]
            else:
                continue
            if holders:
                rivals[_address(region)] += sum(anchors.held[holder] for holder in holders)
    return own, rivals


def _rows_if_alike(
    search: Search, regions: list[Region], region: Region, template: _Template
) -> list[Element]:
    rows, rivals = _listing_and_rivals(search, regions, region, template.placement)
    if len(rows) < (template.fewest if rivals or template.placement.is_marked else FEW):
        return []  # shorter than any that was searched, it might lose
    if rivals - template.rivals or has_sold_out_neighbours(region.only(rows).blocks, search.prices):
        return []
    return [] if search.vetoes.doubts_the_page(rows, template.placement) else rows


def _read(search: Search, region: Region, template: _Template) -> list[Row] | None:
    # Other pages' patterns may fit more of the unpriced records than this page's own would.
    patterns = None if template.patterns.unpriced_rows(region, search.prices) else template.patterns
    if patterns and template.is_sure and template.is_confirmed:
        read = (patterns.read(row, search.evidence) for row in region.rows)
        drafts = list(filter(None, takewhile(bool, read)))
        if len({draft.identity for draft in drafts}) == len(region.rows):
            return priced_rows(drafts)
    # Some name is in a new place, or is a variant of another, so this page's own roles are needed.
    reading = RegionReading(region, Layout.ELEMENTS, search.evidence)
    reading.settle_roles()
    if reading.count < FEW or not template.agrees_with(reading):
        return None
    reading.patterns = patterns or reading.patterns
    return reading.rows
