"""What rules out some records as the page's listing, however well they score."""

import re
from functools import cached_property

from sigcrawl.miner.records import Layout
from sigcrawl.miner.regions import in_page_order
from sigcrawl.offers.actions import FROM_PRICE, is_category_address
from sigcrawl.offers.listing.emptiness import counts_results, empty_notices, is_a_stand_in
from sigcrawl.offers.listing.features import ScoredReading, are_sound
from sigcrawl.offers.listing.landmarks import MOST_SUGGESTIONS, Placement
from sigcrawl.offers.listing.placement import Placements
from sigcrawl.offers.listing.reading import SampledRecord
from sigcrawl.offers.listing.rows import ZERO_PRICE
from sigcrawl.offers.paging.next_link import next_page
from sigcrawl.offers.prices.cues import AmountKind
from sigcrawl.page import Element, Page

FEWEST_IN_A_CATEGORY = 4  # fewer may be a cart's contents, or one product's sizes
_HEADLINE = re.compile(r"\w \w+ (?:is|are|just|for) \W?\d")
_MOST_UNDER_A_NOTICE = 30
_LONGEST_SUBJECT = 20
_FEWEST_IN_A_GRID = 6
_UNLIKE = 0.3
_SURE_OF_NAMES, _SURE_OF_PRICES = 3, 4  # the scores that outweigh doubtful ones
_LEAST = 1  # a lower score is enough only on a page that says little else
_NOTICE = 750  # characters, in such a page
_ARTICLE = 1_500  # characters; amid so many, two or three bare amounts are a remark and no listing
_FEWEST_IN_A_PRICE_LIST = 12


def _leads_to_a_category(record: SampledRecord) -> bool:
    """As a tile does that says "Green teas, from $5". A product in several sizes may say that too."""
    return is_category_address(record.row.get("url", "")) and bool(
        FROM_PRICE.search(record.price.run.block.text)
    )


def _is_a_price_filter(scored: ScoredReading) -> bool:
    """Whether the records are links that differ only in their figures, such as "up to 50 € (12)"."""
    sample = scored.reading.sample
    words = {tuple(filter(str.isalpha, each.row["name"])) for each in sample}
    are_links = all(
        each.name.phrase.style.link and each.name.phrase in each.product.priced for each in sample
    )
    return len(sample) > 2 and len(words) == 1 and are_links and scored.features["prices: round"] > 0.5


def _is_a_stray_amount(record: SampledRecord) -> bool:
    """An empty cart's zero, a sum in a headline, or a captioned list price is no product on its own."""
    if record.row.get("availability") == ZERO_PRICE:
        return True
    if "image" in record.row:
        return False
    is_captioned = record.price.amount.kind < AmountKind.USED and record.name.phrase in record.product.priced
    return (is_captioned and "url" not in record.row) or bool(_HEADLINE.search(record.price.run.text))


def _is_one_price_tag(scored: ScoredReading) -> bool:
    """Whether the records are its captioned parts, as in "Was: $30" and "Now: $20"."""
    rows = scored.reading.region.rows
    is_few = scored.reading.count < FEWEST_IN_A_CATEGORY
    return _is_bare(scored) and is_few and all(row.matches("[class*=price i] > span") for row in rows)


def _is_a_notice(scored: ScoredReading) -> bool:
    """Whether the amounts stand beside words that are no names, or in a few notices of unlike markup."""
    features = scored.features
    if _is_bare(scored) and features["names: strong"] < 0 and scored.score < _SURE_OF_NAMES:
        return True
    return _is_wordy(scored) and features["unlike each other"] > _UNLIKE and features["pictures"] < 1


def _is_bare(scored: ScoredReading) -> bool:
    return not (scored.features["own links"] or scored.features["pictures"])


def _is_wordy(scored: ScoredReading) -> bool:
    is_short = scored.reading.count < _FEWEST_IN_A_PRICE_LIST
    return is_short and scored.features["prices: amid unknown words"] >= 0.5


class Vetoes:
    def __init__(self, page: Page, placements: Placements) -> None:
        self._page = page
        self._placements = placements

    def rules_out(self, scored: ScoredReading) -> bool:
        reading, first = scored.reading, scored.reading.sample[0]
        if reading.count == 1 and self._rules_out_alone(first):
            return True
        rows, placement = reading.region.rows, scored.placement
        if reading.layout is Layout.NESTED and not are_sound(scored.features):
            return True  # tables within tables, which only look like records left open
        return (
            _is_a_notice(scored)
            or _is_a_price_filter(scored)
            or _is_one_price_tag(scored)
            or all(map(_leads_to_a_category, reading.sample))
            or self.is_out_of_place(rows, placement)
            or self._is_beside_the_point(scored)
            or self._is_instead_of_results(rows, reading.count, placement, first.name.phrase.run.element)
        )

    def _rules_out_alone(self, record: SampledRecord) -> bool:
        name, price = record.name.phrase.run.element, record.price.run.element
        if _is_a_stray_amount(record) or not self._placements.may_stand_alone(name, price):
            return True
        return "url" not in record.row and bool(self._notices)  # the price filter of an empty category

    def is_too_weak(self, scored: ScoredReading) -> bool:
        """A page that says much else needs a higher score, since it may only mention some amounts."""
        like_cards = scored.features["own links"] + scored.features["pictures"] > 1.5
        least = _SURE_OF_PRICES if _is_wordy(scored) and not like_cards else _LEAST
        return scored.score < least and self._placements.page_size > _NOTICE

    def _is_beside_the_point(self, scored: ScoredReading) -> bool:
        """Under postage or payment, amounts are fees. A page that is only about such things lists nothing."""
        reading, subject = scored.reading, self._placements.headings.guide_subject
        if any("url" in each.row for each in reading.sample):
            if not 0 < len(subject) <= _LONGEST_SUBJECT or reading.count > MOST_SUGGESTIONS:
                return False
            # The heading may be "Shipping boxes", and lead straight to those.
            is_a_category = scored.placement is Placement.MAIN and reading.count >= FEWEST_IN_A_CATEGORY
            is_headed = is_a_category and self._placements.headings.leads_to(reading.region.rows[0])
            return not (is_headed or next_page(self._page))
        if 0 < len(subject) <= _LONGEST_SUBJECT or scored.placement is Placement.FEES:
            return reading.count < _FEWEST_IN_A_PRICE_LIST
        is_a_table = reading.count > 1 and all(each.price.run.block.tag == "td" for each in reading.sample)
        is_set_out = is_a_table or scored.features["pictures"]
        is_a_remark = not is_set_out and self._placements.page_size > _ARTICLE
        return reading.count < FEWEST_IN_A_CATEGORY and (bool(subject) or is_a_remark)

    def doubts_the_page(self, rows: list[Element], placement: Placement) -> bool:
        """Whether the page says anything of itself that might rule out these records, unread."""
        return (
            placement is Placement.FEES
            or bool(self._placements.headings.guide_subject)
            or self.is_out_of_place(rows, placement)
            or self._is_instead_of_results(rows, len(rows), placement, rows[0])
        )

    def is_out_of_place(self, rows: list[Element], placement: Placement) -> bool:
        if placement <= Placement.SHOWCASE:
            return False
        placements = self._placements
        may_be_the_listing = placements.may_be_mismarked(rows, placement) or (
            not placements.is_in_the_frame(rows[0]) and counts_results(self._page.texts, len(rows))
        )
        # The pager, the count and the choice of order may be those of a listing that shows no prices.
        return not may_be_the_listing or placements.unpriced_cards >= max(len(rows), _FEWEST_IN_A_GRID)

    def _is_instead_of_results(
        self, rows: list[Element], count: int, placement: Placement, first: Element
    ) -> bool:
        """Whether the page says that it found nothing. A style sheet may hide that beside real results."""
        if count > _MOST_UNDER_A_NOTICE or next_page(self._page) or not self._notices:
            return False
        if placement > Placement.UNMARKED:
            return True
        if counts_results(self._page.texts, count):
            return False
        notices = [notice for notice in self._notices if not is_a_stand_in(notice, rows)]
        if notices and placement is not Placement.MAIN and count <= MOST_SUGGESTIONS:
            return True
        return in_page_order(self._page.root, [first, *notices])[0] is not first

    @cached_property
    def _notices(self) -> list[Element]:
        return [
            each for each in empty_notices(self._page.texts) if not self._placements.is_in_the_frame(each)
        ]
