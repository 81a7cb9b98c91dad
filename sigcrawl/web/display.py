"""Values as the templates show them."""

import shlex
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from urllib.parse import urlencode

from babel.dates import format_date, format_interval
from babel.numbers import format_currency, format_decimal
from flask import g, render_template, request, url_for
from markupsafe import Markup

from sigcrawl import limits
from sigcrawl.config import locations
from sigcrawl.errors import BackwardRangeError, FilterError
from sigcrawl.exports.links import web_link
from sigcrawl.exports.offer_words import is_stale
from sigcrawl.store.search import terms
from sigcrawl.store.search.filters import AnyFilter, OtherCurrencyError
from sigcrawl.store.search.marks import marked_spans
from sigcrawl.store.search.records import MeetingEntry
from sigcrawl.store.sql import Row
from sigcrawl.web.context import WORDS_PARAMETER, app_state
from sigcrawl.web.language import MESSAGES, say

_FIELDS = {
    "title": terms.TITLE,
    "abstract": terms.ABSTRACT,
    "name": terms.NAME,
    "affiliation": terms.AFFILIATION,
    "sig": terms.SIG,
    "society": terms.SOCIETY,
    "venue": terms.VENUE,
    "product": terms.PRODUCT,
}


def marked(text: str, field: str, needles: Sequence[terms.Needle]) -> str:
    """Text with the search's matches in <mark>."""
    spans = marked_spans(text, _FIELDS[field], needles) if needles else []
    if not spans:
        return text
    pieces, done = [], 0
    for start, end in spans:
        pieces += [text[done:start], Markup("<mark>%s</mark>") % text[start:end]]
        done = end
    return Markup().join([*pieces, text[done:]])


def address(endpoint: str, query: AnyFilter, /, **changes: str | int | None) -> str:
    """The address of a search, with some fields changed, or removed by None."""
    values = {**query.as_texts(), **changes}
    words = values.pop("words", None)
    return url_for(endpoint, **{WORDS_PARAMETER: words, **values})  # type: ignore[arg-type]


def address_without(field: str) -> str:
    """That of the present search, from its first page on."""
    kept = {name: text for name, text in request.args.items() if text and name not in (field, "page")}
    return f"{request.script_root}{request.path}?{urlencode(kept)}"


def command(arguments: str) -> str:
    """A command line that works on the database being shown."""
    name = app_state().database.name
    return f"sigcrawl {arguments}" + (
        "" if name == locations.database(None) else f" --db {shlex.quote(name)}"
    )


def refusal(template: str, error: FilterError, **values: object) -> tuple[str, int]:
    """A search form as it was filled in, with what is wrong in it."""
    return render_template(template, invalid=error.field, complaint=complaint(error), **values), 400


def schedule_change(meeting: MeetingEntry) -> str:
    """That it is postponed, cancelled or moved; otherwise nothing."""
    if meeting.row["status"] != "scheduled":
        return say(meeting.row["status"])
    return say("moved", day=days(meeting.moved_from)) if meeting.moved_from else ""


def complaint(error: FilterError) -> str:
    if isinstance(error, BackwardRangeError):
        return say("backward", field=say(error.field), text=error.text)
    if isinstance(error, OtherCurrencyError):
        return say("other_currency", field=say(error.field), text=error.text)
    expected = "expected_number" if error.field.endswith("_id") else f"expected_{error.field}"
    if expected not in MESSAGES:
        expected = "expected_text"
    return say(
        "unreadable",
        field=say(error.field),
        text=error.text,
        expected=say(expected, count=limits.SEARCH_CHARACTERS),
    )


def money(price: float, currency: str | None) -> str:
    amount = Decimal(str(price))
    if currency:
        return format_currency(amount, currency, locale=g.language, decimal_quantization=False)
    return format_decimal(amount, locale=g.language, decimal_quantization=False)


def taxed_price(row: Row) -> str:
    """As plain text, marked if it is without tax."""
    price = money(row["price"], row["currency"])
    return f"{price} {say('without_tax')}" if row["tax_included"] == 0 else price


def percent_from(price: float, before: float) -> str:
    """Rounded, but never to 0% or to −100%."""
    share = 100 * abs(price - before) / before
    if price < before and share >= 99.5:
        return f"−{min(share, 99.9):.1f}%"
    return f"{'−' if price < before else '+'}{max(share, 0.01):,.{0 if share >= 1 else 2}f}%"


def days(first: str, last: str | None = None) -> str:
    return _days(first, last or first, g.language)


@lru_cache(maxsize=4096)
def _days(first: str, last: str, language: str) -> str:
    start, end = date.fromisoformat(first), date.fromisoformat(last)
    if language == "ja":
        # Babel's Japanese ranges are all in figures, unlike its single days.
        shared = "d日" if first[:7] == last[:7] else "M月d日" if first[:4] == last[:4] else "long"
        until = f"〜{format_date(end, shared, language)}" if end > start else ""
        return format_date(start, "long", language) + until
    return (
        format_interval(start, end, "yMMMd", locale=language)
        if end > start
        else format_date(start, locale=language)
    )


def local(moment: str) -> datetime:
    """A stored UTC time in this machine's zone."""
    return datetime.fromisoformat(moment).astimezone()


def day_of(moment: str) -> str:
    return days(local(moment).date().isoformat())


def time_of(moment: str) -> str:
    return f"{day_of(moment)} {local(moment):%H:%M}"


GLOBALS = {"say": say, "address": address, "address_without": address_without, "command": command}
FILTERS = {
    "schedule_change": schedule_change,
    "marked": marked,
    "money": money,
    "taxed_price": taxed_price,
    "percent_from": percent_from,
    "is_stale": lambda offer: is_stale(offer, app_state().clock()),
    "days": days,
    "day_of": day_of,
    "time_of": time_of,
    "link": web_link,
    "thousands": "{:,}".format,
}
