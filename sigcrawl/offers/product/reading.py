"""Whether a page is one product's own, and if so that product's fields.

Such a page has a name with a price of its own, or a sold-out note in its place, and other signs besides.
"""

import re
from decimal import Decimal
from typing import NamedTuple

from sigcrawl.offers.paging.addresses import is_paged
from sigcrawl.offers.paging.next_link import next_page
from sigcrawl.offers.prices import money
from sigcrawl.offers.prices.cues import Kind
from sigcrawl.offers.product import buying
from sigcrawl.offers.product.cards import Cards
from sigcrawl.offers.product.claims import Claims
from sigcrawl.offers.product.lines import HIDDEN, PRICE_WORD, Line, lines_of
from sigcrawl.offers.product.subject import Scene, Subject
from sigcrawl.page import Page
from sigcrawl.text import fold

Row = dict[str, str]

_NAME_LABEL = re.compile(r"\W*(?:商品名|品名|製品名|書名|(?:product |item )?name)\W*", re.IGNORECASE)
_HEADINGS = {"h1": 1.0, "h2": 0.6, "h3": 0.4}
_EMPHASIS = "h2, h3, h4, h5, b, strong, font, a"
_LEAST_NAME_SCORE = 0.9
_LONGEST_NAME = 250
_MOST_NAMES = 6
_MOST_SUGGESTIONS = 12
_FEWEST_SIGNS = 2
_NEAR, _NEXT_TO = 20, 5  # lines from the name, for a bare price and for one among other words


class ProductReading(NamedTuple):
    row: Row
    reasons: list[str]


def read_product(page: Page, listed: list[Row]) -> ProductReading | None:
    """`listed` is the page read as a listing: its real content, or what a product's page recommends."""
    claims = Claims(page)
    is_long = len(listed) > _MOST_SUGGESTIONS
    goes_on = len(listed) > 1 and is_paged(next_page(page) or "")
    if is_long and goes_on and not claims.is_product:
        return None
    buttons = buying.buy_buttons(page)
    if (is_long or goes_on) and not (claims.is_product or claims.has_long_heading or buttons):
        return None
    lines = lines_of(page)
    scene = Scene(lines, Cards(lines), claims, buttons)
    canonical = page.document.select_one("link[rel=canonical][href]")
    link = {"url": url} if (url := page.url or (canonical and canonical.attr("href"))) else {}
    if (subject := _subject(scene)) and not _is_a_listing(subject, scene, listed):
        reasons = _reasons(subject, claims)
        is_doubtful = goes_on or (is_long and not (subject.buttons or claims.has_long_heading))
        if len(reasons) >= _FEWEST_SIGNS + is_doubtful:
            return ProductReading(subject.row() | link, reasons)
    # A category may be marked up as one product, to win stars in a search engine.
    if (
        claims.product
        and claims.product.price
        and (not listed or (claims.is_tagged and not (is_long or goes_on)))
    ):
        return ProductReading(claims.product.row() | link, ["only the markup gives its price"])
    return None


def _subject(scene: Scene) -> Subject | None:
    """Of the headings, and the lines that the title or a label calls the name, the best with its price."""
    labelled = [line for line in scene.lines if _NAME_LABEL.fullmatch(line.label)]
    scores = {line: _name_score(line, scene.claims) + 2 * (labelled == [line]) for line in scene.lines}
    names = [
        line
        for line in sorted(scores, key=scores.__getitem__, reverse=True)[: 2 * _MOST_NAMES]
        if scores[line] >= _LEAST_NAME_SCORE
        and not line.element.closest(f"nav, footer, {HIDDEN}")
        and not scene.cards.lists(line.element)
    ]
    subjects = (Subject(line, scene) for line in names[:_MOST_NAMES])
    return max(subjects, key=lambda subject: scores[subject.name] + subject.score / 2, default=None)


def _name_score(line: Line, claims: Claims) -> float:
    if not 1 < len(line.text) <= _LONGEST_NAME:
        return 0
    heading, share = line.element.closest("h1, h2, h3"), claims.names(line.text)
    score = share + 0.5 * bool(share) + (_HEADINGS[heading.tag] if heading else 0)
    return score - 0.3 * bool(score and line.element.closest("a[href], li"))


def _reasons(subject: Subject, claims: Claims) -> list[str]:
    line, note = subject.price_line, subject.note
    if line:
        signs_of_a_product = {
            "a price stands by its name": _is_near(line, subject.name),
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
    signs_of_a_product |= {
        "the markup says so": claims.is_product,
        "the title has its long name": claims.is_long_and_titled(subject.name.text),
        "it has its own buy button": bool(subject.buttons),
        "it has a stock note": bool(note),
        "it has a product code": bool(subject.codes),
    }
    return [reason for reason, holds in signs_of_a_product.items() if holds]


def _is_near(line: Line, name: Line) -> bool:
    is_bare = any(not amount.qualified and amount.kind >= Kind.LIST for amount in line.amounts)
    return abs(line.at - name.at) <= (_NEAR if is_bare else _NEXT_TO)


def _is_a_listing(subject: Subject, scene: Scene, listed: list[Row]) -> bool:
    """Whether the subject's price is better explained as a part of a listing, or as its lowest price."""
    name, line = subject.name, subject.price_line or (subject.note and subject.note.line)
    if not line:
        return False
    # A table of one product's prices, with and without tax, reads as a listing too.
    rows = [row for row in listed if not PRICE_WORD.search(row["name"]) and not _is_called(row, name)]
    prices = list(filter(None, map(_price_of, rows)))
    linked = any("url" in row for row in rows)
    if (
        linked
        and prices
        and subject.price
        and subject.price.price.value() == min(prices)
        and not subject.buttons
    ):
        return True
    if subject.has_stated_price(line):
        return False
    if not PRICE_WORD.search(line.label) and sum(other.look == line.look for other in subject.priced) > 2:
        return True
    shown = [amount.value() for each in subject.priced for amount in each.amounts]
    first, last = sorted((name.at, line.at))
    names = [
        folded for row in rows if _price_of(row) in (None, *shown) and len(folded := fold(row["name"])) > 1
    ]
    passed = [
        each
        for each in scene.lines[first : last + 1]
        if each is not name and any(folded in fold(each.text) for folded in names)
    ]
    if len(listed) < 2 or not rows:
        # A category with one product, whose name stands out under the category's.
        stands_out = any(
            each.at == name.at + 1
            or _NAME_LABEL.fullmatch(each.label)
            or any(fold(run.text) in names and run.element.closest(_EMPHASIS) for run in each.runs)
            for each in passed
        )
        return stands_out and not scene.claims.is_product and not subject.buttons
    is_the_page_heading = name.element.closest("h1") or scene.claims.is_long_and_titled(name.text)
    return (
        bool(passed)
        or (any(_is_called(row, name) for row in listed) and not is_the_page_heading)
        or not (_is_near(line, name) or scene.claims.is_product)
    )


def _price_of(row: Row) -> Decimal | None:
    choice = money.read_price(row.get("price", ""))
    return choice.price.value() if choice else None


def _is_called(row: Row, name: Line) -> bool:
    return fold(row["name"]) == fold(name.text)
