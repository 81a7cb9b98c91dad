"""Records as raw fields. Roles are given to labels on the evidence of a sample, and hold for the rest."""

from collections import Counter
from dataclasses import dataclass

from sigcrawl.miner.labels import Label
from sigcrawl.miner.phrases import Phrase, likeness, phrases_of
from sigcrawl.miner.records import Record
from sigcrawl.miner.typesetting import Typesetting
from sigcrawl.offers.listing.rows import Row, Surroundings, row_of
from sigcrawl.offers.names.choice import Name, Namer, Product
from sigcrawl.offers.names.variants import stated_option, with_options
from sigcrawl.offers.prices import money, pricing
from sigcrawl.offers.prices.anchors import Prices
from sigcrawl.offers.prices.pricing import Mention

_ALIKE = 0.4
_MOST_LINES = 400  # more than these make a list, and no product
_MOST_AMOUNTS = 100


@dataclass(slots=True)
class Read:
    """A record that gave an offer."""

    product: Product
    name: Name
    mentions: list[Mention]  # those that the price was chosen from, the likeliest first
    row: Row

    @property
    def is_a_bare_zero(self) -> bool:
        """As an empty cart shows."""
        return "price" not in self.row and bool(self.mentions[0].amount.sign)


class RoleReader:
    def __init__(
        self, sample: list[Record], typesetting: Typesetting, prices: Prices, marked_up: frozenset[str]
    ) -> None:
        self._typesetting = typesetting
        self._headings = prices.headings
        self._pricer = pricing.Pricer(prices)
        products = [product for record in sample if (product := self._product(record))]
        self.priced = len(products)
        self.namer = Namer(products, marked_up, prices.headings)
        named = [(product, name) for product in products if (name := self.namer.name_of(product))]
        paths = Counter(
            [path for product in products for path in {each.run.path for each in product.mentions}]
        )
        self._usual = {path for path, count in paths.items() if 2 * count > len(products)}
        # An amount in a name is its price only where that is the label's habit.
        self._habits: dict[Label, int] = {}
        for product, name in named:
            label = name.phrase.slot[0]
            self._habits[label] = self._habits.get(label, 0) + (-1 if product.outside(name.phrase) else 1)
        read = [each for product, name in named if (each := self._priced(product, name))]
        self._typical = [each for each in read if each.name.phrase.slot == self.namer.best_slot]
        self._typical.sort(key=lambda each: len(each.product.phrases))
        self.sample = [each for each in read if self._fits(each)]

    def read(self, record: Record) -> Read | None:
        product = self._product(record)
        name = product and self.namer.name_of(product)
        read = self._priced(product, name) if product and name else None
        return read if read and self._fits(read) else None

    def _product(self, record: Record) -> Product | None:
        mentions = self._pricer.mentions(record) if len(record.lines) <= _MOST_LINES else []
        if not 0 < len(mentions) <= _MOST_AMOUNTS:
            return None
        lines = {mention.line for mention in mentions}
        return Product(record, mentions, phrases_of(record, self._typesetting, lines), lines)

    def _priced(self, product: Product, name: Name) -> Read | None:
        mentions = product.outside(name.phrase)
        if not mentions and self._habits.get(name.phrase.slot[0], 1) > 0:
            mentions = product.mentions
        mentions = pricing.contenders(mentions, self._usual)
        choice = money.choose([mention.amount for mention in mentions])
        if choice is None:
            return None
        first, last = sorted((name.phrase.line, mentions[0].line))
        around = Surroundings.of(product.record, self._headings, range(first, last + 1))
        options = [
            phrase.text
            for phrase in product.phrases
            if phrase is not name.phrase
            and stated_option(phrase, self._heading_of(phrase))
            and not product.is_priced(phrase)
        ]
        row = row_of(
            with_options(name.text, options if len(options) < 3 else []),
            name.phrase.run.element,
            choice,
            around,
        )
        return Read(product, name, mentions, row) if row else None

    def _heading_of(self, phrase: Phrase) -> str | None:
        element = phrase.run.element
        return self._headings.get(element.closest("td, th") or element) if self._headings else None

    def _fits(self, read: Read) -> bool:
        """Whether it is a record like the rest, and no advert or carousel that stands among them."""
        if len(self._typical) < 3 or read.name.phrase.slot == self.namer.best_slot:
            return True
        model, product = self._typical[len(self._typical) // 2], read.product
        if len(product.mentions) > 3 + len(model.product.mentions) and pricing.strays(product.mentions) > 3:
            return False
        return (
            read.mentions[0].run.path in self._usual
            or (read.name.strength >= model.name.strength - 1 and "url" in read.row and "image" in read.row)
            or likeness(product.phrases, model.product.phrases) >= _ALIKE
        )
