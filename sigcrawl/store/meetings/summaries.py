"""A site's meetings, as all its pages together tell of them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from sigcrawl.records import MINER, Host, Meeting
from sigcrawl.records.programs import Mention
from sigcrawl.store.hashes import hash_text
from sigcrawl.store.meetings.accounts import Account, Description, Origin, union
from sigcrawl.store.meetings.facts import choose_facts, outdated_accounts
from sigcrawl.store.meetings.folders import join_by_folder
from sigcrawl.store.meetings.grouping import group
from sigcrawl.store.meetings.series import with_numbers, with_years
from sigcrawl.store.meetings.side_pages import compilations_among, timeless
from sigcrawl.store.meetings.spelling import SigNames
from sigcrawl.store.meetings.statements import Statement, address, statements_of
from sigcrawl.store.reports import IMPORTED
from sigcrawl.store.sql import to_json


@dataclass(frozen=True, eq=False)
class MeetingSummary:
    """One site's summary of a meeting. A joint meeting may have one from each of its SIGs' sites."""

    site_id: int
    site_key: str
    description: Description  # with the SIGs' usual spellings, the site's own first
    url: str
    revisions: dict[int, int]  # by account, fullest first
    outdated: list[int]  # the accounts that a live page overrules

    @property
    def json(self) -> str:
        parts = (self.site_key, self.description.as_json(), self.url, [*self.revisions.items()])
        return to_json([*parts, self.outdated])

    @cached_property
    def digest(self) -> int:
        """Changes whenever the meeting's rows may have to."""
        return hash_text(self.json)

    @classmethod
    def from_json(cls, site_id: int, text: str) -> Self:
        key, said, url, revisions, outdated = json.loads(text)
        return cls(site_id, key, Description.from_json(said), url, dict(revisions), outdated)


@dataclass(eq=False, slots=True)
class _Draft:
    accounts: list[Account]  # the live ones first, and of those the fullest
    outdated: list[int]
    meeting: Meeting
    named_numbers: tuple[int | None, ...]  # those that some statement gives beside a SIG's name


def summarise_site(
    origin: Origin, accounts: Sequence[Account], mentions: Sequence[Mention]
) -> list[MeetingSummary]:
    """Those that have talks, or were announced. The others only help to place them."""
    is_one_site = origin.key != IMPORTED
    drafts, front_name = _drafts(accounts, mentions, is_one_site)
    held = [draft for draft in drafts if any(each.description.titles for each in draft.accounts)]
    spellings = SigNames([draft.meeting.hosts for draft in held], origin, front_name)
    meetings = with_numbers([_with_usual_names(draft, spellings, origin) for draft in drafts])
    addresses = [address(draft.accounts[0].url) if draft.accounts else "" for draft in drafts]
    summaries = [
        _summary(origin, draft, meeting)
        for draft, meeting in zip(drafts, with_years(meetings, addresses), strict=True)
        if any(_makes_a_meeting(account, meeting, spellings.own) for account in draft.accounts)
    ]
    strays = timeless([summary.description for summary in summaries]) if is_one_site else set()
    return [summary for at, summary in enumerate(summaries) if at not in strays]


def _drafts(
    accounts: Sequence[Account], mentions: Sequence[Mention], is_one_site: bool
) -> tuple[list[_Draft], str | None]:
    """One for each meeting that anything tells of, and the SIG that the site's front page names."""
    compilations = compilations_among(accounts) if is_one_site else set()
    statements = statements_of([each for each in accounts if each not in compilations], mentions)
    groups = join_by_folder(group(statements)) if is_one_site else group(statements)
    fronts = (each for each in statements if each.is_front_page and each.addresses)
    top = min(fronts, key=lambda each: len(each.addresses[0]), default=None)
    front_name = top.meeting.hosts[0].sig if top and top.meeting.hosts else None
    return [_draft(each.statements) for each in groups], front_name


def _draft(statements: list[Statement]) -> _Draft:
    statements = sorted(statements, key=lambda each: each.place)
    outdated = outdated_accounts(statements)
    live = [each for each in statements if each.account not in outdated]
    meeting = choose_facts(live)
    if outdated:  # they may still fill gaps
        former = choose_facts(statements)
        meeting = replace(meeting, venue=meeting.venue or former.venue, hosts=meeting.hosts or former.hosts)
        if not (meeting.start_date or meeting.yearless):
            meeting = replace(
                meeting, start_date=former.start_date, end_date=former.end_date, yearless=former.yearless
            )
    accounts = sorted((each.account for each in statements if each.account), key=outdated.__contains__)
    named_numbers = {host.number for each in statements for host in each.meeting.hosts if host.sig}
    return _Draft(accounts, sorted(each.account_id for each in outdated), meeting, (*named_numbers,))


def _with_usual_names(draft: _Draft, spellings: SigNames, origin: Origin) -> Meeting:
    """An archive's bare number is in the site's own count, though the program names only a co-host."""
    meeting = draft.meeting
    hosts: dict[str | None, Host] = {}
    for host in meeting.hosts or (Host(None, None),):
        sig = spellings.usual(host.sig)
        if host.number not in draft.named_numbers and spellings.is_guest_in_own_count(Host(sig, host.number)):
            hosts[sig], sig = Host(sig, None), spellings.own
        if sig not in hosts or hosts[sig].number is None:
            hosts[sig] = Host(sig, host.number)
    own_first = sorted(hosts.values(), key=lambda host: -spellings.weight(host.sig))
    return replace(meeting, society=meeting.society or origin.society, hosts=tuple(own_first))


def _makes_a_meeting(account: Account, meeting: Meeting, own_sig: str | None) -> bool:
    """A list of meetings to come may have other societies' in it."""
    if not account.is_mention:
        return bool(account.description.titles) or account.description.announced
    return account.description.announced and meeting.hosts[0].sig in (None, own_sig)


def _summary(origin: Origin, draft: _Draft, meeting: Meeting) -> MeetingSummary:
    titles = union(account.description.titles for account in draft.accounts)
    year = int(meeting.start_date[:4]) if meeting.start_date else meeting.year
    is_timed = bool(meeting.yearless) or any(
        each.description.is_timed or each.extracted_by != MINER for each in draft.accounts
    )
    return MeetingSummary(
        origin.site_id,
        origin.key,
        Description(replace(meeting, year=year, yearless=()), titles, is_timed=is_timed),
        draft.accounts[0].url,
        {account.account_id: account.revision for account in draft.accounts},
        draft.outdated,
    )
