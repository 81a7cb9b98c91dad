"""The amounts of money in a line of text, and which of them a buyer pays.

A tab in the text marks the edge of an element, as between a price and its raised cents.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from sigcrawl.offers import cues, signs
from sigcrawl.offers.cues import Kind
from sigcrawl.text import clean

_GROUPED = r"\d{1,12}(?:(?:\t?[.,]\t?|['’])\d{1,3}(?!\d)){0,4}"
_SPACED = r"\d{1,3}(?: \d{3}){1,3}(?!\d)(?:\t?[.,]\t?\d\d?(?!\d))?"
_COUNTED = rf"(?:{_GROUPED}(?:千万|[億万千])){{1,3}}(?:{_GROUPED})?"
_CENTS = r"\d\d(?=\s*(?:$|[\t*/(]|[A-Za-z]{2,3}\b))"
_START = r"(?<!\d)(?<!\d[.,])"
_WESTERN = signs.any_of(signs.AFTER.keys() - signs.WITHOUT_CENTS - {"元"})
_SIGN_FIRST = (
    rf"(?P<sign>{signs.any_of(signs.BEFORE)})\s{{0,3}}(?P<number>{_COUNTED}|(?<![$¥\\]){_SPACED}|{_GROUPED})"
    rf"(?!\d)(?:[\t ](?P<cents>{_CENTS}))?(?:\s{{0,2}}(?P<code>円|{signs.any_of(signs.CODES)})(?!\s?\d))?"
)
_SIGN_LAST = (
    rf"{_START}(?P<number2>{_COUNTED}|(?<![A-Za-z]){_SPACED}(?=\s{{0,3}}(?:{_WESTERN}))|{_GROUPED})"
    rf"(?:,?\t(?P<cents2>\d\d)(?=\s{{0,3}}(?:{_WESTERN})))?(?:[.,:]-)?"
    rf"(?:\s?[~〜–-]\s?{_GROUPED}(?=\s{{0,3}}円))?\s{{0,3}}(?P<sign2>{signs.any_of(signs.AFTER)})"
    rf"(?:(?<=€)\s?(?P<cents3>{_CENTS})(?![.,]\d)|(?<=[円元원])|(?!\s{{0,3}}\d)|(?<=[\d,.]\d\d.)(?=\s)|"
    rf"(?=\s{{1,3}}[\d., ]{{1,14}}(?P=sign2))|(?=\s{{1,3}}\d{{1,3}} ?%))"
)
_CAPTIONED = (
    rf"{_START}(?<![A-Za-z-])(?P<number3>{_COUNTED}|{_SPACED}|{_GROUPED})"
    r"(?![\d%年月日個点件本枚位]|\s?(?:pt|%|ポイント)|[A-Za-z])"
)
_SIGNED = re.compile(f"{_SIGN_FIRST}|{_SIGN_LAST}")
_UNSIGNED = re.compile(_CAPTIONED)
_BEFORE_UNSIGNED = re.compile(rf"(?:{cues.PRICE_WORD}|税込み?|税抜き?)[\s:)\]】]{{0,4}}$", re.IGNORECASE)
_AFTER_UNSIGNED = re.compile(r"[\s-]{0,3}[(+]\s?税")
_OWN_NOTE = re.compile(r"\s*(?:[~〜-]\s*)?(?:[(\[【][^()\[\]【】]*[)\]】](?!\s*:)|\+\s?\w+)")
_OPENING = re.compile(r"[(\[【][^)\]】]*(?:\([^()]*\)[^)\]】]*)?$")
_RANGE = re.compile(r"\s*(?:[~〜–—-]|to|から)\s*")
_UNITS = {"億": 10**8, "万": 10**4, "千": 10**3}
# Narrows without moving any character, and makes all digits alike.
_SHAPE = str.maketrans(
    {chr(code): normalize("NFKC", chr(code)) for code in (*range(0xFF01, 0xFF5F), 0xFFE1, 0xFFE5, 0xFFE6)}
    | dict.fromkeys("\xa0\u2009\u202f\u3000", " ")
    | dict.fromkeys("0123456789０１２３４５６７８９", "1")
)
_TAX_RATES = (Decimal("1.04"), Decimal("1.28"))
_LONGEST_LINE = 2_000


class Spot(NamedTuple):
    """Where a line has an amount, and what its words say of it. Lines that differ in digits share these."""

    start: int
    end: int
    number: slice
    cents: slice | None
    sign: str
    kind: Kind
    tax: bool | None


@dataclass(slots=True)
class Amount:
    number: str  # as written, less spaces; cents that were set apart follow a point
    sign: str
    kind: Kind
    tax: bool | None

    def value(self, decimal_mark: str | None = None) -> Decimal:
        return value_of(self.number, decimal_mark)


def spots(text: str, unsigned: bool = False) -> tuple[Spot, ...]:
    """With `unsigned`, the text is known to hold a price, so a number needs no sign."""
    return _spots(narrowed(text[:_LONGEST_LINE]), unsigned)


def narrowed(text: str) -> str:
    """The text as the cues expect it, each character in its place."""
    return text.translate(_SHAPE)


def amount_at(spot: Spot, text: str) -> Amount:
    number = text[spot.number]
    if spot.cents:
        number = f"{re.sub('[.,，．]', '', number)}.{text[spot.cents]}"
    if not number.isascii():
        number = normalize("NFKC", number)
    return Amount("".join(number.split()), spot.sign, spot.kind, spot.tax)


def amounts(text: str, unsigned: bool = False) -> list[Amount]:
    """
    >>> [(amount.number, amount.kind.name) for amount in amounts("24本入 1,680円(1本あたり70円)")]
    [('1,680', 'PLAIN'), ('70', 'SIDE')]
    """
    return [amount_at(spot, text) for spot in spots(text, unsigned)]


@lru_cache(maxsize=4096)
def _spots(text: str, unsigned: bool) -> tuple[Spot, ...]:
    matches = list(_SIGNED.finditer(text)) or [
        match for match in _UNSIGNED.finditer(text) if unsigned or _is_called_a_price(match)
    ]
    if not matches:
        return ()
    edges = [0, *(edge for match in matches for edge in match.span()), len(text)]
    gaps = [text[start:end].replace("\t", " ") for start, end in zip(edges[::2], edges[1::2], strict=True)]
    words_lead = bool(gaps[0].strip()) or not gaps[-1].strip()
    sides = [gaps[0], *(side for gap in gaps[1:-1] for side in _share_out(gap, words_lead)), gaps[-1]]
    found: list[Spot] = []
    for at, match in enumerate(matches):
        before, after = sides[2 * at][-cues.REACH :], sides[2 * at + 1][: cues.REACH]
        kind = found[-1].kind if at and _RANGE.fullmatch(gaps[at]) else cues.kind_of(before, after)
        tax = cues.tax_in(f"{before[-16:]} 1 {after}")
        found.append(_spot(match, kind, tax))
    return tuple(found)


def _is_called_a_price(match: re.Match[str]) -> bool:
    text, start = match.string, match.start()
    return bool(
        _BEFORE_UNSIGNED.search(text, max(0, start - 12), start) or _AFTER_UNSIGNED.match(text, match.end())
    )


def _share_out(gap: str, words_lead: bool) -> tuple[str, str]:
    """The words between two amounts: those that follow the first, and those that lead to the second."""
    if note := _OWN_NOTE.match(gap):
        return note[0], gap[note.end() :]
    if opening := _OPENING.search(gap, max(0, len(gap) - cues.REACH)):
        return gap[: opening.start()], opening[0]
    if cues.kind_of("", gap) != Kind.PLAIN and not _RANGE.fullmatch(gap):
        return gap, gap
    return ("", gap) if words_lead or cues.tax_in(gap) is None else (gap, "")


def _spot(match: re.Match[str], kind: Kind, tax: bool | None) -> Spot:
    parts = {name.rstrip("23"): name for name, text in match.groupdict().items() if text}
    number = slice(*match.span(parts["number"]))
    sign = match[parts["sign"]] if "sign" in parts else ""
    cents, end = slice(*match.span(parts["cents"])) if "cents" in parts else None, match.end()
    if cents and (sign in signs.WITHOUT_CENTS or re.search(r"[.,]\s?\d\d?$", match.string[number])):
        cents, end = None, number.stop if parts["cents"] == "cents" else end
    return Spot(
        match.start(), end, number, cents, match[parts["code"]] if "code" in parts else sign, kind, tax
    )


def value_of(number: str, decimal_mark: str | None = None) -> Decimal:
    """`decimal_mark` is the page's. It settles only what the number itself leaves open, such as 44.900.

    >>> value_of("1万2,800"), value_of("1.299,00"), value_of("44.900"), value_of("44.900", ".")
    (Decimal('12800'), Decimal('1299.00'), Decimal('44900'), Decimal('44.900'))
    """
    if number.isdecimal():
        return Decimal(number)
    if not number.isascii() and (counted := re.fullmatch("(.*?)([億万千])(.*)", number)):
        head, unit, rest = counted.groups()
        if unit == "千" and "万" in rest:
            thousands, _, rest = rest.partition("万")
            return value_of(f"{head}千{thousands}") * _UNITS["万"] + value_of(rest or "0")
        return (value_of(head) * _UNITS[unit] + value_of(rest or "0")).to_integral_value()
    number = number.replace("'", "").replace("’", "")
    mark = decimal_mark_in(number) or (decimal_mark if number.count(decimal_mark or " ") == 1 else None)
    if mark is None:
        return Decimal(number.replace(",", "").replace(".", ""))
    from price_parser.parser import parse_number  # slow to import, and yen never need it

    whole, _, fraction = number.rpartition(mark)
    return parse_number(whole.replace(mark, "") + mark + fraction, mark) or Decimal(0)


def decimal_mark_in(number: str) -> str | None:
    """The mark that can only be a decimal one in this number."""
    last = max(number.rfind(","), number.rfind("."))
    if last < 0:
        return None
    mixed = "," in number and "." in number
    return number[last] if len(number) - last != 4 or mixed or number[:last] == "0" else None


class Choice(NamedTuple):
    price: Amount
    list_price: Amount | None


def choose(found: Sequence[Amount]) -> Choice | None:
    """Of amounts that stand together: the sale price, with tax, at the low end; and the price it replaced."""
    if len(found) == 1:
        return Choice(found[0], None) if found[0].kind else None
    best = max((amount.kind for amount in found), default=Kind.NO_PRICE)
    if not best:
        return None
    rivals = [amount for amount in found if amount.kind >= min(best, Kind.PLAIN)]
    first = next(amount for amount in rivals if amount.kind == best)
    rivals = [amount for amount in rivals if _same_money(amount, first)]
    lowest = min((amount for amount in rivals if amount.kind == best), key=Amount.value)
    price = _with_tax(lowest, rivals)
    dearer = [
        amount
        for amount in found
        if amount.kind == Kind.LIST or (best == Kind.SALE and amount.kind == Kind.PLAIN)
        if amount.value() > price.value()
    ]
    return Choice(price, _with_tax(dearer[0], found) if dearer else None)


def _same_money(one: Amount, other: Amount) -> bool:
    return not (one.sign and other.sign) or signs.CURRENCIES[one.sign][0] in signs.CURRENCIES[other.sign]


def _with_tax(amount: Amount, others: Sequence[Amount]) -> Amount:
    """The amount's twin with tax added, if the page shows one."""
    if amount.tax is not True:
        low, high = (amount.value() * rate for rate in _TAX_RATES)
        for other in sorted(others, key=Amount.value):
            stated = other.tax or (amount.tax is False and other.tax is None)
            if stated and low <= other.value() <= high:
                return Amount(other.number, other.sign or amount.sign, amount.kind, True)
    return amount


def read_price(raw: str) -> Choice | None:
    """The price in a field's raw text.

    >>> read_price("１，９８０円（税込 ２，１７８円）").price.value()
    Decimal('2178')
    """
    return choose(amounts(normalize("NFKC", clean(raw)), unsigned=True))
