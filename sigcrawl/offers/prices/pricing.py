"""Which of a record's amounts is its price."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from sigcrawl.miner.records import Line, Record
from sigcrawl.offers.prices import cues, money
from sigcrawl.offers.prices.anchors import Prices
from sigcrawl.offers.prices.cues import Kind
from sigcrawl.offers.prices.money import Amount
from sigcrawl.page import Path, Run

# Classes are hints only, so none of them rules an amount out.
_CLASS_KINDS = {
    Kind.FORMER: re.compile(
        r"(?<![a-z])(?:old|was|before|previous)(?![a-z])|(?<![a-z])oldprice|price(?:old|was)|compare|"
        r"strike|through|crossed"
    ),
    Kind.SIDE: re.compile(
        r"(?<![a-z])points?(?![a-z])|shipping|postage|sav(?:e|ings?)(?![a-z])|instal|coupon|fee(?![a-z])|"
        r"member|per[-_]?unit|price[-_]+per\b|tier|monthly|(?<![a-z])(?:ship|diff)(?![a-z])"
    ),
    Kind.LIST: re.compile(
        r"origin|retail|market|rrp|msrp|(?<![a-z_-])list[-_]?price|price[-_]+list(?:ed|\b(?!-))"
    ),
    Kind.UNIT: re.compile(r"unit[-_]?price"),
    Kind.SALE: re.compile(
        r"(?:special|sale|final|current|now|new)[-_]*price|price[-_]+(?:special|sale|now|new)"
    ),
}
_TAX_CLASS = re.compile(r"(in|ex)(?:c|cl|cluding)?[-_]?(?:tax|vat)|tax[-_]?(in|ex)")
_HIDDEN = "[hidden], [style*='display:none'], [style*='display: none']"
_BADGE = re.compile(r"\d|free|gratis|無料|込み?$|別$|^\W*sale\W*$|coupon|discount|割引$", re.IGNORECASE)
_CUT = re.compile(r"\W*(?:[-−]\s?\d\d? ?%|\d\d? ?[%％] ?(?:off|オフ|引き))\W*", re.IGNORECASE)
_SAVING = re.compile(r"\s*(?:off|de (?:remise|réduction|desconto|descuento)|引き)\W*", re.IGNORECASE)
_CAPTION_LENGTH = 24
_WORDY = 14  # letters on a line, beyond which it is a sentence or a name rather than a price tag


@dataclass(slots=True, eq=False)
class Mention:
    """An amount in a record."""

    amount: Amount
    run: Run
    line: int
    wordy: bool
    in_a_sentence: bool
    follows_a_cut: bool = False  # the line before says by what percentage the price has fallen
    noted: bool = False  # the next line is a note on it, and so no caption of the next amount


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
                    found += self._on_line(record.lines, at, found)
                    break
        return found or self._notes(record)

    def _notes(self, record: Record) -> list[Mention]:
        """A sold-out note in place of the price counts as a price of zero, which some shops write instead."""
        prices = self._prices
        return [
            Mention(Amount("0", "", Kind.PLAIN, None), run, at, False, False)
            for at, line in enumerate(record.lines if prices.sold_out else ())
            for run in line
            if run.element in prices.sold_out and prices.anchors.shows(run)
        ][-1:]

    def _on_line(self, lines: list[Line], at: int, earlier: list[Mention]) -> list[Mention]:
        runs = lines[at]
        unsigned = bool(self._prices.unsigned) and self._prices.anchors.among(
            [run for run in runs if run.element in self._prices.unsigned]
        )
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
            unexplained = spot.qualified and spot.kind == Kind.PLAIN
            in_a_sentence = unexplained and cues.is_in_a_sentence(text[: spot.start], text[spot.end :])
            found.append(Mention(amount, run, at, in_a_sentence or (wordy and unexplained), in_a_sentence))
        if spots[0].start < 2:
            found[0].follows_a_cut = bool(earlier and _CUT.fullmatch(lines[at - 1][0].text))
            self._weigh_caption(found[0], lines, earlier[-1] if earlier else None)
        if spots[-1].end + 2 > len(text) and at + 1 < len(lines):
            _weigh_note(found[-1], lines[at + 1])
        return found

    def _weigh_markup(self, amount: Amount, run: Run) -> None:
        kind, tax = self._hints.get(run.path) or self._hints.setdefault(run.path, _hints_of(run.path))
        if amount.kind == Kind.PLAIN or (amount.kind and kind == Kind.FORMER):
            amount.kind = kind
        if amount.tax is None:
            amount.tax = tax

    def _weigh_caption(self, mention: Mention, lines: list[Line], earlier: Mention | None) -> None:
        """An amount that starts its line may be explained by its column, or by a short line before it."""
        headings = self._prices.headings
        caption = (
            headings.get(mention.run.element.closest("td, th") or mention.run.block) if headings else None
        )
        if (
            caption is None
            and mention.line
            and not (earlier and earlier.noted and earlier.line == mention.line - 2)
        ):
            above = lines[mention.line - 1]
            if len(above) < 3 and not any(run.element in self._prices.anchors.held for run in above):
                caption = _joined(above).strip()
                if not _is_a_caption(caption, above[0]):
                    return
        if caption and len(caption) <= _CAPTION_LENGTH:
            kind, tax = _caption_says(caption)
            if mention.amount.kind == Kind.PLAIN:
                mention.amount.kind = kind
            if mention.amount.tax is None:
                mention.amount.tax = tax


def _is_a_caption(text: str, run: Run) -> bool:
    """A badge such as "Free shipping" or "5% back" may also stand just before a price."""
    return text.endswith((":", "：", "以上")) or run.block.tag in ("dt", "th") or not _BADGE.search(text)


def _joined(runs: Line) -> str:
    return "\t".join([run.text.replace("\t", " ") for run in runs])


def _with_number(lines: list[Line], at: int) -> Line:
    """A sign in a block of its own, joined to the blocks that hold its digits."""
    before, after = lines[max(0, at - 2) : at], lines[at + 1 : at + 3]
    numbers = [
        [run for line in side for run in line if re.fullmatch(r"\s*[\d,.]+\s*", run.text)]
        for side in (before, after)
    ]
    if numbers[1]:
        return [*lines[at], *numbers[1]]
    last = [run for run in numbers[0] if run in before[-1]]
    has_cents = len(last) == 1 and len(last[0].text.strip()) == 2
    return [*(numbers[0] if has_cents else last), *lines[at]]


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def _weigh_note(mention: Mention, line: Line) -> None:
    if _SAVING.fullmatch(line[0].text):
        mention.amount.kind, mention.noted = Kind.NO_PRICE, True
    elif mention.amount.tax is None and len(line) == 1 and len(line[0].text) <= _CAPTION_LENGTH:
        mention.amount.tax = _note_says(line[0].text)
        mention.noted = mention.amount.tax is not None


@lru_cache(maxsize=1024)
def _note_says(text: str) -> bool | None:
    return None if re.search(r"\d|価格|[:：]", text) else cues.tax_in(money.narrowed(text))


@lru_cache(maxsize=1024)
def _caption_says(caption: str) -> tuple[Kind, bool | None]:
    caption = money.narrowed(caption).replace("\t", "")
    bare = re.sub(r"\([^()]*\)\W*$", "", caption)
    is_note = caption.startswith("(") and not bare
    kind = cues.kind_of(bare, "")
    if kind == Kind.NO_PRICE and re.search(cues.PRICE_WORD, bare, re.IGNORECASE):  # "Price with postage"
        kind = Kind.PLAIN
    return kind, None if is_note else cues.tax_in(caption)


@lru_cache(maxsize=4096)
def _class_says(classes: str) -> tuple[Kind | None, bool | None]:
    names = classes.lower()
    taxed = _TAX_CLASS.search(names)
    kind = next((kind for kind, pattern in _CLASS_KINDS.items() if pattern.search(names)), None)
    return kind, taxed and "in" in taxed.groups()


def _hints_of(path: Path) -> tuple[Kind, bool | None]:
    """What the nearest classes around an amount call it."""
    kind, tax = Kind.FORMER if path.struck else None, None
    step: Path | None = path
    for distance in range(4):
        if step is None:
            break
        said, taxed = _class_says(step.classes)
        if kind is None and (distance < 2 or said in (Kind.FORMER, Kind.SALE)):
            kind = said
        tax = taxed if tax is None else tax
        step = step.parent
    return Kind.PLAIN if kind is None else kind, tax


def contenders(mentions: list[Mention], usual: set[Path]) -> list[Mention]:
    """The likeliest price, and then the amounts that stand with it. `usual` paths hold most prices."""
    if len(mentions) < 2:
        return mentions
    shown = [mention for mention in mentions if not mention.run.element.closest(_HIDDEN)]
    mentions = shown if any(mention.amount.kind for mention in shown) else mentions
    lead = max(
        mentions,
        key=lambda mention: (
            mention.amount.kind > Kind.NO_PRICE,
            min(mention.amount.kind, Kind.PLAIN) - 2.5 * mention.wordy + 0.6 * (mention.run.path in usual),
        ),
    )
    return [
        lead,
        *(each for each in mentions if each is not lead and each.amount.kind and _stands_with(each, lead)),
    ]


def _stands_with(mention: Mention, lead: Mention) -> bool:
    amount = mention.amount
    if mention.line == lead.line or amount.kind in (Kind.FORMER, Kind.LIST):
        return True
    if mention.wordy and not lead.wordy:
        return False
    says_more = amount.kind == Kind.SALE or (amount.tax and not lead.amount.tax)
    reach = 4 if says_more else 1 if amount.kind == Kind.PLAIN and not mention.follows_a_cut else 2
    return abs(mention.line - lead.line) <= reach


def strays(mentions: list[Mention], apart: bool = False) -> int:
    """How many further lines have a price set just like one: each may be another product's.

    With `apart`, only those that have words between them.
    """
    counts: Counter[tuple[str, str]] = Counter()
    last = -2
    for mention in mentions:
        amount, look = mention.amount, (mention.run.path.tag, mention.run.path.classes)
        is_further = mention.line - last > (apart and not amount.qualified)
        if amount.kind >= Kind.UNIT and amount.tax is not False and (is_further or not counts[look]):
            counts[look] += 1
        last = mention.line
    return max(counts.values(), default=1) - 1
