"""A record's amounts, each with what its words, caption and markup say of it."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache

from sigcrawl.miner.records import Record, RunLine
from sigcrawl.miner.styles import HIDDEN, Style, Styles, nearest_classes
from sigcrawl.offers.prices import cues, money
from sigcrawl.offers.prices.anchors import Prices
from sigcrawl.offers.prices.cues import AmountKind
from sigcrawl.offers.prices.money import Amount
from sigcrawl.offers.prices.spots import narrowed, spots_in
from sigcrawl.offers.scoring import Features
from sigcrawl.page import Element, Path, Run

# Classes are hints only, so none of them rules an amount out.
_CLASS_KINDS = {
    AmountKind.FORMER: re.compile(
        r"(?<![a-z])(?:old|was|before|previous)(?![a-z])|(?<![a-z])oldprice|price(?:old|was)|compare|"
        r"strike|through|crossed"
    ),
    AmountKind.SIDE: re.compile(
        r"(?<![a-z])points?(?![a-z])|shipping|postage|sav(?:e|ings?)(?![a-z])|instal|coupon|fee(?![a-z])|"
        r"member|per[-_]?unit|price[-_]+per\b|tier|monthly|(?<![a-z])(?:ship|diff)(?![a-z])"
    ),
    AmountKind.LIST: re.compile(
        r"origin|retail|market|rrp|msrp|(?<![a-z_-])list[-_]?price|price[-_]+list(?:ed|\b(?!-))"
    ),
    AmountKind.UNIT: re.compile(r"unit[-_]?price"),
    AmountKind.SALE: re.compile(
        r"(?:special|sale|final|current|now|new)[-_]*price|price[-_]+(?:special|sale|now|new)"
    ),
}
_TAX_CLASS = re.compile(r"(in|ex)(?:c|cl|cluding)?[-_]?(?:tax|vat)|tax[-_]?(in|ex)")
_BADGE = re.compile(r"\d|free|gratis|無料|込み?$|別$|^\W*sale\W*$|coupon|discount|割引$", re.IGNORECASE)
_SAVING = re.compile(
    r"\s*(?:off|de (?:remise|réduction|desconto|descuento)|引き|お得|おトク)\W*", re.IGNORECASE
)
_CENTS = re.compile(r"\s*[.,]\d\d\s*")  # which may have a block of their own
_EMPHASIS = "ins, big, em, font[color], [class~=bold], [style*=bold]"
_SMALL_PRINT = "small, font:is([size='1'], [size='-2'])"
_MOST_LINES = 400
_MOST_AMOUNTS = 100
_CAPTION_LENGTH = 24
_WORDY = 14  # letters on a line, beyond which it is a sentence or a name rather than a price tag
_NOWHERE = Run("", Element("span"), Path("span"), Element("p"), 0, 0, "")


@dataclass(slots=True, eq=False)
class PriceMention:
    """An amount in a record."""

    amount: Amount
    run: Run
    line: int
    label: Hashable  # the same for the same field of each record
    features: Features  # those that do not depend on its value
    wordy: bool = False
    in_a_sentence: bool = False
    noted: bool = False  # the next line is a note on it, and so no caption of the next amount

    @property
    def value(self) -> float:
        return money.size_of(self.amount.number)

    def with_number(self, number: str) -> "PriceMention":
        """The same field of a record that differs only in its figures. It keeps no page alive."""
        old = self.amount
        amount = Amount(number, old.sign, old.kind, old.tax, old.qualified)
        return PriceMention(amount, _NOWHERE, self.line, self.label, self.features, self.wordy)


def mentions_in(record: Record, prices: Prices, styles: Styles) -> list[PriceMention]:
    """Empty if it has none, or is too large to be one product."""
    if len(record.lines) > _MOST_LINES:
        return []
    held = prices.anchors.held
    found: list[PriceMention] = []
    for at, line in enumerate(record.lines):
        for run in line:
            if run.element in held:
                found += _on_line(record.lines, at, found[-1] if found else None, prices)
                break
    if len(found) > _MOST_AMOUNTS:
        return []
    seen: dict[Hashable, int] = {}
    for mention in found:
        _add_markup(mention, style := styles[mention.run.path], len(found) > 1)
        label = style.label, mention.amount.kind, mention.amount.qualified
        mention.label = label, (nth := seen.get(label, 0))
        seen[label] = nth + 1
    return found or _sold_out_note(record, prices)


def _sold_out_note(record: Record, prices: Prices) -> list[PriceMention]:
    """A note in place of the price counts as a price of zero, which some shops write instead."""
    return [
        PriceMention(Amount("0", "", AmountKind.PLAIN, None), run, at, None, {})
        for at, line in enumerate(record.lines if prices.sold_out else ())
        for run in line
        if run.element in prices.sold_out and prices.anchors.shows(run)
    ][-1:]


def _on_line(
    lines: list[RunLine], at: int, earlier: PriceMention | None, prices: Prices
) -> list[PriceMention]:
    runs = lines[at]
    unsigned = bool(prices.unsigned) and prices.anchors.among(
        [run for run in runs if run.element in prices.unsigned]
    )
    if at + 1 < len(lines) and _CENTS.fullmatch(lines[at + 1][0].text):
        runs = [*runs, *lines[at + 1]]
    text = _joined(runs)
    spots = spots_in(text, unsigned)
    if (not spots or _CENTS.match(text)) and len(text) < _CAPTION_LENGTH and prices.anchors.among(runs):
        runs = _with_number(lines, at, is_cents=bool(spots))
        text = _joined(runs)
        spots = spots_in(text)
    if not spots:
        return []
    wordy = len(text) > _WORDY + 4 and sum(map(str.isalpha, text)) > _WORDY * len(spots)
    found: list[PriceMention] = []
    for spot, amount in zip(spots, money.amounts_at(spots, text), strict=True):
        run = runs[text.count("\t", 0, spot.number.start)]
        mention = PriceMention(amount, run, at, None, {})
        if spot.qualified and spot.kind == AmountKind.PLAIN:
            mention.in_a_sentence = cues.is_in_a_sentence(text[: spot.start], text[spot.end :])
            mention.wordy = wordy or mention.in_a_sentence
        found.append(mention)
    if spots[0].start < 2 and (caption := _caption_of(found[0], lines, earlier, prices)):
        _explain(found[0].amount, *_caption_says(caption))
    if spots[-1].end + 2 > len(text) and at + 1 < len(lines):
        _weigh_note(found[-1], lines[at + 1])
    return found


def _explain(amount: Amount, kind: AmountKind, tax: bool | None) -> None:
    """What is said nearer to the amount has been applied already, and stays."""
    if amount.kind == AmountKind.PLAIN:
        amount.kind = kind
    if amount.tax is None:
        amount.tax = tax


def _add_markup(mention: PriceMention, style: Style, has_rivals: bool) -> None:
    amount, path, element = mention.amount, mention.run.path, mention.run.element
    said, (named, tax) = amount.kind, _classes_say(path)
    _explain(amount, named, tax)
    if amount.kind and (path.struck or named == AmountKind.FORMER):
        amount.kind = AmountKind.FORMER
    if has_rivals:
        mention.features = {
            f"words: {said.name.lower()}": said != AmountKind.PLAIN,
            f"class: {named.name.lower()}": named != AmountKind.PLAIN,
            "class: price": "rice" in path.classes or bool(path.parent and "rice" in path.parent.classes),
            "words: with tax": amount.tax is True,
            "unknown words": amount.qualified and said == AmountKind.PLAIN,
            "amid many words": mention.wordy,
            "struck through": path.struck,
            "hidden": bool(element.closest(HIDDEN)),
            "emphasised": style.bold or style.heading or bool(element.closest(_EMPHASIS)),
            "small print": bool(element.closest(_SMALL_PRINT)),
        }


def _caption_of(
    mention: PriceMention, lines: list[RunLine], earlier: PriceMention | None, prices: Prices
) -> str | None:
    """An amount that starts its line may be explained by its column, or by a short line before it."""
    caption = prices.heading_over(mention.run.element)
    is_a_note_above = earlier and earlier.noted and earlier.line == mention.line - 2
    if caption is None and mention.line and not is_a_note_above:
        above = lines[mention.line - 1]
        if len(above) < 3 and not any(run.element in prices.anchors.held for run in above):
            text = _joined(above).strip()
            caption = text if len(text) <= _CAPTION_LENGTH and _is_a_caption(text, above[0]) else None
    return caption if caption and len(caption) <= _CAPTION_LENGTH else None


def _is_a_caption(text: str, run: Run) -> bool:
    """A badge such as "Free shipping" or "5% back" may also stand just before a price."""
    return text.endswith((":", "：", "以上")) or run.block.tag in ("dt", "th") or not _BADGE.search(text)


def _joined(runs: RunLine) -> str:
    return "\t".join([run.text.replace("\t", " ") for run in runs])


def _with_number(lines: list[RunLine], at: int, is_cents: bool) -> RunLine:
    """A sign in a block of its own, or with only the cents, joined to the blocks that hold its digits."""
    before, after = lines[max(0, at - 2) : at], lines[at + 1 : at + 3]
    numbers = [
        [run for line in side for run in line if re.fullmatch(r"\s*[\d,.]+\s*", run.text)]
        for side in (before, after)
    ]
    last = [run for run in numbers[0] if run in before[-1]]
    if is_cents:
        return [*last, *lines[at]]
    if numbers[1]:
        return [*lines[at], *numbers[1]]
    has_cents = len(last) == 1 and len(last[0].text.strip().lstrip(",.")) == 2
    return [*(numbers[0] if has_cents else last), *lines[at]]


def _weigh_note(mention: PriceMention, line: RunLine) -> None:
    if _SAVING.fullmatch(line[0].text):
        mention.amount.kind, mention.noted = AmountKind.NO_PRICE, True
    elif mention.amount.tax is None and len(line) == 1 and len(line[0].text) <= _CAPTION_LENGTH:
        mention.amount.tax = _note_says(line[0].text)
        mention.noted = mention.amount.tax is not None


@lru_cache(maxsize=1024)
def _note_says(text: str) -> bool | None:
    return None if re.search(r"\d|価格|[:：]", text) else cues.tax_in(narrowed(text))


@lru_cache(maxsize=1024)
def _caption_says(caption: str) -> tuple[AmountKind, bool | None]:
    caption = narrowed(caption).replace("\t", "")
    bare = re.sub(r"\([^()]*\)\W*$", "", caption)
    kind = cues.kind_of(bare, "")
    if not kind and re.search(cues.PRICE_WORD, bare, re.IGNORECASE):  # "Price with postage"
        kind = AmountKind.PLAIN
    return kind, cues.tax_in(caption) if bare else None  # a note in brackets is of the amount before it


@lru_cache(maxsize=4096)
def _class_says(classes: str) -> tuple[AmountKind | None, bool | None]:
    names = classes.lower()
    taxed = _TAX_CLASS.search(names)
    kind = next((kind for kind, pattern in _CLASS_KINDS.items() if pattern.search(names)), None)
    return kind, taxed and "in" in taxed.groups()


def _classes_say(path: Path) -> tuple[AmountKind, bool | None]:
    """What the nearest classes around an amount call it."""
    kind, tax = None, None
    for distance, classes in enumerate(nearest_classes(path)):
        said, taxed = _class_says(classes)
        if kind is None and (distance < 2 or said in (AmountKind.FORMER, AmountKind.SALE)):
            kind = said
        tax = taxed if tax is None else tax
    return AmountKind.PLAIN if kind is None else kind, tax


def strays(mentions: list[PriceMention], apart: bool = False) -> int:
    """How many further lines have a price set just like one: each may be another product's.

    With `apart`, only those that have words between them.
    """
    counts: Counter[tuple[str, str]] = Counter()
    last = -2
    for mention in mentions:
        amount, look = mention.amount, (mention.run.path.tag, mention.run.path.classes)
        is_further = mention.line - last > (apart and not amount.qualified)
        if amount.kind >= AmountKind.UNIT and amount.tax is not False and (is_further or not counts[look]):
            counts[look] += 1
        last = mention.line
    return max(counts.values(), default=1) - 1
