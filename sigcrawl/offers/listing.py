"""One search for the best reading of a page: which region is the listing, and in which layout."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

from sigcrawl.miner.records import Layout, Recogniser, children
from sigcrawl.miner.regions import Region, are_alike, find_regions, in_page_order, shape_of
from sigcrawl.miner.typesetting import HEADINGS
from sigcrawl.offers.anchors import Prices
from sigcrawl.offers.candidates import Candidate, candidates
from sigcrawl.offers.emptiness import empty_notices
from sigcrawl.offers.roles import RoleReader, Roles
from sigcrawl.offers.standing import Standing, Standings
from sigcrawl.offers.structured import marked_up_names
from sigcrawl.page import Element, Page

_LONGEST_LONE_RECORD = 1_500
_GOOD = 0.85
_LEAST_QUALITY = {1: 0.5, 2: 0.3}
_LEAST_QUALITY_OF_MANY = 0.2
# A mark can mislead. It is outweighed by this many records that make up this share of the page's text.
_OUTWEIGHED = {
    Standing.SHOWCASE: (2, 0.15),
    Standing.ASIDE: (8, 0.25),
    Standing.SUGGESTED: (8, 0.6),
}
_MOST_SUGGESTIONS = 20
_TWINS = 0.8
_MOST_READINGS = 60


@dataclass(frozen=True, slots=True)
class Finding:
    region: Region
    rows: list[Element]  # those of the region's that have this standing
    layout: Layout
    standing: Standing
    roles: Roles

    @property
    def score(self) -> float:
        return _worth(len(self.roles.rows), self.roles.quality) * self.standing.value


def _worth(records: float, quality: float = 1.0) -> float:
    """Many records count for much, but good ones for more."""
    return float(records**0.6 * quality**2)


class Search:
    """Tries the most hopeful readings first, and stops when none that is left could win."""

    def __init__(self, page: Page, prices: Prices) -> None:
        self.prices = prices
        self.recogniser = Recogniser(prices.anchors)
        self.findings: list[Finding] = []
        self.best: Finding | None = None
        if not prices.anchors.held:
            return
        self._page = page
        self._regions = find_regions(prices.anchors)
        self._standings = Standings(page, prices.anchors)
        self._reader = RoleReader(prices, self.recogniser.typesetting, marked_up_names(page))
        self._try_all(candidates(self._regions, prices.anchors))
        if self.best and self.best.layout is Layout.ELEMENTS:
            self._gather_twins(self.best)

    @property
    def count(self) -> int:
        return len(self.best.roles.rows) if self.best else 0

    def _try_all(self, found: Iterable[Candidate]) -> None:
        for candidate in sorted(found, key=lambda candidate: -candidate.hope):
            if len(self.findings) > _MOST_READINGS or not self._could_win(candidate.hope, Standing.MAIN):
                break
            if not self._is_explained(candidate):
                self._try(candidate)

    def _could_win(self, hope: float, standing: Standing) -> bool:
        return _worth(hope) * standing.value > (self.best.score if self.best else 0)

    def _is_explained(self, candidate: Candidate) -> bool:
        """What lies within good records, and promises no more of them, needs no reading."""
        best = self.best
        return bool(
            best
            and best.roles.quality >= _GOOD
            and best.layout is Layout.ELEMENTS
            and candidate.layout is not Layout.COLUMNS
            and candidate.hope <= len(best.region.rows) * (1.2 if candidate.layout is Layout.ELEMENTS else 1)
            and candidate.region.lies_in(best.region)
        )

    def _try(self, candidate: Candidate) -> None:
        region = candidate.region
        if candidate.hope == 1 and sum(map(len, region.rows[0].stripped_strings)) > _LONGEST_LONE_RECORD:
            return
        for standing, rows in self._by_standing(region, candidate.layout).items():
            if self._could_win(candidate.hope * len(rows) / len(region.rows), standing):
                self._offer(self._read(region, rows, candidate.layout, standing))

    def _read(self, region: Region, rows: list[Element], layout: Layout, standing: Standing) -> Finding:
        records = self.recogniser.records(region.only(rows), layout)
        roles = self._reader.read(records)
        if layout is Layout.ELEMENTS and _are_variants(region):
            roles.quality *= 0.6
        if layout is not Layout.ELEMENTS and len(roles.rows) > 1:
            # Read from further out, a side bar is still a side bar.
            inner = self._standings.of(_branch_of(roles.first_fields[1], roles.last_price), alone=False)
            standing = inner if inner.value < Standing.SHOWCASE.value else standing
        return Finding(region, rows, layout, standing, roles)

    def _offer(self, finding: Finding) -> None:
        self.findings.append(finding)
        if self._is_a_listing(finding) and (not self.best or finding.score > self.best.score):
            self.best = finding

    def _by_standing(self, region: Region, layout: Layout) -> dict[Standing, list[Element]]:
        placed: list[tuple[Element, Standing]] = []
        for parent, rows in region.blocks.items():
            standing = self._standings.of(rows[0], alone=len(region.rows) == 1 or rows[0] is parent)
            headed = _after_headings(parent) if layout is Layout.ELEMENTS and len(rows) > 1 else set()
            for row in rows:
                if row in headed:
                    standing = self._standings.of(row, alone=False)
                placed.append((row, standing))
        present = {standing for _, standing in placed}
        # Later sections of the main content have headings of their own, which mark nothing.
        same = {Standing.UNMARKED: Standing.MAIN} if Standing.MAIN in present else {}
        parts: dict[Standing, list[Element]] = {}
        for row, standing in placed:
            parts.setdefault(same.get(standing, standing), []).append(row)
        return parts

    def _is_a_listing(self, finding: Finding) -> bool:
        roles, standing, standings = finding.roles, finding.standing, self._standings
        count = len(roles.rows)
        least = _LEAST_QUALITY.get(count, _LEAST_QUALITY_OF_MANY) * (0.8 if standing is Standing.MAIN else 1)
        if roles.quality < least or (count == 1 and any(map(standings.is_in_the_frame, roles.first_fields))):
            return False
        if not any("url" in row or "image" in row for row in roles.rows) and standings.is_a_guide:
            return False
        if count <= _MOST_SUGGESTIONS and self._is_instead_of_results(finding):
            return False
        if standing in (Standing.MAIN, Standing.UNMARKED):
            return True
        fewest, share = _OUTWEIGHED[standing]
        return count >= fewest and standings.share_of(finding.rows) > share

    def _is_instead_of_results(self, finding: Finding) -> bool:
        """Whether the page says that it found nothing. A style sheet may hide such a notice beside real results."""
        if not self._notices:
            return False
        if finding.standing is Standing.MAIN:
            first = finding.roles.first_fields[0]
            if in_page_order(self._page.root, [first, *self._notices])[0] is first:
                return False
        return len(finding.roles.rows) < 6 or self._standings.share_of(finding.rows) < 0.5

    @cached_property
    def _notices(self) -> list[Element]:
        return empty_notices(self._page)

    def _gather_twins(self, best: Finding) -> None:
        """Add records of the same shape that lie at another depth, as in a second section of the listing."""
        model = best.rows[len(best.rows) // 2]
        twins = [
            row
            for region in self._regions
            if _starts_alike(region.rows[0], model)
            and not (region.lies_in(best.region) or best.region.lies_in(region))
            and are_alike(shape_of(region.rows[0]), shape_of(model), _TWINS)
            for standing, rows in self._by_standing(region, Layout.ELEMENTS).items()
            if standing.value >= min(best.standing.value, Standing.UNMARKED.value)
            and self._read(region, rows, Layout.ELEMENTS, standing).roles.quality >= 0.7 * best.roles.quality
            for row in rows
        ]
        if twins:
            root = self.prices.anchors.root
            rows = in_page_order(root, best.rows + twins)
            records = self.recogniser.records(Region({root: rows}), Layout.ELEMENTS)
            self._offer(Finding(best.region, rows, best.layout, best.standing, self._reader.read(records)))


def _branch_of(first: Element, last: Element | None) -> Element:
    """The outermost element around `first` that does not hold `last`."""
    shared = {last, *last.ancestors} if last else set()
    while isinstance(parent := first.parent, Element) and parent not in shared and first not in shared:
        first = parent
    return first


def _are_variants(region: Region) -> bool:
    """Whether the rows are a few sizes or bindings under one product's linked picture."""
    if not region.repeats or len(region.rows) > 4 * len(region.blocks) or region.rows[0].select_one("img"):
        return False
    return all(len(parent.select("a img")) == 1 for parent in islice(region.blocks, 3))


def _after_headings(parent: Element) -> set[Element]:
    return {after for before, after in pairwise(children(parent)) if before.tag in HEADINGS}


def _starts_alike(one: Element, other: Element) -> bool:
    return (
        one.tag == other.tag
        and (one.attr("class") or "").split()[:1] == (other.attr("class") or "").split()[:1]
    )
