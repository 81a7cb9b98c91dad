"""Meetings that several sites tell of, as the SIGs of a joint meeting do."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from sigcrawl.store.hashes import hash_text
from sigcrawl.store.meetings import comparing
from sigcrawl.store.meetings.site_meetings import SiteMeeting

Tie = tuple[int, SiteMeeting, SiteMeeting]


def keys_of(view: SiteMeeting) -> set[int]:
    """Two sites' views of one meeting share one of these."""
    counts = comparing.counts(view.description)
    return {*view.description.days, *(hash_text(f"{name}#{n}") for names, n in counts for name in names)}


def ties_between(ours: Iterable[SiteMeeting], theirs: Iterable[SiteMeeting]) -> Iterator[Tie]:
    by_key = defaultdict(list)
    for other in theirs:
        for key in keys_of(other):
            by_key[key].append(other)
    for one in ours if by_key else ():
        for other in {other for key in keys_of(one) for other in by_key.get(key, ())}:
            if one.site_id != other.site_id and (strength := _strength(one, other)):
                yield strength, one, other


def _strength(our_view: SiteMeeting, their_view: SiteMeeting) -> int:
    one, other = our_view.description, their_view.description
    if comparing.contradict(one, other):
        return 0
    if comparing.share_name_and_number(one, other):
        return 3
    if comparing.days_apart(one, other) != 0:
        return 0
    return 2 if comparing.share_titles(one, other) else int(comparing.dates_suffice(one, other, False))


def _order(view: SiteMeeting) -> tuple[str, str, str]:
    return view.site_key, view.url, view.description.meeting.start_date or ""


def joined(views: Iterable[SiteMeeting], ties: Iterable[Tie]) -> list[list[SiteMeeting]]:
    """Along the strongest ties first. What one site holds to be two meetings stays two."""
    ordered = sorted(views, key=_order)
    place = {view: at for at, view in enumerate(ordered)}
    groups = [[view] for view in ordered]
    for _, one, other in sorted(
        {(-strength, *sorted(map(place.__getitem__, pair))) for strength, *pair in ties}
    ):
        ours, theirs = groups[one], groups[other]
        if not any(
            a.site_id == b.site_id or comparing.contradict(a.description, b.description)
            for a, b in product(ours, theirs)
        ):
            ours += theirs
            for view in theirs:
                groups[place[view]] = ours
    return [sorted(each, key=_order) for each in {id(each): each for each in groups}.values()]
