"""Raw fields, the miner's or a wrapper's, to offers."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from sigcrawl.offers.gtin import gtin_in, gtin_of
from sigcrawl.offers.paging.next_link import next_page
from sigcrawl.offers.prices import cues, money
from sigcrawl.offers.prices.currency import Currencies, has_three_decimals
from sigcrawl.offers.prices.money import Amount, Choice
from sigcrawl.offers.prices.signs import ANY_CURRENCY
from sigcrawl.offers.stock import UNPRICED, availability_in, availability_of
from sigcrawl.offers.structured import marked_up_gtins
from sigcrawl.page import Page
from sigcrawl.page.urls import link_url
from sigcrawl.records import Fields, Listing, Offer, Unpriced
from sigcrawl.text import clean, fold

PRODUCT_PAGE = "product page"  # a key of `Fields.common`, where the page is one product's own

_NO_SIGN = ("", ANY_CURRENCY)
_CURRENCY_CODE = re.compile("[A-Z]{3}")
# Each starts with a literal, which `re` finds quickly.
_TAX_NOTES = (
    re.compile(r"価格(?:表示|表記)?(?:は|に?は?すべて|に?は?全て)[^。]{0,8}?税(?:込み?|抜き?|別)"),
    re.compile(r"rices (?:shown |are )*(?:in|ex)clu[a-z]+ (?:of )?(?:VAT|GST|tax)"),
)


class _Conventions:
    """How a page as a whole writes money. Each is worked out only if some price needs it."""

    def __init__(self, prices: list[Amount], page: Page) -> None:
        self.page = page
        self._prices = prices
        self._currencies = Currencies(page)

    def currency(self, sign: str, stated: str | None) -> str | None:
        if stated and _CURRENCY_CODE.fullmatch(stated := stated.upper()):
            return stated
        return self._currencies.of(self._usual_sign if sign in _NO_SIGN else sign)

    @cached_property
    def _usual_sign(self) -> str:
        signs = Counter(price.sign for price in self._prices if price.sign not in _NO_SIGN)
        return max(signs, key=signs.__getitem__, default="")

    @cached_property
    def decimal_mark(self) -> str | None:
        numbers = {price.number for price in self._prices if price.number.isascii()}
        marks = set(map(money.decimal_mark_in, numbers)) - {None}
        return marks.pop() if len(marks) == 1 else None

    @cached_property
    def tax_included(self) -> bool | None:
        """What a line such as "All prices include VAT" says of the whole page."""
        text = self.page.root.text
        said = {cues.tax_in(note) for pattern in _TAX_NOTES for note in pattern.findall(text)}
        return said.pop() if len(said) == 1 else None

    @cached_property
    def gtins(self) -> dict[str, str | None]:
        return marked_up_gtins(self.page)


def normalise(fields: Fields, page: Page) -> Listing:
    rows = [fields.common | row for row in fields.rows] if fields.common else fields.rows
    choices = [(row, _choice(row)) for row in rows]
    conventions = _Conventions([choice.price for _, choice in choices if choice], page)
    offers, sold_out = [], []
    for row, choice in choices:
        name = clean(row.get("name", ""))
        if name and choice and choice.price.number.strip("0.,"):
            offers.append(_offer(name, row, choice, conventions))
        elif name and (choice or _says_sold_out(row)):
            sold_out.append(Unpriced(name, link_url(row.get("url"), page)))
        elif name and row.get("availability") == UNPRICED:
            sold_out.append(Unpriced(name, link_url(row.get("url"), page), availability=None))
    is_product = PRODUCT_PAGE in fields.common
    return Listing(
        _without_repeats(offers),
        None if is_product else next_page(page),
        tuple(dict.fromkeys(sold_out)),
        is_product,
    )


def _says_sold_out(row: dict[str, str]) -> bool:
    states = availability_in(row.get("price", "")), availability_of(row.get("availability", ""))
    return "out_of_stock" in states


def _without_repeats(offers: Iterable[Offer]) -> tuple[Offer, ...]:
    """A page may hold its listing twice, for wide and narrow screens. Unlinked twins may be two items."""
    kept: dict[object, Offer] = {}
    for at, offer in enumerate(offers):
        kept.setdefault((offer.name, offer.price, offer.url) if offer.url else at, offer)
    return tuple(kept.values())


def _choice(row: dict[str, str]) -> Choice | None:
    choice = money.read_price(row.get("price", ""))
    listed = money.read_price(row["list_price"]) if "list_price" in row else None
    return Choice(choice.price, listed.price) if choice and listed else choice


def _offer(name: str, row: dict[str, str], choice: Choice, conventions: _Conventions) -> Offer:
    page, gtins = conventions.page, conventions.gtins
    currency = conventions.currency(choice.price.sign, row.get("currency"))
    mark = None if currency == "JPY" else "." if has_three_decimals(currency) else conventions.decimal_mark
    price = choice.price.value(mark)
    list_price = choice.list_price and choice.list_price.value(mark)
    stock, code = row.get("availability"), row.get("gtin")
    return Offer(
        name,
        price,
        currency,
        link_url(row.get("url"), page),
        link_url(row.get("image"), page),
        list_price if list_price and list_price > price else None,
        conventions.tax_included if choice.price.tax is None else choice.price.tax,
        availability_of(stock) if stock else None,
        (gtin_of(code) or gtin_in(code)) if code else gtins.get(fold(name)) if gtins else None,
    )
