"""Reading a site's stored sources with today's extractors and formats."""

from dataclasses import dataclass

from sigcrawl.extraction import fingerprint, read_page
from sigcrawl.records import Reading
from sigcrawl.store.pages import StoredSource
from sigcrawl.store.reports import SiteKey
from sigcrawl.wrapper import Formats


@dataclass(frozen=True, slots=True)
class SiteReader:
    site: SiteKey
    formats: Formats

    def fingerprint(self, url: str) -> str:
        """A page stored with another may be read differently today."""
        return fingerprint(_address(url), self.site.kind, self.formats)

    def read(self, source: StoredSource, url: str) -> Reading:
        """Raises `UnreadablePageError`."""
        page = source.page(_address(url))
        if self.site.within:
            from sigcrawl.page.selectors import narrow

            narrow(page, self.site.within)
        return read_page(page, self.site.kind, self.formats)


def _address(stored_url: str) -> str | None:
    """A file imported with no address is read as it was then, with its links as written."""
    return stored_url.partition("#")[0] if stored_url.startswith("http") else None
