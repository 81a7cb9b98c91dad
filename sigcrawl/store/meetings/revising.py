"""Bringing a page's accounts up to date with what it says now. What it said before is never lost."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sigcrawl.records import Host, Meeting, Program, Talk
from sigcrawl.store.journal import Journal
from sigcrawl.store.meetings.accounts import Account, Entry, Origin, Outline, title_hashes
from sigcrawl.store.meetings.deriving import derive
from sigcrawl.store.meetings.kinship import POSTPONED_DAYS, days_apart, share_titles
from sigcrawl.store.meetings.names import clash
from sigcrawl.store.meetings.pairing import corrected, pair
from sigcrawl.store.meetings.shelf import Shelf

_LARGEST_NUMBER = 1_000_000
_FIELDS = ("society", "hosts", "title", "start_date", "end_date", "venue")


@dataclass(frozen=True, slots=True)
class Telling:
    """A program, and where and when it was read."""

    program: Program
    origin: Origin
    url: str
    extracted_by: str
    fetched_at: str

    def accounts(self, source_id: int = 0) -> list[Account]:
        """One for each meeting on the page: an archive has many."""
        first: list[Talk] = []
        programs = {self.program.meeting: first}
        for talk in self.program.talks:
            (programs.setdefault(talk.meeting, []) if talk.meeting else first).append(talk)
        return [self._account(meeting, talks, source_id) for meeting, talks in programs.items()]

    def _account(self, meeting: Meeting, talks: list[Talk], source_id: int) -> Account:
        has_repeats = len({talk.title for talk in talks}) < len(talks)
        entries = tuple(map(Entry, dict.fromkeys(talks) if has_repeats else talks))
        hosts = (Host(h.sig, h.number if (h.number or 0) < _LARGEST_NUMBER else None) for h in meeting.hosts)
        meeting = replace(meeting, hosts=tuple(host for host in hosts if host != Host(None, None)))
        announced = not entries and _is_announcement(meeting, today=self.fetched_at[:10])
        outline = Outline(self.origin, meeting, title_hashes(entries), announced)
        return Account(0, self.url, source_id, None, True, self.extracted_by, outline, entries)


def _is_announcement(meeting: Meeting, today: str) -> bool:
    """A date to come, with enough beside it to be a meeting's and not a deadline's."""
    is_numbered = any(host.number is not None for host in meeting.hosts)
    is_described = bool(meeting.venue and (meeting.title or meeting.hosts))
    return (meeting.start_date or "") >= today and (is_numbered or is_described)


class PageAccounts:
    """The accounts of one address: the current ones, and those of meetings that it has moved on from."""

    def __init__(self, journal: Journal, page_id: int | None) -> None:
        self._journal = journal
        self._shelf = Shelf(journal.connection)
        self._accounts = self._shelf.of_page(page_id) if page_id else []
        self._touched: list[Account] = []
        self._vacated: set[int] = set()  # meetings that lost an account

    @property
    def source_ids(self) -> set[int]:
        return {account.source_id for account in self._accounts}

    def moves_on(self, telling: Telling) -> bool:
        """Whether the address has left a meeting behind for another."""
        told = [new.outline for new in telling.accounts()]
        current = [account.outline for account in self._accounts if account.is_current]
        continued = [any(self._continues(old, new) for new in told) for old in current]
        if telling.program.talks:
            return not all(continued)
        return bool(told[0].announced or told[0].numbers) and not any(continued)

    def revise(self, page_id: int, source_id: int, telling: Telling) -> None:
        """The page has changed."""
        told = telling.accounts(source_id)
        matches = self._match(self._accounts, told)
        for new, old in list(matches.items()):
            if old.outline.titles and not new.entries:  # the program was taken down, which withdraws nothing
                del matches[new]
                new.outline = replace(new.outline, announced=False)
        for account in list(self._accounts):
            if account.is_current and account not in matches.values():
                self._retire(account, told[0].outline)
        self._shelf.load_entries(matches.values())
        for new in told:
            if earlier := matches.get(new):
                self._replace(
                    earlier, new, _revised_entries(earlier.entries or (), new.entries or ()), _FIELDS
                )
            else:
                self._add(page_id, new)
        derive(self._journal, self._shelf, self._touched, self._vacated)

    def reread(self, page_id: int, source_id: int, telling: Telling) -> None:
        """The same source was read anew: the old reading was wrong, not out of date."""
        own = [account for account in self._accounts if account.source_id == source_id]
        if not telling.program.talks and any(account.outline.titles for account in own):
            return
        is_latest = not own or any(account.is_current for account in own)
        told = telling.accounts(source_id)
        matches = self._match(own, told)
        if not is_latest:  # its other meetings are known from later versions of the page
            later = self._match([account for account in self._accounts if account not in own], told)
            told = [new for new in told if new in matches or new not in later]
        misread = [account for account in own if account not in matches.values()]
        self._shelf.load_entries(own)
        lumped = {title: account.meeting_id for account in own for title in account.outline.titles}
        for new in told:
            new.is_current = is_latest
            if old := matches.get(new) or (misread.pop() if misread else None):
                self._replace(
                    old, new, _reread_entries(old.entries or (), new.entries or ()), old.outline.carried
                )
            else:
                self._add(page_id, new)
                # Talks that were put down to another meeting take their ids along.
                self._shelf.assign([new], next(filter(None, map(lumped.get, new.outline.titles)), None))
        for account in misread if is_latest else ():
            self._remove(account)
        derive(self._journal, self._shelf, self._touched, self._vacated)

    def _match(self, stored: list[Account], told: list[Account]) -> dict[Account, Account]:
        """The stored account that each new one continues, the likeliest pairs first."""

        def unlikeness(pair: tuple[Account, Account]) -> tuple[bool, bool, int]:
            new, old = (account.outline for account in pair)
            renumbered = bool(new.numbers and old.numbers) and not new.numbers & old.numbers
            return bool(old.titles) != bool(new.titles), renumbered, -len(old.titles & new.titles)

        pairs = ((new, old) for new in told for old in stored if self._continues(old.outline, new.outline))
        matches: dict[Account, Account] = {}
        for new, old in sorted(pairs, key=unlikeness):
            if new not in matches and old not in matches.values():
                matches[new] = old
        return matches

    def _continues(self, old: Outline, new: Outline) -> bool:
        apart = days_apart(old, new)
        if apart != 0 and old.titles and new.titles and old.titles.isdisjoint(new.titles):
            return False  # the next program, even under a number that was left standing
        if old.numbers and new.numbers:
            if not old.numbers & new.numbers:
                return apart == 0 and share_titles(old, new)  # the number was corrected
            is_other_series = clash(old.stated_names, new.stated_names) and apart != 0
            return share_titles(old, new) or ((apart or 0) <= POSTPONED_DAYS and not is_other_series)
        if share_titles(old, new):
            return (apart or 0) <= POSTPONED_DAYS
        is_still_to_come = (old.meeting.start_date or "") > self._journal.now[:10]
        return apart == 0 or (not old.titles and is_still_to_come and bool(new.titles or new.announced))

    def _add(self, page_id: int, new: Account) -> None:
        if new.entries or new.outline.numbers or new.outline.days:
            self._shelf.add(page_id, new)
            self._accounts.append(new)
            self._touched.append(new)

    def _retire(self, account: Account, successor: Outline) -> None:
        """A bare date gives way to the next, or a page that shows today's would add an account each night."""
        outline = account.outline
        if successor.days and not (outline.titles or outline.numbers or outline.announced):
            self._remove(account)
            return
        self._shelf.load_entries([account])
        account.is_current = False
        self._shelf.update(account, account.outline)
        self._touched.append(account)

    def _remove(self, account: Account) -> None:
        self._touch_kin(account)
        if account.meeting_id:
            self._vacated.add(account.meeting_id)
            self._touched += self._shelf.of_meeting(account.meeting_id)
        self._shelf.remove(account)
        self._accounts.remove(account)
        self._touched = [other for other in self._touched if other is not account]

    def _replace(
        self, old: Account, new: Account, entries: tuple[Entry, ...], carrying: Sequence[str]
    ) -> None:
        """`carrying` names the meeting's fields that keep their old value where the page now has none."""
        former, said = old.outline, new.outline.meeting
        carried = {name: getattr(former.meeting, name) for name in carrying if not getattr(said, name)}
        if said.start_date:
            carried.pop("end_date", None)
        if "hosts" in carrying and former.numbers and not new.outline.numbers:
            carried["hosts"] = former.meeting.hosts
        is_changed_page = old.source_id != new.source_id
        outline = Outline(
            new.outline.origin,
            replace(said, **carried),
            title_hashes(entries),
            announced=not entries and (new.outline.announced or (is_changed_page and former.announced)),
            carried=tuple(name for name, value in carried.items() if value),
        )
        if outline != former:
            self._touch_kin(old)
        old.outline, old.entries, old.source_id = outline, entries, new.source_id
        old.is_current, old.extracted_by = new.is_current, new.extracted_by
        self._shelf.update(old, former)
        self._touched.append(old)

    def _touch_kin(self, account: Account) -> None:
        self._touched += [other for _, _, other in self._shelf.kin([account])]


def _revised_entries(old: Sequence[Entry], new: Sequence[Entry]) -> tuple[Entry, ...]:
    """What the page shows now, and after it what the page has dropped."""
    pairs = pair(old, new, corrected)
    shown = [_retitled(old[pairs[at]], entry) if at in pairs else entry for at, entry in enumerate(new)]
    kept = set(pairs.values())
    return *shown, *(replace(entry, withdrawn=True) for at, entry in enumerate(old) if at not in kept)


def _retitled(old: Entry, new: Entry) -> Entry:
    titles = dict.fromkeys((*old.former_titles, old.talk.title))
    return replace(new, former_titles=tuple(title for title in titles if title != new.talk.title))


def _reread_entries(old: Sequence[Entry], new: Sequence[Entry]) -> tuple[Entry, ...]:
    """Only what earlier versions of the page showed is kept from the old reading."""
    pairs = pair(old, new, corrected)
    shown = [
        replace(entry, former_titles=old[pairs[at]].former_titles) if at in pairs else entry
        for at, entry in enumerate(new)
    ]
    kept = set(pairs.values())
    return *shown, *(entry for at, entry in enumerate(old) if entry.withdrawn and at not in kept)
