"""One search for the best reading of a page: which region is the listing, and in which layout."""

from collections.abc import Iterator
from itertools import islice

from sigcrawl.miner.nesting import nested_records
from sigcrawl.miner.records import Layout, Recogniser
from sigcrawl.miner.regions import Region, are_alike, find_regions, in_page_order, shape_of
from sigcrawl.offers.listing.candidates import Candidate, as_nested, larger_records, may_repeat, other_layouts
from sigcrawl.offers.listing.findings import Finding, Judge
from sigcrawl.offers.listing.landmarks import Standing
from sigcrawl.offers.listing.quality import worth
from sigcrawl.offers.listing.reading import Clues, Reading
from sigcrawl.offers.listing.standing import Standings
from sigcrawl.offers.prices.anchors import Prices
from sigcrawl.offers.structured import marked_up_names
from sigcrawl.page import Element, Page
from sigcrawl.page.search import TextNodes

_LONGEST_LONE_RECORD = 1_500
_GOOD = 0.7
_WELL_NAMED = 0.78
_SOUND = 0.85
_SLACK = 1.3  # for what `Finding.beats` weighs beside the score
_CUT_RECORDS = 0.98  # the page marks no edges for these, so of equal readings they lose
_VARIANTS = 0.5
_TWINS = 0.8
_FEWEST_BESIDE_A_CHAIN = 8  # so many records that repeat in the usual way leave no room for unclosed ones
_MOST_READINGS = 60


class Search:
    """Tries the most hopeful readings first, and passes over those that could not win."""

    def __init__(self, page: Page, texts: TextNodes, prices: Prices) -> None:
        self.prices = prices
        self.findings: list[Finding] = []
        self.best: Finding | None = None
        if not prices.anchors.held:
            return
        self._regions = find_regions(prices.anchors)
        self._standings = Standings(page, prices.anchors)
        self._judge = Judge(page, texts, self._standings)
        self._clues = Clues(prices, Recogniser(prices.anchors), marked_up_names(page))
        self._try_all([found for region in self._regions if (found := may_repeat(region))])
        if self.count < _FEWEST_BESIDE_A_CHAIN:
            self._try_all([as_nested(region) for region in nested_records(self._regions, prices.anchors)])
        self._try_all([found for region in reversed(self._regions) for found in self._other_layouts(region)])
        if self.best and self.best.reading.layout is Layout.ELEMENTS:
            self._gather_twins(self.best)

    @property
    def count(self) -> int:
        return self.best.reading.count if self.best else 0

    def _other_layouts(self, region: Region) -> Iterator[Candidate]:
        if not self._lies_in_good_records(region):
            yield from other_layouts(region, self.prices.anchors)
        elif self.best and region is self.best.region:
            yield from larger_records(region, least_parted=0.4)
        elif region.rows[0].tag == "td":
            yield from other_layouts(region, self.prices.anchors)

    def _try_all(self, candidates: list[Candidate]) -> None:
        for candidate in sorted(candidates, key=lambda candidate: -candidate.hope):
            if len(self.findings) > _MOST_READINGS:
                break
            if self._could_win(candidate.count, Standing.MAIN) and not self._is_needless(candidate):
                self._try(candidate)

    def _could_win(self, count: float, standing: Standing) -> bool:
        weight = Standing.MAIN.value if standing is Standing.UNMARKED else standing.value
        return worth(count) * weight * _SLACK > (self.best.score if self.best else 0)

    def _lies_in_good_records(self, region: Region) -> bool:
        best = self.best
        if not best or best.reading.layout is not Layout.ELEMENTS:
            return False
        return best.quality >= _GOOD and best.reading.soundness >= _SOUND and region.lies_in(best.region)

    def _is_needless(self, candidate: Candidate) -> bool:
        """Whether it could only give the best reading's records again, from further in or further out."""
        best, region = self.best, candidate.region
        if not best or region is best.region:
            return False
        if self._lies_in_good_records(region):
            promises_more = candidate.count > 1.2 * best.reading.count
            return not (promises_more and (candidate.layout is Layout.COLUMNS or candidate.is_dressed))
        if candidate.layout is Layout.ROWS and best.quality < _WELL_NAMED:
            return False  # a better name may stand in a row of its own
        holds_no_more = best.reading.count >= max(candidate.count, 4) and best.reading.soundness >= _SOUND
        return holds_no_more and best.region.lies_in(region)

    def _try(self, candidate: Candidate) -> None:
        region = candidate.region
        if candidate.count == 1 and sum(map(len, region.rows[0].stripped_strings)) > _LONGEST_LONE_RECORD:
            return
        whole = region.as_blocks() if candidate.as_blocks else region
        for standing, rows in self._standings.sort(whole, candidate.layout).items():
            if self._could_win(candidate.count * len(rows) / len(region.rows), standing):
                finding = self._read(
                    region, Reading(whole.only(rows), candidate.layout, self._clues), standing
                )
                self.findings.append(finding)
                if finding.beats(self.best) and self._judge.is_a_listing(finding):
                    self.best = finding

    def _read(self, region: Region, reading: Reading, standing: Standing) -> Finding:
        if reading.layout is Layout.ELEMENTS:
            return Finding(
                region,
                reading,
                standing,
                reading.quality * (_VARIANTS if _are_variants(region, reading) else 1),
            )
        if len(reading.sample) > 1:
            # Read from further out, a side bar is still a side bar.
            first, *_, last = (read.mentions[0].run.element for read in reading.sample)
            inner = self._standings.of(_branch_of(first, last), alone=False)
            standing = inner if inner.value < Standing.SHOWCASE.value else standing
        weight = _VARIANTS if _are_lines_in_cards(region, reading) else _CUT_RECORDS
        return Finding(region, reading, standing, reading.quality * weight)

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
            root = self.prices.anchors.root
            reading = Reading(Region({root: in_page_order(root, own + twins)}), Layout.ELEMENTS, self._clues)
            if reading.quality >= 0.85 * best.quality:
                self.best = Finding(best.region, reading, best.standing, reading.quality)


def _branch_of(first: Element, last: Element) -> Element:
    """The outermost element around `first` that does not hold `last`."""
    shared = {last, *last.ancestors}
    while isinstance(parent := first.parent, Element) and parent not in shared and first not in shared:
        first = parent
    return first


def _are_variants(region: Region, reading: Reading) -> bool:
    """Whether the rows are a few sizes, grades or bindings under one product's linked picture."""
    if not region.repeats or len(region.rows) > 4 * len(region.blocks) or region.rows[0].select_one("img"):
        return False
    if all(_is_under_one_picture(block) for block in islice(region.blocks, 3)):
        return True
    if len(region.blocks) < 3:
        return False
    names = [read.row["name"] for read in reading.sample]
    if len(names) > 3 and names[0] != names[1] and not set(names[:2]).isdisjoint(names[2:]):
        return True
    cards = region
    while cards.parent and len(cards.parent.rows) == len(region.blocks):
        cards = cards.parent
    return all(len(card.select("a img")) == 1 for card in cards.rows[:3])


def _are_lines_in_cards(region: Region, reading: Reading) -> bool:
    """Whether the records are a few sizes or sellers in each of many products' cards."""
    cards = list(reading.region.blocks) if reading.layout is Layout.ROWS else region.rows
    if not 2 < len(cards) < 0.7 * reading.count or sum("image" in read.row for read in reading.sample) > 1:
        return False
    return reading.count <= 5 * len(cards) and all(map(_is_under_one_picture, cards[:3]))


def _is_under_one_picture(block: Element) -> bool:
    card = block if block.select_one("img") or not isinstance(block.parent, Element) else block.parent
    return card.tag != "body" and len(card.select("a img")) == 1 and not card.select_one("h1")


def _start_of(element: Element) -> tuple[str, list[str]]:
    return element.tag, (element.attr("class") or "").split()[:1]
