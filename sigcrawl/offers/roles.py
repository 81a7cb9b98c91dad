"""A region's records as raw fields. Each role goes to a label, on the evidence of its members."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import fmean

from sigcrawl.miner.labels import Label, Labeller
from sigcrawl.miner.phrases import Phrase, Phraser
from sigcrawl.miner.records import Record
from sigcrawl.offers import naming, pricing, trimmings
from sigcrawl.offers.anchors import Prices
from sigcrawl.offers.cues import Kind
from sigcrawl.offers.money import Amount
from sigcrawl.offers.pricing import Mention, Pricer
from sigcrawl.text import fold

Slot = tuple[Label, int]  # a label, and which of a record's phrases of that label

_VOTERS = 5
_LEAST_NAME = -1.0
_FEE = re.compile(
    r"送料|手数料|配送|運賃|代引|代金引換|振込|宅配便|宅急便|ゆうパ|メール便|\d\s?(?:サイズ|円|kg)\s?(?:まで|以[上下内]|未満|[~〜～])|"
    r"^\W*(?:北海道|沖縄県?|[北南]?(?:東北|九州)|関東|関西|近畿|中部|東海|北陸|信越|中国|四国|本州|離島|全国|その他|.{2,3}[県府都])(?:地方|地域|一律)?(?:\W|$)|"
    r"合計|小計|\b(?:shipping|delivery|postage|(?:sub)?total|orders? (?:over|under)|versand\w*|livraison)\b",
    re.IGNORECASE,
)


@dataclass(slots=True)
class _Product:
    record: Record
    mentions: list[Mention]
    phrases: list[Phrase]
    price_lines: set[int]
    witnesses: naming.Witnesses | None = None


@dataclass(slots=True)
class Roles:
    """A reading of some records, and how much it looks like a list of products, from 0 to 1."""

    rows: list[dict[str, str]] = field(default_factory=list)
    quality: float = 0.0
    name_label: Label = 0
    price_label: Label = 0


class RoleReader:
    def __init__(self, prices: Prices, labeller: Labeller, marked_up: frozenset[str]) -> None:
        self._prices = prices
        self._labeller = labeller
        self._marked_up = marked_up
        self._pricer = Pricer(prices)
        self._phraser = Phraser(labeller)

    def read(self, records: list[Record]) -> Roles:
        products = [product for record in records if (product := self._product(record))]
        scores = self._name_scores(products)
        named = [(product, found) for product in products if (found := _best_name(product, scores))]
        if not named:
            return Roles()
        paths = Counter(path for product in products for path in {m.run.path for m in product.mentions})
        usual = {path for path, count in paths.items() if 2 * count > len(products)}
        priced_in_name = 2 * sum(not _outside(product, phrase) for product, (phrase, _) in named) > len(named)
        rows, strengths = [], []
        for product, (phrase, name) in named:
            mentions = _outside(product, phrase) or (product.mentions if priced_in_name else [])
            if row := self._row(product, phrase, name, pricing.settle(mentions, usual)):
                rows.append(row)
                strengths.append(scores[phrase.setting.label, phrase.nth])
        return Roles(
            rows,
            _quality(rows, strengths) * (len(rows) / len(products)) ** 0.5,
            Counter(phrase.setting.label for _, (phrase, _) in named).most_common(1)[0][0],
            self._labeller.label(paths.most_common(1)[0][0]),
        )

    def _product(self, record: Record) -> _Product | None:
        mentions = self._pricer.mentions(record)
        if not mentions:
            return None
        lines = {mention.line for mention in mentions}
        return _Product(record, mentions, self._phraser.phrases(record, lines), lines)

    def _name_scores(self, products: list[_Product]) -> dict[Slot, float]:
        members: dict[Slot, list[tuple[_Product, int]]] = defaultdict(list)
        for product in products:
            for at, phrase in enumerate(product.phrases):
                members[phrase.setting.label, phrase.nth].append((product, at))
        return {slot: self._name_score(found, len(products)) for slot, found in members.items()}

    def _name_score(self, members: list[tuple[_Product, int]], records: int) -> float:
        voters = members[:: math.ceil(len(members) / _VOTERS)]
        votes = [self._name_evidence(product, at) for product, at in voters]
        if max(votes) == naming.NOT_A_NAME:
            return naming.NOT_A_NAME
        phrases = [product.phrases[at] for product, at in members[:40]]
        texts = {
            phrase.run.element.attr("alt") if phrase.setting.picture else phrase.text for phrase in phrases
        }
        if any(
            phrase.line in product.price_lines for product, at in voters for phrase in [product.phrases[at]]
        ):
            texts = {naming.name_in(phrase, has_price=True) for phrase in phrases}
        variety = (len(texts) - 1) / (len(phrases) - 1) if len(phrases) > 1 else 0.7
        return fmean(max(vote, -3) for vote in votes) + 3 * variety**0.5 + 2 * len(members) / records - 4

    def _name_evidence(self, product: _Product, at: int) -> float:
        phrase = product.phrases[at]
        name = naming.name_in(phrase, phrase.line in product.price_lines)
        wording = naming.wording_evidence(name)
        if wording == naming.NOT_A_NAME:
            return wording
        before = [other for other in product.phrases[max(0, at - 6) : at] if not other.setting.picture]
        return (
            wording
            + naming.setting_evidence(phrase.setting, phrase.run.path)
            + naming.witness_evidence(name, phrase, self._witnesses(product))
            + 3 * naming.follows_name_caption(before[-1] if before else None, phrase)
            + 0.9 / (1 + len(before))
        )

    def _witnesses(self, product: _Product) -> naming.Witnesses:
        if product.witnesses is None:
            pictures = [phrase.run.element for phrase in product.phrases if phrase.setting.picture][:4]
            product.witnesses = naming.Witnesses(
                [fold(text) for picture in pictures if (text := picture.attr("alt"))],
                {link.attr("href") for picture in pictures if (link := picture.closest("a[href]"))},
                self._marked_up,
                self._prices.headings,
                product.mentions[-1].line,
            )
        return product.witnesses

    def _row(
        self, product: _Product, phrase: Phrase, name: str, choice: pricing.Choice | None
    ) -> dict[str, str] | None:
        if choice is None or not choice.price.number.strip("0.,"):
            return None
        pictures = [phrase for phrase in product.phrases if phrase.setting.picture]
        url = trimmings.link_of(product.record, phrase, pictures)
        row = {
            "name": naming.in_full(name, phrase, pictures),
            "price": _written(choice.price),
            "list_price": choice.list_price and _written(choice.list_price),
            "url": url,
            "image": trimmings.picture_of(pictures),
            "availability": trimmings.stock_of(product.phrases, phrase, self._prices.headings),
        }
        return {item: text for item, text in row.items() if text}


def _best_name(product: _Product, scores: dict[Slot, float]) -> tuple[Phrase, str] | None:
    def score(phrase: Phrase) -> float:
        return scores[phrase.setting.label, phrase.nth]

    for phrase in sorted(product.phrases, key=score, reverse=True):
        if score(phrase) < _LEAST_NAME:
            break
        shares_price = phrase.line in product.price_lines and not _outside(product, phrase)
        name = naming.name_in(phrase, shares_price)
        if name and (score(phrase) > 3 or naming.wording_evidence(name) > naming.NOT_A_NAME):
            return phrase, name
    return None


def _outside(product: _Product, name: Phrase) -> list[Mention]:
    """The record's amounts that are no part of its name, if a price is among them."""
    if name.line not in product.price_lines:
        return product.mentions
    following = product.phrases[product.phrases.index(name) + 1 :]
    line = product.record.lines[name.line]
    end = next(
        (line.index(p.run) for p in following if p.line == name.line and not p.setting.picture), len(line)
    )
    own = line[line.index(name.run) : end]
    others = [mention for mention in product.mentions if mention.run not in own]
    return (
        others
        if any(mention.amount.kind > Kind.SIDE or mention.line == name.line for mention in others)
        else []
    )


def _written(amount: Amount) -> str:
    tax = {True: " (税込)", False: " (税抜)", None: ""}[amount.tax]
    sign = amount.sign
    return (
        f"{sign}{amount.number}{tax}" if sign in pricing.money.signs.BEFORE else f"{amount.number}{sign}{tax}"
    )


def _quality(rows: list[dict[str, str]], strengths: list[float]) -> float:
    if not rows:
        return 0.0
    sample = rows[:30]
    linked = len({row.get("url") for row in sample} - {None}) / len(sample)
    pictured = sum("image" in row for row in sample) / len(sample)
    fees = sum("url" not in row and bool(_FEE.search(row["name"])) for row in sample) / len(sample)
    distinct = len({(row["name"], row.get("url"), row["price"]) for row in rows}) / len(rows)
    named = 1 / (1 + math.exp((1.5 - fmean(strengths)) / 1.5))
    return named * (0.65 + 0.2 * linked + 0.15 * pictured) * max(0, 1 - 2 * fees) * distinct**0.5
