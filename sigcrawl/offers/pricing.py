"""Which of a record's amounts is its price."""

import re
from dataclasses import dataclass
from functools import lru_cache

from sigcrawl.miner.records import Line, Record
from sigcrawl.offers import cues, money
from sigcrawl.offers.anchors import Prices
from sigcrawl.offers.cues import Kind
from sigcrawl.offers.money import Amount, Choice
from sigcrawl.page import Path, Run

_CLASS_KINDS = {
    Kind.NO_PRICE: re.compile(r"point|shipping|postage|sav(?:e|ing)(?![a-z])|instal|coupon|fee(?![a-z])"),
    Kind.LIST: re.compile(
        r"(?<![a-z])(?:old|was|before|previous|rrp|msrp|mrp)|(?<!b)old\W?price|price\W?old|compare|strike|"
        r"through|crossed|origin|retail|market|(?<![a-z_-])list[-_]?price|price[-_]+list(?:ed|\b(?!-))"
    ),
    Kind.SIDE: re.compile(r"member|per[-_]?unit|price[-_]+per\b|tier"),
    Kind.SALE: re.compile(
        r"(?:special|sale|final|current|now|new)[-_]*price|price[-_]+(?:special|sale|now|new)"
    ),
}
_TAX_CLASS = re.compile(r"(in|ex)(?:c|cl|cluding)?[-_]?(?:tax|vat)|tax[-_]?(in|ex)")
_HIDDEN = "[hidden], [style*='display:none'], [style*='display: none']"
_CAPTION_LENGTH = 16
_WORDY = 14  # letters on a line, beyond which it is a sentence or a name rather than a price tag


@dataclass(slots=True, eq=False)
class Mention:
    """An amount in a record."""

    amount: Amount
    run: Run
    line: int
    wordy: bool


class Pricer:
    def __init__(self, prices: Prices) -> None:
        self._prices = prices
        self._hints: dict[Path, tuple[Kind, bool | None]] = {}

    def mentions(self, record: Record) -> list[Mention]:
        held = self._prices.anchors.held
        found: list[Mention] = []
        for at, line in enumerate(record.lines):
            for run in line:
                if run.element in held:
                    found += self._on_line(record.lines, at)
                    break
        return found

    def _on_line(self, lines: list[Line], at: int) -> list[Mention]:
        runs = lines[at]
        unsigned = bool(self._prices.unsigned) and any(run.element in self._prices.unsigned for run in runs)
        text = _joined(runs)
        spots = money.spots(text, unsigned)
        if not spots and len(text) < _CAPTION_LENGTH and self._prices.anchors.among(runs):
            runs = _with_number(lines, at)
            text = _joined(runs)
            spots = money.spots(text)
        if not spots:
            return []
        wordy = len(text) > _WORDY + 4 and _letters(text) > _WORDY * len(spots)
        found = []
        for spot in spots:
            run = runs[text.count("\t", 0, spot.number.start)]
            amount = money.amount_at(spot, text)
            self._weigh_markup(amount, run)
            found.append(Mention(amount, run, at, wordy))
        if spots[0].start < 2:
            self._weigh_caption(found[0], lines)
        if spots[-1].end + 2 > len(text) and at + 1 < len(lines):
            _weigh_note(found[-1].amount, lines[at + 1])
        return found

    def _weigh_markup(self, amount: Amount, run: Run) -> None:
        kind, tax = self._hints.get(run.path) or self._hints.setdefault(run.path, _hints_of(run.path))
        if amount.kind >= Kind.PLAIN and kind != Kind.PLAIN:
            amount.kind = kind
        if amount.tax is None:
            amount.tax = tax

    def _weigh_caption(self, mention: Mention, lines: list[Line]) -> None:
        """An amount that starts its line may be explained by its column, or by a short line before it."""
        headings = self._prices.headings
        caption = (
            headings.get(mention.run.element.closest("td, th") or mention.run.block) if headings else None
        )
        if caption is None and mention.line:
            above = lines[mention.line - 1]
            if len(above) < 3 and not any(run.element in self._prices.anchors.held for run in above):
                caption = _joined(above).strip()
        if caption and len(caption) <= _CAPTION_LENGTH:
            kind, tax = _caption_says(caption)
            if mention.amount.kind == Kind.PLAIN:
                mention.amount.kind = kind
            if mention.amount.tax is None:
                mention.amount.tax = tax


def _joined(runs: Line) -> str:
    return runs[0].text if len(runs) == 1 else "\t".join([run.text for run in runs])


def _with_number(lines: list[Line], at: int) -> Line:
    """A sign in a block of its own, joined to the blocks that hold its digits."""
    before, after = lines[max(0, at - 1) : at], lines[at + 1 : at + 3]
    numbers = [
        [run for line in side for run in line if re.fullmatch(r"\s*[\d,.]+\s*", run.text)]
        for side in (before, after)
    ]
    return [*lines[at], *numbers[1]] if numbers[1] else [*numbers[0], *lines[at]]


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def _weigh_note(amount: Amount, line: Line) -> None:
    if amount.tax is None and len(line) == 1 and len(line[0].text) <= _CAPTION_LENGTH:
        amount.tax = _note_says(line[0].text)


@lru_cache(maxsize=1024)
def _note_says(text: str) -> bool | None:
    return None if re.search(r"\d|価格|[:：]", text) else cues.tax_in(money.narrowed(text))


@lru_cache(maxsize=1024)
def _caption_says(caption: str) -> tuple[Kind, bool | None]:
    caption = money.narrowed(caption).replace("\t", "")
    bare = re.sub(r"\([^()]*\)\W*$", "", caption)
    is_note = caption.startswith("(") and not bare
    return cues.kind_of(bare, ""), None if is_note else cues.tax_in(caption)


def _hints_of(path: Path) -> tuple[Kind, bool | None]:
    """What the nearest classes around an amount call it."""
    kind, tax = Kind.LIST if path.struck else None, None
    step: Path | None = path
    for distance in range(4):
        if step is None:
            break
        names = step.classes.lower()
        said = next((kind for kind, pattern in _CLASS_KINDS.items() if pattern.search(names)), None)
        if kind is None and (distance < 2 or said in (Kind.LIST, Kind.SALE)):
            kind = said
        if tax is None and (taxed := _TAX_CLASS.search(names)):
            tax = "in" in taxed.groups()
        step = step.parent
    return Kind.PLAIN if kind is None else kind, tax


def settle(mentions: list[Mention], usual: set[Path]) -> Choice | None:
    """The price, from the likeliest amount and those that stand with it. `usual` paths hold most prices."""
    if len(mentions) < 2:
        return money.choose([mention.amount for mention in mentions])
    shown = [mention for mention in mentions if not mention.run.element.closest(_HIDDEN)]
    mentions = shown if any(mention.amount.kind for mention in shown) else mentions
    lead = max(
        mentions,
        key=lambda mention: (
            mention.amount.kind > Kind.NO_PRICE,
            min(mention.amount.kind, Kind.PLAIN) - 1.5 * mention.wordy + 0.6 * (mention.run.path in usual),
        ),
    )
    return money.choose([mention.amount for mention in mentions if _stands_with(mention, lead)])


def _stands_with(mention: Mention, lead: Mention) -> bool:
    amount = mention.amount
    if mention.line == lead.line or amount.kind == Kind.LIST:
        return True
    if mention.wordy and not lead.wordy:
        return False
    distance = abs(mention.line - lead.line)
    if amount.kind == Kind.SALE or (amount.tax and not lead.amount.tax):
        return distance <= 4
    return distance <= 2 and amount.value() * 10 >= lead.amount.value()
