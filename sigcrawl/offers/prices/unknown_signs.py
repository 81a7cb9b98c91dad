"""Prices whose sign is not known here, or that have none.

A listing sets its prices alike, so the page itself shows which short word is its sign, or which plain numbers
are money. The miner then reads a copy of the page in which those have the general currency sign.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import copy
from itertools import compress, count
from unicodedata import category

from sigcrawl.offers.prices import cues
from sigcrawl.offers.prices.signs import ANY_CURRENCY
from sigcrawl.offers.product.buying import controls_of, is_a_buy_button
from sigcrawl.page import Element, Page

_Tag = tuple[int, str, Element]  # a text's place, its number and its holder

_SIGN = re.compile(r"[^\s\d.,:：;()（\[\]%％+*/#№~-]{1,5}\.?")
_TAG = re.compile(
    rf"""(?:[^\d:：]+[:：\s]\s*)??  # a caption
    (?:({_SIGN.pattern})\s*)? (\d+(?:[.,'\s]\d\d\d?)*) (?(1)|(?:\s*({_SIGN.pattern}))?)
    (?:\s*[/*(（]\D*)?  # a unit or a note""",
    re.VERBOSE,
)
_WITH_CENTS = re.compile(r"\d[.,]\d\d$")
_WRITTEN_AS_MONEY = re.compile(rf"{_WITH_CENTS.pattern}|\d[.,\s]\d\d[09]$")  # or round as no count is
_NAMED_MONEY = re.compile(rf"{cues.PRICE_WORD}|cost|money|kakaku", re.IGNORECASE)
_UNIT = re.compile(
    r"""(?: [kmc]?[glmwvb] | [gt]b | [mg]?hz | oz | lbs? | in | ft | ct | p | pts? | pcs | x
        | [кмс]?[глм] | шт | [件点個本枚冊巻年歳人] | ページ )\.?""",
    re.IGNORECASE | re.VERBOSE,
)
# At the end of its line, but for codes that follow it: a round number, or one grouped or with cents.
_PLAIN_PRICE = re.compile(
    r"""[1-9](?<![^\s…・:：@].)
    (?: \d{0,2}(?:,\d{3})+(?:\.\d\d)? | \d{1,3}0 | \d{0,3}[.,]\d\d | \d{0,2}[ .]\d{3},\d\d
        | [\d .]{0,6}(?=[,:/][-–]) )
    (?: [-－/][-\d,/]{0,16} | [,:][-–]+ | \s?[?\x80\ufffd] )? \s*$""",
    re.MULTILINE | re.VERBOSE,
)
_SPEAKS_OF_PRICES = re.compile(rf"{cues.PRICE_WORD}|税込|税別|税抜|単位\W?円|\d[,:/]-$", re.IGNORECASE)
_SPEAKS_OF_BUYING = re.compile(
    r"カート|買い?物|\b(?:cart|basket|bag|warenkorb|panier|winkelwagen|carrito|carrinho|carrello|koszyk\w*|"
    r"košík\w*|varukorg\w*|buy|order)\b",
    re.IGNORECASE,
)
_LONGEST_TAG = 30
_LONGEST_LINE = 100
FEWEST = 4


def signed_copies(page: Page) -> Iterator[Page]:
    """The likelier guess comes first."""
    for find in (_tags_signed, _plain_prices_signed):
        if texts := find(page):
            signed = copy(page)
            signed.texts = page.texts.replaced(texts)
            signed.root = signed.texts.root
            yield signed


def _tags_signed(page: Page) -> dict[int, str]:
    groups = {key: tags for key, tags in _tags_by_sign(page).items() if len(tags) >= FEWEST}
    buttons = sum(map(is_a_buy_button, controls_of(page))) if groups and not _withholds_prices(page) else 0
    keys = [key for key, tags in groups.items() if _are_prices(key[0], tags, buttons)]
    if not keys:
        return {}
    sign, _ = key = max(keys, key=lambda key: (bool(key[0]), len(groups[key])))
    if not sign:
        return {at: ANY_CURRENCY + number for at, number, _ in groups[key]}
    word = re.escape(sign)
    beside_a_number = re.compile(rf"(?<![^\W\d]){word}(?=\s*\d)|((?:\d|^)\s*){word}(?![^\W\d])")
    texts = enumerate(page.texts.texts)
    return {at: beside_a_number.sub(rf"\1{ANY_CURRENCY}", text) for at, text in texts if sign in text}


def _withholds_prices(page: Page) -> bool:
    """Its cards have a place for a price, or speak of one, and show none there."""
    places = [each.text for each in page.root.select("[class*=price i]")]
    remarks = [text for text in page.texts.texts if " " in text and _NAMED_MONEY.search(text)]
    return sum(not any(map(str.isdigit, text)) for text in places + remarks) >= FEWEST


def _tags_by_sign(page: Page) -> dict[tuple[str, object], list[_Tag]]:
    """The texts that are a number and perhaps one short word. Those with no word go by their markup."""
    texts = page.texts.texts
    groups: dict[tuple[str, object], list[_Tag]] = defaultdict(list)
    tags = {
        at: tag
        for at, text in enumerate(texts)
        if len(text) <= _LONGEST_TAG and (tag := _TAG.fullmatch(text))
    }
    for at, text, holder in page.texts.at(tags):
        before, number, after = tags[at].groups()
        if before or after:
            groups[before or after, None].append((at, number, holder))
            continue
        if text.isdecimal() or _is_named_money(holder):
            groups["", (holder.tag, holder.attr("class"))].append((at, number, holder))
        for _, word, beside in page.texts.at(range(max(0, at - 1), min(at + 2, len(texts)))):
            is_near = not {holder, holder.parent}.isdisjoint((beside, beside.parent)) and beside.tag != "td"
            if is_near and len(word) < 5 and _SIGN.fullmatch(word):
                groups[word, None].append((at, number, holder))
    return groups


def _are_prices(sign: str, tags: list[_Tag], buttons: int) -> bool:
    """A measure or a count is a number with a short word too, so something more must speak for money."""
    numbers, is_a_symbol = {number for _, number, _ in tags}, "Sc" in map(category, sign)
    is_a_word = (
        cues.says_more(sign)
        and cues.kind_of(sign, sign) == cues.AmountKind.PLAIN
        and not _UNIT.fullmatch(sign)
    )
    if len(numbers) < 2 or (sign and not (is_a_symbol or is_a_word)):
        return False
    # What can be bought shows a price, and this page has shown no other.
    can_be_bought = FEWEST <= buttons <= len(tags) <= 2 * buttons and min(map(len, numbers)) > 1
    as_money = _WITH_CENTS if sign else _WRITTEN_AS_MONEY  # a measure is as often round as a price
    telling = [tag for tag in tags if as_money.search(tag[1]) or _is_named_money(tag[2])]
    return is_a_symbol or can_be_bought or 2 * len(telling) > len(tags)


def _is_named_money(holder: Element) -> bool:
    classes = (each.attr("class") or "" for each in (holder, holder.parent) if isinstance(each, Element))
    return any(map(_NAMED_MONEY.search, classes))


def _plain_prices_signed(page: Page) -> dict[int, str]:
    """The last resort, for a page that speaks of prices and ends its lines with plain numbers."""
    texts, signed = page.texts.texts, {}
    weights: dict[str, float] = defaultdict(float)  # by number
    for at, text, _ in page.texts.at(compress(count(), map(_PLAIN_PRICE.search, texts))):
        lines = text.split("\n")
        for nth, line in enumerate(lines):
            if len(line) < _LONGEST_LINE and (price := _PLAIN_PRICE.search(line)):
                lines[nth] = line[: price.start()] + ANY_CURRENCY + price[0]
                weights[price[0]] += 1 if "," in price[0] or "." in price[0] else 0.4
        signed[at] = "\n".join(lines)
    is_a_list = len(weights) > 1 and sum(weights.values()) >= FEWEST
    return signed if is_a_list and _may_list_prices(page, signed) else {}


def _may_list_prices(page: Page, places: Iterable[int]) -> bool:
    """A link to the cart is on a shop's every page, its size charts included."""
    if any(page.texts.find(_SPEAKS_OF_PRICES)):
        return True
    tables = (holder.closest("table") for _, _, holder in page.texts.at(places))
    is_a_chart = all(table and table.select_one("th") for table in tables)
    return any(not (is_a_chart and holder.closest("a")) for _, holder in page.texts.find(_SPEAKS_OF_BUYING))
