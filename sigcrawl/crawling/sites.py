"""Site lists: reading them, checking them, and choosing from them."""

import json
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from sigcrawl import limits
from sigcrawl.config import locations
from sigcrawl.config.tomlfile import read_toml, unknown_name
from sigcrawl.config.url_patterns import pattern_host
from sigcrawl.crawling.addresses import (
    host_of,
    login_of,
    name_of,
    origin_of,
    plainly_spelled,
    web_url,
    without_password,
)
from sigcrawl.errors import ConfigError
from sigcrawl.page.decoding import codec_for
from sigcrawl.records import Kind
from sigcrawl.store.reports import SiteKey

_REGULAR_EXPRESSION = re.compile(r"\\|^\^|\$$|/\.[*+]|^\.\*")
_USUAL_ENCODINGS = ("utf-8", "shift_jis", "euc-jp", "iso-2022-jp", "windows-1252")


@dataclass(frozen=True, slots=True)
class Site:
    id: str
    kind: Kind
    start: tuple[str, ...]
    name: str | None = None
    society: str | None = None
    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    max_pages: int = limits.SITE_PAGES
    delay: float | None = None
    encoding: str | None = None
    currency: str | None = None
    follow: tuple[str, ...] = ()
    next: tuple[str, ...] = ()
    within: tuple[str, ...] = ()
    browser: bool = False
    host_delays: dict[str, float] = field(default_factory=dict, hash=False)  # the list's [hosts] table
    logins: dict[str, str] = field(default_factory=dict, hash=False, repr=False)  # origin: user:password

    @property
    def hosts(self) -> frozenset[str]:
        """The names of the hosts that it starts on or allows. `www.` is dropped, as the crawl ignores it."""
        named = [*map(host_of, self.start), *map(pattern_host, self.allow)]
        return frozenset(name_of(host).removeprefix("www.") for host in named)

    @property
    def key(self) -> SiteKey:
        # A site that is known by its address is the same with and without the final slash.
        is_address = self.id == self.start[0] and "?" not in self.id
        aliases = (self.id[:-1] if self.id.endswith("/") else f"{self.id}/",) if is_address else ()
        return SiteKey(self.kind, self.id, self.name, self.society, self.within, aliases, self.deny)

    def starts_on(self, host: str) -> bool:
        return any(host_of(url).removeprefix("www.") == host.removeprefix("www.") for url in self.start)

    def as_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> "Site":
        values: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value for key, value in json.loads(text).items()
        }
        return cls(**values)


def choose_sites(
    kind: Kind, url: str | None = None, sites: str | None = None, only: str | None = None
) -> list[Site]:
    """The sites that a crawl's `url`, `sites` and `only` arguments ask for: at least one."""
    if url is not None:
        if sites or only:
            raise ConfigError("`url` names one site, so it goes with neither `sites` nor `only`")
        return [site_at(url, kind)]
    path = Path(sites).expanduser() if sites else locations.site_list(kind)
    listed = {site.id: site for site in load_sites(path, kind)}
    if not listed:
        raise ConfigError(
            f"{sites or locations.own_site_list(kind)} lists no sites yet. Add one with "
            f"`sigcrawl add {kind} URL`, or crawl one without listing it: `-a url=URL`"
        )
    if only is None:
        return list(listed.values())
    wanted = dict.fromkeys(name.strip() for name in only.strip(", ").split(","))
    for name in wanted:
        if name not in listed:
            raise ConfigError(f"{path}: unknown site {unknown_name(name, listed)}")
    return [listed[name] for name in wanted]


def site_at(url: str, kind: Kind) -> Site:
    """A site with no set-up, whose id is its start URL."""
    try:
        return site_from({"id": plainly_spelled(_url(url)), "start": url}, kind)
    except ValueError as error:
        raise ConfigError(str(error)) from None


def load_sites(path: Path, kind: Kind) -> list[Site]:
    document = read_toml(path)
    try:
        return _sites_in(document, kind)
    except ValueError as error:
        raise ConfigError(f"{path}: {error}") from None


def _sites_in(document: dict[str, Any], kind: Kind) -> list[Site]:
    for key in document.keys() - {"site", "hosts"}:
        if key in _KEYS:
            raise ValueError(f"`{key}` belongs under a [[site]] line")
        raise ValueError(f"unknown key {unknown_name(key, ('site', 'hosts'))}")
    tables = document.get("site", [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise ValueError("start each site with [[site]], in double brackets")
    host_delays = dict(_host_delays(document.get("hosts", {})))
    sites: list[Site] = []
    numbers: dict[str, int] = {}
    for number, table in enumerate(tables, 1):
        try:
            sites.append(site := site_from(table, kind, host_delays))
        except ValueError as error:
            raise ValueError(f"site {table.get('id', number)!r}: {error}") from None
        if numbers.setdefault(site.id, number) != number:
            raise ValueError(f"duplicate id `{site.id}`: sites {numbers[site.id]} and {number} both have it")
    return sites


def site_from(table: dict[str, Any], kind: Kind, host_delays: dict[str, float] | None = None) -> Site:
    """The site of one [[site]] table. A `ValueError` names the key at fault."""
    values = {}
    for key, value in table.items():
        if key not in _KEYS:
            raise ValueError(f"unknown key {unknown_name(key, _KEYS)}")
        if value == "":
            continue
        try:
            values[key] = _KEYS[key](value)
        except ValueError as error:
            raise ValueError(f"`{key}`: {error}") from None
    for key in ("id", "start"):
        if not values.get(key):
            raise ValueError(f"`{key}` is missing")
    logins = {origin_of(_url(url)): login for url in _texts(table["start"]) if (login := login_of(url))}
    return Site(kind=kind, host_delays=host_delays or {}, logins=logins, **values)


def _host_delays(table: Any, host: str = "") -> Iterator[tuple[str, float]]:
    """Takes `"a.example" = 5`, `"a.example" = {delay = 5}`, and `a.example = 5`, which TOML nests."""
    if not isinstance(table, dict):
        try:
            yield host_of(_url(host if "://" in host else f"http://{host}")), _seconds(table)
        except ValueError as error:
            raise ValueError(f"[hosts] `{host}`: {error}") from None
        return
    for key, value in table.items():
        if host and key != "delay" and get_close_matches(key.lower(), ["delay"], cutoff=0.7):
            raise ValueError(f"[hosts] `{host}`: unknown key {unknown_name(key, ['delay'])}")
        yield from _host_delays(value, host if key == "delay" else f"{host}.{key}".lstrip("."))


def _text(value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"expected text in quotes, not {without_password(repr(value))}")
    return value.strip()


def _texts(value: Any) -> tuple[str, ...]:
    return tuple(map(_text, value if isinstance(value, list) else [value]))


def _url(text: str) -> str:
    url = web_url(text.strip())
    if url is None:
        shown = without_password(f"//{text}")[2:]
        raise ValueError(f"{shown!r} is not a web address that starts with http:// or https://")
    return url


def _patterns(value: Any) -> tuple[str, ...]:
    for pattern in _texts(value):
        if _REGULAR_EXPRESSION.search(pattern):
            raise ValueError(f"{pattern!r} looks like a regular expression; write * for any text")
    return _texts(value)


def _count(value: Any) -> int:
    if type(value) is not int or value < 1:
        raise ValueError(f"expected a whole number from 1 up, not {value!r}")
    return value


def _switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"expected true or false, with no quotes, not {value!r}")
    return value


def _seconds(value: Any) -> float:
    if type(value) not in (int, float) or not 0 <= value < math.inf:
        raise ValueError(f"expected a number of seconds, not {value!r}")
    return float(value)


def _encoding(value: Any) -> str:
    label = _text(value)
    spellings = (label, label.replace("_", "-"), label.lower().replace("cp932", "ms932"))
    known = next(filter(codec_for, spellings), None)
    if known is None:
        raise ValueError(f"unknown encoding {unknown_name(label, _USUAL_ENCODINGS)}")
    return known


def _currency(value: Any) -> str:
    from babel.numbers import is_currency

    if not is_currency(code := _text(value).upper()):
        raise ValueError(f"{value!r} is not a currency code such as JPY, USD or EUR")
    return code


def _selectors(value: Any) -> tuple[str, ...]:
    from sigcrawl.page.selectors import checked

    return tuple(map(checked, _texts(value)))


_KEYS: dict[str, Callable[[Any], Any]] = {
    "id": _text,
    "name": _text,
    "society": _text,
    "start": lambda value: tuple(map(_url, _texts(value))),
    "allow": _patterns,
    "deny": _patterns,
    "max_pages": _count,
    "delay": _seconds,
    "encoding": _encoding,
    "currency": _currency,
    "follow": _selectors,
    "next": _selectors,
    "within": _selectors,
    "browser": _switch,
}
