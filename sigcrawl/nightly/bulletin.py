"""The news as plain text, fit for a mail."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection

from sigcrawl import limits
from sigcrawl.nightly.watches import new_matches, price_before
from sigcrawl.store.money import written_amount
from sigcrawl.store.news import News, SiteNews
from sigcrawl.store.watches import Watch, list_watches
from sigcrawl.text import clean


def bulletin(connection: Connection, news: News) -> str:
    """Empty when there is nothing to tell."""
    sections = [
        [line for site in news.sites if site.event for line in _site_lines(site)],
        *(list(_watch_lines(connection, watch, news)) for watch in list_watches(connection)),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _site_lines(site: SiteNews) -> Iterator[str]:
    yield clean(f"Site {site.site} ({site.kind}) {site.event}")
    yield from (f"  {clean(cause)}" for cause in (site.problem or "").splitlines())


def _watch_lines(connection: Connection, watch: Watch, news: News) -> Iterator[str]:
    matches = list(new_matches(connection, watch, news))
    if matches:
        yield clean(f"Watch “{watch.name}”: {len(matches):,} new")
    for match in matches[: limits.WATCH_MATCHES]:
        heading, *details = _talk_lines(match) if watch.kind == "talks" else _offer_lines(match, news)
        yield f"- {clean(heading)}"
        yield from (f"  {clean(line)}" for line in details if line)
    if len(matches) > limits.WATCH_MATCHES:
        yield f"- and {len(matches) - limits.WATCH_MATCHES:,} more: see `sigcrawl changes`"


def _talk_lines(talk: dict[str, Any]) -> list[str]:
    meeting = _joined(" ", talk["sig"], talk["number"] and f"#{talk['number']}")
    when = _joined(" ", talk["date"], talk["start"])
    return [talk["title"], talk["authors"], _joined(", ", when, meeting, talk["venue"]), talk["url"]]


def _offer_lines(offer: dict[str, Any], news: News) -> list[str]:
    old_price = price_before(offer, news)
    price = _joined(" ", _amount(offer["price"]), offer["currency"])
    was = None if old_price is None else f"(was {_amount(old_price)})"
    stock = "(out of stock)" if offer["availability"] == "out_of_stock" else None
    terms = _joined(" ", price, was, "at", offer["shop_name"] or offer["shop"], stock)
    return [offer["name"], terms, offer["url"] or offer["page_url"]]


def _amount(price: Decimal | float) -> str:
    return written_amount(Decimal(str(price)).normalize())


def _joined(separator: str, *parts: str | None) -> str:
    return separator.join(filter(None, parts))
