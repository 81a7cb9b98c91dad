"""Which currency a page means by `$`, `¥`, `kr` or no sign at all."""

import re
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import urlsplit

from sigcrawl.offers import signs
from sigcrawl.page import Page

_STATED = re.compile(
    r"""[cC]urrency(?:_?[cC]ode)?["']?(?:\s?[:=]\s?|\s+content=|.{0,12}active":)["']([A-Z]{3})\b"""
)
_NAMED = re.compile(
    signs.any_of(sign for sign, codes in signs.CURRENCIES.items() if len(codes) == 1 and len(sign) > 1)
)
_KANA = re.compile("[ぁ-んァ-ン]{2}")
_HAN = re.compile("[一-龥]{4}")
_COUNTRY_IN_PATH = re.compile(r"/(?:[a-z]{2}[-_])?([A-Za-z]{2})(?:/|$)")
_NO_COUNTRY = frozenset("ai cc co fm io me tv ws".split())  # sold as general domains
_SAMPLE = 20_000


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
        yield from (match[1] for match in _STATED.finditer(self._page.source))
        # A page that names several has a currency switch, which says nothing of the one in use.
        named = {signs.CURRENCIES[sign][0] for sign in _NAMED.findall(self._text)}.intersection(possible)
        if len(named) == 1:
            yield from named
        for territory in self._territories():
            yield from _currencies_of(territory)

    def _territories(self) -> Iterator[str]:
        own = self._page.document.select_one("link[rel=canonical][href], meta[property='og:url']")
        for url in (self._page.url, own and (own.attr("href") or own.attr("content"))):
            try:
                parts = urlsplit(url or "")
            except ValueError:
                continue
            ending = (parts.hostname or "").rpartition(".")[2]
            if len(ending) == 2 and ending not in _NO_COUNTRY:
                yield "gb" if ending == "uk" else ending
            if country := _COUNTRY_IN_PATH.match(parts.path):
                yield country[1]
        language, _, territory = self._language_tag.partition("-")
        yield territory[-2:]
        if self._language not in ("", "en", "es"):
            yield _home_of(self._language or language)

    @cached_property
    def _text(self) -> str:
        text = " ".join(self._page.root.stripped_strings)
        return text if len(text) < 2 * _SAMPLE else text[:_SAMPLE] + text[-_SAMPLE:]

    @cached_property
    def _language_tag(self) -> str:
        html = self._page.document.root
        return ((html and html.attr("lang")) or "").replace("_", "-").lower()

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
