"""A page's records as a table for a terminal."""

from collections.abc import Iterable

import click

from sigcrawl.cli.tables import harmless, print_table
from sigcrawl.records import MINER, Author, Listing, Program, Reading


def print_reading(reading: Reading, name: str) -> None:
    content = reading.content
    count, noun = (
        (len(content.talks), "talk") if isinstance(content, Program) else (len(content.offers), "offer")
    )
    reader = "the miner" if reading.extracted_by == MINER else f"the format {reading.extracted_by}"
    click.secho(harmless(f"{name}: {count or 'no'} {noun}{'s' * (count != 1)}, read by {reader}"), bold=True)
    if count and isinstance(content, Program):
        _print_program(content)
    elif isinstance(content, Listing) and (count or content.sold_out):
        _print_listing(content)


def print_lines(lines: Iterable[str], err: bool = False) -> None:
    """Lines that quote a page, with their indents."""
    for line in lines:
        click.echo(" " * (len(line) - len(line.lstrip(" "))) + harmless(line), err=err)


def _print_program(program: Program) -> None:
    meeting = program.meeting
    hosts = [
        " ".join(filter(None, (host.sig, f"no. {host.number}" if host.number else "")))
        for host in meeting.hosts
    ]
    days = " to ".join(filter(None, dict.fromkeys((meeting.start_date, meeting.end_date))))
    if facts := " | ".join(filter(None, (meeting.society, *hosts, days, meeting.venue))):
        click.echo(harmless(facts))
    rows = [
        (talk.date, talk.start, talk.title, ", ".join(map(_person, talk.authors))) for talk in program.talks
    ]
    print_table(("date", "start", "title", "authors"), rows)


def _person(author: Author) -> str:
    return f"{'○' * author.speaker}{author.name}{f' ({author.affiliation})' if author.affiliation else ''}"


def _print_listing(listing: Listing) -> None:
    rows = [
        (offer.name, f"{offer.price:,f}", offer.currency, offer.availability, offer.gtin, offer.url)
        for offer in listing.offers
    ]
    rows += [(each.name, "", None, each.availability, None, each.url) for each in listing.sold_out]
    print_table(("name", "price", "currency", "availability", "gtin", "url"), rows, right=("price",))
    if listing.next:
        click.echo(harmless(f"next page: {listing.next}"))
