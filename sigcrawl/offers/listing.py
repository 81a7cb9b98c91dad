"""One search for the best reading of a page: which region is the listing, and in which layout."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from sigcrawl.miner.records import Layout, Recogniser
from sigcrawl.miner.regions import Region, are_alike, find_regions, in_page_order, shape_of
from sigcrawl.offers.anchors import Prices
from sigcrawl.offers.candidates import Candidate, layouts_of, may_repeat
from sigcrawl.offers.emptiness import empty_notices
from sigcrawl.offers.paging import next_page
from sigcrawl.offers.quality import worth
from sigcrawl.offers.reading import Clues, Reading
from sigcrawl.offers.standing import Standing, Standings
from sigcrawl.offers.structured import marked_up_names
from sigcrawl.page import Element, Page
from sigcrawl.page.search import TextNodes

_LONGEST_LONE_RECORD = 1_500
_GOOD = 0.85
_LEAST_QUALITY = {1: 0.5, 2: 0.3}
_LEAST_QUALITY_OF_MANY = 0.2
_FEWEST_MISMARKED = 8
_LEAST_SHOWCASE_SHARE = 0.15
_LONGEST_SUBJECT = 20
_ARTICLE = 1_500  # characters; amid so many, two or three bare amounts are a remark and no listing
_MOST_SUGGESTIONS = 20
_SLACK = 1.3  # for what `_beats` weighs beside the score
_CUT_RECORDS = 0.96  # the page marks no edges for these, so of equal readings they lose
_TWINS = 0.8
_MOST_READINGS = 60


@dataclass(frozen=True, slots=True)
class Finding:
    region: Region  # whole; the reading has those of its rows that share one standing
    reading: Reading
    standing: Standing
    quality: float

    @property
    def score(self) -> float:
        return worth(self.reading.count, self.quality) * self.standing.value


class Search:
    """Tries the most hopeful readings first, and passes over those that could not win."""

    def __init__(self, page: Page, texts: TextNodes, prices: Prices) -> None:
        self.prices = prices
        self.findings: list[Finding] = []
        self.best: Finding | None = None
        if not prices.anchors.held:
            return
        self._page = page
        self._texts = texts
        self._regions = find_regions(prices.anchors)
        self._standings = Standings(page, prices.anchors)
        self._clues = Clues(prices, Recogniser(prices.anchors), marked_up_names(page))
        self._try_all([found for region in self._regions if (found := may_repeat(region))])
        self._try_all(
            [
                found
                for region in reversed(self._regions)
                if not self._is_explained(region, Layout.ROWS)
                for found in layouts_of(region, prices.anchors, self._is_explained(region, Layout.ELEMENTS))
            ]
        )
        if self.best and self.best.reading.layout is Layout.ELEMENTS:
            self._gather_twins(self.best)

    @property
    def count(self) -> int:
        return self.best.reading.count if self.best else 0

    def _try_all(self, candidates: list[Candidate]) -> None:
        for candidate in sorted(candidates, key=lambda candidate: -candidate.hope):
            if len(self.findings) > _MOST_READINGS:
                break
            if self._could_win(candidate.count, Standing.MAIN) and not self._is_explained(
                candidate.region, candidate.layout
            ):
                self._try(candidate)

    def _could_win(self, count: float, standing: Standing) -> bool:
        return worth(count) * standing.value * _SLACK > (self.best.score if self.best else 0)

    def _is_explained(self, region: Region, layout: Layout) -> bool:
        """What lies within good records needs no reading of its own: they would not be good if they held more.

        The records themselves may yet be parts of larger ones.
        """
        best = self.best
        if not best or best.quality < _GOOD or best.reading.layout is not Layout.ELEMENTS:
            return False
        return region.lies_in(best.region) and not (region is best.region and layout is Layout.ROWS)

    def _try(self, candidate: Candidate) -> None:
        region = candidate.region
        if candidate.count == 1 and sum(map(len, region.rows[0].stripped_strings)) > _LONGEST_LONE_RECORD:
            return
        for standing, rows in self._standings.sort(
            region.as_blocks() if candidate.as_blocks else region, candidate.layout
        ).items():
            hoped = Standing.MAIN if standing is Standing.UNMARKED else standing
            if self._could_win(candidate.count * len(rows) / len(region.rows), hoped):
                part = region.only(rows)
                part = part.as_blocks() if candidate.as_blocks else part
                self._offer(self._read(region, part, candidate.layout, standing))

    def _read(self, region: Region, part: Region, layout: Layout, standing: Standing) -> Finding:
        reading = Reading(part, layout, self._clues)
        if layout is Layout.ELEMENTS:
            return Finding(region, reading, standing, reading.quality * (0.6 if _are_variants(part) else 1))
        if len(reading.sample) > 1:
            # Read from further out, a side bar is still a side bar.
            first, *_, last = (read.mentions[0].run.element for read in reading.sample)
            inner = self._standings.of(_branch_of(first, last), alone=False)
            standing = inner if inner.value < Standing.SHOWCASE.value else standing
        return Finding(region, reading, standing, reading.quality * _CUT_RECORDS)

    def _offer(self, finding: Finding) -> None:
        self.findings.append(finding)
        if _beats(finding, self.best) and self._is_a_listing(finding):
            self.best = finding

    def _is_a_listing(self, finding: Finding) -> bool:
        reading, standing, standings = finding.reading, finding.standing, self._standings
        first = reading.sample[0]
        least = _LEAST_QUALITY.get(reading.count, _LEAST_QUALITY_OF_MANY)
        if finding.quality < least * (0.8 if standing is Standing.MAIN else 1):
            return False
        fields = first.name.phrase.run.element, first.mentions[0].run.element
        if reading.count == 1 and not standings.may_stand_alone(*fields):
            return False
        if self._is_beside_the_point(finding) or self._is_instead_of_results(finding, fields[0]):
            return False
        if standing is Standing.SHOWCASE:
            return reading.count > 1 and standings.share_of(reading.region.rows) > _LEAST_SHOWCASE_SHARE
        if standing in (Standing.ASIDE, Standing.SUGGESTED):
            return reading.count >= _FEWEST_MISMARKED and standings.may_be_mismarked(
                reading.region.rows, standing
            )
        return True

    def _is_beside_the_point(self, finding: Finding) -> bool:
        """Under postage or payment, amounts are fees. A page that is only about such things lists nothing."""
        subject = self._standings.guide_subject
        if not any("url" in read.row for read in finding.reading.sample):
            is_a_remark = finding.reading.count < 4 and "image" not in finding.reading.sample[0].row
            return (
                bool(subject)
                or finding.standing is Standing.FEES
                or (is_a_remark and self._standings.page_size > _ARTICLE)
            )
        is_short = finding.reading.count <= _MOST_SUGGESTIONS and not next_page(self._page)
        return 0 < len(subject) <= _LONGEST_SUBJECT and is_short

    def _is_instead_of_results(self, finding: Finding, first: Element) -> bool:
        """Whether the page says that it found nothing. A style sheet may hide such a notice below real results."""
        if finding.reading.count > 2 * _MOST_SUGGESTIONS or next_page(self._page) or not self._notices:
            return False
        if finding.standing is not Standing.MAIN and finding.reading.count <= _MOST_SUGGESTIONS:
            return True
        return in_page_order(self._page.root, [first, *self._notices])[0] is not first

    @cached_property
    def _notices(self) -> list[Element]:
        return empty_notices(self._texts)

    def _gather_twins(self, best: Finding) -> None:
        """Add records of the same shape that lie at another depth, as in a second section of the listing."""
        own = best.reading.region.rows
        model = own[len(own) // 2]
        start = _start_of(model)
        twins = [
            row
            for region in self._regions
            if _start_of(region.rows[0]) == start
            and not (region.lies_in(best.region) or best.region.lies_in(region))
            and are_alike(shape_of(region.rows[0]), shape_of(model), _TWINS)
            for standing, rows in self._standings.sort(region, Layout.ELEMENTS).items()
            if standing.value >= min(best.standing.value, Standing.UNMARKED.value)
            and Reading(region.only(rows), Layout.ELEMENTS, self._clues).quality >= 0.7 * best.quality
            for row in rows
        ]
        if twins:
            root = self._page.root
            joined = Region({root: in_page_order(root, own + twins)})
            reading = Reading(joined, Layout.ELEMENTS, self._clues)
            if reading.quality >= 0.85 * best.quality:
                self.best = Finding(best.region, reading, best.standing, reading.quality)


def _beats(finding: Finding, best: Finding | None) -> bool:
    """Two readings of the same part of the content stand alike, whatever heading lies nearest to each."""
    if best is None or not finding.score:
        return finding.score > 0
    nested = finding.region.lies_in(best.region) or best.region.lies_in(finding.region)
    if nested and {finding.standing, best.standing} == {Standing.MAIN, Standing.UNMARKED}:
        return finding.score / finding.standing.value > best.score / best.standing.value
    if (
        nested
        or finding.reading.layout is not best.reading.layout
        or 1 in (finding.reading.count, best.reading.count)
    ):
        return finding.score > best.score
    # Of two lists, the main one says more of each product.
    richness = min(2.5, max(0.4, finding.reading.phrases_a_record / best.reading.phrases_a_record))
    return finding.score * math.sqrt(richness) > best.score


def _branch_of(first: Element, last: Element) -> Element:
    """The outermost element around `first` that does not hold `last`."""
    shared = {last, *last.ancestors}
    while isinstance(parent := first.parent, Element) and parent not in shared and first not in shared:
        first = parent
    return first


def _are_variants(region: Region) -> bool:
    """Whether the rows are a few sizes or bindings under one product's linked picture."""
    if not region.repeats or len(region.rows) > 4 * len(region.blocks) or region.rows[0].select_one("img"):
        return False
    return all(len(parent.select("a img")) == 1 for parent in islice(region.blocks, 3))


def _start_of(element: Element) -> tuple[str, list[str]]:
    return element.tag, (element.attr("class") or "").split()[:1]
