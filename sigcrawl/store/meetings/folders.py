"""A folder that belongs to one meeting lends it the pages that do not say which meeting they are of."""

import re
from collections import defaultdict
from collections.abc import Iterator

from sigcrawl.records.programs import Basis
from sigcrawl.store.meetings.accounts import Description
from sigcrawl.store.meetings.comparing import FULL_PROGRAM, contradict_on_a_site, days_apart
from sigcrawl.store.meetings.grouping import Group
from sigcrawl.store.meetings.names import clash

_DIGITS = re.compile(r"\d{1,4}")


def join_by_folder(groups: list[Group]) -> list[Group]:
    held: dict[str, dict[Group, None]] = defaultdict(dict)
    fronts: dict[str, Group] = {}
    for group in groups:
        for address in _own_addresses(group):
            for folder in _folders(address):
                held[folder][group] = None
        if _is_identified(group.description):
            for statement in group.statements:
                for address in statement.addresses if statement.is_front_page else ():
                    fronts.setdefault(address, group)
    for folder in sorted(held, key=lambda folder: (-len(folder), folder)):
        members = [group for group in held[folder] if not group.is_absorbed]
        if len(members) < 2:
            continue
        named = [group for group in members if _is_named_for(folder, group.description)]
        linked = [group for group in named if any(not each.account for each in group.statements)]
        owner = fronts.get(folder) or _only(linked)
        is_named = owner in named
        # A site with frames, or with a cover page, tells of its meeting on some other page.
        owner = owner or _only([each for each in members if _is_announcement(each)])
        if owner and not owner.is_absorbed:
            _lend(owner, [group for group in members if group is not owner], is_named)
    return [group for group in groups if not group.is_absorbed]


def _own_addresses(group: Group) -> Iterator[str]:
    """Less the pages that only name it in a sentence, as the next meeting's call for papers may."""
    for each in group.statements:
        if not each.account or each.description.titles or each.meeting.name_basis > Basis.PROSE:
            yield from each.addresses


def _only(groups: list[Group]) -> Group | None:
    return groups[0] if len(groups) == 1 else None


def _is_announcement(group: Group) -> bool:
    said = group.description
    return group.has_page and not _is_program(group) and bool(said.days and said.meeting.venue)


def _folders(address: str) -> Iterator[str]:
    """The address itself may be a folder's, and so is its path for those that add a query."""
    if "?" in address:
        yield address
        address = address.partition("?")[0]
    while address:
        yield address
        address = address.rpartition("/")[0]


def _is_identified(description: Description) -> bool:
    return bool(description.numbers or description.days or description.meeting.edition)


def _is_named_for(folder: str, description: Description) -> bool:
    """As 2019/, abc19/ and 41/ are."""
    meeting = description.meeting
    year = meeting.year or int((meeting.start_date or "0")[:4])
    own = {*description.numbers, *((year, year % 100) if year else ())}
    return "/" in folder and not own.isdisjoint(map(int, _DIGITS.findall(folder.rpartition("/")[2])))


def _lend(owner: Group, others: list[Group], is_named: bool) -> None:
    """In a folder that other meetings use too, only a page with the owner's days is the owner's."""
    fitting = [group for group in others if not contradict_on_a_site(owner.description, group.description)]
    rivals = set(others) - set(fitting)
    is_shared = any(each.description.numbers or _is_program(each) for each in rivals if each.has_page)
    # Several whole programs with no date may as well be several meetings.
    is_shared |= not is_named and sum(map(_is_undated_timetable, (owner, *fitting))) > 1
    for group in fitting:
        ours, theirs = owner.description, group.description
        apart = days_apart(ours, theirs)
        has_own_name = _is_program(owner) and _is_program(group) and (theirs.numbers or theirs.names)
        if contradict_on_a_site(ours, theirs) or (has_own_name and not is_named):
            continue
        # The program of a meeting of several SIGs may open with the name of one of them.
        if clash(ours.names, theirs.names) and (_is_program(owner) or apart != 0):
            continue
        if apart == 0 or (not is_shared and (apart or 0) <= 1):
            owner.absorb(group)


def _is_program(group: Group) -> bool:
    return len(group.description.titles) >= FULL_PROGRAM


def _is_undated_timetable(group: Group) -> bool:
    pages = (each.description for each in group.statements if each.description.titles)
    is_whole = any(page.is_timed and not page.counts_days for page in pages)
    return is_whole and _is_program(group) and not group.description.yearless
