"""One way to read a page: a region in one layout. It is judged on a sample, and read whole if it wins."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

from sigcrawl.miner.records import Layout, Recogniser, Record
from sigcrawl.miner.regions import Region
from sigcrawl.offers.listing.quality import quality_of
from sigcrawl.offers.listing.roles import Read, RoleReader
from sigcrawl.offers.listing.rows import Row
from sigcrawl.offers.listing.stencil import Stencils
from sigcrawl.offers.names.variants import differences, with_options
from sigcrawl.offers.prices.anchors import Prices
from sigcrawl.offers.prices.cues import Kind
from sigcrawl.offers.stock import availability_in
from sigcrawl.page import Element

T = TypeVar("T")

_SAMPLE = 4
_SAMPLE_OF_LINES = 8
_SECOND_SAMPLE = 16


@dataclass(frozen=True, slots=True)
class Clues:
    prices: Prices
    recogniser: Recogniser
    marked_up: frozenset[str]


class Reading:
    def __init__(self, region: Region, layout: Layout, clues: Clues) -> None:
        self.region = region
        self.layout = layout
        self._clues = clues
        self._recogniser = clues.recogniser
        self._records: list[Record] | None = None  # all of them, if the sample needed that
        self._try(_SAMPLE if layout is Layout.ELEMENTS else _SAMPLE_OF_LINES)

    def _try(self, size: int) -> None:
        region, clues = self.region, self._clues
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
        self._reader = RoleReader(sample, self._recogniser.typesetting, clues.prices, clues.marked_up)
        self.sample = self._reader.sample
        found = len(self.sample)
        self.count = found and round(found / len(sample) * len(records) * len(region.rows) / len(part.rows))
        quality, self.soundness = quality_of(self.sample, self.count)
        self.quality: float = found and quality * (found / self._reader.priced) ** 0.3

    def rows(self) -> list[Row]:
        if self._reader.namer.is_unsure and self.count > len(self.sample):
            self._try(_SECOND_SAMPLE)
        if not self.sample:
            return []
        if self.layout is Layout.ELEMENTS:
            return self._rows_of_elements()
        known = {id(read.product.record): read for read in self.sample}
        records = self._records or self._recogniser.records(self.region, self.layout)
        read = (known.get(id(record)) or self._reader.read(record) for record in records)
        return [each.row for each in read if each]

    def _rows_of_elements(self) -> list[Row]:
        known = {read.product.record.element: read for read in self.sample}
        stencils = Stencils(self._clues.prices)
        if len(self.region.rows) > len(known) + 1:
            for each in self.sample:
                stencils.learn(each)
        rows: dict[Element, Row] = {}
        for element in self.region.rows:
            read = known.get(element)
            if read is None:
                if row := stencils.read(element):
                    rows[element] = row
                    continue
                if read := self._weigh(element):
                    stencils.learn(read)
            if read:
                known[element], rows[element] = read, read.row
        counts = Counter((row["name"], row.get("url")) for row in rows.values())
        repeated = []
        for element, row in rows.items():
            if counts[row["name"], row.get("url")] > 1 and (
                read := known.get(element) or self._weigh(element)
            ):
                rows[element] = read.row
                repeated.append(read)
        dropped = {id(read.row) for read in _settle_variants(repeated)}
        return [row for row in rows.values() if id(row) not in dropped]

    def _weigh(self, element: Element) -> Read | None:
        return self._reader.read(self._recogniser.record_of(element))

    @property
    def phrases_a_record(self) -> float:
        return sum(len(read.product.phrases) for read in self.sample) / len(self.sample)

    def describe_roles(self) -> tuple[str, str]:
        """The labels of the name and of the price."""
        typical, typesetting = self.sample[len(self.sample) // 2], self._recogniser.typesetting
        price = typesetting.of(typical.mentions[0].run.path)
        return typesetting.describe(typical.name.phrase.slot[0]), typesetting.describe(price.label)


def spread(things: list[T], count: int) -> list[T]:
    """So many, in pairs from first to last: neighbours share a maker or a kind far more often than a name."""
    if len(things) <= count + 1:
        return things
    pairs = count // 2
    starts = [step * (len(things) - 2) // max(1, pairs - 1) for step in range(pairs)]
    return [things[at] for at in sorted({*starts, *(start + 1 for start in starts)})]


def _settle_variants(read: list[Read]) -> Iterator[Read]:
    """Names apart the rows that share a name and a link. Gives those that only state their list price."""
    sharing: dict[object, list[Read]] = defaultdict(list)
    for each in read:
        sharing[each.row["name"], each.row.get("url") or each.name.phrase.run.element].append(each)
    for group in (group for group in sharing.values() if len(group) > 1):
        variants = [each for each in group if each.mentions[0].amount.kind > Kind.LIST] or group
        yield from (each for each in group if all(each is not variant for variant in variants))
        if len({each.row.get("price") for each in variants}) > 1 or "url" not in group[0].row:
            _name_variants(variants)


def _name_variants(group: list[Read]) -> None:
    priced = {phrase for each in group for phrase in each.product.phrases if each.product.is_priced(phrase)}
    found = differences(
        [each.product.phrases for each in group],
        lambda phrase: phrase not in priced and not availability_in(phrase.text),
    )
    for each, options in zip(group, found, strict=True):
        each.row["name"] = with_options(each.row["name"], options)
