"""Everything that a site says of its meetings, each statement with the authority of its source."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from posixpath import commonpath
from urllib.parse import unquote

from sigcrawl.records import Meeting
from sigcrawl.records.programs import Basis, Mention
from sigcrawl.store.meetings.accounts import Account, Description
from sigcrawl.store.meetings.comparing import FULL_PROGRAM

_INDEX_FILE = re.compile(r"/(?:(?:index|default|home|top)\.\w{3,5})?$")
# How far below its kind a statement ranks, for standing on a page that is neither program nor front page.
_SIDE_PAGE = 2.5
_PART_OF_PROGRAM = 0.5  # a few invited talks, or posters with no times


@dataclass(eq=False, slots=True)
class Statement:
    description: Description
    account: Account | None  # None for a mention
    addresses: tuple[str, ...]  # of the pages that it is about: its own, or those that a mention links to
    discount: float = 0.0
    is_front_page: bool = False
    place: int = 0  # among the site's statements, fullest first; it settles ties

    @property
    def meeting(self) -> Meeting:
        return self.description.meeting

    def rank(self, basis: int) -> tuple[float, int, int]:
        """Of two changes, the later stands."""
        changed_run = self.account.changed_run if self.account and basis == Basis.CHANGED else 0
        return basis - self.discount, changed_run, -self.place


def address(url: str) -> str:
    """One spelling for a page, its folder's address if it is that folder's front page."""
    path = unquote((url.partition("://")[2] or url).partition("#")[0])
    return _INDEX_FILE.sub("", path.lstrip("/").removeprefix("www."))


def is_index(url: str) -> bool:
    return _INDEX_FILE.search(url) is not None


def statements_of(accounts: Sequence[Account], mentions: Sequence[Mention]) -> list[Statement]:
    """In an order that does not depend on the crawl's."""
    top = commonpath([address(account.url) for account in accounts] or [""])
    statements = [_of_page(account, top) for account in sorted(accounts, key=_fullest_first)]
    # Every meeting's page may link to the latest program from its menu, which an archive's row settles.
    among_rows, among_all = _shared_links(filter(_is_listed, mentions)), _shared_links(mentions)
    for mention in sorted(mentions, key=lambda mention: not mention.links):
        ambiguous = among_rows if _is_listed(mention) else among_all
        links = tuple(link for link in map(address, mention.links) if link not in ambiguous)
        statements.append(Statement(Description(mention.meeting), None, links))
    for place, statement in enumerate(statements):
        statement.place = place
    return statements


def _fullest_first(account: Account) -> tuple[object, ...]:
    description, meeting = account.description, account.description.meeting
    stated = [meeting.society, meeting.title, meeting.start_date, meeting.venue, *description.numbers]
    fullness = (-len(description.titles), account.is_mention, not account.is_current, -sum(map(bool, stated)))
    return *fullness, -len(account.url), account.url, -account.account_id


def _of_page(account: Account, top: str) -> Statement:
    description, own = account.description, address(account.url)
    if account.is_mention:  # which the page's notes hold too
        return Statement(description, account, ())
    is_front_page = is_index(account.url) and (own == top or any(map(str.isdigit, own.rpartition("/")[2])))
    if is_front_page or (description.is_timed and len(description.titles) >= FULL_PROGRAM):
        discount = 0.0
    elif description.titles:
        discount = _PART_OF_PROGRAM
    else:
        discount = _SIDE_PAGE
        if description.meeting.dates_basis <= Basis.PROSE:
            undated = replace(description.meeting, start_date=None, end_date=None, yearless=())
            description = replace(description, meeting=undated)
    return Statement(description, account, (own,) if account.is_current else (), discount, is_front_page)


def _is_listed(mention: Mention) -> bool:
    return mention.meeting.name_basis > Basis.PROSE


def _shared_links(mentions: Iterable[Mention]) -> set[str]:
    """Addresses that the rows of several meetings link to, such as a map or a page that is reused."""
    claims = defaultdict(list)
    for mention in mentions:
        numbers = {host.number for host in mention.meeting.hosts} - {None}
        for link in mention.links:
            claims[address(link)].append((numbers, mention.meeting.edition))
    return {
        link
        for link, claimed in claims.items()
        if len({edition for _, edition in claimed} - {None}) > 1
        or ((numbered := [numbers for numbers, _ in claimed if numbers]) and not set.intersection(*numbered))
    }
