"""One way to read a page: a region in one layout. It is judged on a sample, and read whole if it wins."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple, TypeVar

from sigcrawl.miner.records import Layout, Record
from sigcrawl.miner.regions import Region
from sigcrawl.offers.listing.patterns import Patterns
from sigcrawl.offers.listing.products import PricedRecord
from sigcrawl.offers.listing.roles import NamedRecord, PageEvidence, RoleReader, RowDraft, priced_rows
from sigcrawl.offers.listing.rows import Row, with_price
from sigcrawl.offers.names.choice import ProductName
from sigcrawl.offers.names.variants import differences, with_options
from sigcrawl.offers.prices.choice import PriceChooser
from sigcrawl.offers.prices.cues import AmountKind
from sigcrawl.offers.prices.mentions import PriceMention
from sigcrawl.offers.stock import availability_in
from sigcrawl.page import Element

T = TypeVar("T")

_SAMPLE = 4
_SAMPLE_OF_LINES = 8
SECOND_SAMPLE = 16


class SampledRecord(NamedTuple):
    """A record of the sample that gave a row."""

    product: PricedRecord
    name: ProductName
    price: PriceMention
    row: Row


class RegionReading:
    def __init__(self, region: Region, layout: Layout, evidence: PageEvidence) -> None:
        self.region = region
        self.layout = layout
        self.patterns = Patterns()
        self._evidence = evidence
        self._recogniser = evidence.recogniser
        self._records: list[Record] | None = None  # all of them, if the sample needed that
        self.take_sample(_SAMPLE if layout is Layout.ELEMENTS else _SAMPLE_OF_LINES)

    def take_sample(self, size: int) -> None:
        region, self._size = self.region, size
        if self.layout is Layout.ELEMENTS:
            part = region.only(spread(region.rows, size))
        else:
            # Each block is cut as a whole. A grid's first rows go together, since they share their columns.
            blocks = list(region.blocks.values())
            chosen = blocks if self.layout is Layout.COLUMNS else spread(blocks, size // 2)
            part = region.only([row for block in chosen for row in block])
        records = self._recogniser.records(part, self.layout)
        self._records = records if part is region else None
        sample = spread(records, size)
        self.roles = RoleReader(sample, self._evidence)
        choose = PriceChooser([named.mentions for named in self.roles.sample]).choose
        self.sample = [
            SampledRecord(named.product, named.name, price, row)
            for named in self.roles.sample
            for price, choice in [choose(named.mentions)]
            if (row := with_price(named.fields, choice))
        ]
        found = len(self.sample)
        self.count = found and round(found / len(sample) * len(records) * len(region.rows) / len(part.rows))

    def settle_roles(self) -> None:
        if self._size < SECOND_SAMPLE and self.roles.namer.is_unsure and self.count > len(self.sample):
            self.take_sample(SECOND_SAMPLE)

    @cached_property
    def rows(self) -> list[Row]:
        self.settle_roles()
        rows = priced_rows(self._with_variants_apart(self._drafts())) if self.sample else []
        return rows + self.patterns.unpriced_rows(self.region, self._evidence.prices) if rows[1:] else rows

    def _drafts(self) -> list[tuple[Element | None, RowDraft]]:
        """Each with its element, if one holds it."""
        if self.layout is not Layout.ELEMENTS:
            sampled = {id(named.product.record): named for named in self.roles.sample}
            records = self._records or self._recogniser.records(self.region, self.layout)
            found = (sampled.get(id(record)) or self.roles.read(record) for record in records)
            return [(None, named) for named in found if named]
        known = {named.product.record.element: named for named in self.roles.sample}
        for named in sorted(known.values(), key=lambda named: -named.name.score):
            self._learn(named)
        drafts: list[tuple[Element | None, RowDraft]] = []
        for element in self.region.rows:
            draft = known.get(element) or self.patterns.read(element, self._evidence)
            if draft is None and (draft := self._in_full(element)):
                self._learn(draft)
            if draft:
                drafts.append((element, draft))
        return drafts

    def _with_variants_apart(self, drafts: list[tuple[Element | None, RowDraft]]) -> list[RowDraft]:
        """Names apart those that share a name and a link, less any that only states their list price."""
        counts = Counter(draft.identity for _, draft in drafts)
        kept = {at: draft for at, (_, draft) in enumerate(drafts)}
        groups: dict[object, dict[int, NamedRecord]] = defaultdict(dict)
        for at, (element, draft) in enumerate(drafts):
            if counts[draft.identity] > 1 and (
                named := draft if isinstance(draft, NamedRecord) else element and self._in_full(element)
            ):
                name, url = draft.identity
                groups[name, url or named.name.phrase.run.element][at] = named
        for group in groups.values():
            variants = {at: named for at, named in group.items() if _has_a_selling_price(named)} or group
            for at in group.keys() - variants.keys():
                del kept[at]
            kept.update(zip(variants, _named_apart(list(variants.values())), strict=True))
        return list(kept.values())

    def _learn(self, named: NamedRecord) -> None:
        if len(named.name.parts) == len(self.roles.namer.part_slots):
            self.patterns.learn(named, self._evidence.prices)

    def _in_full(self, element: Element) -> NamedRecord | None:
        return self.roles.read(self._recogniser.record_of(element))


def spread(things: list[T], count: int) -> list[T]:
    """So many, in pairs from first to last: neighbours share a maker or a kind far more often than a name."""
    if len(things) <= count + 1:
        return things
    pairs = count // 2
    starts = [step * (len(things) - 2) // max(1, pairs - 1) for step in range(pairs)]
    return [things[at] for at in sorted({*starts, *(start + 1 for start in starts)})]


def _has_a_selling_price(draft: RowDraft) -> bool:
    return any(each.amount.kind > AmountKind.LIST for each in draft.mentions)


def _named_apart(variants: list[NamedRecord]) -> list[RowDraft]:
    """A linked product at one price is only listed twice, as in an advert."""
    amounts = {tuple(mention.value for mention in named.mentions) for named in variants}
    if len(amounts) == 1 and "url" in variants[0].fields:
        return list(variants)
    with_amounts = {phrase for named in variants for phrase in named.product.priced}
    found = differences(
        [named.product.phrases for named in variants],
        lambda phrase: phrase not in with_amounts and not availability_in(phrase.text),
    )
    return [
        RowDraft(named.fields | {"name": with_options(named.fields["name"], options)}, named.mentions)
        for named, options in zip(variants, found, strict=True)
    ]
