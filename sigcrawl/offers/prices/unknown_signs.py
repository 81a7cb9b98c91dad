"""Prices whose sign is not known here, or that have none.

A listing sets its prices alike, so the page itself shows which short word is its sign, or which plain numbers
are money. The miner then reads a copy of the page in which those have the general currency sign.
Prices that stand only in drop-down lists or on buttons or in fields are brought into view in a copy too.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from copy import copy, deepcopy
from itertools import compress, count
from unicodedata import category

from sigcrawl.miner.styles import HIDDEN
from sigcrawl.offers.prices import cues
from sigcrawl.offers.prices.money import Amount, amounts
from sigcrawl.offers.prices.signs import ANY_CURRENCY
from sigcrawl.offers.product.buying import controls_of, is_a_buy_button
from sigcrawl.page import Element, Page, Text
from sigcrawl.page.search import TextNodes

_Tag = tuple[int, str, Element]  # a text's place, its number and its holder

_SIGN = re.compile(r"[^\s\d.,:：;()（\[\]%％+*/#№~-]{1,5}(?:\.[^\W\d])?\.?")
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
    r"""(?P<number> [1-9](?<![^\s…・:：@].)
    (?: \d{0,2}(?:,\d{3})+(?:\.\d\d)? | \d{1,3}0 | \d{0,3}[.,]\d\d | \d{0,2}[ .]\d{3},\d\d
        | [\d .]{0,6}[,:/](?=[-–]) ))
    (?: [-–－/][-–\d,/]{0,16} | [,:][-–]+ | \s?[?\x80\ufffd] )? \s*$""",
    re.MULTILINE | re.VERBOSE,
)
_SPEAKS_OF_PRICES = re.compile(
    rf"{cues.PRICE_WORD}|税込|税別|税抜|単位\W?円|\d(?:[,:/]-|[.,]9[59])$", re.IGNORECASE
)
_RATING_TIME_OR_YEAR = re.compile(
    r"[0-5][.,]\d\d | (?:[01]?\d|2[0-4])\.[0-5][05] | (?:19|20)\d\d", re.VERBOSE
)
_PRICE_ENDING = re.compile(r"[0589,:/]$")
_CHOICES = "select, input:is([type=submit], [type=button])"
_PRICE_FIELD = f"input[readonly][name^=price i]:not([type=hidden], {HIDDEN})"
_LONGEST_TAG = 30
_LONGEST_LINE = 100
_USUAL = 0.7
FEWEST = 4


def signed_copies(page: Page) -> Iterator[Page]:
    """The likelier guess comes first."""
    for find in (_tags_signed, _plain_prices_signed):
        if texts := find(page):
            yield _showing(page, page.texts.replaced(texts))
    if len(_lowest_choices(page.root)) >= FEWEST:
        root = deepcopy(page.root)
        for control, lowest in _lowest_choices(root).items():
            control.insert_after(Element("p", children=[Text(lowest.written())]))
        yield _showing(page, TextNodes(root))


def with_price_fields(page: Page) -> Page:
    """Some shops show a price in a read-only field, so that a script can change it with the options."""
    if not page.root.select_one(_PRICE_FIELD):
        return page
    root = deepcopy(page.root)
    for field in root.select(_PRICE_FIELD):
        field.insert_after(Text(field.attr("value") or ""))
    return _showing(page, TextNodes(root))


def _showing(page: Page, texts: TextNodes) -> Page:
    shown = copy(page)
    shown.texts, shown.root = texts, texts.root
    return shown


def _lowest_choices(root: Element) -> dict[Element, Amount]:
    labels = {each: [*each.stripped_strings, each.attr("value") or ""] for each in root.select(_CHOICES)}
    found = {each: [one for text in labels[each] for one in amounts(text) if one.kind] for each in labels}
    return {control: min(priced, key=Amount.value) for control, priced in found.items() if priced}


def _tags_signed(page: Page) -> dict[int, str]:
    groups = {key: tags for key, tags in _tags_by_sign(page).items() if len(tags) >= FEWEST}
    buttons = _count_buy_buttons(page) if groups and not _withholds_prices(page) else 0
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


def _count_buy_buttons(page: Page) -> int:
    return sum(map(is_a_buy_button, controls_of(page)))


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
    written = {number for number in numbers if as_money.search(number)}
    is_written_so = 2 * len(written) > len(numbers) and _look_like_prices(written)
    is_named_so = 2 * sum(len(number) > 1 and _is_named_money(holder) for _, number, holder in tags) > len(
        tags
    )
    return is_a_symbol or can_be_bought or is_written_so or is_named_so


def _look_like_prices(numbers: Collection[str]) -> bool:
    """Shops choose how a price ends, while a count or a measure ends in any digit."""
    chosen = sum(bool(_PRICE_ENDING.search(number)) for number in numbers)
    return chosen >= _USUAL * len(numbers) and not all(map(_RATING_TIME_OR_YEAR.fullmatch, numbers))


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
                weights[price["number"]] += 1 if "," in price[0] or "." in price[0] else 0.4
        signed[at] = "\n".join(lines)
    if len(weights) < 2 or sum(weights.values()) < FEWEST or not _look_like_prices(weights):
        return {}
    return signed if any(page.texts.find(_SPEAKS_OF_PRICES)) or _count_buy_buttons(page) else {}
