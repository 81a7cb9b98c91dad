"""Whether a page is one product's own, and if so that product's fields.

Such a page has a name with a price of its own, or a sold-out note in its place, and other signs besides.
"""

import re
from typing import NamedTuple

from sigcrawl.miner.styles import LIKELY_HIDDEN
from sigcrawl.offers.listing.landmarks import MOST_SUGGESTIONS, WORDS, Placement
from sigcrawl.offers.listing.rows import Row, href_around
from sigcrawl.offers.listing.search import Search
from sigcrawl.offers.listing.sold_out import FEW
from sigcrawl.offers.paging.addresses import is_paged
from sigcrawl.offers.paging.next_link import next_page
from sigcrawl.offers.product import buying
from sigcrawl.offers.product.cards import OtherProducts
from sigcrawl.offers.product.claims import Claims
from sigcrawl.offers.product.lines import ShownLine, lines_of
from sigcrawl.offers.product.rival_listing import heads_the_listing, listing_explains
from sigcrawl.offers.product.screening import has_a_price_by_its_name
from sigcrawl.offers.product.subject import PageParts, Subject
from sigcrawl.page import Page

_HEADINGS = {"h1": 1.0, "h2": 0.6, "h3": 0.4}
_HOME = re.compile(r"/|(?:https?:)?//[^/?#]+/?")
_LEAST_NAME_SCORE = 0.9
_LONGEST_NAME = 250
_MOST_NAMES = 6
_MOST_UNMARKED = 12  # suggestions that no heading or class calls so
_FEWEST_SIGNS = 2


class ProductReading(NamedTuple):
    row: Row
    reasons: list[str]


def read_product(search: Search, claims: Claims) -> ProductReading | None:
    """`search` has read the page as a listing: its real content, or what a product's page recommends."""
    page, best = search.page, search.best
    is_marked = best and best.placement.is_marked
    listed = [] if is_marked and claims.is_product else search.rows  # those it only recommends
    is_long = len(listed) > (MOST_SUGGESTIONS if is_marked else _MOST_UNMARKED)
    goes_on = len(listed) > 1 and is_paged(next_page(page) or "")
    if len(listed) > 1 and not claims.is_product:
        is_main = best and best.placement is Placement.MAIN and len(search.cards) >= FEW
        if (is_long and goes_on) or (is_main and search.placements.controls.sorting):
            return None
        if not has_a_price_by_its_name(page, claims, search.prices.anchors, search.cards):
            return None
    buttons = buying.buy_buttons(page)
    if (is_long or goes_on) and not (claims.is_product or claims.has_long_heading or buttons):
        return None
    lines = lines_of(page, skip=set(search.cards[_MOST_UNMARKED:]))
    parts = PageParts(lines, OtherProducts(lines), claims, buttons)
    if (subject := _subject(parts)) and not listing_explains(subject, parts, listed):
        reasons = _reasons(subject, claims)
        is_doubtful = goes_on or (is_long and not (subject.buttons or claims.has_long_heading))
        is_a_category = not is_marked and heads_the_listing(subject, parts, listed)
        if len(reasons) >= _FEWEST_SIGNS + is_doubtful and not is_a_category:
            return ProductReading(subject.row(), reasons)
    # A category may be marked up as one product, to win stars in a search engine.
    stated = claims.product
    may_be_a_category = bool(listed) or (stated and stated.is_a_range)
    if stated and stated.price and (not may_be_a_category or (claims.is_tagged and not (is_long or goes_on))):
        return ProductReading(stated.row(), ["only the markup gives its price"])
    return None


def own_link(page: Page) -> Row:
    canonical = page.document.select_one("link[rel=canonical][href]")
    return {"url": url} if (url := page.url or (canonical and canonical.attr("href"))) else {}


def _subject(parts: PageParts) -> Subject | None:
    """Of the headings, and the lines that the title or a label calls the name, the best with its price."""
    labelled = [line for line in parts.lines if line.is_called_a_name]
    scores = {line: _name_score(line, parts.claims) + 2 * (labelled == [line]) for line in parts.lines}
    names = [
        line
        for line in sorted(scores, key=scores.__getitem__, reverse=True)[: 2 * _MOST_NAMES]
        if scores[line] >= _LEAST_NAME_SCORE
        and not line.element.closest(f"nav, footer, {LIKELY_HIDDEN}")
        and not _HOME.fullmatch(href_around(line.element) or "#")  # as the shop's logo is
        and not parts.cards.lists(line.element)
    ]
    subjects = (Subject(line, parts) for line in names[:_MOST_NAMES])
    return max(subjects, key=lambda subject: scores[subject.name] + subject.score / 2, default=None)


def _name_score(line: ShownLine, claims: Claims) -> float:
    if not 1 < len(line.text) <= _LONGEST_NAME:
        return 0
    heading, share = line.element.closest("h1, h2, h3"), claims.names(line.text)
    score = share + 0.5 * bool(share) + (_HEADINGS[heading.tag] if heading else 0)
    score += 0.3 * claims.is_a_part_of_the_title(line.text)
    return score - 0.3 * bool(score and line.element.closest("a[href], li"))


def _reasons(subject: Subject, claims: Claims) -> list[str]:
    line, note = subject.price_line, subject.note
    if line:
        signs_of_a_product = {
            "a price stands by its name": subject.is_near(line),
            "it is called the price": line.is_called_a_price,
            "the markup has that price": subject.has_stated_price(line),
            "it says if tax is included": any(amount.tax is not None for amount in line.amounts),
        }
    elif note and note.availability == "out_of_stock":
        signs_of_a_product = {
            "a note follows its name": note.line.at == subject.name.at + 1,
            "the note stands for the price": note.line.is_called_a_price,
        }
    else:
        return []
    sure_signs = {
        "the markup says so": claims.is_product,
        "it has its own buy button": bool(subject.buttons),
        "it has a stock note": bool(note),
        "it has a product code": bool(subject.codes),
    }
    is_heading = subject.name.element.closest("h1") and claims.names(subject.name.text)
    is_price_next = bool(
        is_heading and line and line.at == subject.name.at + 1 and line.has_a_bare_price and not line.label
    )
    # A page on postage has a heading and a price too.
    if not any(sure_signs.values()) and (
        WORDS[Placement.FEES].search(subject.name.text) or not (is_price_next or subject.has_picture)
    ):
        return []
    signs_of_a_product |= sure_signs | {
        "only the price follows the heading": is_price_next,
        "the title has its long name": bool(line) and claims.is_long_and_titled(subject.name.text),
    }
    return [reason for reason, holds in signs_of_a_product.items() if holds]
