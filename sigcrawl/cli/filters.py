"""The arguments and options that `search`, `export` and `watch add` share."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial, wraps
from typing import Any

import click

from sigcrawl.errors import FilterError
from sigcrawl.store.search.filters import FILTERS, AnyFilter, Searched

# field: (what it takes, help)
_OPTIONS = {
    "title": ("WORDS", "Talks, meetings: words in the title."),
    "author": ("NAME", "Talks: part of an author's name. Commas separate co-authors."),
    "affiliation": ("WORDS", "Talks: words in an affiliation; with --author, in that author's."),
    "person": ("NAME", "Talks: an author's whole name, in any of that person's spellings."),
    "person_id": ("ID", "Talks: those of one person_id."),
    "coauthor_id": ("ID", "Talks: those of this person_id too."),
    "institution_id": ("ID", "Talks: those from one institution_id; with a person, by that person there."),
    "society": ("WORDS", "Talks, meetings: words in the society's name."),
    "sig": ("WORDS", "Talks, meetings: words in the SIG's name."),
    "host": ("NAME", "Talks, meetings: a SIG's whole name."),
    "number": ("N", "Talks, meetings: the meeting's number."),
    "venue": ("WORDS", "Talks, meetings: words in the venue."),
    "since": ("DATE", "Talks, meetings: from this year, month or day on."),
    "until": ("DATE", "Talks, meetings: up to the end of this year, month or day."),
    "meeting": ("ID", "Talks, meetings: one meeting_id."),
    "offer": ("ID", "Offers: one offer_id."),
    "shop": ("WORDS", "Offers: words in the shop's name."),
    "min_price": ("PRICE", "Offers: at least this price."),
    "max_price": ("PRICE", "Offers: at most this price. A sign, as in $20 or 500円, sets the currency."),
    "currency": ("CODE", "Offers: in this currency, such as JPY."),
    "sort": ("ORDER", "Offers: newest (the default), cheapest (that can be bought), dearest, dropped."),
    "status": (
        "STATUS",
        "Talks: listed, withdrawn. Meetings: scheduled, postponed, cancelled. Offers: listed, gone.",
    ),
}
# Given twice, these ask for both. The separator is what would do so within one value.
_SEPARATORS = {"author": ", ", **{name: " " for name, (takes, _) in _OPTIONS.items() if takes == "WORDS"}}


def _with_filters(kinds: list[Searched], command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `KIND [WORD…]` and the filters. It receives them as one argument, `query`."""

    @wraps(command)
    def with_query(kind: Searched, words: tuple[str, ...], **options: Any) -> None:
        given = {name: values for name in _OPTIONS if (values := options.pop(name))}
        command(query=_query(kind, words, given), **options)

    decorated: Callable[..., None] = with_query
    for name, (takes, description) in reversed(_OPTIONS.items()):
        decorated = click.option(_flag(name), metavar=takes, help=description, multiple=True)(decorated)
    decorated = click.argument("words", nargs=-1, metavar="[WORD]...")(decorated)
    return click.argument("kind", type=click.Choice(kinds))(decorated)


filter_options = partial(_with_filters, ["talks", "offers"])  # for watches
any_filter_options = partial(_with_filters, list(FILTERS))


def _query(kind: Searched, words: tuple[str, ...], given: dict[str, tuple[str, ...]]) -> AnyFilter:
    known = {field.name for field in fields(FILTERS[kind])}
    typed = {"words": " ".join(words)}
    for name, values in given.items():
        if name not in known:
            raise click.UsageError(f"{_flag(name)} does not apply to {kind}.")
        if len(values) > 1 and name not in _SEPARATORS:
            raise click.UsageError(f"{_flag(name)} can be given only once.")
        typed[name] = _SEPARATORS.get(name, "").join(values)
    try:
        return FILTERS[kind].parse(typed)
    except FilterError as error:
        place = "WORD" if error.field == "words" else _flag(error.field)
        raise click.BadParameter(error.fault, param_hint=place) from None


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
