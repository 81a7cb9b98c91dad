"""A record that shows an amount, as its phrases and amounts."""

from dataclasses import dataclass

from sigcrawl.miner.phrases import Phrase, phrases_of
from sigcrawl.miner.records import Record
from sigcrawl.miner.styles import Styles
from sigcrawl.offers.prices.anchors import Prices
from sigcrawl.offers.prices.cues import AmountKind
from sigcrawl.offers.prices.mentions import PriceMention, mentions_in


@dataclass(slots=True, eq=False)
class PricedRecord:
    record: Record
    mentions: list[PriceMention]
    phrases: list[Phrase]
    priced: set[Phrase]

    def outside(self, name: Phrase) -> list[PriceMention]:
        """The amounts that are no part of the name, if a price is among them."""
        if name not in self.priced:
            return self.mentions
        others = [mention for mention in self.mentions if mention.run not in name.runs]
        return others if any(mention.amount.kind > AmountKind.SIDE for mention in others) else []


def product_of(record: Record, prices: Prices, styles: Styles) -> PricedRecord | None:
    if not (mentions := mentions_in(record, prices, styles)):
        return None
    lines, runs = {mention.line for mention in mentions}, {mention.run for mention in mentions}
    phrases = phrases_of(record, styles, lines)
    priced = {phrase for phrase in phrases if phrase.line in lines and not runs.isdisjoint(phrase.runs)}
    return PricedRecord(record, mentions, phrases, priced)
