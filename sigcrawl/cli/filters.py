"""The arguments and options that `search`, `export` and `watch add` share."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from sigcrawl.errors import FilterError
from sigcrawl.records import Kind
from sigcrawl.store.search.filters import OFFER_ORDERS, Filter, OfferFilter, TalkFilter, parse_filter

# field: (what it takes, help)
_OPTIONS = {
    "title": ("WORDS", "Talks: words in the title."),
    "author": ("NAME", "Talks: part of an author's name. Commas separate co-authors."),
    "affiliation": ("WORDS", "Talks: words in an affiliation; with --author, in that author's."),
    "person": ("NAME", "Talks: an author's whole name."),
    "society": ("WORDS", "Talks: words in the society's name."),
    "sig": ("WORDS", "Talks: words in the SIG's name."),
    "host": ("NAME", "Talks: a SIG's whole name."),
    "number": ("N", "Talks: the meeting's number."),
    "venue": ("WORDS", "Talks: words in the venue."),
    "since": ("DATE", "Talks: from this year, month or day on."),
    "until": ("DATE", "Talks: up to the end of this year, month or day."),
    "meeting": ("ID", "Talks: those of one meeting_id."),
    "shop": ("WORDS", "Offers: words in the shop's name."),
    "min_price": ("PRICE", "Offers: at least this price."),
    "max_price": ("PRICE", "Offers: at most this price."),
    "currency": ("CODE", "Offers: in this currency, such as JPY."),
    "sort": ("ORDER", f"Offers: {', '.join(OFFER_ORDERS)} (price drops only). The first is the default."),
    "status": ("STATUS", "Only listed records, or only withdrawn talks or gone offers."),
}
# Given twice, these ask for both. The separator is what would do so within one value.
_SEPARATORS = {"author": ", ", **{name: " " for name, (takes, _) in _OPTIONS.items() if takes == "WORDS"}}


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `talks|offers [WORD…]` and the filters. It receives them as one argument, `query`."""

    @wraps(command)
    def with_query(kind: Kind, words: tuple[str, ...], **options: Any) -> None:
        given = {name: values for name in _OPTIONS if (values := options.pop(name))}
        command(query=_query(kind, words, given), **options)

    decorated: Callable[..., None] = with_query
    for name, (takes, description) in reversed(_OPTIONS.items()):
        decorated = click.option(_flag(name), metavar=takes, help=description, multiple=True)(decorated)
    decorated = click.argument("words", nargs=-1, metavar="[WORD]...")(decorated)
    return click.argument("kind", type=click.Choice(["talks", "offers"]))(decorated)


def _query(kind: Kind, words: tuple[str, ...], given: dict[str, tuple[str, ...]]) -> Filter:
    known = {field.name for field in fields(TalkFilter if kind == "talks" else OfferFilter)}
    typed = {"words": " ".join(words)}
    for name, values in given.items():
        if name not in known:
            raise click.UsageError(f"{_flag(name)} does not apply to {kind}.")
        if len(values) > 1 and name not in _SEPARATORS:
            raise click.UsageError(f"{_flag(name)} can be given only once.")
        typed[name] = _SEPARATORS.get(name, "").join(values)
    try:
        return parse_filter(kind, typed)
    except FilterError as error:
        place = "WORD" if error.field == "words" else _flag(error.field)
        raise click.BadParameter(error.fault, param_hint=place) from None


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
