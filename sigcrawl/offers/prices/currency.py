"""Which currency a page means by `$`, `¥`, `kr` or no sign at all."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from sigcrawl.offers.prices import signs
from sigcrawl.offers.prices.spots import spots_in
from sigcrawl.page import Page

_STATED = re.compile(
    r"""urrency(?:_?[cC]ode)?["']?(?:\s?[:=]\s?|\s+content=|.{0,12}active":)["']([A-Z]{3})\b"""
)
# A code counts beside an amount or in "prices in CAD", and not in "CAD software".
_NAMED = re.compile(
    r"""[A-Z](?<![A-Za-z].)
    (?: [A-Za-z]{0,9}\ ?\$(?=\ ?\d)
      | [A-Z]{2}(?: (?=\ ?\d[\d.,]{2}) | (?<=[\d$]\ ...)\b | (?<=in\ ...)\b | (?<=\(...)\) )
    )""",
    re.VERBOSE,
)
# The countries that write `$` for their own money: by name, telephone code and domain.
_DOLLAR_COUNTRIES = {
    "ARS": r"Argentina|\+54|\.com\.ar\b",
    "AUD": r"Australia|\+61|\.com\.au\b",
    "CAD": r"Canada|\.ca\b",
    "CLP": r"Chile|\+56|\.cl\b",
    "COP": r"Colombia|\+57|\.com\.co\b",
    "HKD": r"香港|Hong Kong|\+852|\.hk\b",
    "MXN": r"M[eé]xico|\+52|\.mx\b",
    "NZD": r"New Zealand|\+64|\.nz\b",
    "SGD": r"Singapore|\+65|\.sg\b",
    "TWD": r"台灣|臺灣|\+886|\.tw\b",
    "USD": r"United States|USA(?<!\wUSA)\b",
    "UYU": r"Uruguay|\+598|\.uy\b",
}
_ANY_DOLLAR_COUNTRY = re.compile("|".join(_DOLLAR_COUNTRIES.values()))  # with no groups, which slow a search
_SPANISH = ("carrito", "envío", "precio", "despacho", "productos")
_CONTACT = re.compile(r"\+\d+|@[\w.-]+")  # a telephone code or a mail domain
_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2}(?:[-_][A-Za-z]+)*")
_KANA = re.compile("[ぁ-んァ-ン]{2}")
_TRADITIONAL = re.compile("[價購們會員車國體點]")
_HAN = re.compile("[一-龥]{4}")
_ADDRESS = re.compile(r"https?://[^/:?#]*\.([a-z]+)(?::\d+)?(?:/(?:[a-z]{2}[-_])?([A-Za-z]{2})(?:/|$))?")
_NO_COUNTRY = frozenset("ai cc co fm io me tv ws".split())  # sold as general domains
_SAMPLE = 8_000


class Currencies:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._settled: dict[str, str | None] = {}

    def of(self, sign: str) -> str | None:
        if sign not in self._settled:
            self._settled[sign] = self._settle(signs.CURRENCIES.get(sign, ()))
        return self._settled[sign]

    def _settle(self, possible: tuple[str, ...]) -> str | None:
        if len(possible) == 1:
            return possible[0]
        if self._page.currency:
            return self._page.currency.upper()
        if possible[:1] in ((), ("JPY",)) and self._language == "ja":
            return "JPY"
        hints = (code for code in self._hints(possible) if code in (possible or signs.CODES))
        return next(hints, possible[0] if possible else None)

    def _hints(self, possible: tuple[str, ...]) -> Iterator[str]:
        """Currencies that the page points to, the surest first."""
        # A page that names several has a currency switch, which says nothing of the one in use.
        stated = Counter(_STATED.findall(self._page.source)).most_common(2)
        if len(stated) == 1 or (stated and stated[0][1] > 2 * stated[1][1]):
            yield stated[0][0]
        for territory in self._territories():
            yield from _currencies_of(territory)
        named = {signs.CURRENCIES.get(sign.rstrip(")"), ("",))[0] for sign in _NAMED.findall(self._text)}
        if len(named := named.intersection(possible or signs.CODES)) == 1:
            yield from named
        if not possible:
            spots = (spot for text in self._page.root.stripped_strings for spot in spots_in(text))
            known = (spot.sign for spot in spots if signs.CURRENCIES.get(spot.sign))
            written = Counter(sign for sign in known if sign not in signs.CODES)
            yield from (code for sign, _ in written.most_common(1) if (code := self.of(sign)))
        territory = self._language_tag.partition("-")[2][-2:]
        if territory != "us":  # which is what a shop system says when nobody has set it
            yield from _currencies_of(territory)
        if "USD" in possible:
            yield from self._by_country()
        yield from _currencies_of(territory)
        if self._language == "zh" and len(_TRADITIONAL.findall(self._text)) > 3:
            yield "TWD"
        if self._language not in ("", "en", "es"):
            yield from _currencies_of(_home_of(self._language))

    def _territories(self) -> Iterator[str]:
        """The countries in the shop's address, which a saved page shows only in its links."""
        own = self._page.document.select_one("link[rel=canonical][href]")
        own = own or self._page.document.select_one("meta[property='og:url']")
        for url in (self._page.url, own and (own.attr("href") or own.attr("content")), self._usual_address):
            if address := _ADDRESS.match(url or ""):
                ending, folder = address.groups()
                if len(ending) == 2 and (ending not in _NO_COUNTRY or (ending == "co" and self._is_spanish)):
                    yield "gb" if ending == "uk" else ending
                if folder:
                    yield folder

    def _by_country(self) -> Iterator[str]:
        """The country most named. A shop in English may name one only because it ships there."""
        own = " ".join([self._page.title, *_CONTACT.findall(self._text)])
        is_spanish = self._is_spanish or self._language_tag.partition("-")[0] == "es"
        if not is_spanish and not _ANY_DOLLAR_COUNTRY.search(own):
            return
        said = f"{self._page.title} {self._text} {self._usual_address}"
        counts = Counter(
            code
            for found in _ANY_DOLLAR_COUNTRY.findall(said)
            for code, words in _DOLLAR_COUNTRIES.items()
            if re.fullmatch(words, found)
        ).most_common(2)
        if not counts or (len(counts) == 2 and counts[0][1] == counts[1][1]):
            return
        code = counts[0][0]
        if is_spanish or (len(counts) == 1 and re.search(_DOLLAR_COUNTRIES[code], own)):
            yield code

    @cached_property
    def _is_spanish(self) -> bool:
        return any(map(self._text.lower().__contains__, _SPANISH))

    @cached_property
    def _usual_address(self) -> str | None:
        links = [] if self._page.url else self._page.document.select("a[href^=http]")[:200]
        starts = Counter(found[0] for link in links if (found := _ADDRESS.match(link.attr("href") or "")))
        return next((start for start, count in starts.most_common(1) if count > 4), None)

    @cached_property
    def _text(self) -> str:
        text = " ".join(self._page.root.stripped_strings)
        return text if len(text) < 2 * _SAMPLE else text[:_SAMPLE] + text[-_SAMPLE:]

    @cached_property
    def _language_tag(self) -> str:
        html = self._page.document.root
        stated = self._page.document.select(
            "meta[property='og:locale'], meta[http-equiv$=language i], meta[name$=language i]"
        )
        tags = [
            html and (html.attr("lang") or html.attr("xml:lang")),
            *(meta.attr("content") for meta in stated),
        ]
        return (
            max((tag for tag in tags if tag and _LANGUAGE_TAG.fullmatch(tag)), key=len, default="")
            .replace("_", "-")
            .lower()
        )

    @cached_property
    def _language(self) -> str:
        declared = self._language_tag.partition("-")[0]
        if declared in ("ja", "zh"):
            return declared
        if _KANA.search(self._text):
            return "ja"
        return "zh" if len(_HAN.findall(self._text)) > 40 else declared


def _currencies_of(territory: str) -> list[str]:
    if not territory:
        return []
    from babel.core import get_global

    held = get_global("territory_currencies").get(territory.upper(), ())
    return [code for code, _, until, is_tender in held if is_tender and until is None]


def _home_of(language: str) -> str:
    from babel.core import get_global

    return str(get_global("likely_subtags").get(language, "")).rpartition("_")[2]


def has_three_decimals(currency: str | None) -> bool:
    return currency in ("BHD", "JOD", "KWD", "OMR")
