"""A page's reading as `extract` and `scrapy crawl -O` write it."""

import shlex
from pathlib import Path
from typing import Any

from sigcrawl.config import locations
from sigcrawl.output.offers import listing_json
from sigcrawl.output.programs import program_json
from sigcrawl.records import Drift, Kind, Program, Reading

Json = dict[str, Any]


def as_json(reading: Reading, file: str) -> Json:
    """`file` is the page's path or address."""
    page: Json = {"file": file, "extracted_by": reading.extracted_by}
    content = reading.content
    page |= program_json(content) if isinstance(content, Program) else listing_json(content)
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
