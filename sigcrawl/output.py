"""A page's reading as `extract` and `scrapy crawl -O` write it."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sigcrawl import locations
from sigcrawl.records import Drift, Host, Kind, Meeting, Offer, Program, Reading, Talk

Json = dict[str, Any]


def as_json(reading: Reading, file: str) -> Json:
    """`file` is the page's path or address."""
    page: Json = {"file": file, "extracted_by": reading.extracted_by}
    content = reading.content
    if isinstance(content, Program):
        page |= {"meeting": _meeting(content.meeting), "talks": list(map(_talk, content.talks))}
    else:
        page |= {"offers": list(map(_offer, content.offers)), "next": content.next}
    if reading.drift:
        page |= {"drift": list(reading.drift.doubts), "drifted_format": reading.drift.format_name}
    return page


def drift_message(drift: Drift, kind: Kind, url: str) -> str:
    """Names the format, the page and the doubts, and gives the command that learns the format again."""
    target = Path(drift.format_path)
    if target.parent.resolve() == locations.shipped("formats").resolve():
        target = locations.own_formats() / target.name
    command = shlex.join(["sigcrawl", "format", "learn", kind, url, "-o", str(target)])
    doubts = "; ".join(drift.doubts)
    return (
        f"drift: the format {drift.format_name} does not fit {url}: {doubts}. Learn it again with: {command}"
    )


def _meeting(meeting: Meeting) -> Json:
    first = meeting.hosts[0] if meeting.hosts else Host(None, None)
    return {
        "society": meeting.society,
        "sig": first.sig,
        "number": first.number,
        "sigs": list(map(asdict, meeting.hosts)),
        "title": meeting.title,
        "start_date": meeting.start_date,
        "end_date": meeting.end_date,
        "venue": meeting.venue,
    }


def _talk(talk: Talk) -> Json:
    return {
        "title": talk.title,
        "date": talk.date,
        "start": talk.start,
        "session": talk.session,
        "authors": [
            {"name": author.name, "affiliation": author.affiliation, "speaker": author.speaker}
            for author in talk.authors
        ],
        "abstract": talk.abstract,
        **({"meeting": _meeting(talk.meeting)} if talk.meeting else {}),
    }


def _offer(offer: Offer) -> Json:
    return {
        "name": offer.name,
        "price": f"{offer.price:f}",
        "currency": offer.currency,
        "url": offer.url,
        "image": offer.image,
        "list_price": None if offer.list_price is None else f"{offer.list_price:f}",
        "tax_included": offer.tax_included,
        "availability": offer.availability,
    }
