"""Which phrase of each record is its name: decided for a label, from the features of a few of its members."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import starmap

from sigcrawl.miner.phrases import Phrase, Slot
from sigcrawl.offers.listing.products import PricedRecord
from sigcrawl.offers.names import wording
from sigcrawl.offers.names.features import NameContext, name_features, part_features
from sigcrawl.offers.prices.anchors import Prices
from sigcrawl.offers.scoring import Features, mean_of, score
from sigcrawl.text import fold

Member = tuple[PricedRecord, Phrase]

_DIGITS = re.compile(r"\d+")
_VOTERS = 3
_MOST_COMPARED = 30
_MOST_PARTS = 3
_LEAST = -4.0  # a score below which a record has no name
_FAR_BEHIND = 7.0  # more than one odd member can put its label
_CLOSE = 2.0  # a lead by less than this calls for a larger sample


@dataclass(slots=True)
class ProductName:
    text: str
    phrase: Phrase
    score: float
    parts: list[Phrase]  # the phrase, with those that are joined to it


class Namer:
    def __init__(self, products: list[PricedRecord], prices: Prices, marked_up: frozenset[str]) -> None:
        self._prices, self._marked_up, self._count = prices, marked_up, len(products)
        self._contexts: dict[PricedRecord, NameContext] = {}
        self.members: dict[Slot, list[Member]] = defaultdict(list)
        for product in products:
            for phrase in product.phrases:
                self.members[phrase.slot].append((product, phrase))
        self._across = {slot: self._across_records(found) for slot, found in self.members.items()}
        self.options: dict[Slot, Features] = {}
        self._scores: dict[Slot, float] = {}
        self._vote()
        self.best_slot = max(self._scores, key=self._scores.__getitem__, default=None)
        self._part_margin = math.inf
        self.part_slots = self._join_parts([self.best_slot]) if self.best_slot else []
        label = self.best_slot and self.best_slot[0]
        counts = [len(found) for slot, found in self.members.items() if slot[0] == label]
        # How many phrases of the name's label a record has, if that is steady.
        self._usual_rivals = len(counts) if len(set(counts)) == 1 else None

    def name_of(self, product: PricedRecord) -> ProductName | None:
        by_slot = {phrase.slot: phrase for phrase in product.phrases}
        if self.best_slot in by_slot:
            phrase, strength = by_slot[self.best_slot], self._scores[self.best_slot]
            rivals = [other for other in product.phrases if other.slot[0] == self.best_slot[0]]
            if len(rivals) != self._usual_rivals and len(rivals) > 1:  # its place among them proves little
                phrase = self._best_of(product, rivals)[0]
        else:
            phrase, strength = self._best_of(product, product.phrases)
        text = wording.name_in(phrase, not product.outside(phrase))
        if strength < _LEAST or not text or (wording.is_a_remark(text) and not phrase.style.link):
            return None
        if not wording.may_be_a_name(text) and (phrase.slot != self.best_slot or strength < _CLOSE):
            return None
        if len(self.part_slots) == 1 or phrase.slot != self.best_slot:
            return ProductName(text, phrase, strength, [phrase])
        parts = [by_slot[slot] for slot in self.part_slots if slot in by_slot]
        text = " ".join(text if part is phrase else wording.name_in(part) for part in parts)
        return ProductName(text, phrase, strength, parts)

    @property
    def is_unsure(self) -> bool:
        """Whether a label with other words, such as the maker's, is a close second."""
        if self.best_slot is None:
            return False
        names = {fold(wording.text_of(phrase))[:12] for _, phrase in self.members[self.best_slot]}
        is_unsteady = self._usual_rivals is None or self._part_margin < _CLOSE
        return is_unsteady or any(
            other > self._scores[self.best_slot] - _CLOSE
            and fold(wording.text_of(self.members[slot][0][1]))[:12] not in names
            for slot, other in self._scores.items()
        )

    def _contenders(self) -> list[Slot]:
        """Where some labels' words vary, one with the same plain words in every record is passed over."""
        varied = any(
            across["varies"] > 0.5 and wording.may_be_a_name(self._text(*self.members[slot][0]))
            for slot, across in self._across.items()
        )
        return [
            slot
            for slot, found in self.members.items()
            if not varied or self._across[slot]["varies"] or len(found) < 3 or found[0][1].style.heading
        ]

    def _vote(self) -> None:
        """Scores each label by its first member, and then those that could still win by a few more."""
        first = {slot: self._own_features(*self.members[slot][0]) for slot in self._contenders()}
        for slot, vote in first.items():
            self._tally(slot, [vote])
        leading = max(self._scores.values(), default=0)
        for slot, vote in first.items():
            if self._across[slot]["varies"] and self._scores.get(slot, leading) > leading - _FAR_BEHIND:
                members = self.members[slot]
                others = members[:: math.ceil(len(members) / _VOTERS)][1:]
                self._tally(slot, [vote, *starmap(self._own_features, others)])

    def _tally(self, slot: Slot, votes: list[Features | None]) -> None:
        if names := [vote for vote in votes if vote]:
            features = mean_of(names) | self._across[slot]
            features["label: often no name"] = 1 - len(names) / len(votes)
            self.options[slot], self._scores[slot] = features, score("name", features)

    def _own_features(self, product: PricedRecord, phrase: Phrase) -> Features | None:
        text = self._text(product, phrase)
        return name_features(phrase, text, self._context(product)) if wording.may_be_a_name(text) else None

    def _across_records(self, members: list[Member]) -> Features:
        compared = members[:_MOST_COMPARED]
        texts = {wording.text_of(phrase) for _, phrase in compared}
        if len(texts) > 1 and any(phrase in product.priced for product, phrase in compared):
            texts = {self._text(*member) for member in compared}
        variety = (len(texts) - 1) / (len(compared) - 1) if len(compared) > 1 else 0.8
        if variety > 0.5 and len(compared) > 2 and len({_DIGITS.sub("", text) for text in texts}) == 1:
            variety = 0.3  # one wording with a count or a code in it
        if variety < 0.5 and all(_is_the_only_link(*member) for member in compared):
            links = {link.attr("href") for _, phrase in compared if (link := phrase.run.element.closest("a"))}
            variety = max(variety, (len(links) - 1) / len(compared))
        return {"varies": (variety + variety**0.5) / 2, "in every record": len(members) / self._count}

    def _best_of(self, product: PricedRecord, rivals: list[Phrase]) -> tuple[Phrase, float]:
        """For a record that is unlike the rest, whose own features must decide."""
        ending = self.members[self.best_slot][0][1].style.ending if self.best_slot else None

        def own_score(phrase: Phrase) -> float:
            features = self._own_features(product, phrase)
            repeats = self._repeats[wording.text_of(phrase)] or 1
            across = {
                "varies": 1 - math.log2(repeats),
                "in every record": 0.5 + (phrase.style.ending == ending) / 2,
            }
            return score("name", features | across) if features else -math.inf

        return max(
            ((phrase, own_score(phrase)) for phrase in rivals[:_MOST_COMPARED]), key=lambda each: each[1]
        )

    @cached_property
    def _repeats(self) -> Counter[str]:
        return Counter(wording.text_of(phrase) for found in self.members.values() for _, phrase in found)

    def _join_parts(self, slots: list[Slot]) -> list[Slot]:
        while len(slots) < _MOST_PARTS and (options := self.part_options(slots)):
            scores = {longer: score("name part", features) for longer, features in options.items()}
            longer = max(scores, key=scores.__getitem__)
            self._part_margin = min(self._part_margin, abs(scores[longer]))
            if scores[longer] <= 0:
                break
            slots = list(longer)
        return slots

    def part_options(self, slots: list[Slot]) -> dict[tuple[Slot, ...], Features]:
        """The labels that usually stand just before and just after the name, each joined to it."""
        options = {}
        for is_after in (False, True):
            edges = self.members[slots[-is_after]][:_MOST_COMPARED]
            beside = [(*edge, part) for edge in edges if (part := _neighbour(*edge, is_after))]
            counts = Counter([part.slot for *_, part in beside])
            slot = max(counts, key=counts.__getitem__, default=None)
            if slot is None or 2 * counts[slot] < len(edges):
                continue
            found = [(self.joined(each[0], slots), *each) for each in beside if each[2].slot == slot]
            names, parts = [name for name, *_ in found], [part.text for *_, part in found]
            votes = mean_of(
                part_features(name, edge, part, is_after, self._context(product))
                for name, product, edge, part in found[:: math.ceil(len(found) / _VOTERS)]
            )
            options[(*slots, slot) if is_after else (slot, *slots)] = votes | {
                "varies": self._across[slot]["varies"],
                "tells equal names apart": 1 - len(set(names)) / len(set(zip(names, parts, strict=True))),
            }
        return options

    def joined(self, product: PricedRecord, slots: list[Slot]) -> str:
        return " ".join(self._text(product, phrase) for phrase in product.phrases if phrase.slot in slots)

    def _text(self, product: PricedRecord, phrase: Phrase) -> str:
        return wording.name_in(phrase, phrase in product.priced)

    def _context(self, product: PricedRecord) -> NameContext:
        if product not in self._contexts:
            self._contexts[product] = NameContext.of(product, self._prices, self._marked_up)
        return self._contexts[product]


def _neighbour(product: PricedRecord, phrase: Phrase, is_after: bool) -> Phrase | None:
    at = product.phrases.index(phrase) + (1 if is_after else -1)
    if not 0 <= at < len(product.phrases):
        return None
    other = product.phrases[at]
    if any(each.style.picture or each in product.priced for each in (phrase, other)):
        return None
    in_one_link = other.style.link and other.run.element.closest("a") is phrase.run.element.closest("a")
    is_a_number = in_one_link and other.text.strip().isdecimal()
    return other if is_a_number or wording.may_be_a_name(wording.name_in(other)) else None


def _is_the_only_link(product: PricedRecord, phrase: Phrase) -> bool:
    """If so, equal words that lead to different pages name different things."""
    return [other for other in product.phrases if other.style.link and not other.style.picture] == [phrase]
