"""The signs, codes and words that stand for a currency."""

import re
from collections.abc import Iterable
from string import ascii_letters

ANY_CURRENCY = "¤"  # stands for a sign that is not known here
_CODES = (
    "AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNY COP CZK DKK DOP EGP EUR GBP HKD HUF IDR ILS INR ISK "
    "JOD JPY KES "
    "KRW KWD LKR MXN MYR NGN NOK NZD OMR PEN PHP PKR PLN QAR RON RSD RUB SAR SEK SGD THB TRY TWD UAH "
    "USD UYU VND "
    "ZAR"
)
_DOLLARS = "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU DOP BRL"

# A sign's likeliest currency comes first; the page as a whole chooses among the rest.
_BEFORE = {
    "$": _DOLLARS,
    "\\": "JPY KRW",
    "US$|US $|U$S|USD$|USD $": "USD",
    "C$|CA$|CAD$|CAD $|CDN$|Can$|Canadian$|Canadian $": "CAD",
    "A$|AU$|AU $|AUD$|AUD $|Australian$|Australian $": "AUD",
    "NZ$|NZ $": "NZD",
    "S$|SG$": "SGD",
    "HK$": "HKD",
    "NT$": "TWD",
    "MX$|Mex$": "MXN",
    "R$": "BRL",
    "JP¥": "JPY",
    "CN¥|RMB": "CNY",
    "S/.|S/": "PEN",
    "Fr.|SFr.": "CHF",
    "Gs.|₲": "PYG",
    "GH₵": "GHS",
}
_AFTER = {
    "$": _DOLLARS,
    "円|圓|yen|Yen|YEN|えん": "JPY",
    "元": "CNY TWD HKD",
    "원|ウォン": "KRW",
    "ドル": "USD",
    "Euro|Euros|euro|euros|EURO|Eur|eur|ユーロ": "EUR",
    "zł|ZŁ|zl": "PLN",
    "Kč|Kc": "CZK",
    "din|din.|дин": "RSD",
    "ден": "MKD",
    "FCFA": "XOF XAF",
    "جنيه|ج.م": "EGP",
    'ש"ח': "ILS",
    "Ft": "HUF",
    "lei|Lei": "RON",
    "лв": "BGN",
    "руб|р.": "RUB",
    "грн": "UAH",
    "тг": "KZT",
    "TL": "TRY",
    "đ|VNĐ": "VND",
    "บาท": "THB",
}
_EITHER = {
    ANY_CURRENCY: "",
    "¥": "JPY CNY",
    "€": "EUR",
    "£": "GBP",
    "₹": "INR",
    "₩": "KRW",
    "₽": "RUB",
    "₺": "TRY",
    "₫": "VND",
    "₱": "PHP",
    "₪": "ILS",
    "₴": "UAH",
    "₦": "NGN",
    "฿": "THB",
    "₸": "KZT",
    "₡": "CRC",
    "₾": "GEL",
    "₼": "AZN",
    "֏": "AMD",
    "₨": "PKR INR LKR NPR",
    "Rs.|Rs|RS.": "INR PKR LKR",
    "Rp.|Rp": "IDR",
    "RM": "MYR",
    "Tk|Tk.|৳": "BDT",
    "KSh|Ksh": "KES",
    "Dhs|Dhs.": "AED MAD",
    "د.إ": "AED",
    "ر.س": "SAR",
    "kr.|kr|Kr.|Kr": "SEK NOK DKK ISK",
} | {code: code for code in _CODES.split()}


def _spelled_out(table: dict[str, str]) -> dict[str, tuple[str, ...]]:
    return {sign: tuple(codes.split()) for signs, codes in table.items() for sign in signs.split("|")}


BEFORE = _spelled_out(_BEFORE | _EITHER)
AFTER = _spelled_out(_AFTER | _EITHER)
CURRENCIES = BEFORE | AFTER
CODES = frozenset(_CODES.split())
WITHOUT_CENTS = frozenset(sign for sign, codes in CURRENCIES.items() if codes[:1] in (("JPY",), ("KRW",)))


def any_of(signs: Iterable[str]) -> str:
    """A pattern for these signs, the longest first. Those written in letters must stand as whole words."""
    groups: dict[tuple[bool, bool], list[str]] = {}
    for sign in sorted(signs, key=lambda sign: (-len(sign), sign)):
        groups.setdefault((sign[-1] in ascii_letters, sign[0] in ascii_letters), []).append(re.escape(sign))
    return "|".join(
        "(?<![A-Za-z])" * starts + f"(?:{'|'.join(group)})" + "(?![A-Za-z])" * ends
        for (ends, starts), group in sorted(groups.items())
    )
