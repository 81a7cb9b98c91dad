"""One meeting out of several accounts: the union of their talks, with the fuller page settling conflicts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from sigcrawl.records import Author, Host, Meeting, Talk
from sigcrawl.store.meetings.accounts import Account, Entry, Origin
from sigcrawl.store.meetings.kinship import NEIGHBOURING_DAYS, days_apart
from sigcrawl.store.meetings.names import aliases, are_alike, clash
from sigcrawl.store.meetings.pairing import TalkIndex, respelled
from sigcrawl.text import fold

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Hosting:
    host: Host
    origin: Origin  # of the page that named it


@dataclass(frozen=True, slots=True)
class MergedTalk:
    entry: Entry
    account: Account  # the fullest that has it


@dataclass(frozen=True, slots=True)
class Merged:
    lead: Account
    meeting: Meeting
    hostings: list[Hosting]
    talks: list[MergedTalk]


def merge(group: Iterable[Account]) -> Merged:
    accounts = sorted(group, key=_fullest_first)
    talks = _merge_talks(accounts)
    meetings = [account.outline.meeting for account in accounts]
    start_date, end_date = _dates(accounts, {talk.account for talk in talks})
    meeting = Meeting(
        society=_first(m.society for m in meetings) or _first(a.outline.origin.society for a in accounts),
        title=_first(m.title for m in meetings),
        start_date=start_date,
        end_date=end_date,
        venue=_first(m.venue for m in meetings),
        status=next((m.status for m in meetings if m.status != "scheduled"), "scheduled"),
    )
    return Merged(accounts[0], meeting, _merge_hosts(accounts), talks)


def _first(values: Iterable[T | None]) -> T | None:
    return next((value for value in values if value is not None), None)


def _fullest_first(account: Account) -> tuple[object, ...]:
    meeting = account.outline.meeting
    talks = [entry.talk for entry in account.entries or () if not entry.withdrawn]
    stated = [meeting.society, meeting.title, meeting.start_date, meeting.venue, *account.outline.numbers]
    details = sum(bool(talk.start) + bool(talk.abstract) + len(talk.authors) for talk in talks)
    fullness = (-len(talks), not account.is_current, -sum(map(bool, stated)), -details)
    return *fullness, -len(account.url), account.url, account.outline.origin.key, -account.account_id


def _dates(accounts: Sequence[Account], contributors: set[Account]) -> tuple[str | None, str | None]:
    """The fullest page's dates, widened by pages that add the talks of a neighbouring day."""
    dated = [account for account in accounts if account.outline.days]
    if not dated:
        return None, None
    parts = [
        account.outline.meeting
        for account in dated
        if account is dated[0]
        or (
            account in contributors
            and (days_apart(account.outline, dated[0].outline) or 0) < NEIGHBOURING_DAYS
        )
    ]
    days = sorted(day for part in parts for day in (part.start_date, part.end_date) if day)
    return days[0], days[-1]


def _merge_hosts(accounts: Sequence[Account]) -> list[Hosting]:
    """Sites go in a fixed order, or a joint meeting's first SIG would change with its talks."""
    merged: list[Hosting] = []
    for account in sorted(
        accounts, key=lambda a: (not a.entries, -len(a.outline.hosts), a.outline.origin.key)
    ):
        free = list(range(len(merged)))
        for host in account.outline.hosts:
            new = Hosting(host, account.outline.origin)
            score, at = max(((_sameness(merged[at], new), -at) for at in free), default=(0, 0))
            if not score:
                merged.append(new)
                continue
            free.remove(-at)
            old = merged[-at]
            number = _first([old.host.number, host.number])
            named = new if host.sig and not old.host.sig else old
            merged[-at] = Hosting(Host(named.host.sig, number), named.origin)
    return merged


def _sameness(one: Hosting, other: Hosting) -> int:
    """0 for two SIGs; higher where the evidence for one is better."""
    ours, theirs = (aliases(each.host.sig) or aliases(each.origin.name) for each in (one, other))
    if ours & theirs:
        return 4
    if one.host.number is not None and other.host.number is not None:
        return 3 if one.host.number == other.host.number else 0
    if are_alike(ours, theirs):
        return 2
    on_one_site = one.origin.site_id == other.origin.site_id
    return int(
        not (ours and theirs) or (on_one_site and not clash(aliases(one.host.sig), aliases(other.host.sig)))
    )


def _merge_talks(accounts: Sequence[Account]) -> list[MergedTalk]:
    versions: list[list[MergedTalk]] = []
    index = TalkIndex()
    with_talks = [account for account in accounts if account.entries]
    for account in with_talks:
        entries = account.entries or ()
        pairs = index.pair(entries, respelled) if versions else {}
        for place, entry in enumerate(entries):
            if place in pairs:
                versions[pairs[place]].append(MergedTalk(entry, account))
                continue
            versions.append([MergedTalk(entry, account)])
            if account is not with_talks[-1]:
                index.add(entry)
    return [each[0] if len(each) == 1 else _merge_versions(each) for each in versions]


def _merge_versions(versions: list[MergedTalk]) -> MergedTalk:
    """A talk that one page dropped is still listed if another shows it, unless that page has moved on."""
    superseded = {fold(title) for version in versions for title in version.entry.former_titles}
    versions = sorted(versions, key=lambda v: (v.entry.withdrawn, fold(v.entry.talk.title) in superseded))
    dropped = any(version.entry.withdrawn for version in versions)
    shown = any(version.account.is_current and not version.entry.withdrawn for version in versions)
    talks = [version.entry.talk for version in versions]
    talk = Talk(
        title=talks[0].title,
        authors=_merge_authors([talk.authors for talk in talks]),
        date=_first(talk.date for talk in talks),
        start=_first(talk.start for talk in talks),
        session=_first(talk.session for talk in talks),
        abstract=_first(talk.abstract for talk in talks),
        other_title=_first(talk.other_title for talk in talks),
    )
    return replace(versions[0], entry=replace(versions[0].entry, talk=talk, withdrawn=dropped and not shown))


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
