"""The amounts of money in a line of text.

A tab in the text marks the edge of an element, as between a price and its raised cents.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from sigcrawl.offers.prices import cues, signs
from sigcrawl.offers.prices.cues import Kind
from sigcrawl.text import clean

_GROUPED = r"\d{1,12}(?:(?:\t?[.,]\t?|['’])\d{1,3}(?!\d)){0,4}"
_SPACED = r"\d{1,3}(?: \d{3}){1,3}(?!\d)(?:\t?[.,]\t?\d\d?(?!\d))?"
_COUNTED = rf"(?:{_GROUPED}\t?(?:千万|[億万千])\t?){{1,3}}(?:{_GROUPED})?"
_CENTS = r"\d\d(?=\s*(?:$|[\t*/(]|[A-Za-z]{2,3}\b))"
_START = r"(?<!\d)(?<!\d[.,])"
_WESTERN = signs.any_of(signs.AFTER.keys() - signs.WITHOUT_CENTS - {"元"})
_SIGN_FIRST = (
    rf"(?P<sign>{signs.any_of(signs.BEFORE)})\s{{0,3}}(?P<number>{_COUNTED}|(?<![$¥\\]){_SPACED}|"
    rf"{_GROUPED}|(?<=[$£])\.\d\d)"
    rf"(?!\d)(?:[\t ](?P<cents>{_CENTS}))?(?:\s{{0,2}}(?P<code>円|{signs.any_of(signs.CODES)})(?!\s?\d))?"
)
# A sign between two numbers leads the second, unless the first has cents or the second a sign or a %.
_SIGN_LAST = (
    rf"{_START}(?P<number2>{_COUNTED}|(?<![\w.,€])-?[.,]\d\d(?=\s?€)|(?<![A-Za-z]){_SPACED}(?=(?:[.,:][-–]{{1,2}})?\s{{0,3}}(?:{_WESTERN}))|"
    rf"{_GROUPED})"
    rf"(?P<exact>(?<=[.,]\d\d))?(?:,?\t(?P<cents2>\d\d)(?=\s{{0,3}}(?:{_WESTERN})))?(?:[.,:][-–]{{1,2}})?"
    rf"(?:\s?[~〜–-]\s?{_GROUPED}(?=\s{{0,3}}円))?\s{{0,3}}(?P<sign2>{signs.any_of(signs.AFTER)})"
    rf"(?:(?<=[€¤])\s?(?P<cents3>{_CENTS})(?![.,]\d)|(?<![$¥€£₹₩₱₪฿¤A-Zr.])|(?!\s{{0,3}}\d)|"
    r"(?(exact)(?=\s)|(?!))|"
    rf"(?=\s{{1,3}}[\d., ]{{1,14}}(?P=sign2))|(?=\s{{1,3}}\d{{1,3}} ?%))"
)
_BARE = (
    rf"{_START}(?:(?<![A-Za-z-])|(?<=^[NQR]))(?P<number3>{_COUNTED}|{_SPACED}|"
    rf"{_GROUPED})(?:\t(?P<cents4>\d\d)(?=\s*$))?(?![^\W税]|[.,]\d|\s?(?:pt|%|ポイント))"
)
_FIRST_CHARACTERS = re.escape("".join(sorted({sign[0] for sign in signs.BEFORE})))
_SIGNED = re.compile(rf"(?=[-\d,.{_FIRST_CHARACTERS}])(?:{_SIGN_FIRST}|{_SIGN_LAST})")
_UNSIGNED = re.compile(_BARE)
_BEFORE_UNSIGNED = re.compile(rf"(?:{cues.PRICE_WORD}|税込み?|税抜き?|本体)[\s:)\]】]{{0,4}}$", re.IGNORECASE)
_AFTER_UNSIGNED = re.compile(r"[\s-]{0,3}[(+]?\s?税")
_OWN_NOTE = re.compile(r"\s*(?:[~〜-]\s*)?(?:[(\[【][^()\[\]【】]*[)\]】](?!\s*:)|\+\s?(?:消費)?税)")
_OWN_WORD = re.compile(r"\s?(?:税込み?|税抜き?|税別|以上|未満|/\s?\w+)(?=\W*[^\W\d])")
_OPENING = re.compile(r"[(\[【][^)\]】]*(?:\([^()]*\)[^)\]】]*)?$")
RANGE = re.compile(r"\s*(?:[~〜–—-]|to|から)\s*")
_TAX_NOTES = {True: " (税込)", False: " (税抜)", None: ""}
_PLAIN = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})*(\.[0-9]{2})?")  # as most prices are written
_UNITS = {"億": 10**8, "万": 10**4, "千": 10**3}


def _shape_table() -> list[int]:
    """Narrows without moving any character, and makes all digits alike. A dict would be slower."""
    table = list(range(0xFFE7))
    for code in (0xA0, 0x2009, 0x202F, 0x3000, *range(0xFF01, 0xFF5F), 0xFFE1, 0xFFE5, 0xFFE6):
        table[code] = ord(normalize("NFKC", chr(code)))
    for digit in "0123456789０１２３４５６７８９":
        table[ord(digit)] = ord("1")
    return table


_SHAPE = _shape_table()

_TAX_RATES = (5, 7, 8, 10, 15, 16, 17.5, 18, 19, 19.6, 20, 21, 22, 23, 24, 25, 27)
_LEAST_TELLING_YEN = 100
_MOST_AMOUNTS = 20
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
    qualified: bool  # by words that no cue knows


@dataclass(slots=True)
class Amount:
    number: str  # as written, less spaces; cents that were set apart follow a point
    sign: str
    kind: Kind
    tax: bool | None
    qualified: bool = False

    def value(self, decimal_mark: str | None = None) -> Decimal:
        return value_of(self.number, decimal_mark)

    def written(self) -> str:
        """As a raw field, which `read_price` reads back."""
        sign, number = self.sign, self.number
        return (sign + number if sign in signs.BEFORE else number + sign) + _TAX_NOTES[self.tax]


def spots(text: str, unsigned: bool = False) -> tuple[Spot, ...]:
    """With `unsigned`, the text is known to hold a price, so a number needs no sign."""
    return _spots(narrowed(text[:_LONGEST_LINE]), unsigned)


def narrowed(text: str) -> str:
    """The text as the cues expect it, each character in its place."""
    return text.translate(_SHAPE)


def amount_at(spot: Spot, text: str) -> Amount:
    return Amount(_number_at(spot, text), spot.sign, spot.kind, spot.tax, spot.qualified)


def numbers(text: str, narrow: str, unsigned: bool) -> list[str]:
    """`narrow` is the text, `narrowed`."""
    return [_number_at(spot, text) for spot in _spots(narrow[:_LONGEST_LINE], unsigned)]


def _number_at(spot: Spot, text: str) -> str:
    number = text[spot.number]
    if spot.cents:
        number = f"{re.sub('[.,，．]', '', number)}.{text[spot.cents]}"
    if not number.isascii():
        number = normalize("NFKC", number)
    return "0" + number.lstrip("-") if number[0] in "-.," else "".join(number.split())


def amounts(text: str, unsigned: bool = False) -> list[Amount]:
    """
    >>> [(amount.number, amount.kind.name) for amount in amounts("24本入 1,680円(1本あたり70円)")]
    [('1,680', 'PLAIN'), ('70', 'SIDE')]
    """
    return [amount_at(spot, text) for spot in spots(text, unsigned)]


@lru_cache(maxsize=4096)
def _spots(text: str, unsigned: bool) -> tuple[Spot, ...]:
    matches = [match for match in _SIGNED.finditer(text) if not _is_a_version(match)]
    if not matches or "税" in text:
        signed = {at for match in matches for at in range(*match.span())}
        matches += (
            match
            for match in _unsigned_matches(text, unsigned and not matches)
            if match.start() not in signed
        )
        matches.sort(key=re.Match.start)
    if not matches:
        return ()
    edges = [0, *(edge for match in matches for edge in match.span()), len(text)]
    gaps = [text[start:end].replace("\t", " ") for start, end in zip(edges[::2], edges[1::2], strict=True)]
    words_lead = bool(gaps[0].strip()) or not gaps[-1].strip()
    sides = [gaps[0], *(side for gap in gaps[1:-1] for side in _share_out(gap, words_lead)), gaps[-1]]
    found: list[Spot] = []
    for at, match in enumerate(matches):
        said = _words_say(sides[2 * at][-cues.REACH :], sides[2 * at + 1][: cues.REACH], at == 0)
        spot = Spot(*_parts(match), *said)
        if at and spot.kind and RANGE.fullmatch(gaps[at]):
            low = found.pop()
            tax = low.tax if spot.tax is None else spot.tax
            found += [low._replace(kind=min(low.kind, spot.kind), tax=tax), spot._replace(kind=Kind.NO_PRICE)]
        else:
            found.append(spot)
    return tuple(found)


def _is_a_version(match: re.Match[str]) -> bool:
    """A sign in capitals before a small number amid other words, as in the title "Learn PHP 5 Today"."""
    if (
        not (match["sign"] or "").isupper()
        or not match["sign"].isalpha()
        or len(match["number"]) > 3
        or "," in match["number"]
    ):
        return False
    is_small = len(match["number"]) < 3 or "." in match["number"]
    return is_small and (
        cues.says_more(match.string[: match.start()]) or cues.says_more(match.string[match.end() :])
    )


@lru_cache(maxsize=4096)
def _words_say(before: str, after: str, first: bool) -> tuple[Kind, bool | None, bool]:
    kind, tax = cues.kind_of(before, after), cues.tax_in(f"{before[-16:]} 1 {after}")
    bracketed = bool(_OPENING.search(before))
    if bracketed and (kind == Kind.UNIT or (kind == Kind.PLAIN and not first and tax is None)):
        kind = Kind.SIDE
    return kind, tax, cues.says_more(before) or cues.says_more(after.partition("(")[0])


def _unsigned_matches(text: str, is_a_price: bool) -> list[re.Match[str]]:
    numbers = list(_UNSIGNED.finditer(text))
    called = [number for number in numbers if _is_called_a_price(number)]
    if not is_a_price or len(called) == len(numbers):
        return called
    # Beside a count or a serial number, the price is the one written like money, or else the last.
    return [number for number in numbers if number in called or not number[0].isdecimal()] or numbers[-1:]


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
    if cues.kind_of(gap[-cues.REACH :], "") == Kind.PLAIN and cues.kind_of("", gap) != Kind.PLAIN:
        return gap, gap
    if not words_lead and cues.tax_in(gap) is not None:
        return gap, ""
    own = _OWN_WORD.match(gap)
    return (own[0], gap[own.end() :]) if own else ("", gap)


def _parts(match: re.Match[str]) -> tuple[int, int, slice, slice | None, str]:
    groups = {name.rstrip("234"): name for name, text in match.groupdict().items() if text}
    number = slice(*match.span(groups["number"]))
    sign = match[groups["sign"]] if "sign" in groups else ""
    cents, end = slice(*match.span(groups["cents"])) if "cents" in groups else None, match.end()
    if cents and (sign in signs.WITHOUT_CENTS or re.search(r"[.,]\s?\d\d?$", match.string[number])):
        cents, end = None, number.stop if groups["cents"] == "cents" else end
    return match.start(), end, number, cents, match[groups["code"]] if "code" in groups else sign


@lru_cache(maxsize=4096)
def value_of(number: str, decimal_mark: str | None = None) -> Decimal:
    """`decimal_mark` is the page's. It settles only what the number itself leaves open, such as 44.900.

    >>> value_of("1万2,800"), value_of("1.299,00"), value_of("44.900"), value_of("44.900", ".")
    (Decimal('12800'), Decimal('1299.00'), Decimal('44900'), Decimal('44.900'))
    """
    if number.isdecimal():
        return Decimal(number)
    if (plain := _PLAIN.fullmatch(number)) and (plain[1] or decimal_mark != ","):
        return Decimal(number.replace(",", ""))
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


@lru_cache(maxsize=4096)
def read_price(raw: str) -> Choice | None:
    """The price in a field's raw text.

    >>> read_price("１，９８０円（税込 ２，１７８円）").price.value()
    Decimal('2178')
    """
    return choose(amounts(clean(raw), unsigned=True))


def choose(found: Sequence[Amount]) -> Choice | None:
    """Of amounts that stand together: the sale price, with tax, at the low end; and the price it replaced."""
    if len(found) == 1:
        return Choice(found[0], None) if found[0].kind else None
    found = [amount for amount in found if amount.kind and amount.value()][:_MOST_AMOUNTS]
    if not found:
        return None
    first = max(found, key=lambda amount: amount.kind)
    rivals = [
        amount
        for amount in found
        if amount is first
        or (amount.kind == first.kind and (not amount.qualified or amount.kind == Kind.SALE))
        if amount.value() * 10 >= first.value() and _same_money(amount, first)
    ]
    return settle(min(rivals, key=Amount.value), found)


def settle(chosen: Amount, found: Sequence[Amount]) -> Choice:
    """The chosen amount, or its twin with tax; and the price that it replaced."""
    found = [amount for amount in found if _same_money(amount, chosen)]
    price = _with_tax(chosen, found)
    dearer = [amount for amount in found if amount.value() > price.value() and _was_replaced(amount, chosen)]
    dearer.sort(key=lambda amount: amount.kind)
    return Choice(price, _with_tax(dearer[0], dearer) if dearer else None)


def _was_replaced(amount: Amount, best: Amount) -> bool:
    if amount.kind == Kind.PLAIN:
        return best.kind == Kind.SALE or not amount.qualified
    return amount.kind in (Kind.FORMER, Kind.LIST)


def _same_money(one: Amount, other: Amount) -> bool:
    if one.sign == other.sign or not (one.sign and other.sign):
        return True
    return not set(signs.CURRENCIES[one.sign]).isdisjoint(signs.CURRENCIES[other.sign])


def _with_tax(amount: Amount, others: Sequence[Amount]) -> Amount:
    """The amount's twin with tax added, if the page shows one."""
    if amount.tax:
        return amount
    for other in sorted(others, key=Amount.value):
        if (other.kind != Kind.FORMER or amount.kind == Kind.FORMER) and _adds_tax(amount, other):
            return Amount(other.number, other.sign or amount.sign, amount.kind, True)
    if any(other.tax is False and _adds_tax(other, amount) for other in others):
        return Amount(amount.number, amount.sign, amount.kind, True)
    return amount


def _adds_tax(net: Amount, gross: Amount) -> bool:
    low, high = float(net.value()), float(gross.value())
    if gross.tax is False or not low < high:
        return False
    if net.tax is False and gross.tax:
        return high <= low * 1.28
    in_yen = net.sign in ("¥", "円") and net.kind == gross.kind
    if in_yen and low >= _LEAST_TELLING_YEN and any(abs(low * rate - high) < 1 for rate in (1.08, 1.1)):
        return True  # no discount comes out at just these ratios
    hinted = net.tax is False or gross.tax or Kind.SIDE in (net.kind, gross.kind)
    slack = 1.0 if high.is_integer() else 0.02
    return bool(hinted) and any(abs(low * (100 + rate) / 100 - high) <= slack for rate in _TAX_RATES)
