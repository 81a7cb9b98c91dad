"""Which phrase of each record is its name: decided for a label, from the evidence of a few of its members."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

from sigcrawl.miner.phrases import Phrase, Slot
from sigcrawl.miner.records import Record
from sigcrawl.offers.listing.rows import leads_to_a_product
from sigcrawl.offers.names import naming
from sigcrawl.offers.prices.cues import Kind
from sigcrawl.offers.prices.pricing import Mention
from sigcrawl.page import Element
from sigcrawl.text import fold

_DIGITS = re.compile(r"\d+")
_VOTERS = 3
_COMPARED = 30
_LEAST = -1.0
_SURE = 3.0
_CLOSE = 2.0


@dataclass(slots=True)
class Product:
    """A record that shows an amount."""

    record: Record
    mentions: list[Mention]
    phrases: list[Phrase]
    price_lines: set[int]
    witnesses: naming.Witnesses | None = None

    def is_priced(self, phrase: Phrase) -> bool:
        return phrase.line in self.price_lines and any(
            mention.run in phrase.runs for mention in self.mentions
        )

    def outside(self, name: Phrase) -> list[Mention]:
        """The amounts that are no part of the name, if a price is among them."""
        if not self.is_priced(name):
            return self.mentions
        others = [mention for mention in self.mentions if mention.run not in name.runs]
        return others if any(mention.amount.kind > Kind.SIDE for mention in others) else []


@dataclass(slots=True)
class Name:
    text: str
    phrase: Phrase
    strength: float


class Namer:
    def __init__(
        self, products: list[Product], marked_up: frozenset[str], headings: dict[Element, str]
    ) -> None:
        self._marked_up = marked_up
        self._headings = headings
        self._members: dict[Slot, list[tuple[Product, Phrase]]] = defaultdict(list)
        for product in products:
            for phrase in product.phrases:
                self._members[phrase.slot].append((product, phrase))
        self._scores = {slot: self._score(found, len(products)) for slot, found in self._members.items()}
        self.best_slot = max(self._scores, key=self._scores.__getitem__, default=None)
        self._usual_rivals: int | None = (
            None  # how many phrases of the name's label a record has, if that is steady
        )
        self._ending = ""
        if self.best_slot:
            best = self._members[self.best_slot]
            counts = [len(found) for slot, found in self._members.items() if slot[0] == self.best_slot[0]]
            self._usual_rivals = len(counts) if len(set(counts)) == 1 else None
            self._ending = best[0][1].setting.ending

    def name_of(self, product: Product) -> Name | None:
        phrase = next((phrase for phrase in product.phrases if phrase.slot == self.best_slot), None)
        if phrase and self.best_slot:
            strength = self._scores[self.best_slot]
            rivals = [other for other in product.phrases if other.slot[0] == self.best_slot[0]]
            if len(rivals) != self._usual_rivals:  # so its place among them proves little
                phrase = self._best_of(product, rivals)
        else:
            phrase = self._best_of(product, product.phrases)
            strength = self._evidence(product, phrase)
            strength = min(strength, self._opinion(product, phrase, strength))
        text = naming.name_in(phrase, not product.outside(phrase))
        if not phrase.setting.link and naming.is_a_remark(text):
            return None
        if (
            text
            and strength >= _LEAST
            and (strength > _SURE or naming.wording_evidence(text) > naming.NOT_A_NAME)
        ):
            return Name(text, phrase, strength)
        return None

    @property
    def is_unsure(self) -> bool:
        """Whether a label with other words, such as the maker's, is a close second."""
        if self.best_slot is None:
            return False
        names = {fold(naming.text_of(phrase))[:12] for _, phrase in self._members[self.best_slot]}
        return self._usual_rivals is None or any(
            score > self._scores[self.best_slot] - _CLOSE
            and fold(naming.text_of(self._members[slot][0][1]))[:12] not in names
            for slot, score in self._scores.items()
        )

    def _opinion(self, product: Product, phrase: Phrase, default: float) -> float:
        """The label's score. One that usually holds a bare price says nothing against a priced name."""
        score = self._scores.get(phrase.slot, default)
        return default if score == naming.NOT_A_NAME and product.is_priced(phrase) else score

    def _best_of(self, product: Product, rivals: list[Phrase]) -> Phrase:
        """For a record that is unlike the rest, whose own evidence must decide."""
        if len(rivals) == 1:
            return rivals[0]
        return max(
            rivals[:_COMPARED],
            key=lambda phrase: (
                self._evidence(product, phrase)
                + 0.4 * max(self._opinion(product, phrase, 0), -3)
                + (phrase.setting.ending == self._ending)
                - 1.3 * math.log2(self._repeats[naming.text_of(phrase)] or 1)
            ),
        )

    @cached_property
    def _repeats(self) -> Counter[str]:
        return Counter(naming.text_of(phrase) for found in self._members.values() for _, phrase in found)

    def _score(self, members: list[tuple[Product, Phrase]], records: int) -> float:
        compared = members[:_COMPARED]
        texts = {naming.text_of(phrase) for _, phrase in compared}
        voters = members[:: math.ceil(len(members) / _VOTERS)] if len(texts) > 1 else members[:1]
        votes = [self._evidence(product, phrase) for product, phrase in voters]
        if max(votes) == naming.NOT_A_NAME:
            return naming.NOT_A_NAME
        if any(product.is_priced(phrase) for product, phrase in voters):
            texts = {naming.name_in(phrase, has_price=True) for _, phrase in compared}
        variety = (len(texts) - 1) / (len(compared) - 1) if len(compared) > 1 else 0.8
        if variety > 0.5 and len(compared) > 2 and len({_DIGITS.sub("", text) for text in texts}) == 1:
            variety = 0.3  # one wording with a count or a code in it
        if variety < 0.5 and all(self._is_the_only_link(*member) for member in compared):
            links = {link.attr("href") for _, phrase in compared if (link := phrase.run.element.closest("a"))}
            variety = max(variety, (len(links) - 1) / len(compared))
        return float(
            sum(max(vote, -3) for vote in votes) / len(votes)
            + 1.5 * (variety + variety**0.5)
            + 2 * len(members) / records
            - 4
        )

    def _is_the_only_link(self, product: Product, phrase: Phrase) -> bool:
        """If so, equal words that lead to different pages name different things."""
        return [other for other in product.phrases if other.setting.link and not other.setting.picture] == [
            phrase
        ]

    def _evidence(self, product: Product, phrase: Phrase) -> float:
        name = naming.name_in(phrase, product.is_priced(phrase))
        wording = naming.wording_evidence(name)
        if wording == naming.NOT_A_NAME:
            return wording
        at = product.phrases.index(phrase)
        before = [other for other in product.phrases[max(0, at - 6) : at] if not other.setting.picture]
        return (
            wording
            + naming.setting_evidence(phrase.setting, phrase.run.path)
            + naming.witness_evidence(name, phrase, self._witnesses(product))
            + naming.caption_evidence(before[-1] if before else None, phrase)
            + 0.9 / (1 + len(before))
        )

    def _witnesses(self, product: Product) -> naming.Witnesses:
        if product.witnesses is None:
            pictures = [phrase.run.element for phrase in product.phrases if phrase.setting.picture][:4]
            linked = [
                phrase for phrase in product.phrases if phrase.setting.link and not product.is_priced(phrase)
            ]
            hrefs = {href for picture in pictures if (href := _page_behind(picture))}
            words = (phrase.run.element.closest("a") for phrase in linked if not phrase.setting.picture)
            product.witnesses = naming.Witnesses(
                [fold(text) for picture in pictures if (text := picture.attr("alt"))],
                hrefs,
                self._marked_up,
                self._headings,
                any(link and link.attr("href") in hrefs for link in words),
                product.mentions[-1].line,
                max(linked, key=lambda phrase: len(phrase.text), default=None),
            )
        return product.witnesses


def _page_behind(picture: Element) -> str | None:
    link = picture.closest("a[href]")
    href = link and link.attr("href")
    return href if href and leads_to_a_product(href) else None
