"""Which accounts tell of the same meeting."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from enum import IntEnum
from itertools import chain, product

from rapidfuzz.fuzz import partial_ratio

from sigcrawl.store.hashes import hash_text
from sigcrawl.store.meetings.accounts import Account, Outline
from sigcrawl.store.meetings.names import aliases, are_alike, clash
from sigcrawl.text import fold

# A meeting may be put off by this much. Beyond it, an equal number belongs to a count that restarts yearly.
POSTPONED_DAYS = 180
NEIGHBOURING_DAYS = 7
_TELLING_HEADING_LENGTH = 8
_ONE_VENUE_RATIO = 60


class Tie(IntEnum):
    """The evidence that two accounts tell of one meeting, weakest first."""

    NONE = 0
    SITE_AND_DATES = 1
    SITE_AND_NUMBER = 2
    NAME_AND_DATES = 3
    TITLES = 4
    NAME_AND_NUMBER = 5


def days_apart(one: Outline, other: Outline) -> int | None:
    """0 if the dates overlap, None if either has none."""
    if not one.days or not other.days:
        return None
    return max(one.days[0] - other.days[-1], other.days[0] - one.days[-1], 0)


def share_titles(one: Outline, other: Outline) -> bool:
    """At least half of the shorter program is in the longer."""
    shared = len(one.titles & other.titles)
    return shared > 0 and 2 * shared >= min(len(one.titles), len(other.titles))


def contradict(one: Outline, other: Outline) -> bool:
    """Whatever else is known, these are two meetings."""
    apart = days_apart(one, other) or 0
    numbered_alike = bool(one.numbers & other.numbers)
    if apart > (POSTPONED_DAYS if numbered_alike else NEIGHBOURING_DAYS):
        return True
    if numbered_alike:
        return False
    if _on_one_site(one, other) and len(one.hosts) == len(other.hosts) == 1 and _lack_a_name(one, other):
        return bool(one.numbers and other.numbers)
    return any(name & other_name for (name, _), (other_name, _) in product(_counts(one), _counts(other)))


def tie(one: Outline, other: Outline) -> Tie:
    if contradict(one, other):
        return Tie.NONE
    if any(a & b and m == n for (a, m), (b, n) in product(_counts(one), _counts(other))) and not (
        _on_one_site(one, other) and _lack_a_name(one, other)
    ):
        return Tie.NAME_AND_NUMBER
    apart = days_apart(one, other)
    numbered_alike = bool(one.numbers & other.numbers)
    if share_titles(one, other) and (
        apart == 0 or (_on_one_site(one, other) and (not apart or numbered_alike))
    ):
        return Tie.TITLES
    if numbered_alike:
        return Tie.SITE_AND_NUMBER if _on_one_site(one, other) and _number_suffices(one, other) else Tie.NONE
    if apart == 0 and not (one.numbers and other.numbers):
        return _tie_by_dates(one, other)
    return Tie.NONE


def _number_suffices(one: Outline, other: Outline) -> bool:
    """On one site, where the SIG's name is missing, spelled otherwise, or another series' name."""
    apart = days_apart(one, other)
    both_have_talks = bool(one.titles and other.titles)
    if _lack_a_name(one, other):
        return not both_have_talks or (apart or 0) <= NEIGHBOURING_DAYS
    if clash(one.stated_names, other.stated_names):
        return apart == 0 and not both_have_talks
    return apart == 0 or (apart is None and are_alike(one.stated_names, other.stated_names))


def _tie_by_dates(one: Outline, other: Outline) -> Tie:
    if one.names & other.names and not (_on_one_site(one, other) and _lack_a_name(one, other)):
        return Tie.NAME_AND_DATES
    if clash(one.stated_names, other.stated_names):
        return Tie.NONE
    if (heading := _heading(one)) and heading == _heading(other):
        return Tie.NAME_AND_DATES
    here, there = fold(one.meeting.venue or ""), fold(other.meeting.venue or "")
    elsewhere = here and there and partial_ratio(here, there) < _ONE_VENUE_RATIO
    may_be_one_sig = _lack_a_name(one, other) or are_alike(one.names, other.names)
    return Tie.SITE_AND_DATES if _on_one_site(one, other) and may_be_one_sig and not elsewhere else Tie.NONE


def _on_one_site(one: Outline, other: Outline) -> bool:
    return one.origin.site_id == other.origin.site_id


def _lack_a_name(one: Outline, other: Outline) -> bool:
    return not (one.stated_names and other.stated_names)


def _counts(outline: Outline) -> Iterator[tuple[frozenset[str], int]]:
    """Each SIG that gives the meeting a number, and that number."""
    for host in outline.hosts:
        if host.number is not None:
            yield aliases(host.sig) or aliases(outline.origin.name), host.number


def _heading(outline: Outline) -> str:
    heading = fold(outline.meeting.title or "")
    return heading if len(heading) >= _TELLING_HEADING_LENGTH else ""


# ---- Keys. Two accounts that have a tie share a title, or one seeks a key that the other posts.


def posted_keys(outline: Outline) -> set[int]:
    return _number_keys(outline) | _date_keys(outline, numbered=bool(outline.numbers))


def sought_keys(outline: Outline) -> set[int]:
    keys = _number_keys(outline) | _date_keys(outline, numbered=False)
    return keys if outline.numbers else keys | _date_keys(outline, numbered=True)


def _number_keys(outline: Outline) -> set[int]:
    scopes = [f"@{outline.origin.site_id}", *outline.names]
    return {hash_text(f"{scope}#{number}") for scope in scopes for number in outline.numbers}


def _date_keys(outline: Outline, numbered: bool) -> set[int]:
    scopes = [f"@{outline.origin.site_id}", *outline.names, *filter(None, [_heading(outline)])]
    return {hash_text(f"{scope}/{day}/{numbered}") for scope in scopes for day in outline.days}


def series(outline: Outline) -> tuple[int, int] | tuple[None, None]:
    """A series and a number in it, such that any other number in that series is a contradiction."""
    host, *others = outline.hosts
    if others or host.number is None:
        return None, None
    return hash_text(f"@{outline.origin.site_id}{sorted(outline.stated_names)}"), host.number


def heading_of(account: Account) -> Hashable:
    """Equal for pages of a site that say alike which meeting they mean, as a banner on each page does.

    Such twins always have a tie, and contradict the same accounts, so they need not be compared in pairs.
    """
    outline = account.outline
    if not (outline.numbers or outline.days):
        return account
    venue = None if outline.numbers or outline.stated_names else outline.meeting.venue
    return outline.origin.site_id, outline.meeting.hosts, outline.days, venue


def group(accounts: Iterable[Account], ties: Iterable[tuple[Tie, Account, Account]]) -> list[list[Account]]:
    """Join along the strongest ties first, so that a vague page cannot bridge two meetings."""
    twins = defaultdict(list)
    for account in accounts:
        twins[heading_of(account)].append(account)
    place = {key: at for at, key in enumerate(sorted(twins, key=lambda key: _identity(twins[key])))}
    groups = [[twins[key]] for key in place]
    for strength, one, other in sorted(
        {(-t, *sorted(place[heading_of(a)] for a in pair)) for t, *pair in ties}
    ):
        ours, theirs = groups[one], groups[other]
        if ours is not theirs and _may_join(ours, theirs, Tie(-strength)):
            ours += theirs
            for joined in theirs:
                groups[place[heading_of(joined[0])]] = ours
    return [list(chain(*each)) for each in {id(each): each for each in groups}.values()]


def _identity(twins: list[Account]) -> tuple[str, str, str]:
    first = min(twins, key=lambda account: (account.url, account.account_id))
    return first.outline.origin.key, first.url, first.outline.as_json()


def _may_join(ours: list[list[Account]], theirs: list[list[Account]], strength: Tie) -> bool:
    if any(contradict(one[0].outline, other[0].outline) for one, other in product(ours, theirs)):
        return False
    if strength > Tie.SITE_AND_NUMBER:
        return True
    our_names, their_names = (
        frozenset().union(
            *(account.outline.stated_names for account in chain(*side) if account.outline.titles)
        )
        for side in (ours, theirs)
    )
    return not clash(our_names, their_names)
