"""What the miner has learned of a site's listings, which spares it the search on the site's other pages.

A page is read by a template only where the search would come to the same rows: its prices lie in the same
places, nothing new competes with the listing, and its records are of shapes that were read before.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import takewhile

from sigcrawl.miner.records import Layout
from sigcrawl.miner.regions import Region, find_regions
from sigcrawl.miner.styles import steady_classes
from sigcrawl.offers.listing.landmarks import Placement
from sigcrawl.offers.listing.patterns import Patterns
from sigcrawl.offers.listing.reading import Reading
from sigcrawl.offers.listing.roles import priced
from sigcrawl.offers.listing.rows import Row
from sigcrawl.offers.listing.search import Search
from sigcrawl.offers.listing.sold_out import FEW, has_sold_out_neighbours
from sigcrawl.page import Element

Address = tuple[tuple[str, ...], ...]  # each step from the root, as a tag and its first class

_MOST_TEMPLATES = 32
_MOST_RIVALS = 200
_SHORTER = 0.75  # a listing may be so much shorter than any that was searched


@dataclass(slots=True)
class _Template:
    placement: Placement
    name_labels: list[tuple[str, int]]
    is_sure: bool  # the name's label won clearly, so a page's own sample need not be asked
    fewest: int
    patterns: Patterns
    rivals: dict[Hashable, int] = field(default_factory=dict)  # other priced parts, at their largest


class Templates:
    """One site's. Whoever reads its pages keeps this and passes it in; it changes only the time taken."""

    def __init__(self) -> None:
        self._known: dict[Address, _Template] = {}
        self.lettered = False  # whether the site's signs are written in letters
        self.pages_spared = 0

    def __bool__(self) -> bool:
        return bool(self._known)

    def learn(self, search: Search) -> None:
        """From a search whose rows have been read, on a page that is a listing."""
        best = search.best
        lettered = search.prices.lettered
        if not best or best.reading.layout is not Layout.ELEMENTS or lettered is None:
            return
        region, reading = best.region, best.reading
        rows, rivals = _listing_and_rivals(search, search.regions, region, best.placement)
        if rows != reading.region.rows or min(len(rows), reading.count) < FEW:
            return
        address, is_sure = _address(region), not reading.roles.namer.is_unsure
        known = self._known.get(address)
        if known and (known.placement, known.name_labels) == (best.placement, reading.roles.namer.part_slots):
            known.fewest, known.is_sure = min(known.fewest, len(rows)), known.is_sure and is_sure
        elif known or len(self._known) < _MOST_TEMPLATES:
            known = _Template(
                best.placement,
                reading.roles.namer.part_slots,
                is_sure and not known,
                len(rows),
                reading.patterns,
            )
        else:
            return
        if len(known.rivals) < _MOST_RIVALS:
            known.rivals |= {part: max(size, known.rivals.get(part, 0)) for part, size in rivals.items()}
        self._known = self._known | {address: known}  # another thread may be reading the old one
        self.lettered = lettered

    def read(self, search: Search) -> list[Row] | None:
        """For a search that has not been run. None on any doubt."""
        known = self._known
        depths = set(map(len, known))
        regions = list(find_regions(search.prices.anchors, max(depths)))
        for region in regions:
            template = known.get(_address(region)) if region.depth in depths and region.repeats else None
            rows = template and _rows_if_alike(search, regions, region, template)
            if template and rows and (found := _read(search, region.only(rows), template)):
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
) -> tuple[list[Element], dict[Hashable, int]]:
    """The listing's rows, and how many prices each other part of the page shows."""
    anchors, parts = search.prices.anchors, search.placements.sort(listing, Layout.ELEMENTS)
    own = parts.pop(placement, [])
    rivals: dict[Hashable, int] = {each: len(rows) for each, rows in parts.items()}
    for region in regions:
        if listing.lies_in(region):
            size = 0 if region is listing else sum(anchors.held.get(row, 0) for row in region.rows)
        elif region.parent and region.parent is not listing and listing.lies_in(region.parent):
            size = sum(anchors.held[holder] for row in region.rows for holder in anchors.under(row))
        else:
            continue
        if size:
            address = _address(region)
            rivals[address] = rivals.get(address, 0) + size
    return own, rivals


def _rows_if_alike(
    search: Search, regions: list[Region], region: Region, template: _Template
) -> list[Element]:
    rows, rivals = _listing_and_rivals(search, regions, region, template.placement)
    if len(rows) < max(FEW, _SHORTER * template.fewest if rivals or template.placement.is_marked else 0):
        return []
    if any(size > template.rivals.get(part, 0) for part, size in rivals.items()):
        return []
    if has_sold_out_neighbours(region.only(rows).blocks, search.prices):
        return []
    return [] if search.judge.doubts_the_page(rows, template.placement) else rows


def _read(search: Search, region: Region, template: _Template) -> list[Row] | None:
    if template.patterns.unpriced_rows(region, search.prices):
        return None  # other pages' patterns may fit more of them than this page's own
    if template.is_sure:
        read = (template.patterns.read(row, search.prices) for row in region.rows)
        entries = [entry for entry in takewhile(bool, read) if entry]
        if len({(entry.fields["name"], entry.fields.get("url")) for entry in entries}) == len(region.rows):
            return [row for _, row in priced(entries) if row]
    # Some record is of a new shape, or a variant of another, so this page's own roles are needed.
    reading = Reading(region, Layout.ELEMENTS, search.evidence)
    reading.settle_roles()
    if reading.count < FEW or reading.roles.namer.part_slots != template.name_labels:
        return None
    reading.patterns = template.patterns
    return reading.rows
