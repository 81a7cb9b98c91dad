"""From a page to records: by a format that claims its address and still fits it, or else by the miner."""

import hashlib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from sigcrawl.domains import Miner, domain
from sigcrawl.page import Page
from sigcrawl.records import MINER, Drift, Fields, Kind, Reading
from sigcrawl.wrapper import Format, Formats, read_checked

# The code whose change can change a page's records.
_EXTRACTORS = ("extraction.py", "text.py", "page/**/*.py", "miner/*.py", "wrapper/*.py", "{kind}/**/*.*")


@dataclass(frozen=True, slots=True)
class Extraction:
    fields: Fields
    extracted_by: str = MINER
    drift: Drift | None = None


def read_page(page: Page, kind: Kind, formats: Formats, mine: Miner | None = None) -> Reading:
    """Raises `UnreadablePageError`."""
    return normalise(extract_fields(page, kind, formats, mine), page, kind)


def read_with_format(page: Page, format_: Format) -> Reading:
    """The wrapper's own reading, whatever its doubts."""
    return normalise(_wrap(page, format_, _MinedPage(page, format_.kind)), page, format_.kind)


def extract_fields(page: Page, kind: Kind, formats: Formats, mine: Miner | None = None) -> Extraction:
    """The raw fields. If formats claim the page and none fits, they are the miner's, and `drift` says why.

    `mine` is the site's own miner, from `site_miner`, where the caller keeps one.
    """
    miner = _MinedPage(page, kind, mine)
    drift = None
    for format_ in formats.claiming(page.url, kind):
        extraction = _wrap(page, format_, miner)
        if not extraction.drift:
            return extraction
        drift = drift or extraction.drift
    return Extraction(miner.fields, MINER, drift)


def normalise(extraction: Extraction, page: Page, kind: Kind) -> Reading:
    return Reading(domain(kind).normalise(extraction.fields, page), extraction.extracted_by, extraction.drift)


def fingerprint(url: str | None, kind: Kind, formats: Formats) -> str:
    """Changes when the same page at this address might be read otherwise."""
    claims = [
        (format_.name, format_.patterns, format_.region, format_.commondata, format_.context, format_.ignore)
        for format_ in formats.claiming(url, kind)
    ]
    return hashlib.blake2b(f"{_extractors_version(kind)}{claims}".encode(), digest_size=12).hexdigest()


@cache
def _extractors_version(kind: Kind) -> str:
    package = Path(__file__).parent
    digest = hashlib.blake2b()
    for glob in _EXTRACTORS:
        for path in sorted(package.glob(glob.format(kind=kind))):
            if path.suffix != ".pyc" and path.is_file():
                digest.update(path.read_bytes())
    return digest.hexdigest()


class _MinedPage:
    """Mines a page once, if it is ever asked."""

    def __init__(self, page: Page, kind: Kind, mine: Miner | None = None) -> None:
        self.page = page
        self.kind = kind
        self._mine = mine

    @cached_property
    def fields(self) -> Fields:
        return (self._mine or domain(self.kind).mine)(self.page)


def _wrap(page: Page, format_: Format, miner: _MinedPage) -> Extraction:
    checked = read_checked(format_, page, lambda: miner.fields)
    if not checked:
        return Extraction(miner.fields)
    drift = Drift(format_.name, format_.path, tuple(checked.doubts)) if checked.doubts else None
    return Extraction(checked.fields, format_.name, drift)
