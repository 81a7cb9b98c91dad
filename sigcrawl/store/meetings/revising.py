"""Bringing a page's accounts up to date with what it says now. What it said before is never lost."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from sigcrawl.records import MINER, Host, Meeting, Program, Talk
from sigcrawl.records.programs import Basis, Mention
from sigcrawl.store.journal import Journal
from sigcrawl.store.meetings import account_rows
from sigcrawl.store.meetings.accounts import Account, Description, ProgramEntry, count_shared, title_hashes
from sigcrawl.store.meetings.comparing import FULL_PROGRAM, days_apart
from sigcrawl.store.meetings.entries import reread_entries, restored_entries, revised_entries
from sigcrawl.store.meetings.statements import is_index
from sigcrawl.store.meetings.succession import continues, has_moved, has_new_venue

_LARGEST_NUMBER = 1_000_000
# What a page stops saying is kept. Each fact goes with the fields that belong to it.
_FACTS = {
    "society": (),
    "title": ("year", "edition", "name_basis"),
    "start_date": ("end_date", "yearless", "dates_basis"),
    "venue": ("venue_basis",),
    "hosts": (),
}


@dataclass(frozen=True, slots=True)
class PageVersion:
    """What a page said, and when."""

    program: Program
    url: str
    extracted_by: str
    fetched_at: str

    def accounts(self, source_id: int = 0) -> list[Account]:
        """One for each meeting with talks, of which an archive has many, and for each listed as to come."""
        first: list[Talk] = []
        programs = {self.program.meeting: first}
        for talk in self.program.talks:
            (programs.setdefault(talk.meeting, []) if talk.meeting else first).append(talk)
        for mention in self.program.mentions:
            if self._announces(mention.meeting) and any(host.number for host in mention.meeting.hosts):
                programs.setdefault(mention.meeting, [])
        return [self._account(meeting, talks, source_id) for meeting, talks in programs.items()]

    def _account(self, meeting: Meeting, talks: list[Talk], source_id: int) -> Account:
        has_repeats = len({talk.title for talk in talks}) < len(talks)
        entries = tuple(map(ProgramEntry, dict.fromkeys(talks) if has_repeats else talks))
        hosts = (Host(h.sig, h.number if (h.number or 0) < _LARGEST_NUMBER else None) for h in meeting.hosts)
        meeting = replace(meeting, hosts=tuple(host for host in hosts if host != Host(None, None)))
        description = Description(
            meeting,
            title_hashes(entries),
            announced=not entries and self._announces(meeting),
            is_timed=any(talk.start for talk in talks),
            counts_days=any(isinstance(talk.day, int) for talk in talks),
        )
        return Account(0, self.url, source_id, None, True, self.extracted_by, description, entries=entries)

    def _announces(self, meeting: Meeting) -> bool:
        """A date to come, with enough beside it to be a meeting's and not a deadline's."""
        is_numbered = any(host.number is not None for host in meeting.hosts)
        is_described = bool(meeting.venue and (meeting.title or meeting.hosts))
        return (meeting.start_date or "") >= self.fetched_at[:10] and (is_numbered or is_described)


class PageAccounts:
    """The accounts of one address: the current ones, and those of meetings that it has moved on from."""

    def __init__(self, journal: Journal, page_id: int | None) -> None:
        self._journal = journal
        self._connection = journal.connection
        account_rows.mark_stale(self._connection, journal.site_id)
        self._today = journal.now[:10]
        self._is_known = page_id is not None
        self._accounts = account_rows.accounts_of_page(self._connection, page_id) if page_id else []

    @property
    def source_ids(self) -> set[int]:
        return {account.source_id for account in self._accounts}

    def moves_on(self, version: PageVersion) -> bool:
        """Whether the address has left a meeting behind for another, or for a notice that it is off."""
        told = [new.description for new in version.accounts() if not new.is_mention]
        current = [each.description for each in self._accounts if each.is_current and not each.is_mention]
        continued = [any(continues(old, new, self._today) for new in told) for old in current]
        if version.program.talks:
            return not all(continued)
        meeting = version.program.meeting
        is_notice = meeting.status != "scheduled" or meeting.dates_basis == Basis.CHANGED
        return is_notice or (bool(told[0].announced or told[0].numbers) and not any(continued))

    def revise(self, page_id: int, source_id: int, version: PageVersion) -> None:
        """The page has changed."""
        self._note(page_id, version.program, has_changed=True)
        told = version.accounts(source_id)
        self._identify_notice(told[0])
        matches = self._match(self._accounts, told)
        for new, old in list(matches.items()):
            if old.description.titles and not new.entries:  # a program taken down withdraws nothing
                del matches[new]
                new.description = replace(new.description, announced=False)
        continued = set(matches.values())
        for account in [each for each in self._accounts if each.is_current and each not in continued]:
            self._retire(account, told[0])
        for new in told:
            new.changed_run = self._journal.run_id
            if earlier := matches.get(new):
                self._revise(earlier, new)
            else:
                self._add(page_id, new)

    def reread(self, page_id: int, source_id: int, version: PageVersion) -> bool:
        """The same source was read anew: the old reading was wrong, not out of date.

        Returns False if the old reading stands, because the new one has lost all its talks.
        """
        own = [account for account in self._accounts if account.source_id == source_id]
        program = version.program
        if not program.talks and any(
            each.entries and (program.looks_like_program or not _is_early_guess(each)) for each in own
        ):
            return False
        is_latest = not own or any(account.is_current for account in own)
        if is_latest:
            self._note(page_id, version.program, has_changed=False)
        told = version.accounts(source_id)
        matches = self._match(own, told)
        if not is_latest:  # its other meetings are known from later versions of the page
            later = self._match([account for account in self._accounts if account not in own], told)
            told = [new for new in told if new in matches or new not in later]
        continued = set(matches.values())
        misread = [account for account in own if account not in continued]
        lumped = {title: account.meeting_id for account in own for title in account.description.titles}
        for new in told:
            new.is_current = is_latest
            if old := matches.get(new) or (misread.pop() if misread else None):
                new.changed_run = old.changed_run
                entries = reread_entries(old.entries or (), new.entries or ())
                self._replace(old, new, entries, old.description.carried)
            else:
                # Talks that were put down to another meeting take their ids along.
                new.meeting_id = next(filter(None, map(lumped.get, new.description.titles)), None)
                self._add(page_id, new)
        for account in misread if is_latest else ():
            self._remove(account)
        return True

    def _identify_notice(self, new: Account) -> None:
        """A bare notice that the meeting is off is of the meeting whose page it replaces."""
        said = new.description
        if said.meeting.status == "scheduled" or said.titles or said.numbers or said.yearless:
            return
        if old := next((each for each in self._accounts if each.is_current and not each.is_mention), None):
            new.description = Description(replace(old.description.meeting, status=said.meeting.status))

    def _note(self, page_id: int, program: Program, has_changed: bool) -> None:
        """A list of recent meetings drops the oldest, which may be all that dates or numbers one."""
        shown, dropped = account_rows.take_mentions(self._connection, page_id) if self._is_known else ([], [])
        renewed = set(map(_subject, program.mentions))
        former = shown + dropped if has_changed else dropped
        dropped = [each for each in former if _subject(each) not in renewed]
        account_rows.add_note(self._connection, page_id, program, dropped)

    def _match(self, stored: list[Account], told: list[Account]) -> dict[Account, Account]:
        """The stored account that each new one continues, the likeliest pairs first."""

        def unlikeness(pair: tuple[Account, Account]) -> tuple[bool, bool, bool, int]:
            new, old = (account.description for account in pair)
            renumbered = bool(new.numbers and old.numbers) and not new.numbers & old.numbers
            shared = count_shared(old.titles, new.titles)
            return bool(old.titles) != bool(new.titles), renumbered, days_apart(old, new) != 0, -shared

        # Of an archive page's many meetings, most are as they were, and need not be compared in pairs.
        unchanged = {_content(old): old for old in reversed(stored)}
        matches = {new: unchanged[key] for new in told if (key := _content(new)) in unchanged}
        taken = set(matches.values())
        pairs = [
            (new, old)
            for new in told
            if new not in matches
            for old in stored
            if old not in taken and new.is_mention == old.is_mention
            if continues(old.description, new.description, self._today)
        ]
        for new, old in sorted(pairs, key=unlikeness):
            if new not in matches and old not in taken:
                matches[new] = old
                taken.add(old)
        return matches

    def _add(self, page_id: int, new: Account) -> None:
        said = new.description
        facts = said.titles, said.numbers, said.yearless, said.meeting.edition, said.meeting.venue
        if any(facts) or (said.names and is_index(new.url)):  # a front page names the site's SIG
            account_rows.add_account(self._connection, page_id, new)
            self._accounts.append(new)

    def _revise(self, old: Account, new: Account) -> None:
        inherited = frozenset().union(
            *(each.description.titles for each in self._accounts if not each.is_current and each is not old)
        )
        if has_moved(old.description, new.description, self._today):
            moved = replace(new.description.meeting, dates_basis=Basis.CHANGED)
            new.description = replace(new.description, meeting=moved)
        if new.entries and has_new_venue(old.description, new.description):
            moved = replace(new.description.meeting, venue_basis=Basis.CHANGED)
            new.description = replace(new.description, meeting=moved)
        self._replace(old, new, revised_entries(old.entries or (), new.entries or (), inherited), [*_FACTS])

    def _retire(self, account: Account, successor: Account) -> None:
        """A bare date gives way to the next, or a page that shows today's would add an account each night."""
        said = account.description
        is_bare = not (said.titles or said.numbers or said.announced or said.meeting.edition)
        if is_bare and (successor.description.yearless or not said.yearless):
            self._remove(account)
            return
        account.entries = restored_entries(account.entries or (), successor.description.titles)
        account.description = said.with_titles(account.entries)
        account.is_current = False
        account.revision += 1
        account_rows.update_account(self._connection, account)

    def _remove(self, account: Account) -> None:
        account_rows.remove_account(self._connection, account)
        self._accounts.remove(account)

    def _replace(
        self, old: Account, new: Account, entries: tuple[ProgramEntry, ...], carrying: Sequence[str]
    ) -> None:
        """`carrying` names the meeting's facts that keep their old value where the page now has none."""
        former, said = old.description, new.description.meeting
        carried = [name for name in carrying if name in _FACTS and getattr(former.meeting, name)]
        carried = [name for name in carried if not getattr(said, name)]
        if "hosts" in carrying and said.hosts and former.numbers and not new.description.numbers:
            carried.append("hosts")
        if said.yearless and "start_date" in carried and days_apart(former, new.description):
            carried.remove("start_date")
        kept = {field: getattr(former.meeting, field) for name in carried for field in (name, *_FACTS[name])}
        is_changed_page = old.source_id != new.source_id
        if (
            not is_changed_page
            and former.meeting.dates_basis == Basis.CHANGED
            and former.days == new.description.days
        ):
            kept["dates_basis"] = Basis.CHANGED
        # A new reading that only misses the date does not show the announcement to have been misread.
        still_stands = is_changed_page or bool(
            former.numbers & new.description.numbers and not said.start_date
        )
        description = replace(
            new.description.with_titles(entries),
            meeting=replace(said, **kept),
            announced=not entries and (new.description.announced or (still_stands and former.announced)),
            carried=tuple(carried),
        )
        old.revision += (old.entries, old.extracted_by, old.is_current) != (
            entries,
            new.extracted_by,
            new.is_current,
        )
        old.description, old.entries, old.source_id = description, entries, new.source_id
        old.is_current, old.extracted_by, old.changed_run = new.is_current, new.extracted_by, new.changed_run
        account_rows.update_account(self._connection, old)


def _content(account: Account) -> Hashable:
    return account.description.meeting, frozenset(account.description.titles)


def _is_early_guess(account: Account) -> bool:
    """Version 0.1.0, which stored no `changed_run`, often mined talks from committees and contest rules."""
    said, entries = account.description, account.entries or ()
    is_program = len(entries) >= FULL_PROGRAM and said.numbers and said.days
    is_timed = any(entry.talk.start for entry in entries)
    return account.extracted_by == MINER and not (account.changed_run or is_program or is_timed)


def _subject(mention: Mention) -> Hashable:
    meeting = mention.meeting
    numbers = tuple(host.number for host in meeting.hosts if host.number is not None)
    return (numbers, meeting.year) if numbers else meeting.edition or mention.links
