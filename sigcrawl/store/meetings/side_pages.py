"""Pages that list titles and people, and that only the rest of the site shows to be no programs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from sigcrawl.records import MINER
from sigcrawl.store.meetings.accounts import Account, Description, repeated
from sigcrawl.store.meetings.comparing import FULL_PROGRAM, contradict_on_a_site

_LEAST_MEETINGS = 3
_LEAST_REPEATED_SHARE = 1 / 3
_MOST_TIMELESS_SHARE = 1 / 4  # of a site's talks
_MOST_HOLDERS = 12  # a title that more pages have says nothing of any


def compilations_among(accounts: Sequence[Account]) -> set[Account]:
    """Pages that repeat talks from several meetings' programs: a list of awards, a blog's page of posts."""
    programs = [each for each in accounts if len(each.description.titles) >= FULL_PROGRAM]
    shared = repeated(account.description.titles for account in programs)
    holders = defaultdict(list)
    for account in programs:
        for title in shared.intersection(account.description.titles):
            holders[title].append(account)
    shared = {title for title in shared if len(holders[title]) <= _MOST_HOLDERS}
    return {
        account
        for account in programs
        if account.extracted_by == MINER
        and _is_compilation(
            account, [holders[title] for title in shared.intersection(account.description.titles)]
        )
    }


def _is_compilation(account: Account, holders: list[list[Account]]) -> bool:
    """`holders` are the pages that have each of its repeated titles."""
    size = len(account.description.titles)
    if len(holders) < _LEAST_REPEATED_SHARE * size:
        return False
    shared = Counter(chain(*holders))
    del shared[account]
    copied = [each for each, count in shared.items() if size > len(each.description.titles) < 2 * count]
    quoted = [] if account.description.is_timed else [each for each in shared if 2 * shared[each] <= size]
    return _are_several(copied, 2) or _are_several(quoted, _LEAST_MEETINGS)


def _are_several(accounts: Sequence[Account], least: int) -> bool:
    """Whether they tell of at least so many meetings."""
    distinct: list[Description] = []
    for account in sorted(accounts, key=lambda each: (len(each.description.titles), each.url)):
        if all(contradict_on_a_site(account.description, other) for other in distinct):
            distinct.append(account.description)
        if len(distinct) == least:
            return True
    return False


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
