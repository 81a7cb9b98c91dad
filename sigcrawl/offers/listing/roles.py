"""Records as raw fields. Roles are given to labels on the evidence of a sample, and hold for the rest."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sigcrawl.miner.phrases import likeness
from sigcrawl.miner.records import Recogniser, Record
from sigcrawl.offers.listing.products import PricedRecord, product_of
from sigcrawl.offers.listing.rows import Row, fields_of, record_contents, with_price
from sigcrawl.offers.names.choice import Namer, ProductName
from sigcrawl.offers.prices.anchors import Prices
from sigcrawl.offers.prices.choice import PriceChooser
from sigcrawl.offers.prices.mentions import PriceMention, strays

_ALIKE = 0.4


@dataclass(frozen=True, slots=True)
class PageEvidence:
    """What all the readings of a page share."""

    prices: Prices
    recogniser: Recogniser
    marked_up_names: frozenset[str]


@dataclass(slots=True)
class RowDraft:
    """A product's fields, and the amounts from which its price is still to be chosen."""

    fields: Row
    mentions: list[PriceMention]

    @property
    def identity(self) -> tuple[str, str | None]:
        return self.fields["name"], self.fields.get("url")


@dataclass(slots=True)
class NamedRecord(RowDraft):
    """A draft with the record that it was read from."""

    product: PricedRecord
    name: ProductName


def priced_rows(drafts: Sequence[RowDraft]) -> list[Row]:
    """Each price is chosen in the light of all the others."""
    choose = PriceChooser([draft.mentions for draft in drafts]).choose
    return [row for draft in drafts if (row := with_price(draft.fields, choose(draft.mentions)[1]))]


class RoleReader:
    def __init__(self, sample: list[Record], evidence: PageEvidence) -> None:
        self._prices, self._styles = evidence.prices, evidence.recogniser.styles
        found = (product_of(record, self._prices, self._styles) for record in sample)
        self.products = products = [product for product in found if product]
        self.namer = Namer(products, self._prices, evidence.marked_up_names)
        names = [(product, name) for product in products if (name := self.namer.name_of(product))]
        paths = Counter(
            [path for product in products for path in {each.run.path for each in product.mentions}]
        )
        self._usual = {path for path, count in paths.items() if 2 * count > len(products)}
        # An amount in a name is its price only where that is the label's habit.
        self._habits: Counter[str] = Counter()
        for product, name in names:
            self._habits[name.phrase.slot[0]] += -1 if product.outside(name.phrase) else 1
        named = [each for product, name in names if (each := self._draft(product, name))]
        self._typical = [each for each in named if each.name.phrase.slot == self.namer.best_slot]
        self._typical.sort(key=lambda each: len(each.product.phrases))
        self.sample = [each for each in named if self._fits(each)]

    def read(self, record: Record) -> NamedRecord | None:
        product = product_of(record, self._prices, self._styles)
        name = product and self.namer.name_of(product)
        named = self._draft(product, name) if product and name else None
        return named if named and self._fits(named) else None

    def _draft(self, product: PricedRecord, name: ProductName) -> NamedRecord | None:
        mentions = product.outside(name.phrase)
        if not mentions and self._habits.get(name.phrase.slot[0], 1) > 0:
            mentions = product.mentions
        lines = [mention.line for mention in mentions if mention.amount.kind]
        if not lines:
            return None
        first, last = sorted((name.phrase.line, lines[0]))
        contents = record_contents(product.record, self._prices.headings, range(first, last + 1))
        return NamedRecord(fields_of(name.text, name.phrase.run.element, contents), mentions, product, name)

    def _fits(self, named: NamedRecord) -> bool:
        """Whether it is a record like the rest, and no advert, remark or carousel that stands among them."""
        if named.name.phrase.slot == self.namer.best_slot:
            return True
        if named.name.phrase in named.product.priced and all(each.in_a_sentence for each in named.mentions):
            return False
        if len(self._typical) < 3:
            return True
        model, product = self._typical[len(self._typical) // 2], named.product
        if len(product.mentions) > 3 + len(model.product.mentions) and strays(product.mentions) > 3:
            return False
        return (
            any(mention.run.path in self._usual for mention in named.mentions)
            or (
                named.name.score >= model.name.score - 1 and "url" in named.fields and "image" in named.fields
            )
            or likeness(product.phrases, model.product.phrases) >= _ALIKE
        )
