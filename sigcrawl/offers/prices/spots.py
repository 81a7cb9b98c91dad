"""Where a line of text has amounts of money, and what its words say of each.

A tab in the text marks the edge of an element, as between a price and its raised cents.
"""

import re
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from sigcrawl.offers.prices import cues, signs
from sigcrawl.offers.prices.cues import AmountKind

_GROUPED = r"\d{1,12}(?:(?:\t?[.,]\t?|['’])\d{1,3}(?!\d)){0,4}"  # 1,299.00
_SPACED = r"\d{1,3}(?:[ ]\d{3}){1,3}(?!\d)(?:\t?[.,]\t?\d\d?(?!\d))?"  # 1 299,00
_COUNTED = rf"(?:{_GROUPED}\t?(?:千万|[億万千])\t?){{1,3}}(?:{_GROUPED})?"  # 1万2,800
_CENTS = r"\d\d(?=\s*(?:$|[\t*/(]|[A-Za-z]{2,3}\b))"
_NO_CENTS = r"(?:[.,:][-–]{1,2})?"  # 120,-
_START = r"(?<!\d)(?<!\d[.,])"
_WESTERN_SIGN = rf"\s{{0,3}}(?:{signs.any_of(signs.AFTER.keys() - signs.WITHOUT_CENTS - {'元'})})"
_SIGN_FIRST = rf"""(?P<sign>{signs.any_of(signs.BEFORE)}) \s{{0,3}}
    (?P<number>{_COUNTED} | (?<![$¥\\]){_SPACED} | {_GROUPED} | (?<=[$£])\.\d\d) (?!\d)
    (?:[\t ](?P<cents>{_CENTS}))?
    (?:\s{{0,2}} (?P<code>円|{signs.any_of(signs.CODES)}) (?!\s?\d))?"""
_SIGN_LAST = rf"""{_START}
    (?P<number2>{_COUNTED} | (?<![\w.,€])-?[.,]\d\d(?=\s?€)
        | (?<![A-Za-z]){_SPACED}(?={_NO_CENTS}{_WESTERN_SIGN}) | {_GROUPED})
    (?P<exact>(?<=[.,]\d\d))? (?:,?\t(?P<cents2>\d\d)(?={_WESTERN_SIGN}))? {_NO_CENTS}
    (?:\s?[~〜–-]\s?{_GROUPED}(?=\s{{0,3}}円))?
    \s{{0,3}} (?P<sign2>{signs.any_of(signs.AFTER)})
    # A sign between two numbers leads the second, unless the first has cents or the second a sign or a %.
    (?: (?<=[€¤])\s?(?P<cents3>{_CENTS})(?![.,]\d) | (?<![$¥€£₹₩₱₪฿¤A-Zr.]) | (?!\s{{0,3}}\d)
        | (?(exact)(?=\s)|(?!)) | (?=\s{{1,3}}[\d., ]{{1,14}}(?P=sign2)) | (?=\s{{1,3}}\d{{1,3}}[ ]?%))"""
_FIRST_CHARACTERS = re.escape("".join(sorted({sign[0] for sign in signs.BEFORE})))
_SIGNED = re.compile(rf"(?=[-\d,.{_FIRST_CHARACTERS}])(?:{_SIGN_FIRST}|{_SIGN_LAST})", re.VERBOSE)
_UNSIGNED = re.compile(
    rf"""{_START} (?:(?<![A-Za-z-])|(?<=^[NQR])) (?P<number3>{_COUNTED}|{_SPACED}|{_GROUPED})
    (?:\t(?P<cents4>\d\d)(?=\s*$))? (?![^\W税]|[.,]\d|\s?(?:pt|%|ポイント))""",
    re.VERBOSE,
)
_BEFORE_UNSIGNED = re.compile(rf"(?:{cues.PRICE_WORD}|税込み?|税抜き?|本体)[\s:)\]】]{{0,4}}$", re.IGNORECASE)
_AFTER_UNSIGNED = re.compile(r"[\s-]{0,3}[(+]?\s?税")
_OWN_NOTE = re.compile(r"\s*(?:[~〜-]\s*)?(?:[(\[【][^()\[\]【】]*[)\]】](?!\s*:)|\+\s?(?:消費)?税)")
_OWN_WORD = re.compile(r"\s?(?:税込み?|税抜き?|税別|以上|未満|(?i:off)\b|/\s?\w+)(?=\W*[^\W\d])")
_OPENING = re.compile(r"[(\[【][^)\]】]*(?:\([^()]*\)[^)\]】]*)?$")
_SMALL = re.compile(r"\d\.?\d?")
RANGE = re.compile(r"\s*(?:[~〜–—-]|to|から)\s*")
_LONGEST_LINE = 2_000


def _shape_table() -> list[int]:
    """Narrows without moving any character, and makes all digits alike. A dict would be slower."""
    table = list(range(0xFFE7))
    for code in (0xA0, 0x2009, 0x202F, 0x3000, *range(0xFF01, 0xFF5F), 0xFFE1, 0xFFE5, 0xFFE6):
        table[code] = ord(normalize("NFKC", chr(code)))
    for digit in "0123456789０１２３４５６７８９":
        table[ord(digit)] = ord("1")
    return table


_SHAPE = _shape_table()


class Spot(NamedTuple):
    """Where a line has an amount, and what its words say of it. Lines that differ in digits share these."""

    start: int
    end: int
    number: slice
    cents: slice | None
    sign: str
    kind: AmountKind
    tax: bool | None
    qualified: bool  # by words that no cue knows


def spots_in(text: str, unsigned: bool = False) -> tuple[Spot, ...]:
    """With `unsigned`, the text is known to hold a price, so a number needs no sign."""
    return _spots(narrowed(text[:_LONGEST_LINE]), unsigned)


def narrowed(text: str) -> str:
    """The text as the cues expect it, each character in its place."""
    return text.translate(_SHAPE)


@lru_cache(maxsize=4096)  # a shop has far fewer prices than products
def words_and_numbers(text: str, unsigned: bool) -> tuple[str, tuple[str, ...]]:
    """A price tag's text less its figures, and the numbers of its amounts."""
    narrow = narrowed(text[:_LONGEST_LINE])
    numbers = tuple([number_at(spot, text) for spot in _spots(narrow, unsigned)])
    return narrow.replace("1", "").replace(",", "").replace(".", "") + "#" * len(numbers), numbers


def number_at(spot: Spot, text: str) -> str:
    number = text[spot.number]
    if spot.cents:
        number = f"{re.sub('[.,，．]', '', number)}.{text[spot.cents]}"
    if not number.isascii():
        number = normalize("NFKC", number)
    return "0" + number.lstrip("-") if number[0] in "-.," else "".join(number.split())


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
            found += [
                low._replace(kind=min(low.kind, spot.kind), tax=tax),
                spot._replace(kind=AmountKind.NO_PRICE),
            ]
        else:
            found.append(spot)
    return tuple(found)


def _is_a_version(match: re.Match[str]) -> bool:
    """A sign in capitals before a small number amid other words, as in the title "Learn PHP 5 Today"."""
    sign, text = match["sign"] or "", match.string
    is_small = sign.isupper() and sign.isalpha() and _SMALL.fullmatch(match["number"])
    return bool(is_small) and cues.says_more(f"{text[: match.start()]} {text[match.end() :]}")


@lru_cache(maxsize=4096)
def _words_say(before: str, after: str, first: bool) -> tuple[AmountKind, bool | None, bool]:
    kind, tax = cues.kind_of(before, after), cues.tax_in(f"{before[-16:]} 1 {after}")
    bracketed = bool(_OPENING.search(before))
    if bracketed and (kind == AmountKind.UNIT or (kind == AmountKind.PLAIN and not first and tax is None)):
        kind = AmountKind.SIDE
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
    if cues.kind_of(gap[-cues.REACH :], "") == AmountKind.PLAIN and cues.kind_of("", gap) != AmountKind.PLAIN:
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
