"""Pages that stop short though their download was whole, as when a server's script dies halfway."""

import re

from sigcrawl.frontier.facts import PageFacts
from sigcrawl.frontier.targets import Target
from sigcrawl.page import Page
from sigcrawl.records import Kind
from sigcrawl.store.pages import is_whole

_OPENING = re.compile(rb"<(?:html|body)", re.IGNORECASE)
_NEEDS_END_TAG = re.compile(rb"<(/?)(?:div|main|section|table|[oud]l)\b", re.IGNORECASE)


def lacks_ending(page: Page, kind: Kind) -> bool:
    if page.is_pdf or is_whole(page.body) or not _OPENING.search(page.body):
        return False
    if not page.body.rstrip(b" \t").endswith((b">", b"\n")):
        return True
    # A program is typed by hand, and its writer may well leave a list open.
    slashes = _NEEDS_END_TAG.findall(page.body) if kind == "offers" else []
    return slashes.count(b"") > slashes.count(b"/")


class Endings:
    """Some sites are untidy throughout, so a page is held to what the site's other pages do."""

    def __init__(self) -> None:
        self._lacking: dict[Target, bool] = {}  # pages with records: whether it has a next link all the same
        self._ended_with_records = 0
        self._has_any_ended = False

    def note_page(self, target: Target, facts: PageFacts) -> None:
        if not facts.lacks_ending:
            self._ended_with_records += facts.has_records
            self._has_any_ended = True
        elif facts.has_records:
            self._lacking[target] = bool(facts.next_url)

    @property
    def cut_short(self) -> list[Target]:
        is_unusual = self._has_any_ended and len(self._lacking) <= max(self._ended_with_records, 1)
        return [target for target, goes_on in self._lacking.items() if is_unusual and not goes_on]
