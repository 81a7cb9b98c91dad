"""The news as plain text, fit for a mail."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection

from sigcrawl import limits
from sigcrawl.exports.offer_words import price_words
from sigcrawl.nightly.meetings import days_of, schedule_changes
from sigcrawl.nightly.watches import has_returned, new_matches, price_before
from sigcrawl.store.money import written_amount
from sigcrawl.store.news import News, OfferNews, SiteNews
from sigcrawl.store.search.records import meeting_entries
from sigcrawl.store.watches import Watch, list_watches
from sigcrawl.text import clean


def bulletin(connection: Connection, news: News) -> str:
    """Empty when there is nothing to tell."""
    sections = [
        [line for site in news.sites if site.event for line in _site_lines(site)],
        list(_meeting_lines(connection, news)),
        *(list(_watch_lines(connection, watch, news)) for watch in list_watches(connection)),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _site_lines(site: SiteNews) -> Iterator[str]:
    yield clean(f"Site {site.site} ({site.kind}) {site.event}")
    yield from (f"  {clean(cause)}" for cause in (site.problem or "").splitlines())


def _meeting_lines(connection: Connection, news: News) -> Iterator[str]:
    for meeting in meeting_entries(connection, list(news.meetings)):
        row = meeting.row
        if changes := " and ".join(schedule_changes(meeting, news.meetings[row["meeting_id"]])):
            yield clean(_joined(" ", "Meeting", meeting.name, changes))
            details = (_joined(", ", days_of(row), row["venue"]), row["url"])
            yield from (f"  {clean(line)}" for line in details if line)


def _watch_lines(connection: Connection, watch: Watch, news: News) -> Iterator[str]:
    matches = list(new_matches(connection, watch, news))
    if matches:
        yield clean(f"Watch “{watch.name}”: {len(matches):,} new")
    for match in matches[: limits.WATCH_MATCHES]:
        is_talk = watch.kind == "talks"
        heading, *details = (
            _talk_lines(match) if is_talk else _offer_lines(match, news.offers[match["offer_id"]])
        )
        yield f"- {clean(heading)}"
        yield from (f"  {clean(line)}" for line in details if line)
    if len(matches) > limits.WATCH_MATCHES:
        yield f"- and {len(matches) - limits.WATCH_MATCHES:,} more: see `sigcrawl changes`"


def _talk_lines(talk: dict[str, Any]) -> list[str]:
    meeting = _joined(" ", talk["sig"], talk["number"] and f"#{talk['number']}")
    when = _joined(" ", talk["date"], talk["start"])
    return [talk["title"], talk["authors"], _joined(", ", when, meeting, talk["venue"]), talk["url"]]


def _offer_lines(offer: dict[str, Any], news: OfferNews) -> list[str]:
    old_price = price_before(offer, news)
    was = None if old_price is None else f"(was {written_amount(old_price.normalize())})"
    terms = _joined(" ", price_words(offer), was, "at", offer["shop_name"] or offer["shop"])
    if has_returned(offer, news):
        terms += " (back in stock)"
    elif offer["availability"] == "out_of_stock":
        terms += " (out of stock)"
    return [offer["name"], terms, offer["url"] or offer["page_url"]]


def _joined(separator: str, *parts: str | None) -> str:
    return separator.join(filter(None, parts))
