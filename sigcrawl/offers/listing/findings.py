"""A reading with its standing: which of two is the better, and whether it is the page's listing at all."""

import math
from dataclasses import dataclass
from functools import cached_property

from sigcrawl.miner.records import Layout
from sigcrawl.miner.regions import Region, in_page_order
from sigcrawl.offers.listing.emptiness import counts_results, empty_notices, is_a_stand_in
from sigcrawl.offers.listing.landmarks import Standing
from sigcrawl.offers.listing.quality import worth
from sigcrawl.offers.listing.reading import Reading
from sigcrawl.offers.listing.standing import MOST_SUGGESTIONS, Standings
from sigcrawl.offers.paging.next_link import next_page
from sigcrawl.page import Element, Page
from sigcrawl.page.search import TextNodes

_LEAST_QUALITY = {1: 0.5, 2: 0.3}
_LEAST_QUALITY_OF_MANY = 0.2
_CLEARLY_PRODUCTS = 0.45
_MOST_UNDER_A_NOTICE = 30
_FEWEST_MISMARKED = 8
_LEAST_SHOWCASE_SHARE = 0.15
_LONGEST_SUBJECT = 20
_ARTICLE = 1_500  # characters; amid so many, two or three bare amounts are a remark and no listing
_FEWEST_IN_A_PRICE_LIST = 12


@dataclass(frozen=True, slots=True)
class Finding:
    region: Region  # whole; the reading has those of its rows that share one standing
    reading: Reading
    standing: Standing
    quality: float

    @property
    def score(self) -> float:
        return worth(self.reading.count, self.quality) * self.standing.value

    def beats(self, other: "Finding | None") -> bool:
        if other is None or not self.score:
            return self.score > 0
        mine, theirs = self.reading, other.reading
        nested = self.region.lies_in(other.region) or other.region.lies_in(self.region)
        if nested and {self.standing, other.standing} == {Standing.MAIN, Standing.UNMARKED}:
            # Two readings of one part of the content stand alike, whatever heading lies nearest to each.
            return worth(mine.count, self.quality) > worth(theirs.count, other.quality)
        if nested and mine.layout is Layout.LINES and mine.count > theirs.count:
            return 1.1 * self.score > other.score  # the same lines, and those that a tag left open had hidden
        if nested or mine.layout is not theirs.layout or 1 in (mine.count, theirs.count):
            return self.score > other.score
        # Of two lists, the main one says more of each product.
        richness = min(2.5, max(0.4, mine.phrases_a_record / theirs.phrases_a_record))
        return self.score * math.sqrt(richness) > other.score


class Judge:
    """A page with no listing must give nothing, though some reading of it is always the best."""

    def __init__(self, page: Page, texts: TextNodes, standings: Standings) -> None:
        self._page = page
        self._texts = texts
        self._standings = standings

    def is_a_listing(self, finding: Finding) -> bool:
        reading, standing, standings = finding.reading, finding.standing, self._standings
        least = _LEAST_QUALITY.get(reading.count, _LEAST_QUALITY_OF_MANY)
        if finding.quality < least * (0.8 if standing is Standing.MAIN else 1):
            return False
        name, price = reading.sample[0].name.phrase.run.element, reading.sample[0].mentions[0].run.element
        if reading.count == 1 and reading.sample[0].is_a_bare_zero:
            return False
        if reading.count == 1 and not standings.may_stand_alone(name, price):
            return False
        if self._is_beside_the_point(finding) or self._is_instead_of_results(finding, name):
            return False
        rows = reading.region.rows
        if standing is Standing.SHOWCASE:
            return reading.count > 1 and (
                reading.count >= _FEWEST_MISMARKED
                or standings.share_of(rows) > _LEAST_SHOWCASE_SHARE
                or standings.are_the_content(rows)
            )
        if standing in (Standing.ASIDE, Standing.SUGGESTED):
            return reading.count >= _FEWEST_MISMARKED and standings.may_be_mismarked(rows, standing)
        return True

    def _is_beside_the_point(self, finding: Finding) -> bool:
        """Under postage or payment, amounts are fees. A page that is only about such things lists nothing."""
        reading, subject = finding.reading, self._standings.headings.guide_subject
        if any("url" in read.row for read in reading.sample):
            is_short = reading.count <= MOST_SUGGESTIONS
            return 0 < len(subject) <= _LONGEST_SUBJECT and is_short and not next_page(self._page)
        if 0 < len(subject) <= _LONGEST_SUBJECT or finding.standing is Standing.FEES:
            return reading.count < _FEWEST_IN_A_PRICE_LIST or finding.quality < _CLEARLY_PRODUCTS
        if subject and reading.count < 4:
            return True
        is_a_remark = reading.count < 4 and "image" not in reading.sample[0].row
        return is_a_remark and self._standings.page_size > _ARTICLE

    def _is_instead_of_results(self, finding: Finding, first: Element) -> bool:
        """Whether the page says that it found nothing. A style sheet may hide that beside real results."""
        count = finding.reading.count
        if count > _MOST_UNDER_A_NOTICE or next_page(self._page) or not self._notices:
            return False
        if finding.standing.value < Standing.UNMARKED.value:
            return True
        if counts_results(self._texts, count):
            return False
        rows = finding.reading.region.rows
        notices = [notice for notice in self._notices if not is_a_stand_in(notice, rows)]
        if notices and finding.standing is not Standing.MAIN and count <= MOST_SUGGESTIONS:
            return True
        return in_page_order(self._page.root, [first, *notices])[0] is not first

    @cached_property
    def _notices(self) -> list[Element]:
        return [each for each in empty_notices(self._texts) if not self._standings.is_in_the_frame(each)]
