"""Which currency a page means by `$`, `¥`, `kr` or no sign at all."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from sigcrawl.offers.prices import money, signs
from sigcrawl.page import Page

_STATED = re.compile(
    r"""urrency(?:_?[cC]ode)?["']?(?:\s?[:=]\s?|\s+content=|.{0,12}active":)["']([A-Z]{3})\b"""
)
# A code counts beside an amount or in "prices in CAD", and not in "CAD software".
_NAMED = re.compile(
    r"[A-Z](?<![A-Za-z].)(?:[A-Za-z]{0,9} ?\$(?= ?\d)|[A-Z]{2}(?:(?= ?\d)|(?<=[\d$] ...)\b|(?<=in ...)\b|"
    r"(?<=\(...)\)))"
)
# The country, its cities, its telephone code and its domain.
_SPANISH_DOLLARS = {
    "ARS": re.compile(r"Argentina|Buenos Aires|\bCABA\b|\bCUIT\b|\+54|\.com\.ar\b"),
    "CLP": re.compile(r"Chile|Región Metropolitana|Webpay|\+56|\.cl\b"),
    "COP": re.compile(r"Colombia|Bogot[aá]|Medell[ií]n|\+57|\.com\.co\b"),
    "MXN": re.compile(r"M[eé]xico|CDMX|meses sin intereses|\+52|\.mx\b"),
    "UYU": re.compile(r"Uruguay|Montevideo|\+598|\.uy\b"),
}
_OTHER_DOLLARS = {
    "Australia": "AUD",
    "Canada": "CAD",
    "New Zealand": "NZD",
    "Singapore": "SGD",
    "香港": "HKD",
    "台灣": "TWD",
}
_PLACE = re.compile("|".join(_OTHER_DOLLARS))
_SPANISH = re.compile(r"[Cc]arrito|[Ee]nvío|[Pp]recio|[Dd]espacho|[Pp]roductos")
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
        if possible[:1] == ("JPY",) and self._language == "ja":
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
        named = {
            codes[0]
            for sign in _NAMED.findall(self._text)
            if (codes := signs.CURRENCIES.get(sign.rstrip(")")))
        }
        if len(named := named.intersection(possible or named)) == 1:
            yield from named
        if not possible:
            written = Counter(
                spot.sign
                for spots in map(money.spots, self._page.root.stripped_strings)
                for spot in spots
                if spot.sign
            )
            yield from (code for sign, _ in written.most_common(1) if (code := self.of(sign)))
        territory = self._language_tag.partition("-")[2][-2:]
        if territory != "us":  # which is what a shop system says when nobody has set it
            yield from _currencies_of(territory)
        yield from self._by_place_names(possible)
        yield from _currencies_of(territory)
        if self._language == "zh" and len(_TRADITIONAL.findall(self._text)) > 3:
            yield "TWD"
        if self._language not in ("", "en", "es"):
            yield from _currencies_of(_home_of(self._language))

    def _territories(self) -> Iterator[str]:
        """The countries in the shop's address, which a saved page shows only in its links."""
        own = self._page.document.select_one("link[rel=canonical][href], meta[property='og:url']")
        for url in (self._page.url, own and (own.attr("href") or own.attr("content")), self._usual_host()):
            if address := _ADDRESS.match(url or ""):
                ending, folder = address.groups()
                if len(ending) == 2 and (
                    ending not in _NO_COUNTRY or (ending == "co" and _SPANISH.search(self._text))
                ):
                    yield "gb" if ending == "uk" else ending
                if folder:
                    yield folder

    def _by_place_names(self, possible: tuple[str, ...]) -> Iterator[str]:
        """A shop names its own country in its title; for one in Spanish, anywhere on the page will do."""
        if "USD" not in possible:
            return
        title = self._page.title
        if self._language == "es" or _SPANISH.search(self._text):
            addresses = {
                each.attr("href") or each.attr("src") or "" for each in self._page.root.select("a, img")
            }
            said = " ".join([self._text, title, title, title, *addresses])
            counts = Counter({code: len(words.findall(said)) for code, words in _SPANISH_DOLLARS.items()})
            (code, count), (_, second) = counts.most_common(2)
            if count > second:
                yield code
        places = set(_PLACE.findall(f"{title} {self._text}"))
        if len(places) == 1 and (place := places.pop()) in title:
            yield _OTHER_DOLLARS[place]

    def _usual_host(self) -> str | None:
        links = [] if self._page.url else self._page.root.select("a[href^=http]")[:200]
        hosts = Counter("/".join((link.attr("href") or "").split("/")[:3]) for link in links)
        return next((host for host, count in hosts.most_common(1) if count > 4), None)

    @cached_property
    def _text(self) -> str:
        text = " ".join(self._page.root.stripped_strings)
        return text if len(text) < 2 * _SAMPLE else text[:_SAMPLE] + text[-_SAMPLE:]

    @cached_property
    def _language_tag(self) -> str:
        html = self._page.document.root
        stated = self._page.document.select("meta[property='og:locale'], meta[http-equiv=content-language i]")
        tags = [
            html and (html.attr("lang") or html.attr("xml:lang")),
            *(meta.attr("content") for meta in stated),
        ]
        return max((tag or "" for tag in tags), key=len).replace("_", "-").lower()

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
