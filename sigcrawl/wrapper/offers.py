"""A shop's page by a format: its offers, its sold-out products, and whether it is one product's own."""

import re
from collections.abc import Callable, Iterator

from sigcrawl.offers import checks
from sigcrawl.offers.normaliser import PRODUCT_PAGE
from sigcrawl.offers.product.claims import Claims
from sigcrawl.page import Page
from sigcrawl.page.urls import canonical_url, link_url
from sigcrawl.records import Fields
from sigcrawl.text import fold
from sigcrawl.wrapper import drift
from sigcrawl.wrapper.applying import Application
from sigcrawl.wrapper.cards import RecordCards
from sigcrawl.wrapper.drift import Checked
from sigcrawl.wrapper.matching import find_pattern
from sigcrawl.wrapper.notation import Row
from sigcrawl.wrapper.sold_out import find_sold_out, rows_with_notes
from sigcrawl.wrapper.source import Span

_NEARBY = 400  # characters on either side of a price
_MOST_SUGGESTIONS = 12
_RECORD_END = re.compile(r"</(?:tr|li|div|dl|article)>")


def read(application: Application, mined: Callable[[], Fields]) -> Checked | None:
    page, common = application.source.page, application.fields.common
    cards = RecordCards(application)
    rows, sold_out = list(filter(checks.is_record, rows_with_notes(cards))), find_sold_out(cards)
    products = [*rows, *sold_out.values()]
    # On a product's page, a format for listings would read only what the shop recommends.
    has_links = any("url" in pattern.items for pattern in application.format.patterns)
    is_own_page = len(products) == 1 and _is_page_of(products[0], page, mined)
    may_be_suggestions = has_links and not is_own_page and len(rows) <= _MOST_SUGGESTIONS
    if may_be_suggestions and (not rows or Claims(page).is_product) and _is_other_product(mined(), products):
        return None
    doubts = [*drift.doubts_about_rows(application, rows), *_likelier_price(application)]
    if is_own_page:
        link = {"url": page.url} if page.url else {}
        return Checked(Fields(common | {PRODUCT_PAGE: "yes"}, [products[0] | link]), doubts)
    if not rows:
        finds_more = len(mined().rows) > len(sold_out) or any("price" in row for row in mined().rows)
        return Checked(Fields(common, products), drift.doubts_about_no_rows(cards, finds_more))
    unread = cards.unread_texts(list(sold_out))
    doubts += drift.doubts_about_unread(application, rows, unread)
    # A filter or a legend may say "sold out" too, so the miner decides.
    note = next(filter(None, (checks.sold_out_note(text) for _, text in unread)), None)
    if note and sum("price" not in row for row in mined().rows) > len(sold_out):
        doubts.append(f"it left a sold-out product unread in the region: {drift.quoted(note)}")
    return Checked(Fields(common, products), doubts)


def _is_product(mined: Fields) -> bool:
    return PRODUCT_PAGE in mined.common


def _is_other_product(mined: Fields, read: list[Row]) -> bool:
    """No page recommends its own product, so there the miner has mistaken a listing."""
    names = {fold(row["name"]) for row in read}
    return _is_product(mined) and names.isdisjoint(fold(row.get("name", "")) for row in mined.rows)


def _is_page_of(row: Row, page: Page, mined: Callable[[], Fields]) -> bool:
    """Whether the only product that was read is the page's subject, and not a listing's last."""
    url = link_url(row.get("url"), page)
    if url and canonical_url(url) != canonical_url(page.url or ""):
        return False
    headings = page.root.select("h1")
    return any(fold(each.text) == fold(row["name"]) for each in headings) or _is_product(mined())


def _likelier_price(application: Application) -> Iterator[str]:
    """A doubt about the first record that has a likelier price beside the one that was read."""
    source = application.source
    for at, (record, row) in enumerate(zip(application.records, application.fields.rows, strict=True)):
        if "price" not in record.pattern.items or "price" not in row:
            continue
        price = record.span("price")
        limit = min([price.end + _NEARBY, *(each.start for each in application.records[at + 1 : at + 2])])
        closed = _RECORD_END.search(source.folded, price.end, limit)
        around = Span(max(record.start, price.start - _NEARBY), closed.start() if closed else price.end)
        texts = source.text_nodes(around.start, price.start) + source.text_nodes(price.end, around.end)
        if not checks.may_have_likelier_price(row, texts):
            continue
        text = source.text(*around)
        for pattern in application.format.ignore:
            for match in find_pattern(pattern, source, Span(around.start, limit)):
                text = text.replace(source.text(match.start, match.end), "")
        if cause := checks.likelier_price(row, text):
            yield f"{{price}} {cause}, as in {drift.quoted(row['price'])}"
            return
