"""The features by which some records are scored as a list of products."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice, pairwise

from sigcrawl.miner.phrases import likeness
from sigcrawl.miner.records import Layout
from sigcrawl.miner.regions import Region
from sigcrawl.offers.actions import is_action
from sigcrawl.offers.listing.landmarks import Placement
from sigcrawl.offers.listing.reading import RegionReading, SampledRecord, spread
from sigcrawl.offers.listing.rows import Row
from sigcrawl.offers.prices import mentions
from sigcrawl.offers.prices.anchors import Prices
from sigcrawl.offers.prices.cues import AmountKind
from sigcrawl.offers.scoring import Features
from sigcrawl.page import Element

# About the best that records come to. A region that would lose even with these is not read.
BEST_RECORDS: Features = {"a listing": 1, "names: strong": 1, "own links": 1, "pictures": 1, "phrases": 2.3}
_BY_A_PRICE = 0.17  # how far a further price, with no further name, counts as another product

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


@dataclass(frozen=True, slots=True, eq=False)
class ScoredReading:
    """Having no listing scores 0."""

    region: Region  # whole; the reading has those of its rows that share one placement
    reading: RegionReading
    placement: Placement
    features: Features
    score: float


def outline_features(count: float, placement: Placement) -> Features:
    """What is known before any record is read."""
    is_placed = placement is not Placement.UNMARKED
    return {"records": math.log(max(1, count)), f"placed: {placement.name.lower()}": is_placed}


def best_features(rows: list[Element], layout: Layout, prices: Prices) -> Features:
    """The most that these elements could come to as records, from what is known before they are read."""
    if layout is not Layout.ELEMENTS:
        return BEST_RECORDS
    sample = spread(rows, 4)
    tags = [
        {text for each in prices.anchors.under(row) for text in prices.texts.get(each, ())} for row in sample
    ]
    others = [math.log1p(_BY_A_PRICE * max(0, len(each) - 6)) for each in tags]
    return BEST_RECORDS | {
        "one record": len(rows) == 1,
        "pictures": any(row.select_one("img") for row in sample),
        "hold other products": min(others) if len(rows) > 3 else sum(others) / len(rows),
    }


def record_features(region: Region, reading: RegionReading) -> Features:
    sample, count = reading.sample, reading.count
    rows, size = [each.row for each in sample], len(sample)
    links = {row["url"] for row in rows if "url" in row}
    names, prices = ({row.get(field) for row in rows} for field in ("name", "price"))
    alike = [likeness(one.product.phrases, other.product.phrases) for one, other in pairwise(sample)]
    name = sum(each.name.score for each in sample) / size
    few = max(0.3, min(1.5, 3 / count))  # in a long list, an oddity is only the shop's way of writing
    is_cut = reading.layout is not Layout.ELEMENTS
    return {
        "a listing": 1,
        "one record": count == 1,
        "cut from rows": reading.layout is Layout.ROWS,
        "cut within elements": reading.layout is Layout.ROWS and count > 1.1 * len(region.rows) > 1.1,
        "variants": (is_cut and _are_lines_in_cards(region, reading)) or _are_variants(region),
        "names: missing": 1 - len(reading.sample) / len(reading.roles.products),
        "names: weak": math.log1p(math.exp(-name / 2)),
        "names: strong": min(name, 6) / 6,
        "names: repeat": -math.log(max(len(names), 0.9 * len(links), 0.5 * len(prices)) / size),
        "names: of fees": sum(map(_is_a_fee, rows)) / size,
        "names: hold the price": sum(each.name.phrase in each.product.priced for each in sample) / size,
        "prices: amid unknown words": sum(each.price.amount.qualified for each in sample) / size,
        "prices: round": sum(map(_is_round, sample)) / size,
        "own links": len(links) / size,
        "pictures": sum("image" in row for row in rows) / size,
        "phrases": math.log(min(12, sum(len(each.product.phrases) for each in sample) / size)),
        "unlike each other": max(0, 1 - sum(alike) / len(alike) / 0.7) if alike else 0,
        "hold other products": sum(math.log1p(_other_products(each)) for each in sample) / size,
        "alone, with no plain price tag": min(2, _lone_doubt(sample[0])) if size == 1 else 0,
        "prices in prose": few * sum(map(_prose, sample)) / size / 2,
        "sprawl": min(2, few * sum(map(_sprawl, sample)) / size),
    }


def are_sound(features: Features) -> bool:
    """Whether the records are alike, and each holds just one product."""
    return features["hold other products"] < 0.35 and features["unlike each other"] < 0.5


def are_well_named(features: Features) -> bool:
    is_linked = features["own links"] + features["pictures"] >= 1
    return is_linked and features["names: weak"] + features["names: repeat"] < 0.2


def _is_round(record: SampledRecord) -> bool:
    """As the bounds in a price filter or a promotion are, which have no picture."""
    digits = f"{record.price.value:.2f}".replace(".", "").strip("0")
    return "image" not in record.row and (len(digits) == 1 or digits in ("15", "25", "75"))


def _is_a_fee(row: Row) -> bool:
    return "url" not in row and "image" not in row and bool(_FEE.search(row["name"][:30]))


def _are_variants(region: Region) -> bool:
    """Whether the rows are a few sizes, grades or bindings under one product's linked picture."""
    if not region.repeats or len(region.rows) > 4 * len(region.blocks) or region.rows[0].select_one("img"):
        return False
    if all(_is_under_one_picture(block) for block in islice(region.blocks, 3)):
        return True
    if len(region.blocks) < 3:
        return False
    cards = region
    while cards.parent and len(cards.parent.rows) == len(region.blocks):
        cards = cards.parent
    return all(len(card.select("a img")) == 1 for card in cards.rows[:3])


def _are_lines_in_cards(region: Region, reading: RegionReading) -> bool:
    """Whether the records are a few sizes or sellers in each of many products' cards."""
    cards = list(reading.region.blocks) if reading.layout is Layout.ROWS else region.rows
    if not 2 < len(cards) < 0.7 * reading.count or sum("image" in each.row for each in reading.sample) > 1:
        return False
    return reading.count <= 5 * len(cards) and all(map(_is_under_one_picture, cards[:3]))


def _is_under_one_picture(block: Element) -> bool:
    card = block if block.select_one("img") or not isinstance(block.parent, Element) else block.parent
    return card.tag != "body" and len(card.select("a img")) == 1 and not card.select_one("h1")


def _lone_doubt(record: SampledRecord) -> float:
    """With no others to bear it out, a product needs a plain price tag, and one that leads nowhere else."""
    price = record.price
    link = price.run.element.closest("a[href]")
    elsewhere = link and record.row.get("url") != (href := link.attr("href") or "") and not is_action(href)
    weighed = {each.amount.number for each in record.product.mentions if abs(each.line - price.line) < 2}
    others = {
        each.amount.number for each in record.product.mentions if each.amount.kind >= AmountKind.PLAIN
    } - weighed
    return (
        bool(elsewhere)
        + 0.25 * len(others)
        + (price.wordy and "image" not in record.row and not record.name.phrase.style.link)
    )


def _sprawl(record: SampledRecord) -> float:
    """How far it has too many links, or too much between name and price, to be a product."""
    links = len({phrase.text for phrase in record.product.phrases if phrase.style.link})
    return 0.03 * (max(0, links - 10) + max(0, abs(record.price.line - record.name.phrase.line) - 10))


def _prose(record: SampledRecord) -> float:
    """How far the amount is a part of a sentence."""
    name, price = record.name.phrase, record.price
    if not price.in_a_sentence:
        return 0.7 * (price.wordy and price.line != name.line)
    has_a_title = name.line != price.line and (name.style.heading or name.style.bold or "image" in record.row)
    return 0.5 if has_a_title else 3


def _other_products(record: SampledRecord) -> float:
    """A further price counts in full where a further name goes with it."""
    product, name = record.product, record.name.phrase
    if len(product.mentions) < 2:
        return 0
    texts: dict[str, set[str]] = defaultdict(set)
    for phrase in product.phrases:
        is_a_link = phrase.style.link and phrase not in product.priced and len(phrase.text) > 3
        if is_a_link or phrase.style.ending == name.style.ending:
            texts[phrase.style.ending].add(phrase.text)
    like_the_name = {phrase.text for phrase in product.phrases if phrase.slot[0] == name.slot[0]}
    strays = mentions.strays(product.mentions)
    named = max(
        min(strays, len(like_the_name) - 1),
        min(mentions.strays(product.mentions, apart=True), max(map(len, texts.values())) - 1) * 0.7,
    )
    prices = len(
        {mention.amount.number for mention in product.mentions if mention.amount.kind >= AmountKind.UNIT}
    )
    return named + _BY_A_PRICE * max(0, strays - named, prices - named - 3)
