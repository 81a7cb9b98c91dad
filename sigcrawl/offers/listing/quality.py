"""How much some records look like a list of products, from 0 to 1."""

import math
import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from sigcrawl.miner.phrases import likeness
from sigcrawl.offers.links import is_action
from sigcrawl.offers.listing.roles import Read
from sigcrawl.offers.prices import pricing
from sigcrawl.offers.prices.cues import Kind

_GROWTH = 0.6
# With quality as the mean at this power, worth is a sum over records: one more record never lowers it.
_POWER = 2 / _GROWTH
_PLACES = (
    "北海道|沖縄県?|[北南]?(?:東北|九州)|関東|関西|近畿|中部|東海|北陸|信越|中国|四国|本州|離島|全国|"
    "その他|.{2,3}[県府都]"
)
_FEE = re.compile(
    r"送料(?!無料|込)|手数料|配送|運賃|代引|代金引換|振込|宅配便|宅急便|ゆうパ|メール便|合計|小計|"
    r"\d\s?(?:サイズ|円|kg)\s?(?:まで|以[上下内]|未満|[~〜～])|"
    rf"^\W*(?:(?:{_PLACES})(?:地方|地域|一律)?\W*){{1,12}}$|^\W*(?:{_PLACES})(?:地方)?\s?[(（:：・、]|"
    r"\b(?:(?<!free )(?:shipping|delivery)|postage|(?:sub)?total\W*$|orders? (?:over|under)|versand\w*|"
    r"livraison)\b",
    re.IGNORECASE,
)


class Quality(NamedTuple):
    overall: float
    soundness: float  # how sure it is that each record holds just one product


def worth(records: float, quality: float = 1.0) -> float:
    """Many records count for much, but good ones for more."""
    return float(records**_GROWTH * quality**2)


def quality_of(read: list[Read], count: int) -> Quality:
    """`read` is a sample of `count` records. One odd member must not speak for a quarter of a long list."""
    if not read:
        return Quality(0, 0)
    doubts = [0.4 * _other_products(each) for each in read]
    if len(read) > 3 and count > 2 * len(read) and max(doubts) > 0.8:
        oddest = doubts.index(max(doubts))
        read, doubts = read[:oddest] + read[oddest + 1 :], doubts[:oddest] + doubts[oddest + 1 :]
    soundness = _soundness(read, doubts)
    if 1 < count < 4:  # too few for one crowded record to be a chance
        soundness /= 1 + max(doubts) / 2
    oddness = (_prose(read) + _sprawl(read)) * max(0.3, min(1.5, 3 / count))
    return Quality(_appearance(read) * soundness / (1 + oddness), soundness)


def _appearance(read: list[Read]) -> float:
    """Products have good names that differ, and mostly a link and a picture. Fees have neither."""
    rows = [each.row for each in read]
    links = [row["url"] for row in rows if "url" in row]
    own_link = len(set(links)) / len(links) if links else 0
    fees = sum(
        "url" not in row and "image" not in row and bool(_FEE.search(row["name"][:30])) for row in rows
    )
    distinct = max(
        len({row["name"] for row in rows}),
        0.75 * len(set(links)),
        0.5 * len({row.get("price") for row in rows}),
    ) / len(rows)
    total = 0.0
    for each in read:
        dressed = 0.65 + 0.2 * own_link * ("url" in each.row) + 0.15 * ("image" in each.row)
        total += (dressed / (1 + math.exp(1 - each.name.strength / 1.5))) ** _POWER
    return float((total / len(read)) ** (1 / _POWER) * max(0, 1 - 2 * fees / len(rows)) * distinct**0.35)


def _soundness(read: list[Read], doubts: list[float]) -> float:
    """True records are alike, and each holds one product."""
    if len(read) == 1:
        return 1 / (1 + 1.5 * doubts[0] + _lone_doubt(read[0]))
    alike = sum(likeness(one.product.phrases, other.product.phrases) for one, other in pairwise(read))
    return min(1.0, 0.5 + alike / (len(read) - 1)) * sum(1 / (1 + doubt) for doubt in doubts) / len(read)


def _lone_doubt(read: Read) -> float:
    """With no others to bear it out, a product needs a plain price tag, and one that leads nowhere else."""
    price = read.mentions[0]
    link = price.run.element.closest("a[href]")
    elsewhere = link and read.row.get("url") != (href := link.attr("href") or "") and not is_action(href)
    weighed = {mention.amount.number for mention in read.mentions}
    others = {
        each.amount.number for each in read.product.mentions if each.amount.kind >= Kind.PLAIN
    } - weighed
    return (
        bool(elsewhere)
        + 0.25 * len(others)
        + (price.wordy and "image" not in read.row and not read.name.phrase.setting.link)
    )


def _sprawl(read: list[Read]) -> float:
    """How far records have too many links, or too much between name and price, to be products."""
    total = 0.0
    for each in read:
        links = len({phrase.text for phrase in each.product.phrases if phrase.setting.link})
        total += 0.03 * (max(0, links - 10) + max(0, abs(each.mentions[0].line - each.name.phrase.line) - 10))
    return total / len(read)


def _prose(read: list[Read]) -> float:
    """How far the amounts are parts of sentences. In a long list, that is only the shop's way of writing."""
    total = 0.0
    for each in read:
        price = each.mentions[0]
        if price.in_a_sentence:
            total += 0.5 if _is_a_title(each) else 3
        elif price.wordy and price.line != each.name.phrase.line:
            total += 0.7
    return total / len(read)


def _is_a_title(read: Read) -> bool:
    name = read.name.phrase
    return name.line != read.mentions[0].line and (
        name.setting.heading or name.setting.bold or "image" in read.row
    )


def _other_products(read: Read) -> float:
    """A further price counts in full where a further name goes with it."""
    product, name = read.product, read.name.phrase
    if len(product.mentions) < 2:
        return 0
    texts: dict[str, set[str]] = defaultdict(set)
    for phrase in product.phrases:
        is_a_link = phrase.setting.link and phrase.line not in product.price_lines and len(phrase.text) > 3
        if is_a_link or phrase.setting.ending == name.setting.ending:
            texts[phrase.setting.ending].add(phrase.text)
    like_the_name = {phrase.text for phrase in product.phrases if phrase.slot[0] == name.slot[0]}
    strays = pricing.strays(product.mentions)
    named = max(
        min(strays, len(like_the_name) - 1),
        min(pricing.strays(product.mentions, apart=True), max(map(len, texts.values())) - 1) * 0.7,
    )
    prices = len({mention.amount.number for mention in product.mentions if mention.amount.kind >= Kind.UNIT})
    return named + 0.17 * max(0, strays - named, prices - named - 3)
