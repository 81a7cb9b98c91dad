"""Corrected `extract` output as a page's records."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import urljoin

from sigcrawl.config.tomlfile import unknown_name
from sigcrawl.errors import ConfigError
from sigcrawl.records import Author, Host, Listing, Meeting, Offer, Program, Talk, Unpriced
from sigcrawl.records.programs import Basis
from sigcrawl.store.corrections.values import FIELDS, FLAG, CorrectableField, read_value
from sigcrawl.store.money import from_millionths
from sigcrawl.store.sql import Row


def _fields(record: str, *names: str) -> dict[str, CorrectableField]:
    return {name: FIELDS[record][name] for name in names}


_HOST = _fields("meeting", "sig", "number")
_MEETING = _fields("meeting", "society", "title", "start_date", "end_date", "venue", "status")
_TALK = _fields("talk", "title", "date", "start", "session", "abstract", "other_title")
_AUTHOR = {"name": FIELDS["offer"]["name"], "affiliation": CorrectableField(str), "speaker": FLAG}
_OFFER = {name: field for name, field in FIELDS["offer"].items() if name != "status"}
_SOLD_OUT = _fields("offer", "name", "url", "availability")


def corrected_content(typed: Row, found: Program | Listing, url: str) -> Program | Listing:
    """`found` is the extractor's reading, which gives what `extract` does not print. Raises `ConfigError`."""
    kind = "talks" if isinstance(found, Program) else "offers"
    if kind not in typed:
        raise ConfigError(f'needs a list under "{kind}", as `sigcrawl extract {kind}` prints it')
    if isinstance(found, Listing):
        offers = tuple(_offer(_linked(each, url), at) for each, at in _items(typed, "offers"))
        sold_out = (_values(_linked(each, url), _SOLD_OUT, at) for each, at in _items(typed, "sold_out"))
        return replace(found, offers=offers, sold_out=tuple(Unpriced(**each) for each in sold_out))
    second_titles = {talk.title: talk.other_title for talk in found.talks}
    talks = (_talk(each, at) for each, at in _items(typed, "talks"))
    return Program(
        _meeting(typed["meeting"], found.meeting, "meeting") if typed.get("meeting") else found.meeting,
        tuple(replace(talk, other_title=talk.other_title or second_titles.get(talk.title)) for talk in talks),
        found.mentions,
    )


def _items(parent: Row, name: str, place: str = "") -> Iterator[tuple[Any, str]]:
    items = parent.get(name) or []
    if not isinstance(items, list):
        raise ConfigError(f"{place}{name}: is not a list")
    return ((item, f"{place}{name}[{number}]") for number, item in enumerate(items, 1))


def _values(typed: Any, fields: dict[str, CorrectableField], place: str, *others: str) -> Row:
    if not isinstance(typed, dict):
        raise ConfigError(f"{place}: is not an object in braces")
    for name in typed.keys() - {*fields, *others}:
        raise ConfigError(f"{place}: unknown key {unknown_name(name, [*fields, *others])}")
    values = {}
    for name, field in fields.items():
        if isinstance(value := typed.get(name), list | dict):
            raise ConfigError(f"{place}.{name}: must be one value")
        values[name] = read_value(f"{place}.{name}", field, "" if value is None else str(value))
    return values


def _linked(typed: Any, url: str) -> Any:
    """Links are as written in what was extracted from a saved file."""
    if not isinstance(typed, dict):
        return typed
    try:
        return typed | {name: urljoin(url, str(typed[name])) for name in ("url", "image") if typed.get(name)}
    except ValueError:
        return typed


def _offer(typed: Any, place: str) -> Offer:
    values = _values(typed, _OFFER, place)
    values |= {name: from_millionths(values[name]) for name in ("price", "list_price") if values[name]}
    if values["tax_included"] is not None:
        values["tax_included"] = bool(values["tax_included"])
    return Offer(**values)


def _talk(typed: Any, place: str) -> Talk:
    values = _values(typed, _TALK, place, "authors", "meeting")
    if isinstance(line := typed.get("authors"), str):
        typed = typed | {"authors": read_value(f"{place}.authors", FIELDS["talk"]["authors"], line)}
    authors = (
        _values({"name": each} if isinstance(each, str) else each, _AUTHOR, at)
        for each, at in _items(typed, "authors", f"{place}.")
    )
    own = _meeting(typed["meeting"], Meeting(), f"{place}.meeting") if typed.get("meeting") else None
    return Talk(
        authors=tuple(Author(speaker=bool(each.pop("speaker")), **each) for each in authors),
        meeting=own,
        **values,
    )


def _meeting(typed: Any, found: Meeting, place: str) -> Meeting:
    values = _values(
        {"status": found.status} | typed if isinstance(typed, dict) else typed,
        _MEETING,
        place,
        *_HOST,
        "sigs",
    )
    start = values["start_date"] = values["start_date"] or values["end_date"]
    values["end_date"] = values["end_date"] or start
    if start and values["end_date"] < start:
        raise ConfigError(f"{place}.end_date: {values['end_date']} is before the meeting's start, {start}")
    hosts = [_values(each, _HOST, at) for each, at in _items(typed, "sigs", f"{place}.")] or [{}]
    own = _values({name: typed.get(name) for name in _HOST}, _HOST, place)
    as_found = found.hosts[0] if found.hosts else Host(None, None)
    # The first SIG is printed twice, and the user may have corrected either.
    hosts[0] = (
        own
        | hosts[0]
        | {name: own[name] for name in _HOST if name in typed and own[name] != getattr(as_found, name)}
    )
    return replace(
        found,
        hosts=tuple(Host(**each) for each in hosts if any(each.values())),
        year=int(start[:4]) if start else found.year,
        yearless=() if start else found.yearless,
        name_basis=Basis.LABELLED,
        dates_basis=Basis.CHANGED,
        venue_basis=Basis.CHANGED,
        **values,
    )
