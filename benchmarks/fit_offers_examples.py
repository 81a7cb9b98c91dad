"""Labelled pages, and from them the examples of each of the miner's decisions."""

import random
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from sigcrawl.miner.records import Layout
from sigcrawl.offers import mining
from sigcrawl.offers.listing import candidates
from sigcrawl.offers.listing.reading import SECOND_SAMPLE, RegionReading
from sigcrawl.offers.listing.search import Search
from sigcrawl.offers.names import wording
from sigcrawl.offers.names.features import is_in_a_control
from sigcrawl.offers.prices import money
from sigcrawl.offers.prices.choice import PriceChooser, with_list_price
from sigcrawl.offers.prices.cues import AmountKind
from sigcrawl.offers.scoring import Features
from sigcrawl.page import Page
from sigcrawl.text import fold
from tests.offers import shops

_CLASSES = re.compile(r'(?<= class=")[^"]*|(?<= id=")[^"]*')
_CARD = '<li><a href="/s/{0}"><img src="/s/{0}.jpg" alt="{1}"></a><p><a href="/s/{0}">{1}</a><p>{2}'
_OUTSIDE, _INSIDE = ("beforebegin", "afterend"), ("afterbegin", "beforeend")
_MOST_RECORDS = 40
_RIGHT_OPTION: dict[bytes, int] = {}  # by the page; it is slow to find, and every decision needs it
_LAYOUTS = [Layout.ELEMENTS, Layout.LINES, Layout.ROWS, Layout.NESTED, Layout.COLUMNS]  # the plainest first


@dataclass(frozen=True)
class Offer:
    names: tuple[str, ...]  # folded; the first is the usual one
    prices: frozenset[Decimal]

    def is_named(self, text: str) -> bool:
        """Exactly, or by at least half."""
        short, long = sorted((fold(text), self.names[0]), key=len)
        return fold(text) in self.names or (short in long and 2 * len(short) >= len(long) > 0)


@dataclass(frozen=True)
class Example:
    """One decision: its options, and which of them are right."""

    options: list[Features]
    right: list[bool]
    weight: float = 1
    is_faithful: bool = True  # as the miner meets it, with nothing taken away


@dataclass
class Labelled:
    site: str
    kind: str  # real, invented, or how a real page was altered
    body: bytes
    url: str | None
    offers: list[Offer]

    @cached_property
    def page(self) -> Page:
        return Page(self.body, self.url, None if self.kind == "real" else "utf-8")

    @cached_property
    def search(self) -> Search:
        return mining.search_page(self.page)

    def offers_in(self, product) -> list[Offer]:
        """Those whose price and name a record holds, whichever of its texts they are."""
        shown = (each for each in product.phrases if not is_in_a_control(each))
        text = fold("".join(map(wording.text_of, shown)))
        values = {mention.amount.value() for mention in product.mentions}
        found = [offer for offer in self.offers if offer.prices & values]
        return [offer for offer in found if any(name in text for name in offer.names)] or [
            offer for offer in found if offer.names[0][:12] in text
        ]

    def f1(self, rows) -> float:
        found = {
            (row["name"], choice.price.value(), row.get("url") or at)
            for at, row in enumerate(rows)
            if (choice := money.read_price(row.get("price", "")))
        }
        missed, right = list(self.offers), 0.0
        for name, price, _ in found:
            if offer := next((each for each in missed if price in each.prices and each.is_named(name)), None):
                missed.remove(offer)
                right += 1 if fold(name) in offer.names else 0.9
        total = len(found) + len(self.offers)
        return 2 * right / total if total else 1

    @cached_property
    def reading(self) -> RegionReading | None:
        """The one whose records are most nearly the right offers, whatever the weights make of them."""

        def fit(reading: RegionReading) -> float:
            products = reading.roles.products
            size = reading.count * len(products) / len(reading.sample)
            right = min(
                len(self.offers), size * sum(map(bool, map(self.offers_in, products))) / len(products)
            )
            words = sum(len(product.phrases) for product in products) / len(products)
            return 2 * right / (size + len(self.offers)) - _LAYOUTS.index(reading.layout) / 100 - words / 1e4

        if not self.offers:
            return None
        search, options = self.search, _every_option(self.search)
        if self.body not in _RIGHT_OPTION:
            fits = [fit(found.reading) if (found := search.read(*option)) else 0 for option in options]
            _RIGHT_OPTION[self.body] = fits.index(max(fits)) if max(fits, default=0) > 0.5 else len(fits)
        at = _RIGHT_OPTION[self.body]
        found = search.read(*options[at]) if at < len(options) else None
        return found and found.reading


def _every_option(search: Search) -> list[tuple]:
    """The arguments of `Search.read` for every reading, with none passed over."""
    regions, anchors = search.regions, search.prices.anchors
    proposed = [
        *filter(None, map(candidates.may_repeat, regions)),
        *candidates.nested(regions, anchors),
        *(found for region in reversed(regions) for found in candidates.other_layouts(region, anchors)),
    ]
    return [(each, *part) for each in proposed if anchors.held for part in search.parts(each).items()]


def altered(labelled: Labelled) -> Iterator[Labelled]:
    """The page as other shops have it: with meaningless classes, a rival strip, few products or none."""
    markup = labelled.page.document.html
    scrambled = _CLASSES.sub(lambda names: " ".join(map(_scrambled, names[0].split())), markup)
    yield replace(labelled, kind="scrambled", body=scrambled.encode())
    if labelled.reading and labelled.search.page is labelled.page and len(labelled.offers) > 3:
        yield _rivalled(replace(labelled))
    if not (labelled.reading and labelled.reading.layout is Layout.ELEMENTS):
        return
    for kind, count in (("short", 1 + zlib.crc32(labelled.site.encode()) % 4), ("emptied", 0)):
        copy = replace(labelled)
        rows = copy.reading.region.rows
        copy.reading.take_sample(len(rows))
        kept = [product for product in copy.reading.roles.products if product.record.element in rows[:count]]
        offers = [found[0] for product in kept if (found := copy.offers_in(product))]
        for row in rows[count:]:
            row.extract()
        left = fold(copy.page.root.text)
        elsewhere = sum(offer.names[0] in left for offer in labelled.offers if offer not in offers)
        if (
            len(offers) == count < len(rows)
            and elsewhere <= 0.2 * len(rows)
            and len(rows) >= len(labelled.offers)
        ):
            yield Labelled(labelled.site, kind, copy.page.document.html.encode(), labelled.url, offers)


def _rivalled(labelled: Labelled) -> Labelled:
    """With a tidy strip of fewer products, which no word or class marks, somewhere outside the listing."""
    chance, rows, root = random.Random(labelled.body), labelled.reading.region.rows, labelled.page.root
    amount = labelled.reading.sample[0].price.amount
    goods = shops.products(chance.randint(3, min(12, len(labelled.offers) - 1)), "other", chance.random())
    tags = (replace(amount, number=f"{each.net:.0f}", tax=None).written() for each in goods)
    cards = (_CARD.format(each.number, each.name, tag) for each, tag in zip(goods, tags, strict=True))
    heading = chance.choice(("", "<h2>Ostalo</h2>", "<h3>Ostalo</h3>"))
    around = [each for each in rows[0].ancestors if each in rows[-1].ancestors and root in each.ancestors]
    beside = [each for each in around[1:] if each.tag not in ("tr", "tbody", "td")]
    holder, sides = (chance.choice(beside), _OUTSIDE) if beside else (root, _INSIDE)
    holder.insert_adjacent_html(chance.choice(sides), f"<div>{heading}<ul>{''.join(cards)}</ul></div>")
    return replace(labelled, kind="rivalled", body=labelled.page.document.html.encode())


def _scrambled(name: str) -> str:
    return "".join(chr(ord("g") + int(digit)) for digit in str(zlib.crc32(name.encode())))


def price_examples(labelled: Labelled) -> Iterator[Example]:
    """Each record as it is, and again as if its words were in a language that the cues do not know."""
    if not labelled.reading:
        return
    labelled.reading.take_sample(_MOST_RECORDS)
    products = labelled.reading.roles.products
    for change, share in ((replace, 1), (_in_unknown_words, 0.3)):
        records = [[change(mention) for mention in product.mentions] for product in products]
        chooser, found = PriceChooser(records), []
        for product, mentions in zip(products, records, strict=True):
            prices = {price for offer in labelled.offers_in(product) for price in offer.prices}
            options = chooser.options(mentions)
            right = [with_list_price(each, options).price.value() in prices for each in options]
            if any(right) and not all(right):
                found.append((list(options.values()), right))
        yield from (Example(*each, share / max(3, len(found)), share == 1) for each in found)


def _in_unknown_words(mention):
    features = {name: value for name, value in mention.features.items() if not name.startswith("words:")}
    if not any(value for name, value in mention.features.items() if name.startswith("words:")):
        return mention
    kind = AmountKind.FORMER if features["struck through"] else AmountKind.PLAIN
    return replace(
        mention,
        amount=replace(mention.amount, kind=kind, qualified=True),
        features=features | {"unknown words": True},
    )


def name_examples(labelled: Labelled) -> Iterator[Example]:
    """With its name taken away, a record should have none, which is the option with no features."""
    for namer, rightness in _samples(labelled):
        shares = {slot: rightness([slot], exact=False) for slot in namer.options}
        if max(shares.values(), default=0) < 0.5:
            continue
        is_picture = {slot: namer.members[slot][0][1].style.picture for slot in shares}
        if any(share >= 0.5 and not is_picture[slot] for slot, share in shares.items()):
            # A picture's text that repeats the name is neither to be preferred nor wrong.
            shares = {slot: share for slot, share in shares.items() if not (share and is_picture[slot])}
        right = [share >= 0.9 * max(shares.values()) for share in shares.values()]
        options = [namer.options[slot] for slot in shares]
        yield Example([*options, {}], [*right, False], 0.5)
        plain = [
            {name: value for name, value in each.items() if not name.startswith("picture:")}
            for each in options
        ]
        yield Example([*plain, {}], [*right, False], 0.15, False)
        if wrong := [each for each, share in zip(options, shares.values(), strict=True) if not share]:
            yield Example([*wrong, {}], [False] * len(wrong) + [True], 0.05, False)


def name_part_examples(labelled: Labelled) -> Iterator[Example]:
    for namer, rightness in _samples(labelled):
        slots = [namer.best_slot]
        while namer.best_slot and (options := namer.part_options(slots)):
            shares = [rightness(list(each), exact=True) for each in (*options, slots)]
            if max(shares) < 0.8:
                break
            right = [share >= 0.9 * max(shares) for share in shares]
            yield Example([*options.values(), {}], right, 0.5)
            if right[-1]:
                break
            slots = list(list(options)[right.index(True)])


def _samples(labelled: Labelled):
    """The names of a small sample and of a large one, each with a way to tell how right some labels are."""
    for size in (4, SECOND_SAMPLE) if labelled.reading else ():
        labelled.reading.take_sample(size)
        roles = labelled.reading.roles
        held = [(product, offers) for product in roles.products if (offers := labelled.offers_in(product))]

        def rightness(slots, exact, namer=roles.namer, held=held):
            total = 0
            texts = [
                (text, offers) for product, offers in held if (text := fold(namer.joined(product, slots)))
            ]
            for text, offers in texts:
                names = [each.names[0] for each in offers if not exact and len(text) > 3]
                is_a_part = any(name.startswith(text) or name.endswith(text) for name in names)
                total += any(text in each.names for each in offers) or 0.7 * (
                    is_a_part or any(each.is_named(text) for each in offers)
                )
            return total / max(1, len(texts), len(held) / 2)

        yield roles.namer, rightness


def region_examples(labelled: Labelled) -> Iterator[Example]:
    """The option with no features is that the page has no listing."""
    search = labelled.search
    findings = [search.read(*option) for option in _every_option(search)]
    findings = [found for found in findings if found and not search.vetoes.rules_out(found)]
    if labelled.kind == "invented":  # the fit must get these right, so it is asked no more than the search is
        findings = [found for found in findings if not search.vetoes.is_too_weak(found)]
    options = [found.features for found in findings]
    merits = [
        labelled.f1(found.reading.rows) if labelled.f1(each.row for each in found.reading.sample) else 0
        for found in findings
    ]
    merits.append(not labelled.offers)
    if findings and max(merits) >= 0.8:
        yield Example([*options, {}], [merit >= 0.95 * max(merits) for merit in merits])


EXAMPLES = {
    "price": price_examples,
    "name": name_examples,
    "name part": name_part_examples,
    "region": region_examples,
}
