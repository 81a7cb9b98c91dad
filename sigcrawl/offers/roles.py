"""A region's records as raw fields, and how much they look like a list of products."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean

from sigcrawl.miner.labels import Label
from sigcrawl.miner.phrases import Slot, likeness, phrases_of
from sigcrawl.miner.records import Record
from sigcrawl.miner.typesetting import Typesetting
from sigcrawl.offers import naming, pricing, signs, trimmings
from sigcrawl.offers.anchors import Prices
from sigcrawl.offers.money import Amount, Choice
from sigcrawl.offers.names import Name, Namer, Product
from sigcrawl.offers.pricing import Mention
from sigcrawl.page import Element

Row = dict[str, str]

# A reading is worth records ** 0.6 * quality ** 2. With quality as the mean at this power, that is a sum over
# records, so a reading never loses by holding one more.
_POWER = 2 / 0.6
_JUDGED = 8
_ALIKE = 0.4
_LONGEST_VARIANT = 20
_TAX_NOTES = {True: " (税込)", False: " (税抜)", None: ""}
_PLACES = "北海道|沖縄県?|[北南]?(?:東北|九州)|関東|関西|近畿|中部|東海|北陸|信越|中国|四国|本州|離島|全国|その他|.{2,3}[県府都]"
_FEE = re.compile(
    r"送料(?!無料|込)|手数料|配送|運賃|代引|代金引換|振込|宅配便|宅急便|ゆうパ|メール便|合計|小計|"
    rf"\d\s?(?:サイズ|円|kg)\s?(?:まで|以[上下内]|未満|[~〜～])|^\W*(?:(?:{_PLACES})(?:地方|地域|一律)?\W*){{1,12}}$|"
    r"\b(?:(?<!free )(?:shipping|delivery)|postage|(?:sub)?total\W*$|orders? (?:over|under)|versand\w*|livraison)\b",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Roles:
    rows: list[Row] = field(default_factory=list)
    quality: float = 0.0  # from 0 to 1
    name_label: Label = 0
    price_label: Label = 0
    first_fields: tuple[Element, ...] = ()  # where the first name and price stand
    last_price: Element | None = None


class RoleReader:
    def __init__(self, prices: Prices, typesetting: Typesetting, marked_up: frozenset[str]) -> None:
        self._headings = prices.headings
        self._typesetting = typesetting
        self._marked_up = marked_up
        self._pricer = pricing.Pricer(prices)

    def read(self, records: list[Record]) -> Roles:
        products = [product for record in records if (product := self._product(record))]
        namer = Namer(products, self._marked_up, self._headings)
        named = [(product, name) for product in products if (name := namer.name_of(product))]
        paths = Counter(path for product in products for path in {m.run.path for m in product.mentions})
        usual = {path for path, count in paths.items() if 2 * count > len(products)}
        # An amount in a name is its price only where that is the label's habit.
        habits: Counter[Label] = Counter()
        for product, name in named:
            habits[name.phrase.slot[0]] += -1 if product.outside(name.phrase) else 1
        read = []
        for product, name in named:
            mentions = product.outside(name.phrase) or (
                product.mentions if habits[name.phrase.slot[0]] > 0 else []
            )
            choice = pricing.settle(mentions, usual)
            if choice and choice.price.number.strip("0.,"):
                read.append(_Read(product, name, self._row(product, name, choice), choice))
        read = _without_misfits(read, namer.best_slot)
        if not read:
            return Roles()
        _tell_variants_apart(read)
        return Roles(
            [each.row for each in read],
            _quality(read) * _soundness(read) * (len(read) / len(products)) ** 0.3,
            read[len(read) // 2].name.phrase.slot[0],
            self._typesetting.settings[paths.most_common(1)[0][0]].label,
            (read[0].name.phrase.run.element, read[0].price.run.element),
            read[-1].price.run.element,
        )

    def _product(self, record: Record) -> Product | None:
        mentions = self._pricer.mentions(record)
        if not mentions:
            return None
        lines = {mention.line for mention in mentions}
        return Product(record, mentions, phrases_of(record, self._typesetting, lines), lines)

    def _row(self, product: Product, name: Name, choice: Choice) -> Row:
        pictures = [phrase for phrase in product.phrases if phrase.setting.picture]
        row = {
            "name": naming.in_full(name.text, name.phrase, pictures),
            "price": _written(choice.price),
            "list_price": choice.list_price and _written(choice.list_price),
            "url": trimmings.link_of(product.record, name.phrase, pictures),
            "image": trimmings.picture_of(pictures),
            "availability": trimmings.stock_of(product.phrases, name.phrase, self._headings),
        }
        return {item: text for item, text in row.items() if text}


@dataclass(slots=True)
class _Read:
    product: Product
    name: Name
    row: Row
    choice: Choice

    @property
    def price(self) -> Mention:
        mentions = self.product.mentions
        return next(
            (each for each in mentions if each.amount.number == self.choice.price.number), mentions[0]
        )


def _written(amount: Amount) -> str:
    sign, number = amount.sign, amount.number
    return (sign + number if sign in signs.BEFORE else number + sign) + _TAX_NOTES[amount.tax]


def _tell_variants_apart(read: list[_Read]) -> None:
    """A name in a cell that spans rows is completed by each row's own first words, such as a size."""
    sharing: dict[object, list[_Read]] = defaultdict(list)
    for each in read:
        if each.product.record.element and each.product.record.element.tag == "tr":
            sharing[each.name.phrase.run.element, each.name.text].append(each)
    for group in sharing.values():
        if len(group) > 1:
            shared = Counter(phrase.run.element for each in group[:2] for phrase in set(each.product.phrases))
            for each in group:
                own = (
                    naming.name_in(phrase, each.product.is_priced(phrase))
                    for phrase in each.product.phrases
                    if phrase.line > each.name.phrase.line and shared[phrase.run.element] < 2
                )
                if (variant := next(own, "")) and len(variant) <= _LONGEST_VARIANT:
                    each.row["name"] += f" {variant}"


def _without_misfits(read: list[_Read], name_slot: Slot | None) -> list[_Read]:
    """Less any advert or carousel that stands among the records."""
    fitting = [each for each in read if each.name.phrase.slot == name_slot]
    if len(fitting) < 3:
        return read
    model = sorted(fitting, key=lambda each: len(each.product.phrases))[len(fitting) // 2].product
    price_paths = {mention.run.path for each in fitting for mention in each.product.mentions}

    def fits(each: _Read) -> bool:
        product = each.product
        if len(product.mentions) > 3 + len(model.mentions) and pricing.strays(product.mentions) > 3:
            return each.name.phrase.slot == name_slot
        return (
            each.name.phrase.slot == name_slot
            or each.price.run.path in price_paths
            or (
                each.name.strength >= fitting[0].name.strength - 1
                and "url" in each.row
                and "image" in each.row
            )
            or likeness(product.phrases, model.phrases) >= _ALIKE
        )

    return list(filter(fits, read))


def _soundness(read: list[_Read]) -> float:
    """True records are alike and compact, and each holds one product."""
    judged = read[:: math.ceil(len(read) / _JUDGED)]
    alike = fmean(
        [likeness(one.product.phrases, other.product.phrases) for one, other in pairwise(judged)] or [1]
    )
    doubt = fmean(map(_doubt, judged))
    return min(1.0, 0.5 + alike) / (1 + doubt * (1.5 if len(read) == 1 else 1))


def _doubt(read: _Read) -> float:
    product, price, name = read.product, read.price, read.name.phrase
    links = len({phrase.text for phrase in product.phrases if phrase.setting.link})
    in_prose = price.wordy and (
        price.line != name.line or len(product.record.lines[price.line][-1].text) > 80
    )
    return (
        0.3 * pricing.strays(product.mentions)
        + 0.04 * max(0, links - 8)
        + 0.03 * max(0, abs(price.line - name.line) - 10)
        + 0.7 * in_prose
    )


def _quality(read: list[_Read]) -> float:
    rows = [each.row for each in read[: 3 * _JUDGED]]
    links = [row["url"] for row in rows if "url" in row]
    own_link = len(set(links)) / len(links) if links else 0
    fees = sum(
        not row.keys() & {"url", "image"} and bool(_FEE.search(row["name"][:30])) for row in rows
    ) / len(rows)
    distinct = len({row["name"] for row in rows}) / len(rows)
    kinds = Counter((each.name.strength, "url" in each.row, "image" in each.row) for each in read)
    total = sum(
        count
        * ((0.65 + 0.2 * own_link * linked + 0.15 * pictured) / (1 + math.exp(1 - strength / 1.5))) ** _POWER
        for (strength, linked, pictured), count in kinds.items()
    )
    return float((total / len(read)) ** (1 / _POWER) * max(0, 1 - 2 * fees) * distinct**0.35)
