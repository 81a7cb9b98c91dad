"""One meeting out of its sites' summaries of it, with the union of its pages' talks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from sigcrawl.records import Author, Host, Meeting, Talk
from sigcrawl.store.meetings.accounts import Account, Description, ProgramEntry
from sigcrawl.store.meetings.comparing import NEIGHBOURING_DAYS, adds_talks, days_apart
from sigcrawl.store.meetings.facts import completed, first_stated, match_hosts
from sigcrawl.store.meetings.pairing import TalkIndex, announced, respelled
from sigcrawl.store.meetings.summaries import MeetingSummary
from sigcrawl.store.meetings.translations import without_translations
from sigcrawl.text import fold

_MOST_INVITED = 4


MergedTalk = tuple[ProgramEntry, Account]  # with the fullest account that has it


@dataclass(frozen=True, slots=True)
class Merged:
    """All that a meeting's rows and its talks' rows are written from."""

    site_id: int
    url: str
    meeting: Meeting
    hosts: list[tuple[Host, int]]  # each with the id of the site that named it
    talks: list[MergedTalk]
    former_ids: set[int]  # of the meetings that its accounts belonged to


def merge(summaries: Sequence[MeetingSummary], accounts: Sequence[Account]) -> Merged:
    """The site with the most talks settles conflicts, and the others fill its gaps."""
    fullest = sorted(summaries, key=lambda summary: -len(summary.description.titles))
    meeting = _merge_facts([summary.description for summary in fullest])
    by_id = {account.account_id: account for account in accounts if account.entries}
    outdated = {key for summary in summaries for key in summary.outdated}
    programs = [by_id[key] for summary in fullest for key in summary.revisions if key in by_id]
    talks = _merge_talks(programs, outdated, Description(meeting).days)
    former_ids = {account.meeting_id for account in accounts if account.meeting_id}
    return Merged(fullest[0].site_id, fullest[0].url, meeting, _merge_hosts(summaries), talks, former_ids)


def _merge_facts(descriptions: Sequence[Description]) -> Meeting:
    """A site that adds the talks of a neighbouring day widens the dates."""
    meetings = [each.meeting for each in descriptions]
    if len(meetings) == 1:
        return meetings[0]
    dated = [each for each in descriptions if each.days]
    parts = dated[:1] + [
        each
        for each in dated[1:]
        if adds_talks(each, dated[0]) and (days_apart(each, dated[0]) or 0) < NEIGHBOURING_DAYS
    ]
    days = sorted(day for part in parts for day in (part.meeting.start_date, part.meeting.end_date) if day)
    return Meeting(
        society=first_stated(each.society for each in meetings),
        title=first_stated(each.title for each in meetings),
        start_date=days[0] if days else None,
        end_date=days[-1] if days else None,
        venue=first_stated(each.venue for each in meetings),
        status=next(
            (each.meeting.status for each in parts if each.meeting.status != "scheduled"), meetings[0].status
        ),
        year=first_stated(each.meeting.year for each in (*parts, *descriptions)),
    )


def _merge_hosts(summaries: Sequence[MeetingSummary]) -> list[tuple[Host, int]]:
    """Sites go in a fixed order, or a joint meeting's first SIG would change with its talks."""
    hosts: list[Host] = []
    site_ids = []
    for summary in sorted(summaries, key=lambda summary: (not summary.description.titles, summary.site_key)):
        said = summary.description.meeting.hosts
        for host, at in zip(said, match_hosts(hosts, said, on_one_site=False), strict=True):
            if at is None:
                hosts.append(host)
                site_ids.append(summary.site_id)
            else:
                hosts[at] = completed(hosts[at], host)
    return list(zip(hosts, site_ids, strict=True))


def _merge_talks(accounts: Sequence[Account], outdated: set[int], days: range) -> list[MergedTalk]:
    held = {day.isoformat(): day for day in map(date.fromordinal, days)}
    programs = {
        account: [
            entry if entry.talk.date in held else _dated(entry, held) for entry in account.entries or ()
        ]
        for account in accounts
    }
    if len(programs) == 1:
        return [(entry, accounts[0]) for entry in programs[accounts[0]]]
    programs = without_translations(programs)
    versions: list[list[MergedTalk]] = []
    index = TalkIndex()
    for count, (account, entries) in enumerate(programs.items(), 1):
        is_announcement = len(entries) <= _MOST_INVITED and len(versions) >= 2 * len(entries) + 2
        pairs = index.pair(entries, announced if is_announcement else respelled) if versions else {}
        for place, entry in enumerate(entries):
            if place in pairs:
                versions[pairs[place]].append((entry, account))
                continue
            versions.append([(entry, account)])
            if count < len(programs):
                index.add(entry)
    return [each[0] if len(each) == 1 else _merge_versions(each, outdated) for each in versions]


def _dated(entry: ProgramEntry, days: dict[str, date]) -> ProgramEntry:
    """The talk on one of the meeting's days. Its page may have lacked the year, or kept a date that moved."""
    talk, held = entry.talk, list(days.values())
    if not held:
        return entry
    written = date.fromisoformat(talk.date).timetuple()[1:3] if talk.date else talk.day
    day: date | None
    if len(held) == 1:
        day = held[0]
    elif isinstance(written, int):
        day = held[written - 1] if written <= len(held) else None
    else:
        day = next((day for day in held if written and (day.month, day.day) == written[:2]), None)
    return (
        replace(entry, talk=replace(talk, date=day.isoformat() if day else None))
        if day or talk.date
        else entry
    )


def _merge_versions(versions: list[MergedTalk], outdated: set[int]) -> MergedTalk:
    """A talk that one page dropped is still listed if another shows it, unless that page is out of date."""
    superseded = {fold(title) for entry, _ in versions for title in entry.former_titles}
    versions = sorted(versions, key=lambda v: (v[0].withdrawn, fold(v[0].talk.title) in superseded))
    dropped = any(entry.withdrawn for entry, _ in versions)
    shown = any(
        account.is_current and account.account_id not in outdated
        for entry, account in versions
        if not entry.withdrawn
    )
    talks = [entry.talk for entry, _ in versions]
    timed = next((talk for talk in talks if talk.start), talks[0])
    talk = Talk(
        title=talks[0].title,
        authors=_merge_authors([talk.authors for talk in talks]),
        date=first_stated(talk.date for talk in (timed, *talks)),
        start=timed.start,
        session=first_stated(talk.session for talk in talks),
        abstract=first_stated(talk.abstract for talk in talks),
        other_title=first_stated(talk.other_title for talk in talks),
    )
    entry, account = versions[0]
    return replace(entry, talk=talk, withdrawn=dropped and not shown), account


def _merge_authors(lists: list[tuple[Author, ...]]) -> tuple[Author, ...]:
    """The first list, or a longer one that includes it, with what the others add about the same people."""
    first = {fold(author.name) for author in lists[0]}
    longest = max((authors for authors in lists if first <= {fold(a.name) for a in authors}), key=len)
    affiliations = {
        fold(a.name): a.affiliation for authors in reversed(lists) for a in authors if a.affiliation
    }
    speakers = next(filter(None, ({fold(a.name) for a in authors if a.speaker} for authors in lists)), set())
    spellings = {fold(a.name): a.other_name for authors in reversed(lists) for a in authors if a.other_name}
    return tuple(
        Author(a.name, affiliations.get(key := fold(a.name)), key in speakers, spellings.get(key))
        for a in longest
    )
