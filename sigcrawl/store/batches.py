"""New pages that wait to be written together, which takes a third less time than one by one."""

from dataclasses import replace
from time import monotonic

from sigcrawl.page import Page
from sigcrawl.store.reports import Fetched

WAIT_SECONDS = 0.25
# A batch grows with the pages before it, so a small site's are written at once, and so are the few that
# remain after a batch has failed.
_PAGES_BEFORE_FOR_EACH = 8


class Batch:
    def __init__(self) -> None:
        self._waiting: dict[str, Fetched] = {}
        self._added = 0
        self._due = 0.0

    def __contains__(self, url: str) -> bool:
        return url in self._waiting

    def __len__(self) -> int:
        return len(self._waiting)

    @property
    def is_due(self) -> bool:
        return len(self) >= self._added // _PAGES_BEFORE_FOR_EACH or monotonic() >= self._due

    def add(self, fetched: Fetched) -> None:
        if not self._waiting:
            self._due = monotonic() + WAIT_SECONDS
        page = fetched.page
        unparsed = Page(page.body, page.url, page.charset, page.currency)  # its tree can be freed now
        self._waiting[fetched.url] = replace(fetched, page=unparsed)
        self._added += 1

    def take(self) -> list[Fetched]:
        waiting, self._waiting = self._waiting, {}
        return list(waiting.values())
