"""Meetings that several sites tell of, as the SIGs of a joint meeting do."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from sigcrawl.store.hashes import hash_text
from sigcrawl.store.meetings import comparing
from sigcrawl.store.meetings.summaries import MeetingSummary

SummaryMatch = tuple[int, MeetingSummary, MeetingSummary]


def keys_of(summary: MeetingSummary) -> set[int]:
    """Two sites' summaries of one meeting share one of these."""
    counts = comparing.counts(summary.description)
    return {*summary.description.days, *(hash_text(f"{name}#{n}") for names, n in counts for name in names)}


def matches_between(
    ours: Iterable[MeetingSummary], theirs: Iterable[MeetingSummary]
) -> Iterator[SummaryMatch]:
    by_key = defaultdict(list)
    for other in theirs:
        for key in keys_of(other):
            by_key[key].append(other)
    for one in ours if by_key else ():
        for other in {other for key in keys_of(one) for other in by_key.get(key, ())}:
            if one.site_id != other.site_id and (strength := _strength(one, other)):
                yield strength, one, other


def _strength(our_summary: MeetingSummary, their_summary: MeetingSummary) -> int:
    one, other = our_summary.description, their_summary.description
    if comparing.contradict(one, other):
        return 0
    if comparing.share_name_and_number(one, other):
        return 3
    if comparing.days_apart(one, other) != 0:
        return 0
    return 2 if comparing.share_titles(one, other) else int(comparing.dates_suffice(one, other, False))


def _order(summary: MeetingSummary) -> tuple[str, str, str]:
    return summary.site_key, summary.url, summary.description.meeting.start_date or ""


def joined(
    summaries: Iterable[MeetingSummary], matches: Iterable[SummaryMatch]
) -> list[list[MeetingSummary]]:
    """Along the strongest matches first. What one site holds to be two meetings stays two."""
    ordered = sorted(summaries, key=_order)
    place = {summary: at for at, summary in enumerate(ordered)}
    groups = [[summary] for summary in ordered]
    for _, one, other in sorted(
        {(-strength, *sorted(map(place.__getitem__, pair))) for strength, *pair in matches}
    ):
        ours, theirs = groups[one], groups[other]
        if not any(
            a.site_id == b.site_id or comparing.contradict(a.description, b.description)
            for a, b in product(ours, theirs)
        ):
            ours += theirs
            for summary in theirs:
                groups[place[summary]] = ours
    return [sorted(each, key=_order) for each in {id(each): each for each in groups}.values()]
