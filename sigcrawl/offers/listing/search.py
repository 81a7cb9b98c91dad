"""One search for the best reading of a page: which region is the listing, and in which layout."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from sigcrawl.miner.records import Layout, Recogniser
from sigcrawl.miner.regions import Region, are_alike, find_regions, in_page_order, shape_of, upwards
from sigcrawl.offers.listing import candidates, features
from sigcrawl.offers.listing.candidates import CandidateRegion
from sigcrawl.offers.listing.features import BEST_RECORDS, ScoredReading, are_sound, are_well_named
from sigcrawl.offers.listing.landmarks import Placement
from sigcrawl.offers.listing.placement import Placements
from sigcrawl.offers.listing.reading import RegionReading
from sigcrawl.offers.listing.roles import PageEvidence
from sigcrawl.offers.listing.rows import Row
from sigcrawl.offers.listing.vetoes import Vetoes
from sigcrawl.offers.prices.anchors import Prices
from sigcrawl.offers.scoring import Features, score
from sigcrawl.offers.structured import marked_up_names
from sigcrawl.page import Element, Page

_IN_CARDS = (Layout.ELEMENTS, Layout.COLUMNS)
_TWINS = 0.8
_WORSE_TWINS = 2.5  # by how much their records may score below the listing's
_FEWEST_BESIDE_A_CHAIN = 8  # so many records that repeat in the usual way leave no room for unclosed ones
_MOST_READINGS = 60


class Search:
    """Tries the likeliest readings first, and passes over those that could not win."""

    def __init__(self, page: Page, prices: Prices) -> None:
        self.prices = prices
        self.tried: list[ScoredReading] = []
        self.best: ScoredReading | None = None
        self._has_a_like_strip = False
        self.placements = Placements(page, prices.anchors)
        self.vetoes = Vetoes(page, self.placements)
        self.page = page

    def run(self) -> "Search":
        if not self.prices.anchors.held:
            return self
        self._try_all(filter(None, map(candidates.may_repeat, self.regions)))
        if self.count < _FEWEST_BESIDE_A_CHAIN:
            self._try_all(candidates.nested(self.regions, self.prices.anchors))
        self._try_all(found for region in reversed(self.regions) for found in self._other_layouts(region))
        if self.best and self.best.reading.layout is Layout.ELEMENTS:
            self._gather_twins(self.best)
        return self

    def read(
        self, candidate: CandidateRegion, placement: Placement, rows: list[Element]
    ) -> ScoredReading | None:
        reading = RegionReading(candidate.blocks.only(rows), candidate.layout, self.evidence)
        if not reading.sample:
            return None
        if reading.layout is not Layout.ELEMENTS and len(reading.sample) > 1:
            # Read from further out, a side bar is still a side bar.
            first, *_, last = (each.price.run.element for each in reading.sample)
            inner = self.placements.of(_branch_of(first, last), alone=False)
            placement = inner if inner > Placement.SHOWCASE else placement
        found = {
            **features.outline_features(reading.count, placement),
            **features.record_features(candidate.region, reading),
            "outside the main content": self.placements.is_outside_main(reading.region.rows[0]),
            "apart from the controls": self.placements.controls.are_elsewhere(reading.region.rows),
        }
        return ScoredReading(candidate.region, reading, placement, found, score("region", found))

    @property
    def count(self) -> int:
        return self.best.reading.count if self.best else 0

    @property
    def rows(self) -> list[Row]:
        return self.best.reading.rows if self.best else []

    @property
    def is_decided_by_the_controls(self) -> bool:
        """If so, a page of the same template that lacks them may be read otherwise."""
        losers = (each.features for each in self.tried if each.score < self._to_beat)
        unpenalised = (score("region", each | {"apart from the controls": 0}) for each in losers)
        return self._has_a_like_strip or max(unpenalised, default=0) > self._to_beat

    @cached_property
    def cards(self) -> list[Element]:
        """The listing's elements, if each lies within one record and those lead to pages of their own."""
        reading = self.best and self.best.reading
        is_linked = len({row.get("url") for row in self.rows}) > 2
        return reading.region.rows if reading and is_linked and reading.layout in _IN_CARDS else []

    @cached_property
    def evidence(self) -> PageEvidence:
        page, prices = self.page, self.prices
        return PageEvidence(prices, Recogniser(prices.anchors), marked_up_names(page))

    @cached_property
    def regions(self) -> list[Region]:
        return list(find_regions(self.prices.anchors))

    def _other_layouts(self, region: Region) -> Iterator[CandidateRegion]:
        is_settled = self._lies_in_good_records(region)
        if is_settled and self.best and region is self.best.region:
            yield from candidates.larger_records(region, least_parted=0.4)
        elif not is_settled or region.rows[0].tag == "td":
            yield from candidates.other_layouts(region, self.prices.anchors)

    def _try_all(self, proposed: Iterable[CandidateRegion]) -> None:
        for candidate in sorted(proposed, key=lambda candidate: -candidate.priority):
            if len(self.tried) > _MOST_READINGS:
                break
            if self._could_win(candidate.count, Placement.MAIN) and not self._is_needless(candidate):
                self._try(candidate)

    def _try(self, candidate: CandidateRegion) -> None:
        for placement, rows in self.parts(candidate).items():
            count = candidate.count * len(rows) / len(candidate.region.rows)
            limits = features.best_features(rows, candidate.layout, self.prices)
            if not self._could_win(count, placement, limits) or self.vetoes.is_out_of_place(rows, placement):
                continue
            if scored := self.read(candidate, placement, rows):
                self.tried.append(scored)
                is_better = scored.score > self._to_beat
                if is_better and not (self.vetoes.is_too_weak(scored) or self.vetoes.rules_out(scored)):
                    self.best = scored

    def parts(self, candidate: CandidateRegion) -> dict[Placement, list[Element]]:
        rows = candidate.region.rows
        if candidate.count == 1 and not candidates.may_be_a_lone_record(rows[0], self.prices.anchors):
            return {}
        if self.placements.are_page_columns(rows):
            return {}
        return self.placements.sort(candidate.blocks, candidate.layout)

    @property
    def _to_beat(self) -> float:
        return self.best.score if self.best else 0

    def _could_win(self, count: float, placement: Placement, limits: Features = BEST_RECORDS) -> bool:
        return score("region", features.outline_features(count, placement) | limits) > self._to_beat

    def _lies_in_good_records(self, region: Region) -> bool:
        best = self.best
        if not best or best.reading.layout is not Layout.ELEMENTS:
            return False
        return are_well_named(best.features) and are_sound(best.features) and region.lies_in(best.region)

    def _is_needless(self, candidate: CandidateRegion) -> bool:
        """Whether it could only give the best reading's records again, from further in or further out."""
        best, region = self.best, candidate.region
        if not best or region is best.region or best.placement > Placement.SHOWCASE:
            return False
        if self._lies_in_good_records(region):
            promises_more = candidate.count > 1.2 * best.reading.count
            return not (promises_more and (candidate.layout is Layout.COLUMNS or candidate.looks_like_cards))
        is_settled = best.reading.layout is not Layout.COLUMNS and are_well_named(best.features)
        if candidate.count == 1 and _is_a_lone_card(best):
            return best.region.lies_in(region)  # further out are only menus, with names of their own
        is_cut = candidate.layout is Layout.ROWS
        if is_cut and not is_settled:
            return False  # a better name may stand in a row of its own
        holds_no_more = best.reading.count >= max(candidate.count, 2 if is_cut else 4)
        return holds_no_more and are_sound(best.features) and best.region.lies_in(region)

    def _gather_twins(self, best: ScoredReading) -> None:
        """Add records of the same shape that lie at another depth, as in a second section of the listing."""
        own = best.reading.region.rows
        model = own[len(own) // 2]
        start = _start_of(model)
        twins = [
            row
            for region in self.regions
            if _start_of(region.rows[0]) == start
            and not (region.lies_in(best.region) or best.region.lies_in(region))
            and are_alike(shape_of(region.rows[0]), shape_of(model), _TWINS)
            for placement, rows in self.placements.sort(region, Layout.ELEMENTS).items()
            if placement <= max(best.placement, Placement.UNMARKED)
            and _is_like(RegionReading(region.only(rows), Layout.ELEMENTS, self.evidence), best)
            for row in rows
        ]
        controls = self.placements.controls
        self._has_a_like_strip = bool(twins and controls.sorting and controls.are_elsewhere(twins))
        if twins and not self._has_a_like_strip:
            root = self.prices.anchors.root
            joined = Region({root: in_page_order(root, own + twins)})
            reading = RegionReading(joined, Layout.ELEMENTS, self.evidence)
            if _is_like(reading, best):
                self.best = replace(best, reading=reading)


def _is_a_lone_card(scored: ScoredReading) -> bool:
    first = scored.reading.sample[0]
    is_named_by_a_link = first.name.phrase.style.link and not first.name.phrase.style.picture
    return scored.reading.count == 1 and is_named_by_a_link and "image" in first.row


def _is_like(reading: RegionReading, best: ScoredReading) -> bool:
    """Whether its names are linked as the listing's are, and its records score nearly as well."""
    mine, theirs = ({each.name.phrase.style.link for each in one.sample} for one in (reading, best.reading))
    if mine.isdisjoint(theirs):
        return False
    own, other = (
        features.record_features(one.region, one) | {"one record": 0} for one in (reading, best.reading)
    )
    return score("region", own) > score("region", other) - _WORSE_TWINS


def _branch_of(first: Element, last: Element) -> Element:
    """The outermost element around `first` that does not hold `last`."""
    shared = set(upwards(last))
    return [first, *(each for each in upwards(first) if each not in shared)][-1]


def _start_of(element: Element) -> tuple[str, list[str]]:
    return element.tag, (element.attr("class") or "").split()[:1]
