"""Prices whose sign is not known here, or that have none.

A listing sets its prices alike, so the page itself shows which short word is its sign. The miner then reads a
copy of the page with the general currency sign in that word's place.
"""

import re
from collections import defaultdict
from copy import copy
from unicodedata import category

from sigcrawl.offers.prices import cues
from sigcrawl.offers.prices.signs import ANY_CURRENCY, CURRENCIES
from sigcrawl.offers.product.buying import controls_of, is_a_buy_button
from sigcrawl.page import Element, Page
from sigcrawl.page.search import TextNodes

_Tag = tuple[int, str, Element]  # a text's place, its number and its holder

_NUMBER = r"\d+(?:[.,'\s]\d\d\d?)*"
_SIGN = r"[^\s\d.,:：;()（\[\]%％+*/#№~-]{1,5}\.?"
_TAG = re.compile(
    rf"""(?:[^\d:：]+[:：]\s*)?                                  # a caption
    (?:({_SIGN})\s*)? ({_NUMBER}) (?(1)|(?:\s*({_SIGN}))?)
    (?:\s*[/*(（]\D*)?                                          # a unit or a note""",
    re.VERBOSE,
)
_LONE_SIGN = re.compile(_SIGN)
_WRITTEN_AS_MONEY = re.compile(
    r"\d[.,]\d\d$|\d[.,\s]\d\d[09]$"
)  # with cents, or large and round as no count is
_NAMED_MONEY = re.compile(rf"{cues.PRICE_WORD}|cost|money|kakaku", re.IGNORECASE)
_UNIT = re.compile(
    r"(?:[kmc]?[glmwvb]|[gt]b|[mg]?hz|oz|lbs?|in|ft|ct|p|pts?|pcs|x|[кмс]?[глм]|шт|[件点個本枚冊巻年歳人]|ページ)\.?",
    re.IGNORECASE,
)
_LONGEST = 30
_FEWEST = 4


def with_a_known_sign(page: Page) -> Page | None:
    """None unless some numbers show that they are the page's prices."""
    groups = {key: tags for key, tags in _tags_by_sign(page.texts).items() if len(tags) >= _FEWEST}
    buttons = sum(map(is_a_buy_button, controls_of(page))) if groups else 0
    signs = [key for key, tags in groups.items() if _are_prices(key[0], tags, buttons)]
    if not signs:
        return None
    sign, _ = key = max(signs, key=lambda key: (bool(key[0]), len(groups[key])))
    if sign:
        word = re.escape(sign)
        pattern = re.compile(rf"(?<![^\W\d]){word}(?=\s*\d)|((?:\d|^)\s*){word}(?![^\W\d])")
        texts = {
            at: pattern.sub(rf"\1{ANY_CURRENCY}", text)
            for at, text in enumerate(page.texts.texts)
            if sign in text
        }
    else:
        texts = {at: ANY_CURRENCY + number for at, number, _ in groups[key]}
    signed = copy(page)
    signed.texts = page.texts.replaced(texts)
    signed.root = signed.texts.root
    return signed


def _tags_by_sign(nodes: TextNodes) -> dict[tuple[str, object], list[_Tag]]:
    """The texts that are a number and perhaps one short word. Those with no word go by their markup."""
    texts = nodes.texts
    groups: dict[tuple[str, object], list[_Tag]] = defaultdict(list)
    tags = {
        at: tag for at, text in enumerate(texts) if len(text) <= _LONGEST and (tag := _TAG.fullmatch(text))
    }
    for at, _, holder in nodes.at(tags):
        before, number, after = tags[at].groups()
        if before or after:
            groups[before or after, None].append((at, number, holder))
            continue
        if texts[at].isdecimal():
            groups["", (holder.tag, holder.attr("class"))].append((at, number, holder))
        for _, word, beside in nodes.at(range(max(0, at - 1), min(at + 2, len(texts)))):
            is_near = holder in (beside, beside.parent) or holder.parent in (beside, beside.parent)
            if is_near and beside.tag != "td" and _LONE_SIGN.fullmatch(word) and len(word) < 5:
                groups[word, None].append((at, number, holder))
    return groups


def _are_prices(sign: str, tags: list[_Tag], buttons: int) -> bool:
    """A measure or a count is a number with a short word too, so something more must speak for money."""
    if (sign and not _may_be_a_sign(sign)) or len({number for _, number, _ in tags}) < 2:
        return False
    # What can be bought shows a price, and this page has shown no other.
    if _FEWEST <= buttons <= len(tags) <= 2 * buttons and all(len(number) > 1 for _, number, _ in tags):
        return True
    telling = sum(
        bool(_WRITTEN_AS_MONEY.search(number) or _is_named_money(holder)) for _, number, holder in tags
    )
    return bool(sign) and (2 * telling > len(tags) or "Sc" in map(category, sign))


def _may_be_a_sign(word: str) -> bool:
    if word in CURRENCIES or _UNIT.fullmatch(word) or cues.kind_of(word, word) != cues.Kind.PLAIN:
        return False
    return cues.says_more(word) or "Sc" in map(category, word)


def _is_named_money(holder: Element) -> bool:
    classes = (each.attr("class") or "" for each in (holder, holder.parent) if isinstance(each, Element))
    return any(map(_NAMED_MONEY.search, classes))
