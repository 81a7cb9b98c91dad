"""A page as lines of text, each with its label and the amounts that may be a price."""

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, groupby
from operator import attrgetter

from sigcrawl.miner.styles import LIKELY_HIDDEN
from sigcrawl.offers.prices import cues, money
from sigcrawl.offers.prices.cues import AmountKind
from sigcrawl.offers.prices.money import Amount
from sigcrawl.offers.prices.spots import spots_in
from sigcrawl.page import Element, Page, Run, text_runs
from sigcrawl.text import clean

PRICE_WORD = re.compile(cues.PRICE_WORD, re.IGNORECASE)
NAME_LABEL = re.compile(r"\W*(?:商品名|品名|製品名|書名|(?:product |item )?name)\W*", re.IGNORECASE)
DIGIT = re.compile(r"\d")
_IN_BRACKETS = re.compile(r"[(（][^)）]*$")
UNKNOWN_SIGN = re.compile(r"[^\d%]{0,4}\d[\d,. ]{1,12}[^\d%]{0,5}")
_LONGEST_LABEL = 30
_LONGEST_PRICE_LINE = 120


@dataclass(eq=False)
class ShownLine:
    at: int
    runs: list[Run]
    label: str  # of a table's cell or a definition: the text just before it

    @cached_property
    def text(self) -> str:
        return clean("".join(run.text for run in self.runs))

    @property
    def element(self) -> Element:
        return self.runs[0].element

    @cached_property
    def classes(self) -> str:
        paths = (path for run in self.runs for path in (run.path, run.path.parent) if path)
        return " ".join(path.classes for path in paths).lower()

    @cached_property
    def is_called_a_price(self) -> bool:
        return bool(PRICE_WORD.search(f"{self.label} {self.text[:_LONGEST_LABEL]} {self.classes}"))

    @property
    def is_called_a_name(self) -> bool:
        return bool(NAME_LABEL.fullmatch(self.label))

    @property
    def has_a_bare_price(self) -> bool:
        return any(not amount.qualified and amount.kind >= AmountKind.LIST for amount in self.amounts)

    @cached_property
    def look(self) -> tuple[int, str, str]:
        """Equal for lines that one template sets."""
        path = next((run for run in self.runs if DIGIT.search(run.text)), self.runs[0]).path
        return path.depth, path.tag, path.classes

    @cached_property
    def amounts(self) -> list[Amount]:
        """Read with the line's label. A plain number counts where a label or a class calls it the price."""
        if len(self.text) > _LONGEST_PRICE_LINE or not DIGIT.search(self.text):
            return []
        if signed := self._read(unsigned=False):
            return [amount for amount in signed if amount.value()]
        if UNKNOWN_SIGN.fullmatch(self.text) and self.is_called_a_price:
            return [
                replace(amount, qualified=False) for amount in self._read(unsigned=True) if amount.value()
            ]
        return []

    @property
    def is_a_zero_price(self) -> bool:
        """A filter's "$0 - $25" is none."""
        is_zero = not self.amounts and not any(each.value() for each in money.amounts(self.text))
        return is_zero and any(not amount.qualified for amount in self._read(unsigned=False))

    def _read(self, unsigned: bool) -> list[Amount]:
        texts = [self.label, *(run.text.strip() for run in self.runs)]
        text, ends = "\t".join(texts), list(accumulate(len(each) + 1 for each in texts))
        spots, found = spots_in(text, unsigned), []
        for spot, amount in zip(spots, money.amounts_at(spots, text), strict=True):
            at = bisect_right(ends, spot.number.start) - 1
            before, after = text[: spot.start].replace("\t", ""), text[spot.end :].replace("\t", "")
            is_a_remark = (
                spot.kind == AmountKind.PLAIN
                and spot.qualified
                and (_IN_BRACKETS.search(before) or cues.is_in_a_sentence(before, after))
            )
            if (
                amount.kind
                and at >= 0
                and not is_a_remark
                and not self.runs[at].element.closest(LIKELY_HIDDEN)
            ):
                found.append(replace(amount, kind=AmountKind.FORMER) if self.runs[at].path.struck else amount)
        return found


def lines_of(page: Page, skip: set[Element]) -> list[ShownLine]:
    lines: list[ShownLine] = []
    for at, (_, runs) in enumerate(groupby(text_runs(page.root, skip=skip), attrgetter("line"))):
        line = ShownLine(at, list(runs), "")
        if lines and len(lines[-1].text) <= _LONGEST_LABEL and (cell := line.element.closest("td, dd")):
            before = lines[-1].element.closest("th, td, dt")
            if before and before != cell and before.parent == cell.parent:
                line.label = lines[-1].text
        lines.append(line)
    return lines
