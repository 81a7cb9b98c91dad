"""Pages that list titles and people, and that only the rest of the site shows to be no programs."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from sigcrawl.records import MINER
from sigcrawl.store.meetings.accounts import Account, Description
from sigcrawl.store.meetings.comparing import FULL_PROGRAM

_LEAST_MEETINGS = 3
_LEAST_BORROWED_SHARE = 1 / 3
_MOST_TIMELESS_SHARE = 1 / 4  # of a site's talks
_MOST_HOLDERS = 3  # a title that more pages have says nothing of any


def digests_among(accounts: Sequence[Account]) -> set[Account]:
    """Lists of awards or slides, which repeat talks from several meetings' programs."""
    programs = [each for each in accounts if len(each.description.titles) >= FULL_PROGRAM]
    holders = defaultdict(list)
    for account in programs:
        for title in account.description.titles:
            holders[title].append(account)
    digests = set()
    for account in programs:
        said = account.description
        if said.is_timed or account.extracted_by != MINER:
            continue
        borrowed = [holders[title] for title in said.titles if 1 < len(holders[title]) <= _MOST_HOLDERS]
        meetings = {
            _occasion(other.description) for each in borrowed for other in each if other is not account
        }
        if len(meetings - {None}) >= _LEAST_MEETINGS and len(borrowed) >= _LEAST_BORROWED_SHARE * len(
            said.titles
        ):
            digests.add(account)
    return digests


def _occasion(description: Description) -> Hashable:
    return min(description.numbers, default=None) or (description.meeting.start_date or "")[:7] or None


def timeless(meetings: Sequence[Description]) -> set[int]:
    """The places of those with no number, year or time, on a site whose programs say when they are held."""
    held = [each for each in meetings if each.titles]
    strays = {
        at: len(each.titles)
        for at, each in enumerate(meetings)
        if each.titles and not (each.is_timed or each.numbers or each.meeting.year)
    }
    is_rare = sum(strays.values()) <= _MOST_TIMELESS_SHARE * sum(len(each.titles) for each in held)
    return set(strays) if is_rare and len(held) - len(strays) >= _LEAST_MEETINGS else set()
